// What the inline functions are made of. No name that starts with fr_detail or FR_DETAIL is part of the API.
#ifndef FRUSTA_MATH_DETAIL_H
#define FRUSTA_MATH_DETAIL_H

#include "frusta/math/types.h"

#include <math.h>
#include <string.h>

#if defined(__GNUC__)
#define FR_DETAIL_LIKELY(condition) __builtin_expect(condition, 1)
// A call that is not inlined copies its matrices, which takes longer than the arithmetic.
#define FR_DETAIL_INLINE static inline __attribute__((always_inline))
#else
#define FR_DETAIL_LIKELY(condition) (condition)
#define FR_DETAIL_INLINE static inline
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

// Four floats in a register, where the compiler has such a type. The tests define FR_DETAIL_PLAIN_C to run what the
// other compilers get.
#if defined(__has_builtin) && !defined(FR_DETAIL_PLAIN_C)
#if __has_builtin(__builtin_shufflevector)
#define FR_DETAIL_VECTORS

typedef float fr_detail_float4 __attribute__((vector_size(16)));
typedef int32_t fr_detail_int4 __attribute__((vector_size(16)));

#define FR_DETAIL_SWIZZLE(v, x, y, z, w) __builtin_shufflevector(v, v, x, y, z, w)

FR_DETAIL_INLINE fr_detail_float4 fr_detail_load(const float *source) {
    fr_detail_float4 v;
    memcpy(&v, source, sizeof v);
    return v;
}

FR_DETAIL_INLINE void fr_detail_store(float *destination, fr_detail_float4 v) {
    memcpy(destination, &v, sizeof v);
}

FR_DETAIL_INLINE bool fr_detail_all(fr_detail_int4 truths) {
#if defined(__SSE__)
    return __builtin_ia32_movmskps((fr_detail_float4)truths) == 15;
#else
    return (truths[0] & truths[1] & truths[2] & truths[3]) != 0;
#endif
}

// Stores the first lanes of the four vectors, then their second lanes, and so on.
FR_DETAIL_INLINE void fr_detail_store_transposed(float *destination, fr_detail_float4 a, fr_detail_float4 b,
                                                 fr_detail_float4 c, fr_detail_float4 d) {
    const fr_detail_float4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const fr_detail_float4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const fr_detail_float4 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const fr_detail_float4 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    fr_detail_store(destination, __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5));
    fr_detail_store(destination + 4, __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7));
    fr_detail_store(destination + 8, __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5));
    fr_detail_store(destination + 12, __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7));
}

#endif
#endif

#endif
