// The quick way to an inverse, for matrices that are plainly far from singular. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_INVERSE_H
#define FRUSTA_MATH_DETAIL_INVERSE_H

#include "frusta/math/detail.h"

#if defined(FR_DETAIL_VECTORS)

// Three 2x2 determinants, and the sums of their terms' magnitudes, which bound what rounding did to them.
typedef struct fr_detail_minors {
    fr_detail_float4 value, bound;
} fr_detail_minors;

FR_DETAIL_INLINE fr_detail_minors fr_detail_difference(fr_detail_float4 a, fr_detail_float4 b) {
    const fr_detail_minors minors = {a - b, fr_detail_abs(a) + fr_detail_abs(b)};
    return minors;
}

// The six minors of two axes are Pluecker's coordinates of the line through them.
typedef struct fr_detail_line {
    fr_detail_minors moment;    // a cross b, in the order z x y, which saves a shuffle
    fr_detail_minors direction; // a b.w - b a.w
} fr_detail_line;

FR_DETAIL_INLINE fr_detail_line fr_detail_line_through(fr_detail_float4 a, fr_detail_float4 b) {
    const fr_detail_line line = {
        fr_detail_difference(a * FR_DETAIL_YZX(b), FR_DETAIL_YZX(a) * b),
        fr_detail_difference(a * b[3], b * a[3]),
    };
    return line;
}

// Laplace's expansion: the first three lanes add up to the determinant of the four axes.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_determinant_terms(fr_detail_line xy, fr_detail_line zw) {
    return FR_DETAIL_YZX(xy.moment.value) * zw.direction.value + FR_DETAIL_YZX(zw.moment.value) * xy.direction.value;
}

// A row of the adjugate: the plane through a line and a point. Its normal is in the order z x y, and its offset is
// minus the sum of the first three lanes of `*offset_terms`.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_plane_through(fr_detail_line line, fr_detail_float4 point,
                                                          fr_detail_float4 *offset_terms) {
    const fr_detail_float4 direction = line.direction.value;
    *offset_terms = FR_DETAIL_YZX(line.moment.value) * point;
    return point * FR_DETAIL_YZX(direction) - FR_DETAIL_YZX(point) * direction + line.moment.value * point[3];
}

// False if cancellation may have taken more than ten of the determinant's bits, or a product may have left the range of
// floats. The first three lanes of `bound` cover its terms, and `squares` covers the matrix's entries.
FR_DETAIL_INLINE bool fr_detail_is_trusted(fr_detail_float4 determinant, fr_detail_float4 bound,
                                           fr_detail_float4 squares) {
    const fr_detail_float4 least = bound * fr_detail_make(2e-3F, 2e-3F, 2e-3F, 0) + 1e-12F;
    return FR_DETAIL_LIKELY(fr_detail_all((fr_detail_abs(determinant) > least) & (squares < 1e14F)));
}

FR_DETAIL_INLINE bool fr_detail_invert4(fr_detail_float4x4 m, fr_detail_float4x4 *inverse) {
    const fr_detail_line xy = fr_detail_line_through(m.x, m.y);
    const fr_detail_line zw = fr_detail_line_through(m.z, m.w);
    const fr_detail_float4 determinant = fr_detail_sum3(fr_detail_determinant_terms(xy, zw));
    const fr_detail_float4 bound =
        FR_DETAIL_YZX(xy.moment.bound) * zw.direction.bound + FR_DETAIL_YZX(zw.moment.bound) * xy.direction.bound;
    const fr_detail_float4 squares = (m.x * m.x + m.z * m.z) + (m.y * m.y + m.w * m.w);

    fr_detail_float4x4 terms;
    const fr_detail_float4 x = fr_detail_plane_through(zw, m.y, &terms.x);
    const fr_detail_float4 y = fr_detail_plane_through(zw, m.x, &terms.y);
    const fr_detail_float4 z = fr_detail_plane_through(xy, m.w, &terms.z);
    const fr_detail_float4 w = fr_detail_plane_through(xy, m.z, &terms.w);
    const fr_detail_float4x4 normals = fr_detail_transpose(x, y, z, w);
    terms = fr_detail_transpose(terms.x, terms.y, terms.z, terms.w);
    const fr_detail_float4 factor = fr_detail_make(1, -1, 1, -1) / determinant;
    // Adding 0 turns -0 into 0.
    inverse->x = normals.y * factor + 0.0F;
    inverse->y = normals.z * factor + 0.0F;
    inverse->z = normals.x * factor + 0.0F;
    inverse->w = 0.0F - (terms.x + terms.y + terms.z) * factor;
    return fr_detail_is_trusted(determinant, bound, squares);
}

// The axes' cross products over their triple product, on the same terms. Last lanes, and the last axis, mean nothing.
FR_DETAIL_INLINE bool fr_detail_invert3(fr_detail_float4 x, fr_detail_float4 y, fr_detail_float4 z,
                                        fr_detail_float4x4 *inverse) {
    const fr_detail_minors yz = fr_detail_line_through(y, z).moment;
    const fr_detail_float4 zx = fr_detail_line_through(z, x).moment.value;
    const fr_detail_float4 xy = fr_detail_line_through(x, y).moment.value;
    const fr_detail_float4 x_turned = FR_DETAIL_SWIZZLE(x, 2, 0, 1, 2);
    const fr_detail_float4 determinant = fr_detail_sum3(yz.value * x_turned);
    const fr_detail_float4 factor = 1 / determinant;
    const fr_detail_float4x4 turned =
        fr_detail_transpose(yz.value * factor + 0.0F, zx * factor + 0.0F, xy * factor + 0.0F, factor);
    const fr_detail_float4x4 axes = {turned.y, turned.z, turned.x, turned.x};
    *inverse = axes;
    return fr_detail_is_trusted(determinant, yz.bound * fr_detail_abs(x_turned),
                                fr_detail_max(fr_detail_max(x * x, y * y), z * z));
}

#endif
#endif
