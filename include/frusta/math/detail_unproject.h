// From the window back to a point, to the library's bits. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_UNPROJECT_H
#define FRUSTA_MATH_DETAIL_UNPROJECT_H

#include "frusta/math/detail_wide.h"
#include "frusta/math/vector.h"

#if defined(FR_DETAIL_AVX2)
FR_DETAIL_IN_ORDER_BEGIN

// The library's arithmetic, four doubles at a time. False if there is no point, or it is very far out. `area` is the
// first four floats of the viewport, and `rest` the last four.
FR_DETAIL_INLINE bool fr_detail_unproject_usual(fr_convention convention, fr_detail_float4 area, fr_detail_float4 rest,
                                                fr_detail_float4x4 m, fr_vec3 window, fr_vec3 *point) {
    static const fr_detail_float4 halves[2] = {{0.5F, -0.5F, 1, 1}, {0.5F, 0.5F, 1, 1}};
    static const fr_detail_double4 depth_only = {0, 0, 1, 0};
    const fr_detail_float4 ends = FR_DETAIL_SWIZZLE(rest, 0, 1, 3, 0);
    const fr_detail_double4 offset = fr_detail_widen(__builtin_shufflevector(area, rest, 0, 1, 6, 6) +
                                                     fr_detail_times(ends, fr_detail_make(0.5F, 0.5F, 0, 0)));
    const fr_detail_double4 scale =
        fr_detail_widen(ends * halves[convention.viewport_y == convention.window_y]) - offset * depth_only;
    fr_detail_double4 ndc = (fr_detail_widen(fr_detail_make(window.x, window.y, window.z, 0)) - offset) / scale;
    if (convention.clip_depth == FR_CLIP_MINUS_W_TO_W) {
        ndc = ndc * (1 + depth_only) - depth_only;
    }

    // Each NDC coordinate fixes a plane, and Cramer's rule finds where the three meet.
    const fr_detail_float4x4 rows = fr_detail_transpose(m.x, m.y, m.z, m.w);
    const fr_detail_double4 w = fr_detail_widen(rows.w);
    const fr_detail_double4 a = fr_detail_widen(rows.x) - fr_detail_wide_times(w, FR_DETAIL_SWIZZLE(ndc, 0, 0, 0, 0));
    const fr_detail_double4 b = fr_detail_widen(rows.y) - fr_detail_wide_times(w, FR_DETAIL_SWIZZLE(ndc, 1, 1, 1, 1));
    const fr_detail_double4 c = fr_detail_widen(rows.z) - fr_detail_wide_times(w, FR_DETAIL_SWIZZLE(ndc, 2, 2, 2, 2));
    const fr_detail_double4 bc = fr_detail_turned_cross(b, c);
    const fr_detail_double4 sum = fr_detail_wide_times(bc, FR_DETAIL_SWIZZLE(a, 3, 3, 3, 3)) +
                                  fr_detail_wide_times(fr_detail_turned_cross(c, a), FR_DETAIL_SWIZZLE(b, 3, 3, 3, 3)) +
                                  fr_detail_wide_times(fr_detail_turned_cross(a, b), FR_DETAIL_SWIZZLE(c, 3, 3, 3, 3));
    const fr_detail_double4 volume = fr_detail_wide_times(a, FR_DETAIL_YZX(bc));
    const double denominator = volume[0] + volume[1] + volume[2];
    const fr_detail_double4 denominators = {denominator, denominator, denominator, denominator};
    const fr_detail_double4 minus_numerator = FR_DETAIL_YZX(sum);
    const fr_detail_float4 place = fr_detail_narrow(minus_numerator * (-1 / denominator)) + 0.0F;

    // The point's clip w is the matrix's determinant over the denominator.
    const fr_detail_double4 terms =
        fr_detail_wide_times(w, __builtin_shufflevector(minus_numerator, denominators, 0, 1, 2, 7));
    const double determinant = terms[3] - (terms[0] + terms[1] + terms[2]);
    const double ahead = determinant * denominator;
    if (!FR_DETAIL_LIKELY(convention.pixel_center != FR_PIXEL_CENTER_ENDS && ahead > 0 && ahead <= DBL_MAX &&
                          fr_detail_all(fr_detail_abs(place) < 1e38F))) {
        return false;
    }
    *point = fr_vec3_make(place[0], place[1], place[2]);
    return true;
}

FR_DETAIL_IN_ORDER_END
#endif

#endif
