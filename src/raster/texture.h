#ifndef FRUSTA_RASTER_TEXTURE_H
#define FRUSTA_RASTER_TEXTURE_H

#include "frusta/raster.h"

#define FR_TEXTURE_LEVELS 16 // one more than the largest image has, and what a kernel can look up in registers

struct fr_texture {
    fr_context *context;
    const struct fr_raster_kernels *kernels;
    bool srgb;
    uint32_t level_count;
    int32_t *texels; // RGBA8, level after level, row after row
    float widths[FR_TEXTURE_LEVELS], heights[FR_TEXTURE_LEVELS];
    int32_t starts[FR_TEXTURE_LEVELS]; // in `texels`
};

#endif
