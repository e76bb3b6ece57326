// The vectors of whichever instruction set this file is being compiled for. Only kernel sources include it.
//
// A lane is one item (a vertex, a triangle, a pixel), and every operation gives each lane the same bits on every
// instruction set, so the width never changes a result. Arithmetic uses the compiler's vector operators.
// simd/portable.h says what each of the other operations means; its siblings only do the same faster.
#ifndef FRUSTA_BASE_SIMD_H
#define FRUSTA_BASE_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(FR_BUILD_AVX512)
#define FR_LANES 16
#define FR_PER_ISA(name) name##_avx512
#elif defined(FR_BUILD_AVX2)
#define FR_LANES 8
#define FR_PER_ISA(name) name##_avx2
#elif defined(FR_BUILD_NEON)
#define FR_LANES 4
#define FR_PER_ISA(name) name##_neon
#else
#define FR_PER_ISA(name) name##_portable
#endif

#define FR_ALL_LANES ((1U << FR_LANES) - 1)

// Inlined and unrolled whole, a kernel with the sanitizers' checks in it takes a minute to compile.
#ifdef FR_NO_FORCED_INLINING
#define FR_INLINE static inline
#define FR_UNROLL
#else
#define FR_INLINE static inline __attribute__((always_inline))
// For a short loop of constant length, whose arrays must end up in registers.
#define FR_UNROLL _Pragma("GCC unroll 16")
#endif
// For a function whose callbacks must be inlined into it.
#define FR_FLATTEN __attribute__((flatten))

typedef float vfloat __attribute__((vector_size(4 * FR_LANES)));
typedef int32_t vint __attribute__((vector_size(4 * FR_LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * FR_LANES)));
typedef uint16_t vhalves __attribute__((vector_size(4 * FR_LANES))); // the low and high 16 bits of each lane

// Loads and stores need no alignment, and may be of memory of any type. They are not memcpy, which GCC splits in halves
// that the next whole load must wait for.
typedef vint vint_anywhere __attribute__((aligned(4), may_alias));

FR_INLINE vint vi_load(const int32_t *source) {
    return *(const vint_anywhere *)source;
}

FR_INLINE vfloat vf_load(const float *source) {
    return (vfloat) * (const vint_anywhere *)source;
}

FR_INLINE void vi_store(int32_t *destination, vint v) {
    *(vint_anywhere *)destination = v;
}

FR_INLINE void vf_store(float *destination, vfloat v) {
    *(vint_anywhere *)destination = (vint)v;
}

FR_INLINE vfloat vf_splat(float value) {
    return value - (vfloat){0};
}

FR_INLINE vint vi_splat(int32_t value) {
    return value + (vint){0};
}

// 0, 1, 2...
FR_INLINE vint vi_lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(numbers);
}

FR_INLINE vfloat vi_to_float(vint v) {
    return __builtin_convertvector(v, vfloat);
}

FR_INLINE vfloat vf_abs(vfloat v) {
    return (vfloat)((vint)v & INT32_MAX);
}

#if defined(FR_BUILD_AVX512)
#include "base/simd/avx512.h"
#elif defined(FR_BUILD_AVX2)
#include "base/simd/avx2.h"
#elif defined(FR_BUILD_NEON)
#include "base/simd/neon.h"
#elif defined(__wasm_simd128__) && FR_LANES == 4
// A WebAssembly module has one instruction set, so this takes the portable build's place.
#include "base/simd/wasm.h"
#else
#include "base/simd/portable.h"
#endif

// A bit for each lane that holds one of `count` items; `count` may be more than there are lanes.
FR_INLINE uint32_t fr_first_lanes(uint32_t count) {
    return count < FR_LANES ? (1U << count) - 1 : FR_ALL_LANES;
}

FR_INLINE int32_t vi_sum(vint v) {
    int32_t sum = 0;
    for (int lane = 0; lane < FR_LANES; lane++) {
        sum += v[lane];
    }
    return sum;
}

