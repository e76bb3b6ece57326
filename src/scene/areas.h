// A quick test that nearly every triangle with an area passes.
#ifndef FRUSTA_SCENE_AREAS_H
#define FRUSTA_SCENE_AREAS_H

#include "base/isa.h"
#include "frusta/math/types.h"

typedef struct fr_area_kernels {
    // Returns a triangle from `first` to `end`, before which all surely have an area. That one may or may not.
    size_t (*skip_with_area)(const fr_vec3 *positions, const uint32_t *indices, size_t first, size_t end);
} fr_area_kernels;

FR_DECLARE_PER_ISA(fr_area_kernels, fr_area_kernels);

#endif
