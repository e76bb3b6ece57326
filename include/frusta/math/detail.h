// What the inline functions are made of. No name that starts with fr_detail or FR_DETAIL is part of the API.
#ifndef FRUSTA_MATH_DETAIL_H
#define FRUSTA_MATH_DETAIL_H

#include "frusta/math/types.h"

#include <float.h>
#include <math.h>
#include <string.h>

#if defined(__GNUC__)
#define FR_DETAIL_LIKELY(condition) __builtin_expect(condition, 1)
// Marks the library function that takes the cases which an inline one leaves.
#define FR_DETAIL_RARE __attribute__((cold))
// A call that is not inlined copies its matrices, which takes longer than the arithmetic.
#define FR_DETAIL_INLINE static inline __attribute__((always_inline))
#else
#define FR_DETAIL_LIKELY(condition) (condition)
#define FR_DETAIL_RARE
#define FR_DETAIL_INLINE static inline
#endif

// Some inline functions give the library's bits under any flags. Each product that feeds a sum is an fr_detail_times,
// and FR_DETAIL_STEADY says that the compiler keeps the order of the rest. Clang does not say when it would not, so it
// is told to, between these two.
#if defined(__clang__) && defined(__SSE2_MATH__)
#define FR_DETAIL_IN_ORDER_BEGIN _Pragma("float_control(precise, on, push)")
#define FR_DETAIL_IN_ORDER_END _Pragma("float_control(pop)")
#else
#define FR_DETAIL_IN_ORDER_BEGIN
#define FR_DETAIL_IN_ORDER_END
#endif

// Whether a sum of squares is from 2^-100 to 2^100, so that it lost nothing to underflow or overflow.
static inline bool fr_detail_is_moderate(float squared) {
    uint32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    return FR_DETAIL_LIKELY(bits - (27U << 23) < (200U << 23));
}

// The square of every float fits a double.
static inline double fr_detail_length(double x, double y, double z, double w) {
    return sqrt(x * x + y * y + z * z + w * w);
}

static inline double fr_detail_inverse_length(double x, double y, double z, double w) {
    const double length = fr_detail_length(x, y, z, w);
    return length > 0 ? 1 / length : 0;
}

typedef struct fr_detail_phasor {
    float cosine, sine;
} fr_detail_phasor;

#define FR_DETAIL_SMALL_ANGLE 100

// Minimax polynomials over a quarter turn either way.
static inline fr_detail_phasor fr_detail_phasor_of_acute(float x) {
    const float x2 = x * x;
    const float x4 = x2 * x2;
    const fr_detail_phasor result = {
        (1 - x2 / 2) + x4 * ((0.0416666557F - x2 * 0.00138885683F) + x4 * (2.47692472e-05F - x2 * 2.61926215e-07F)),
        x + x * x2 * ((x2 * 0.00833301645F - 0.166666571F) + x4 * (x2 * 2.59991888e-06F - 0.000198065541F)),
    };
    return result;
}

// For an angle below FR_DETAIL_SMALL_ANGLE, to about a unit in the last place of 1.
static inline fr_detail_phasor fr_detail_phasor_of(float angle) {
    const int32_t half_turns = (int32_t)(angle * 0.318309886F + 64.5F) - 64;
    // Pi in two parts, the first so short that its product is exact.
    const fr_detail_phasor rest =
        fr_detail_phasor_of_acute((angle - (float)half_turns * 3.140625F) - (float)half_turns * 9.67653590e-4F);
    const float sign = (float)(1 - 2 * (half_turns & 1));
    const fr_detail_phasor result = {sign * rest.cosine, sign * rest.sine};
    return result;
}

// Four floats in a register, where the compiler has such a type. The tests define FR_DETAIL_PLAIN_C to run what the
// other compilers get.
#if defined(__has_builtin) && !defined(FR_DETAIL_PLAIN_C)
#if __has_builtin(__builtin_shufflevector)
#define FR_DETAIL_VECTORS
#if defined(__SSE2_MATH__) && !__FINITE_MATH_ONLY__ && !defined(__ASSOCIATIVE_MATH__) &&                               \
    !defined(__RECIPROCAL_MATH__) && !defined(__NO_SIGNED_ZEROS__)