FR_INLINE vint vi_lookup16(const int32_t table[16], vint index) {
    return (vint)vf_lookup16((const float *)table, index);
}

// NaN becomes `low`.
FR_INLINE vfloat vf_clamp(vfloat v, vfloat low, vfloat high) {
    return vf_min(vf_max(v, low), high);
}

FR_INLINE vfloat vf_saturate(vfloat v) {
    return vf_clamp(v, vf_splat(0), vf_splat(1));
}

FR_INLINE vfloat vf_min3(const vfloat v[3]) {
    return vf_min(vf_min(v[0], v[1]), v[2]);
}

FR_INLINE vfloat vf_max3(const vfloat v[3]) {
    return vf_max(vf_max(v[0], v[1]), v[2]);
}

FR_INLINE vfloat vf_dot3(const vfloat a[3], const vfloat b[3]) {
    return vf_fma(a[2], b[2], vf_fma(a[1], b[1], a[0] * b[0]));
}

// a * b - c * d to within two units in the last place however much cancels, so its sign is exact (Kahan's method).
FR_INLINE vfloat vf_determinant(vfloat a, vfloat b, vfloat c, vfloat d) {
    const vfloat rounded = c * d;
    return vf_fma(a, b, -rounded) + vf_fma(-c, d, rounded);
}

// coefficients[0] + coefficients[1] x + ...
FR_INLINE vfloat vf_polynomial(vfloat x, const float *coefficients, int count) {
    vfloat sum = vf_splat(coefficients[count - 1]);
    FR_UNROLL
    for (int i = count - 2; i >= 0; i--) {
        sum = vf_fma(sum, x, vf_splat(coefficients[i]));
    }
    return sum;
}

// A positive number is its mantissa, from 1 to below 2, times 2 to its exponent.

FR_INLINE vint vf_exponent(vfloat v) {
    return ((vint)v >> 23) - 127;
}

FR_INLINE vfloat vf_mantissa(vfloat v) {
    return (vfloat)(((vint)v & 0x007fffff) | 0x3f800000);
}

// Within 3e-6, for a positive number.
FR_INLINE vfloat vf_log2(vfloat v) {
    static const float of_mantissa[] = {
        0, 1.44253476F, -0.718033204F, 0.457156132F, -0.277337225F, 0.121468528F, -0.0257907128F};
    return vi_to_float(vf_exponent(v)) + vf_polynomial(vf_mantissa(v) - 1, of_mantissa, 7);
}

// Within 3e-7 of its value, which is kept from 2^-100 to 2^100.
FR_INLINE vfloat vf_exp2(vfloat v) {
    static const float of_fraction[] = {1, 0.693152536F, 0.240152431F, 0.0558366436F, 0.00897283854F, 0.00188543141F};
    v = vf_clamp(v, vf_splat(-100), vf_splat(100));
    const vfloat whole = vf_floor(v);
    return vf_polynomial(v - whole, of_fraction, 6) * (vfloat)((vf_to_int(whole) + 127) << 23);
}

// From `from` at 0 to `to` at 1.
FR_INLINE vfloat vf_mix(vfloat from, vfloat to, vfloat share) {
    return vf_fma(to - from, share, from);
}

// 1 / sqrt(v) within 6e-7 of itself, and finite at 0. The CPU's estimate differs between vendors and its exact root is
// slow, so this halves the exponent for a first guess and takes two of Newton's steps, each with its error centred.
FR_INLINE vfloat vf_inverse_sqrt(vfloat v) {
    vfloat root = (vfloat)(0x5f1ffff9U - ((vuint)v >> 1));
    root = (root * 0.703952253F) * vf_fma(-(v * root), root, vf_splat(2.38924456F));
    return root * vf_fma(v * -0.5F * root, root, vf_splat(1.50000036F));
}

#endif
