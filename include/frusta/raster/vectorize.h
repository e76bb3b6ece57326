// What lets a compiler turn a shader's plain loops into vector code at -O2. A shader needs none of it to be correct.
#ifndef FRUSTA_PUBLIC_RASTER_VECTORIZE_H
#define FRUSTA_PUBLIC_RASTER_VECTORIZE_H

#include "frusta/math/detail.h"
#include "frusta/raster/shader.h"

// Each begins the definition of a static function for an fr_shader, whose body follows in braces:
//
//     FR_PIXEL_SHADER(paint, struct paint_uniforms, uniforms, batch) {
//         FR_EACH_LANE(i, batch) {
//             batch->color[0][i] = uniforms->brightness * batch->varyings[0][i];
//         }
//     }
//
// The uniforms have their own type there, and are known not to overlap the batch. What the body calls is inlined. On
// x86-64, except for Windows, it is also compiled for wider vectors than the program's own, which run where the CPU has
// them and give the same bytes.
#define FR_VERTEX_SHADER(name, type, uniforms, batch) FR_DETAIL_SHADER(name, type, uniforms, fr_vertex_batch, batch)
#define FR_PIXEL_SHADER(name, type, uniforms, batch) FR_DETAIL_SHADER(name, type, uniforms, fr_pixel_batch, batch)

