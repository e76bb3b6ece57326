// What the inline functions are made of. No name that starts with fr_detail or FR_DETAIL is part of the API.
#ifndef FRUSTA_MATH_DETAIL_H
#define FRUSTA_MATH_DETAIL_H

#include "frusta/math/types.h"

#include <float.h>
#include <math.h>
#include <string.h>

// In its MSVC mode Clang has GCC's extensions, but does not define __GNUC__.
#if defined(__GNUC__) || defined(__clang__)
#define FR_DETAIL_GNU_C
#endif

#if defined(FR_DETAIL_GNU_C)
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

// Clang does not say when its flags let it reorder sums, so between these two it is told not to.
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

// Whether a number is from 2^-50 to 2^50, so that the quotient of two such is far inside the range of floats.
static inline bool fr_detail_is_ordinary(float positive) {
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return FR_DETAIL_LIKELY(bits - (77U << 23) < (100U << 23));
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

// ---- Four floats in a register --------------------------------------------------------------------------------------

// Where the compiler has such a type. The tests define FR_DETAIL_PLAIN_C to run what the other compilers get.
#if defined(__has_builtin) && !defined(FR_DETAIL_PLAIN_C)
#if __has_builtin(__builtin_shufflevector)
#define FR_DETAIL_VECTORS

typedef float fr_detail_float4 __attribute__((vector_size(16)));
typedef int32_t fr_detail_int4 __attribute__((vector_size(16)));

// A matrix's axes, or its rows.
typedef struct fr_detail_float4x4 {
    fr_detail_float4 x, y, z, w;
} fr_detail_float4x4;

#define FR_DETAIL_SWIZZLE(v, x, y, z, w) __builtin_shufflevector(v, v, x, y, z, w)
#define FR_DETAIL_YZX(v) FR_DETAIL_SWIZZLE(v, 1, 2, 0, 3)

FR_DETAIL_INLINE fr_detail_float4 fr_detail_make(float x, float y, float z, float w) {
    const fr_detail_float4 v = {x, y, z, w};
    return v;
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_load(const void *four_floats) {
    fr_detail_float4 v;
    memcpy(&v, four_floats, sizeof v);
    return v;
}

FR_DETAIL_INLINE fr_detail_float4x4 fr_detail_axes(fr_mat4 matrix) {
    const float *m = matrix.m;
    const fr_detail_float4x4 axes = {fr_detail_load(m), fr_detail_load(m + 4), fr_detail_load(m + 8),
                                     fr_detail_load(m + 12)};
    return axes;
}

// An axis at a time, so that the compiler stores each straight to where the matrix is going.
FR_DETAIL_INLINE fr_mat4 fr_detail_matrix(fr_detail_float4x4 axes) {
    fr_mat4 matrix;
    memcpy(matrix.m, &axes.x, sizeof axes.x);
    memcpy(matrix.m + 4, &axes.y, sizeof axes.y);
    memcpy(matrix.m + 8, &axes.z, sizeof axes.z);
    memcpy(matrix.m + 12, &axes.w, sizeof axes.w);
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

FR_DETAIL_INLINE fr_detail_float4 fr_detail_abs(fr_detail_float4 v) {
    return (fr_detail_float4)((fr_detail_int4)v & INT32_MAX);
}

// In every lane, and added in the order of fr_quat_dot.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_dot(fr_detail_float4 a, fr_detail_float4 b) {
    const fr_detail_float4 products = a * b;
    const fr_detail_float4 pairs = products + FR_DETAIL_SWIZZLE(products, 2, 3, 0, 1);
    return pairs + FR_DETAIL_SWIZZLE(pairs, 1, 0, 3, 2);
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_select(fr_detail_int4 truths, fr_detail_float4 a, fr_detail_float4 b) {
    return (fr_detail_float4)((truths & (fr_detail_int4)a) | (~truths & (fr_detail_int4)b));
}

FR_DETAIL_INLINE bool fr_detail_all(fr_detail_int4 truths) {
#if defined(__SSE__)
    return __builtin_ia32_movmskps((fr_detail_float4)truths) == 15;
#else
    return (truths[0] & truths[1] & truths[2] & truths[3]) != 0;
#endif
}

#endif
#endif

#endif