#define FR_DETAIL_STEADY
#endif

typedef float fr_detail_float4 __attribute__((vector_size(16)));
typedef int32_t fr_detail_int4 __attribute__((vector_size(16)));

#define FR_DETAIL_SWIZZLE(v, x, y, z, w) __builtin_shufflevector(v, v, x, y, z, w)
#define FR_DETAIL_YZX(v) FR_DETAIL_SWIZZLE(v, 1, 2, 0, 3)

FR_DETAIL_INLINE fr_detail_float4 fr_detail_make(float x, float y, float z, float w) {
    const fr_detail_float4 v = {x, y, z, w};
    return v;
}

// Hides where a vector came from. Otherwise GCC turns each shuffle of it into four more loads of single floats.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_opaque(fr_detail_float4 v) {
#if defined(__SSE__) && !defined(__clang__)
    __asm__("" : "+x"(v));
#endif
    return v;
}

// Keeps the compiler from fusing the product that made `v` with a later sum.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_rounded(fr_detail_float4 v) {
#if defined(__SSE__)
    __asm__("" : "+x"(v));
#endif
    return v;
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_times(fr_detail_float4 a, fr_detail_float4 b) {
    return fr_detail_rounded(a * b);
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_sqrt(fr_detail_float4 v) {
#if __has_builtin(__builtin_elementwise_sqrt)
    return __builtin_elementwise_sqrt(v);
#elif defined(__SSE__)
    return __builtin_ia32_sqrtps(v);
#else
    return fr_detail_make(sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3]));
#endif
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_abs(fr_detail_float4 v) {
    return (fr_detail_float4)((fr_detail_int4)v & INT32_MAX);
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_xyz(fr_detail_float4 v) {
    const fr_detail_int4 kept = {-1, -1, -1, 0};
    return (fr_detail_float4)((fr_detail_int4)v & kept);
}

// Both give `b` where either is NaN.

FR_DETAIL_INLINE fr_detail_float4 fr_detail_min(fr_detail_float4 a, fr_detail_float4 b) {
#if defined(__SSE__)
    return __builtin_ia32_minps(a, b);
#else
    return (fr_detail_float4)(((a < b) & (fr_detail_int4)a) | (~(a < b) & (fr_detail_int4)b));
#endif
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_max(fr_detail_float4 a, fr_detail_float4 b) {
#if defined(__SSE__)
    return __builtin_ia32_maxps(a, b);
#else
    return -fr_detail_min(-a, -b);
#endif
}

// In every lane, and added in the order of fr_quat_dot.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_dot(fr_detail_float4 a, fr_detail_float4 b) {
    const fr_detail_float4 products = a * b;
    const fr_detail_float4 pairs = products + FR_DETAIL_SWIZZLE(products, 2, 3, 0, 1);
    return pairs + FR_DETAIL_SWIZZLE(pairs, 1, 0, 3, 2);
}

// The sum of the first three lanes, in each of them.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_sum3(fr_detail_float4 v) {
    return FR_DETAIL_SWIZZLE(v, 0, 0, 0, 0) + FR_DETAIL_SWIZZLE(v, 1, 1, 1, 1) + FR_DETAIL_SWIZZLE(v, 2, 2, 2, 2);
}

// By elements, because memcpy would keep a copy of a struct argument on the stack.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_load(const float *source) {
    return fr_detail_make(source[0], source[1], source[2], source[3]);
}

// Bit i is the top bit of lane i: a float's sign, or a comparison's truth.
FR_DETAIL_INLINE int fr_detail_top_bits(fr_detail_int4 v) {
#if defined(__SSE__)
    return __builtin_ia32_movmskps((fr_detail_float4)v);
#else
    return (v[0] < 0) | (v[1] < 0) << 1 | (v[2] < 0) << 2 | (v[3] < 0) << 3;
#endif
}

