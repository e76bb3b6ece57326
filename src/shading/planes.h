// An image in the CPU's memory: planes of floats, with margins that a whole vector may be read from.
#ifndef FRUSTA_SHADING_PLANES_H
#define FRUSTA_SHADING_PLANES_H

#include <stddef.h>
#include <stdint.h>

#define FR_PLANE_MARGIN 16 // texels to the left and at least as many to the right; there is one row above and below

typedef struct fr_planes {
    float *first;                  // texel of the first plane
    ptrdiff_t pitch, plane_stride; // in floats, of rows and of planes
    int32_t width, height;
} fr_planes;

#endif
