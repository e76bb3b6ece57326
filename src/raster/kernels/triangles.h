// One triangle in each lane.
#ifndef FRUSTA_RASTER_KERNELS_TRIANGLES_H
#define FRUSTA_RASTER_KERNELS_TRIANGLES_H

#include "raster/kernels/stages.h"

// What is known of the triangles in a vector, from the least. The more it is, the less their corners cost to look up.
typedef enum fr_mixture {
    FR_ANY_TRIANGLES,
    FR_FEW_VERTICES, // at most FR_FEW
    FR_ONE_TRIANGLE,
} fr_mixture;

#define FR_FEW 32

// A vertex value at each of the three corners of packed triangles.
FR_INLINE void fr_at_corners_of(fr_mixture mixture, const fr_lanes values, vint triangles, vfloat corners[3]) {
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        corners[i] = mixture == FR_ONE_TRIANGLE   ? vf_splat(values[fr_triangle_corner(triangles[0], i)])
                     : mixture == FR_FEW_VERTICES ? vf_lookup32(values, triangles >> 8 * i)
                                                  : vf_lookup64(values, triangles >> 8 * i);
    }
}

FR_INLINE void fr_at_corners(const fr_lanes values, vint triangles, vfloat corners[3]) {
    fr_at_corners_of(FR_ANY_TRIANGLES, values, triangles, corners);
}

// Twice the area, positive when clockwise in the picture. Its sign is exact.
FR_INLINE vfloat fr_signed_area(const vfloat x[3], const vfloat y[3]) {
    return vf_determinant(x[1] - x[0], y[2] - y[0], x[2] - x[0], y[1] - y[0]);
}

// Along one axis, the first pixel with a sample at or after `low`, and the last with one at or before `high`.

FR_INLINE vint fr_first_pixel(vfloat low, int samples) {
    return vf_to_int(low + (float)(FR_SUBPIXELS - 1 - (samples == 1 ? 0 : FR_SAMPLE_REACH))) >> FR_SUBPIXEL_BITS;
}

FR_INLINE vint fr_last_pixel(vfloat high, int samples) {
    return vf_to_int(high + (float)(samples == 1 ? 0 : FR_SAMPLE_REACH)) >> FR_SUBPIXEL_BITS;
}

#endif
