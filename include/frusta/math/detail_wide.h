// Vectors of 32 bytes, for callers that are compiled for AVX2. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_WIDE_H
#define FRUSTA_MATH_DETAIL_WIDE_H

#include "frusta/math/detail.h"

#if defined(FR_DETAIL_VECTORS) && defined(__AVX2__)
#define FR_DETAIL_AVX2

typedef float fr_detail_float8 __attribute__((vector_size(32)));
typedef int32_t fr_detail_int8 __attribute__((vector_size(32)));
typedef double fr_detail_double4 __attribute__((vector_size(32)));

#define FR_DETAIL_PICK(v, ...) __builtin_shufflevector(v, v, __VA_ARGS__)
// The same swizzle of both halves.
#define FR_DETAIL_SWIZZLE2(v, x, y, z, w) __builtin_shufflevector(v, v, x, y, z, w, 4 + (x), 4 + (y), 4 + (z), 4 + (w))
#define FR_DETAIL_YZX2(v) FR_DETAIL_SWIZZLE2(v, 1, 2, 0, 3)
#define FR_DETAIL_SWAP(v) __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3)
#define FR_DETAIL_LOW(v) __builtin_shufflevector(v, v, 0, 1, 2, 3)
#define FR_DETAIL_HIGH(v) __builtin_shufflevector(v, v, 4, 5, 6, 7)

// As fr_detail_opaque.
FR_DETAIL_INLINE fr_detail_float8 fr_detail_opaque8(fr_detail_float8 v) {
#if !defined(__clang__)
    __asm__("" : "+x"(v));
#endif
    return v;
}

FR_DETAIL_INLINE fr_detail_float8 fr_detail_load8(const float *m) {
    const fr_detail_float8 v = {m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7]};
    return fr_detail_opaque8(v);
}

// Written whole where a register holds it, for the reason given at fr_detail_matrix.
FR_DETAIL_INLINE fr_mat4 fr_detail_matrix8(fr_detail_float8 xy, fr_detail_float8 zw) {
    fr_mat4 matrix;
#if defined(__AVX512F__)
    const fr_detail_wide all =
        __builtin_shufflevector(xy, zw, FR_DETAIL_AXIS(0), FR_DETAIL_AXIS(1), FR_DETAIL_AXIS(2), FR_DETAIL_AXIS(3));
    memcpy(matrix.m, &all, sizeof all);
#else
    memcpy(matrix.m, &xy, sizeof xy);
    memcpy(matrix.m + 8, &zw, sizeof zw);
#endif
    return matrix;
}

FR_DETAIL_INLINE fr_detail_float8 fr_detail_abs8(fr_detail_float8 v) {
    return (fr_detail_float8)((fr_detail_int8)v & INT32_MAX);
}

FR_DETAIL_INLINE fr_detail_double4 fr_detail_widen(fr_detail_float4 v) {
#if defined(__clang__)
    return __builtin_convertvector(v, fr_detail_double4);
#else
    return __builtin_ia32_cvtps2pd256(v); // GCC 12 would convert each half by itself
#endif
}

FR_DETAIL_INLINE fr_detail_double4 fr_detail_wide_splat(float x) {
    return fr_detail_widen(fr_detail_make(x, x, x, x));
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_narrow(fr_detail_double4 v) {
    return __builtin_convertvector(v, fr_detail_float4);
}

FR_DETAIL_INLINE fr_detail_double4 fr_detail_wide_sqrt(fr_detail_double4 v) {
#if __has_builtin(__builtin_elementwise_sqrt)
    return __builtin_elementwise_sqrt(v);
#else
    return __builtin_ia32_sqrtpd256(v);
#endif
}

// As fr_detail_times.
FR_DETAIL_INLINE fr_detail_double4 fr_detail_wide_times(fr_detail_double4 a, fr_detail_double4 b) {
    fr_detail_double4 product = a * b;
    __asm__("" : "+x"(product));
    return product;
}

// In the order z x y, which saves a shuffle.
FR_DETAIL_INLINE fr_detail_double4 fr_detail_turned_cross(fr_detail_double4 a, fr_detail_double4 b) {
    return fr_detail_wide_times(a, FR_DETAIL_YZX(b)) - fr_detail_wide_times(FR_DETAIL_YZX(a), b);
}

#endif
#endif