// A loop over the lanes in use and a few more, so that it is whole vectors. The spare lanes hold any values at all: do
// not index memory by them unchecked.
#define FR_EACH_LANE(lane, batch)                                                                                      \
    for (size_t lane = 0, lane##_end = ((batch)->count + 15U) & ~15U; (lane) < lane##_end; (lane)++)

FR_DETAIL_INLINE uint32_t fr_detail_bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

FR_DETAIL_INLINE float fr_detail_float_of(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// The C library's functions keep a loop scalar, because they set errno or are calls. These are plain arithmetic.

// A choice with no branch. GCC gives up on a loop with arithmetic in the arms of a `?:`, or with several in a chain.
FR_DETAIL_INLINE float fr_lane_select(bool condition, float if_true, float if_false) {
    const uint32_t mask = 0U - (uint32_t)condition;
    return fr_detail_float_of((fr_detail_bits_of(if_true) & mask) | (fr_detail_bits_of(if_false) & ~mask));
}

// Both give `b` if either is NaN.
FR_DETAIL_INLINE float fr_lane_min(float a, float b) {
    return fr_lane_select(a < b, a, b);
}

FR_DETAIL_INLINE float fr_lane_max(float a, float b) {
    return fr_lane_select(a > b, a, b);
}

// To 0..1. NaN becomes 0.
FR_DETAIL_INLINE float fr_lane_saturate(float x) {
    return fr_lane_min(fr_lane_max(x, 0), 1);
}

// 1 / sqrt(x) to 6 digits, and finite at 0, so that x times it is the root.
FR_DETAIL_INLINE float fr_lane_inverse_sqrt(float x) {
    const float half = 0.5F * x;
    float root = fr_detail_float_of(0x5f375a86U - (fr_detail_bits_of(x) >> 1));
    root *= 1.5F - half * root * root;
    root *= 1.5F - half * root * root;
    return root * (1.5F - half * root * root);
}

// For a base from 0 to 1 and an exponent from 0, within 1e-5. A smaller base counts as 0 and a greater one as 1.
FR_DETAIL_INLINE float fr_lane_power(float base, float exponent) {
    // The logarithm is a whole number and an odd series in t, which is small for a mantissa within root 2 of 1.
    const uint32_t half_root_2 = 0x3f3504f3U;
    const uint32_t bits = fr_detail_bits_of(fr_lane_saturate(base)) + (0x3f800000U - half_root_2);
    const float mantissa = fr_detail_float_of((bits & 0x007fffffU) + half_root_2);
    const float t = (mantissa - 1) / (mantissa + 1);
    const float series = t * (2.88539008F + t * t * (0.961796694F + t * t * (0.577078016F + t * t * 0.412198583F)));
    const float of_base = fr_lane_select(base > 0, (float)((int32_t)(bits >> 23) - 127) + series, -1e30F);
    // The floor keeps the result far from the denormal numbers, which are slow.
    const float logarithm = fr_lane_max(exponent * of_base, -40);

    const int32_t whole = (int32_t)(logarithm - 0.5F);
    const float f = logarithm - (float)whole;
    const float rest =
        1 + f * (0.693147181F + f * (0.240226507F + f * (0.0555041087F + f * (0.00961812911F + f * 0.00133335581F))));
    return fr_detail_float_of(fr_detail_bits_of(rest) + ((uint32_t)whole << 23));
}

// ---- Not part of the API --------------------------------------------------------------------------------------------

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and the names of declarations
#if defined(__clang__)
#define FR_DETAIL_SHADER_OPTIONS flatten
#elif defined(__GNUC__)
// Without contraction, no width fuses what another does not. `no-trapping-math` would help choices, but GCC does not
// inline across it.
#define FR_DETAIL_SHADER_OPTIONS flatten, optimize("tree-vectorize", "vect-cost-model=dynamic", "fp-contract=off")
#endif

#define FR_DETAIL_SHADER_BUILD(name, build, type, batch_type, ...)                                                     \
    static __attribute__((__VA_ARGS__)) void build(const void *__restrict fr_uniforms,                                 \
                                                   batch_type *__restrict fr_batch) {                                  \
        name##_body((const type *)fr_uniforms, fr_batch);                                                              \
    }

// On Windows, GCC does not align the stack for wide vectors, and Clang in its MSVC mode does not link the library that
// __builtin_cpu_supports needs.
#if defined(FR_DETAIL_GNU_C) && defined(__x86_64__) && !defined(_WIN32)
// Clang cannot be told not to fuse in one function, so it gets no instruction set that could.
#if defined(__clang__)
#define FR_DETAIL_WIDEST "avx2"
#else
#define FR_DETAIL_WIDEST "avx512f"
#endif
// Not `target_clones`, which needs a loader that musl and macOS do not have.
#define FR_DETAIL_SHADER_BUILDS(name, type, batch_type)                                                                \
    FR_DETAIL_SHADER_BUILD(name, name##_plain, type, batch_type, FR_DETAIL_SHADER_OPTIONS)                             \
    FR_DETAIL_SHADER_BUILD(name, name##_wide, type, batch_type, target("avx2"), FR_DETAIL_SHADER_OPTIONS)              \
    FR_DETAIL_SHADER_BUILD(name, name##_widest, type, batch_type, target(FR_DETAIL_WIDEST), FR_DETAIL_SHADER_OPTIONS)  \
    static void name(const void *fr_uniforms, batch_type *fr_batch) {                                                  \
        (__builtin_cpu_supports(FR_DETAIL_WIDEST) ? name##_widest                                                      \
         : __builtin_cpu_supports("avx2")         ? name##_wide                                                        \
                                                  : name##_plain)(fr_uniforms, fr_batch);                                      \
    }
#elif defined(FR_DETAIL_GNU_C)
#define FR_DETAIL_SHADER_BUILDS(name, type, batch_type)                                                                \
    FR_DETAIL_SHADER_BUILD(name, name, type, batch_type, FR_DETAIL_SHADER_OPTIONS)
#else
#define FR_DETAIL_SHADER_BUILDS(name, type, batch_type)                                                                \
    static void name(const void *fr_uniforms, batch_type *fr_batch) {                                                  \
        name##_body((const type *)fr_uniforms, fr_batch);                                                              \
    }
#endif

#if defined(FR_DETAIL_GNU_C)
#define FR_DETAIL_BODY_OPTIONS __attribute__((FR_DETAIL_SHADER_OPTIONS))
#define FR_DETAIL_MAYBE_UNUSED __attribute__((unused))
#else
#define FR_DETAIL_BODY_OPTIONS
#define FR_DETAIL_MAYBE_UNUSED
#endif

#define FR_DETAIL_SHADER(name, type, uniforms, batch_type, batch)                                                      \
    FR_DETAIL_INLINE FR_DETAIL_BODY_OPTIONS void name##_body(const type *__restrict uniforms,                          \
                                                             batch_type *__restrict batch);                            \
    FR_DETAIL_SHADER_BUILDS(name, type, batch_type)                                                                    \
    FR_DETAIL_INLINE void name##_body(FR_DETAIL_MAYBE_UNUSED const type *__restrict uniforms,                          \
                                      batch_type *__restrict batch)
// NOLINTEND(bugprone-macro-parentheses)

#endif
