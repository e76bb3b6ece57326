// The operations of simd/portable.h in WebAssembly. Include base/simd.h.
#ifndef FRUSTA_BASE_SIMD_WASM_H
#define FRUSTA_BASE_SIMD_WASM_H

#include "base/simd/gather_columns.h"
#include "base/simd/lane_masks.h"
#include "base/simd/lane_tables.h"

#include <wasm_simd128.h>

FR_INLINE uint32_t vm_to_bits(vmask mask) {
    return wasm_i32x4_bitmask(mask);
}

FR_INLINE vint vi_select(vmask mask, vint if_true, vint if_false) {
#if defined(__wasm_relaxed_simd__) // what it leaves open concerns only lanes that are partly set
    return wasm_i32x4_relaxed_laneselect(if_true, if_false, mask);
#else
    return wasm_v128_bitselect(if_true, if_false, mask);
#endif
}

FR_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return (vfloat)vi_select(mask, (vint)if_true, (vint)if_false);
}

#if defined(__wasm_relaxed_simd__)
// An engine may round this twice. Whoever loads such a build must first have seen that it does not.
FR_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) {
    return (vfloat)wasm_f32x4_relaxed_madd((v128_t)a, (v128_t)b, (v128_t)c);
}
#else
typedef double vdouble __attribute__((vector_size(16)));
typedef int64_t vwide __attribute__((vector_size(16)));

// The first two lanes (0) or the last two (1).
FR_INLINE vdouble vf_widen(vfloat v, int which) {
    return (vdouble)wasm_f64x2_promote_low_f32x4((v128_t)(which ? __builtin_shufflevector(v, v, 2, 3, 2, 3) : v));
}

FR_INLINE vfloat vf_narrow(vdouble early, vdouble late) {
    return (vfloat)wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero((v128_t)early),
                                      wasm_f32x4_demote_f64x2_zero((v128_t)late), 0, 2);
}

// Of the two doubles about an inexact sum, the odd one, which then rounds to float as the exact sum would.
FR_INLINE vdouble vd_add_to_odd(vdouble a, vdouble b) {
    const vdouble sum = a + b;
    const vdouble b_part = sum - a;
    const vdouble lost = (a - (sum - b_part)) + (b - b_part);
    const vwide is_inexact = (lost < 0) | (lost > 0);
    const vwide went_outwards = ((vwide)lost ^ (vwide)sum) < 0;
    return (vdouble)(((vwide)sum + (is_inexact & went_outwards)) | (is_inexact & 1));
}

static __attribute__((noinline, const, unused)) vfloat vf_fma_with_care(vfloat a, vfloat b, vfloat c) {
    return vf_narrow(vd_add_to_odd(vf_widen(a, 0) * vf_widen(b, 0), vf_widen(c, 0)),
                     vd_add_to_odd(vf_widen(a, 1) * vf_widen(b, 1), vf_widen(c, 1)));
}

// As in simd/portable.h: in double, and with more care only where rounding twice could mislead. Inlined, it is no
// faster, and makes the module half as large again.
static __attribute__((noinline, const, unused)) vfloat vf_fma(vfloat a, vfloat b, vfloat c) {
    const vdouble products[2] = {vf_widen(a, 0) * vf_widen(b, 0), vf_widen(a, 1) * vf_widen(b, 1)};
    const vdouble sums[2] = {products[0] + vf_widen(c, 0), products[1] + vf_widen(c, 1)};
    const vfloat rounded = vf_narrow(sums[0], sums[1]);
    const vint dropped_bits = __builtin_shufflevector((vint)sums[0], (vint)sums[1], 0, 2, 4, 6) & 0x1fffffff;
    const vint size = (vint)vf_abs(rounded);
    if (__builtin_expect(wasm_v128_any_true((dropped_bits == 0x10000000) | ((size > 0) & (size <= 0x00800000))), 0)) {
        return vf_fma_with_care(a, b, c);
    }
    return rounded;
}
#endif

FR_INLINE vfloat vf_sqrt(vfloat v) {
    return (vfloat)wasm_f32x4_sqrt((v128_t)v);
}

// These instructions give their first argument for a NaN or for two zeros.

FR_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

FR_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

FR_INLINE vint vi_min(vint a, vint b) {
    return wasm_i32x4_min(a, b);
}

FR_INLINE vint vi_max(vint a, vint b) {
    return wasm_i32x4_max(a, b);
}

FR_INLINE vfloat vf_round(vfloat v) {
    return (vfloat)wasm_f32x4_nearest((v128_t)v);
}

FR_INLINE vfloat vf_floor(vfloat v) {
    return (vfloat)wasm_f32x4_floor((v128_t)v);
}

FR_INLINE vint vf_to_int(vfloat v) {
#if defined(__wasm_relaxed_simd__) // what it leaves open concerns only the lanes that are replaced
    const vint whole = wasm_i32x4_relaxed_trunc_f32x4((v128_t)vf_round(v));
#else
    const vint whole = wasm_i32x4_trunc_sat_f32x4((v128_t)vf_round(v));
#endif
    return vi_select(vf_less(vf_abs(v), vf_splat(0x1p31F)), whole, vi_splat(INT32_MIN));
}

