// The arithmetic of detail_inverse.h in wider vectors, to the same bits. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_INVERSE_WIDE_H
#define FRUSTA_MATH_DETAIL_INVERSE_WIDE_H

#include "frusta/math/detail_inverse.h"
#include "frusta/math/detail_wide.h"

#if defined(FR_DETAIL_AVX2)
// fr_detail_invert4's arithmetic, with the line through X and Y in the low halves and that through Z and W in the high.
FR_DETAIL_INLINE bool fr_detail_invert4_wide(fr_detail_float8 xy, fr_detail_float8 zw, fr_detail_float8 *first,
                                             fr_detail_float8 *last) {
    const fr_detail_float8 a = __builtin_shufflevector(xy, zw, 0, 1, 2, 3, 8, 9, 10, 11);
    const fr_detail_float8 b = __builtin_shufflevector(xy, zw, 4, 5, 6, 7, 12, 13, 14, 15);
    const fr_detail_float8 a_w = FR_DETAIL_SWIZZLE2(a, 3, 3, 3, 3);
    const fr_detail_float8 b_w = FR_DETAIL_SWIZZLE2(b, 3, 3, 3, 3);
    const fr_detail_float8 products[4] = {a * FR_DETAIL_YZX2(b), FR_DETAIL_YZX2(a) * b, a * b_w, b * a_w};
    const fr_detail_float8 own_direction = products[2] - products[3];
    const fr_detail_float8 own_moment = products[0] - products[1];
    const fr_detail_float8 moment_bound = fr_detail_abs8(products[0]) + fr_detail_abs8(products[1]);
    const fr_detail_float8 direction_bound = fr_detail_abs8(products[2]) + fr_detail_abs8(products[3]);
    // Each point's plane goes through the other half's line.
    const fr_detail_float8 moment = fr_detail_opaque8(FR_DETAIL_SWAP(own_moment));
    const fr_detail_float8 direction = fr_detail_opaque8(FR_DETAIL_SWAP(own_direction));
    const fr_detail_float8 turned_moment = FR_DETAIL_YZX2(moment);
    const fr_detail_float8 halves = turned_moment * own_direction;
    const fr_detail_float8 terms = fr_detail_opaque8(halves + FR_DETAIL_SWAP(halves));
    const fr_detail_float8 determinant = FR_DETAIL_SWIZZLE2(terms, 0, 0, 0, 0) + FR_DETAIL_SWIZZLE2(terms, 1, 1, 1, 1) +
                                         FR_DETAIL_SWIZZLE2(terms, 2, 2, 2, 2);
    const fr_detail_float8 bounds = FR_DETAIL_YZX2(moment_bound) * FR_DETAIL_SWAP(direction_bound);
    const fr_detail_float8 squares = xy * xy + zw * zw;

    const fr_detail_float8 normals_xz = b * FR_DETAIL_YZX2(direction) - FR_DETAIL_YZX2(b) * direction + moment * b_w;
    const fr_detail_float8 normals_yw = a * FR_DETAIL_YZX2(direction) - FR_DETAIL_YZX2(a) * direction + moment * a_w;
    const fr_detail_float8 terms_xz = turned_moment * b;
    const fr_detail_float8 terms_yw = turned_moment * a;
    const fr_detail_float8 early =
        fr_detail_opaque8(__builtin_shufflevector(terms_xz, terms_yw, 0, 8, 1, 9, 4, 12, 5, 13));
    const fr_detail_float8 offsets = early + FR_DETAIL_SWIZZLE2(early, 2, 3, 0, 1) +
                                     __builtin_shufflevector(terms_xz, terms_yw, 2, 10, 3, 11, 6, 14, 7, 15);
    const fr_detail_float8 normals =
        fr_detail_opaque8(__builtin_shufflevector(normals_xz, normals_yw, 0, 8, 1, 9, 4, 12, 5, 13));
    const fr_detail_float8 signs = {1, -1, 1, -1, 1, -1, 1, -1};
    const fr_detail_float8 factor = signs / determinant;
    *first = __builtin_shufflevector(normals_xz, normals_yw, 1, 9, 5, 13, 2, 10, 6, 14) * factor + 0.0F;
    *last = __builtin_shufflevector(normals, -offsets, 0, 1, 4, 5, 8, 9, 12, 13) * factor + 0.0F;
    return fr_detail_is_trusted(FR_DETAIL_LOW(determinant), FR_DETAIL_LOW(bounds) + FR_DETAIL_HIGH(bounds),
                                FR_DETAIL_LOW(squares) + FR_DETAIL_HIGH(squares));
}

#if defined(__AVX512F__)
FR_DETAIL_INLINE fr_detail_wide fr_detail_abs16(fr_detail_wide v) {
    typedef int32_t int16 __attribute__((vector_size(64)));
    return (fr_detail_wide)((int16)v & INT32_MAX);
}

// As fr_detail_determinant_terms, of two lines laid out as below.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_laplace(fr_detail_wide lines) {
    const fr_detail_wide terms = lines * FR_DETAIL_PICK(lines, 14, 12, 13, 15, 9, 10, 8, 15, 0, 0, 0, 0, 0, 0, 0, 0);
    const fr_detail_float4 first = fr_detail_opaque(FR_DETAIL_PICK(terms, 0, 1, 2, 3));
    return fr_detail_opaque(FR_DETAIL_YZX(first) + FR_DETAIL_PICK(terms, 4, 5, 6, 7));
}