FR_DETAIL_INLINE bool fr_detail_all(fr_detail_int4 truths) {
    return fr_detail_top_bits(truths) == 15;
}

// Several axes of a matrix in one register. REPEAT copies axis i to them all, and SPREAD fills each with its own lane
// i.
#define FR_DETAIL_LANE(i) i, i, i, i
#define FR_DETAIL_AXIS(i) 4 * (i), 4 * (i) + 1, 4 * (i) + 2, 4 * (i) + 3
#if defined(__AVX512F__)
typedef float fr_detail_wide __attribute__((vector_size(64)));
#define FR_DETAIL_REPEAT(m, i)                                                                                         \
    __builtin_shufflevector((m)[0], (m)[0], FR_DETAIL_AXIS(i), FR_DETAIL_AXIS(i), FR_DETAIL_AXIS(i), FR_DETAIL_AXIS(i))
#define FR_DETAIL_SPREAD(v, i)                                                                                         \
    __builtin_shufflevector(v, v, FR_DETAIL_LANE(i), FR_DETAIL_LANE(4 + (i)), FR_DETAIL_LANE(8 + (i)),                 \
                            FR_DETAIL_LANE(12 + (i)))
#elif defined(__AVX__)
typedef float fr_detail_wide __attribute__((vector_size(32)));
#define FR_DETAIL_REPEAT(m, i) __builtin_shufflevector((m)[0], (m)[1], FR_DETAIL_AXIS(i), FR_DETAIL_AXIS(i))
#define FR_DETAIL_SPREAD(v, i) __builtin_shufflevector(v, v, FR_DETAIL_LANE(i), FR_DETAIL_LANE(4 + (i)))
#endif

// Four vectors: a matrix's axes, or its rows.
typedef struct fr_detail_float4x4 {
    fr_detail_float4 x, y, z, w;
} fr_detail_float4x4;

FR_DETAIL_INLINE fr_detail_float4x4 fr_detail_axes(fr_mat4 matrix) {
    const float *m = matrix.m;
    const fr_detail_float4x4 axes = {fr_detail_load(m), fr_detail_load(m + 4), fr_detail_load(m + 8),
                                     fr_detail_load(m + 12)};
    return axes;
}

FR_DETAIL_INLINE fr_detail_float4x4 fr_detail_opaque_axes(fr_mat4 matrix) {
    const fr_detail_float4x4 m = fr_detail_axes(matrix);
    const fr_detail_float4x4 axes = {fr_detail_opaque(m.x), fr_detail_opaque(m.y), fr_detail_opaque(m.z),
                                     fr_detail_opaque(m.w)};
    return axes;
}

// Built from its elements, so that the compiler writes it straight to where it is going. A matrix that is written in
// pieces and then copied whole stalls for longer than most of these functions take.
FR_DETAIL_INLINE fr_mat4 fr_detail_matrix(fr_detail_float4x4 a) {
    const fr_mat4 matrix = {{a.x[0], a.x[1], a.x[2], a.x[3], a.y[0], a.y[1], a.y[2], a.y[3], //
                             a.z[0], a.z[1], a.z[2], a.z[3], a.w[0], a.w[1], a.w[2], a.w[3]}};
    return matrix;
}

// The first lanes of the four vectors, then their second lanes, and so on.
FR_DETAIL_INLINE fr_detail_float4x4 fr_detail_transpose(fr_detail_float4 a, fr_detail_float4 b, fr_detail_float4 c,
                                                        fr_detail_float4 d) {
    const fr_detail_float4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const fr_detail_float4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const fr_detail_float4 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const fr_detail_float4 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    const fr_detail_float4x4 lanes = {
        __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5),
        __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
        __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
        __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7),
    };
    return lanes;
}

#endif
#endif

#endif
