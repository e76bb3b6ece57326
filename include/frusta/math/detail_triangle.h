// Where a ray meets a triangle, to the library's bits. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_TRIANGLE_H
#define FRUSTA_MATH_DETAIL_TRIANGLE_H

#include "frusta/math/detail_wide.h"
#include "frusta/math/vector.h"

#if defined(FR_DETAIL_AVX2)
FR_DETAIL_IN_ORDER_BEGIN

// The library's arithmetic, with a corner in each lane. The corners are measured from the ray's origin, and z is the
// axis on which its direction is longest.
FR_DETAIL_INLINE bool fr_detail_meets_triangle(fr_detail_double4 x, fr_detail_double4 y, fr_detail_double4 z,
                                               fr_detail_double4 dx, fr_detail_double4 dy, fr_detail_double4 dz,
                                               float *t, fr_vec3 *weights) {
    const fr_detail_double4 u = fr_detail_wide_times(x, dz) - fr_detail_wide_times(z, dx);
    const fr_detail_double4 v = fr_detail_wide_times(y, dz) - fr_detail_wide_times(z, dy);
    const fr_detail_double4 turned = fr_detail_turned_cross(u, v);
    // With no area at all, the distance below is NaN.
    if (__builtin_ia32_movmskpd256((fr_detail_double4)(turned < 0)) &&
        __builtin_ia32_movmskpd256((fr_detail_double4)(turned > 0))) {
        return false;
    }
    const fr_detail_double4 areas = FR_DETAIL_YZX(turned);
    const fr_detail_double4 depths = fr_detail_wide_times(areas, z);
    const double area = areas[0] + areas[1] + areas[2];
    const double found = (depths[0] + depths[1] + depths[2]) / (area * dz[0]);
    if (!(found >= 0 && found <= FLT_MAX)) {
        return false;
    }
    if (t) {
        *t = fabsf((float)found); // never -0
    }
    if (weights) {
        const fr_detail_float4 shares = fr_detail_narrow(areas / area);
        *weights = fr_vec3_make(shares[0], shares[1], shares[2]);
    }
    return true;
}

FR_DETAIL_IN_ORDER_END
#endif

#endif