FR_INLINE vint vi_low_halves(vint first, vint second) {
    return (first & 0xffff) | (vint)((vuint)second << 16);
}

FR_INLINE vint vi_high_halves(vint first, vint second) {
    return (vint)((vuint)first >> 16) | (second & ~0xffff);
}

FR_INLINE vint vi_multiply_halves(vint a, vint b) {
    return wasm_u16x8_narrow_i32x4(wasm_u32x4_shr(wasm_u32x4_extmul_low_u16x8(a, b), 16),
                                   wasm_u32x4_shr(wasm_u32x4_extmul_high_u16x8(a, b), 16));
}

FR_INLINE vint vi_square_halves(vint v) {
    return wasm_i16x8_q15mulr_sat(v, v);
}

FR_INLINE vint vi_dot_halves(vint a, vint b) {
    return wasm_i32x4_dot_i16x8(a, b);
}

FR_INLINE vfloat vf_from_half(vint halves, int which) {
    const vint half = halves >> 16 * which;
    const vint magnitude = half & 0x7fff;
    const vint rebias = vi_select(magnitude >= 0x7c00, vi_splat((255 - 31) << 23), vi_splat((127 - 15) << 23));
    const vint bits =
        vi_select(magnitude >= 0x400, (magnitude << 13) + rebias, (vint)(vi_to_float(magnitude) * 0x1p-24F));
    return (vfloat)(bits | (vint)((vuint)(half & 0x8000) << 16));
}

FR_INLINE int32_t vi_smallest(vint v) {
    v = vi_min(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
    return vi_min(v, __builtin_shufflevector(v, v, 1, 0, 3, 2))[0];
}

FR_INLINE float vf_smallest(vfloat v) {
    v = vf_min(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
    return vf_min(v, __builtin_shufflevector(v, v, 1, 0, 3, 2))[0];
}

FR_INLINE vint vi_gather(const int32_t *table, vint index) {
    typedef int32_t word __attribute__((may_alias)); // a lookup's table may really hold floats
    const word *words = table;
    return (vint){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

FR_INLINE vint vi_load_two_pairs(const int32_t *table, const int32_t indices[2], size_t step) {
    return wasm_v128_load64_lane(table + (size_t)indices[1] * step,
                                 wasm_v128_load64_zero(table + (size_t)indices[0] * step), 1);
}

FR_INLINE void vi_gather_pairs(const int32_t *table, const int32_t indices[FR_LANES], size_t step, vint *first,
                               vint *second) {
    const vint early = vi_load_two_pairs(table, indices, step);
    const vint late = vi_load_two_pairs(table, indices + 2, step);
    *first = __builtin_shufflevector(early, late, 0, 2, 4, 6);
    *second = __builtin_shufflevector(early, late, 1, 3, 5, 7);
}

FR_INLINE vfloat vf_lookup16(const float table[16], vint index) {
    return (vfloat)vi_gather((const int32_t *)table, index & 15);
}

FR_INLINE vfloat vf_lookup64(const float table[64], vint index) {
    return (vfloat)vi_gather((const int32_t *)table, index & 63);
}

FR_INLINE void vi_store_bytes(uint8_t *destination, vint v) {
    wasm_v128_store32_lane(destination, wasm_i8x16_swizzle(v, (vint){0x0c080400}), 0);
}

// A swizzle gives 0 for an index past its 16 bytes.
FR_INLINE vint vi_lookup_bytes(const uint8_t table[64], vint indices) {
    vint found = {0};
    FR_UNROLL
    for (int part = 0; part < 4; part++) {
        found |= wasm_i8x16_swizzle(wasm_v128_load(table + 16 * part), (indices & 0x3f3f3f3f) ^ (part * 0x10101010));
    }
    return found;
}

// Lane i of the result is the lane of `v` that nibble i of `order` names. All lanes shift alike here, so a
// multiplication moves each one's nibble to the same place.
FR_INLINE vint vi_reorder(vint v, uint32_t order) {
    const vint lanes = (vi_splat((int32_t)(order & 0xffff)) * (vint){1 << 12, 1 << 8, 1 << 4, 1}) >> 12 & 3;
    return wasm_i8x16_swizzle(v, lanes * 0x04040404 + 0x03020100);
}

FR_INLINE void vi_compress(int32_t *destination, uint32_t bits, vint v) {
    vi_store(destination, vi_reorder(v, fr_compress_orders[bits]));
}

FR_INLINE vfloat vf_expand(vfloat others, uint32_t bits, const float *source) {
    return vf_select(vm_from_bits(bits), (vfloat)vi_reorder((vint)vf_load(source), fr_expand_orders[bits]), others);
}

FR_INLINE void vi_store_blocks(char *destination, size_t stride, const vint blocks[1]) {
    (void)stride;
    memcpy(destination, blocks, sizeof *blocks);
}

#endif