// The same again, with a lane for each entry.
FR_DETAIL_INLINE bool fr_detail_invert4_whole(fr_detail_wide m, fr_detail_wide *inverse) {
    // Each half is a line: its moment, the moment's last lane negated, its direction, and zero.
    const fr_detail_wide plus = FR_DETAIL_PICK(m, 0, 1, 2, 0, 0, 1, 2, 3, 8, 9, 10, 8, 8, 9, 10, 11) *
                                FR_DETAIL_PICK(m, 5, 6, 4, 6, 7, 7, 7, 7, 13, 14, 12, 14, 15, 15, 15, 15);
    const fr_detail_wide minus = FR_DETAIL_PICK(m, 1, 2, 0, 2, 3, 3, 3, 3, 9, 10, 8, 10, 11, 11, 11, 11) *
                                 FR_DETAIL_PICK(m, 4, 5, 6, 4, 4, 5, 6, 7, 12, 13, 14, 12, 12, 13, 14, 15);
    const fr_detail_wide minors = plus - minus;
    const fr_detail_wide cofactors =
        FR_DETAIL_PICK(m, 5, 1, 13, 9, 6, 2, 14, 10, 4, 0, 12, 8, 4, 0, 12, 8) *
            FR_DETAIL_PICK(minors, 14, 14, 6, 6, 12, 12, 4, 4, 13, 13, 5, 5, 9, 9, 1, 1) -
        FR_DETAIL_PICK(m, 6, 2, 14, 10, 4, 0, 12, 8, 5, 1, 13, 9, 5, 1, 13, 9) *
            FR_DETAIL_PICK(minors, 13, 13, 5, 5, 14, 14, 6, 6, 12, 12, 4, 4, 11, 11, 3, 3) +
        FR_DETAIL_PICK(m, 7, 3, 15, 11, 7, 3, 15, 11, 7, 3, 15, 11, 6, 2, 14, 10) *
            FR_DETAIL_PICK(minors, 9, 9, 1, 1, 10, 10, 2, 2, 8, 8, 0, 0, 8, 8, 0, 0);
    const fr_detail_wide bounds = fr_detail_abs16(plus) + fr_detail_abs16(minus);
    const fr_detail_float4 determinant = fr_detail_sum3(fr_detail_laplace(minors));
    const fr_detail_wide signs = {1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, -1, 1, -1, 1};
    *inverse = cofactors * (signs / determinant[0]) + 0.0F;
    const fr_detail_float8 low = FR_DETAIL_PICK(m, 0, 1, 2, 3, 4, 5, 6, 7);
    const fr_detail_float8 high = FR_DETAIL_PICK(m, 8, 9, 10, 11, 12, 13, 14, 15);
    const fr_detail_float8 squares = low * low + high * high;
    return fr_detail_is_trusted(determinant, fr_detail_laplace(bounds),
                                FR_DETAIL_LOW(squares) + FR_DETAIL_HIGH(squares));
}
#endif

// fr_detail_invert3's arithmetic, with a lane for each of the first eight entries. `early` is m[0..7], and `late`
// m[1..8].
FR_DETAIL_INLINE bool fr_detail_invert3_wide(fr_detail_float8 early, fr_detail_float8 late, float last_cofactor,
                                             fr_detail_float8 *first, float *last) {
    // The entries are worked in the order 6 0 3 1 2 4 5 7, which puts the determinant's cofactors first.
    const fr_detail_float8 plus =
        FR_DETAIL_PICK(early, 3, 4, 5, 2, 1, 0, 2, 1) * FR_DETAIL_PICK(late, 6, 7, 5, 6, 4, 7, 2, 5);
    const fr_detail_float8 minus =
        FR_DETAIL_PICK(early, 4, 5, 3, 1, 2, 2, 0, 0) * FR_DETAIL_PICK(late, 5, 6, 7, 7, 3, 5, 4, 6);
    const fr_detail_float8 cofactors = plus - minus;
    const fr_detail_float4 x_turned = FR_DETAIL_PICK(early, 2, 0, 1, 2);
    const fr_detail_float4 determinant = fr_detail_sum3(fr_detail_opaque(FR_DETAIL_LOW(cofactors) * x_turned));
    const fr_detail_float4 bound =
        (fr_detail_abs(FR_DETAIL_LOW(plus)) + fr_detail_abs(FR_DETAIL_LOW(minus))) * fr_detail_abs(x_turned);
    const float factor = 1 / determinant[0];
    *first = FR_DETAIL_PICK(cofactors, 1, 3, 4, 2, 5, 6, 0, 7) * factor + 0.0F;
    *last = last_cofactor * factor + 0.0F;
    const fr_detail_float8 squares = __builtin_ia32_maxps256(early * early, late * late);
    return fr_detail_is_trusted(determinant, bound, fr_detail_max(FR_DETAIL_LOW(squares), FR_DETAIL_HIGH(squares)));
}
#endif
#endif
