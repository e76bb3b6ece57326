// The operations of simd/portable.h on 64-bit Arm. Include base/simd.h.
#ifndef FRUSTA_BASE_SIMD_NEON_H
#define FRUSTA_BASE_SIMD_NEON_H

#include "base/simd/gather_columns.h"
#include "base/simd/lane_masks.h"
#include "base/simd/lane_tables.h"

#include <arm_neon.h>

FR_INLINE uint32_t vm_to_bits(vmask mask) {
    return vaddvq_u32((vuint)mask & (vuint){1, 2, 4, 8});
}

FR_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return vbslq_f32((vuint)mask, if_true, if_false);
}

FR_INLINE vint vi_select(vmask mask, vint if_true, vint if_false) {
    return vbslq_s32((vuint)mask, if_true, if_false);
}

FR_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) {
    return vfmaq_f32(c, a, b);
}

FR_INLINE vfloat vf_sqrt(vfloat v) {
    return vsqrtq_f32(v);
}

// Arm's own minimum and maximum treat both arguments alike, where these must give `b` for a NaN or for two zeros.

FR_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return vf_select(vf_less(a, b), a, b);
}

FR_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return vf_select(vf_less(b, a), a, b);
}

FR_INLINE vint vi_min(vint a, vint b) {
    return vminq_s32(a, b);
}

FR_INLINE vint vi_max(vint a, vint b) {
    return vmaxq_s32(a, b);
}

FR_INLINE vfloat vf_round(vfloat v) {
    return vrndnq_f32(v);
}

FR_INLINE vfloat vf_floor(vfloat v) {
    return vrndmq_f32(v);
}

// The instruction saturates, which is right only below the range, and makes NaN 0.
FR_INLINE vint vf_to_int(vfloat v) {
    return vi_select(vf_less(v, vf_splat(0x1p31F)), vcvtnq_s32_f32(v), vi_splat(INT32_MIN));
}

FR_INLINE vint vi_low_halves(vint first, vint second) {
    return (vint)vtrn1q_u16((uint16x8_t)first, (uint16x8_t)second);
}

FR_INLINE vint vi_high_halves(vint first, vint second) {
    return (vint)vtrn2q_u16((uint16x8_t)first, (uint16x8_t)second);
}

FR_INLINE vint vi_multiply_halves(vint a, vint b) {
    const uint32x4_t early = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    return (vint)vuzp2q_u16((uint16x8_t)early, (uint16x8_t)vmull_high_u16((uint16x8_t)a, (uint16x8_t)b));
}

FR_INLINE vint vi_square_halves(vint v) {
    return (vint)vqrdmulhq_s16((int16x8_t)v, (int16x8_t)v);
}

FR_INLINE vint vi_dot_halves(vint a, vint b) {
    return vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                      vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

FR_INLINE vfloat vf_from_half(vint halves, int which) {
    return vcvt_f32_f16(vreinterpret_f16_s16(vmovn_s32(halves >> 16 * which)));
}

FR_INLINE int32_t vi_smallest(vint v) {
    return vminvq_s32(v);
}

FR_INLINE float vf_smallest(vfloat v) {
    return vminvq_f32(v);
}

FR_INLINE vint vi_gather(const int32_t *table, vint index) {
    return (vint){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

FR_INLINE vint vi_load_two_pairs(const int32_t *table, const int32_t indices[2], size_t step) {
    return vcombine_s32(vld1_s32(table + (size_t)indices[0] * step), vld1_s32(table + (size_t)indices[1] * step));
}

FR_INLINE void vi_gather_pairs(const int32_t *table, const int32_t indices[FR_LANES], size_t step, vint *first,
                               vint *second) {
    const vint early = vi_load_two_pairs(table, indices, step);
    const vint late = vi_load_two_pairs(table, indices + 2, step);
    *first = vuzp1q_s32(early, late);
    *second = vuzp2q_s32(early, late);
}

// The instructions that look up in registers do so by bytes.
FR_INLINE uint8x16_t vi_bytes_of_lanes(vint lanes) {
    return (uint8x16_t)(lanes * 0x04040404 + 0x03020100);
}

FR_INLINE vfloat vf_lookup16(const float table[16], vint index) {
    return (vfloat)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), vi_bytes_of_lanes(index & 15));
}

// A table this large would take more loads to fill the registers than there are lanes.
FR_INLINE vfloat vf_lookup64(const float table[64], vint index) {
    typedef int32_t word __attribute__((may_alias)); // the table may really hold either type
    const word *words = (const word *)table;
    index &= 63;
    return (vfloat)(vint){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

FR_INLINE void vi_store_bytes(uint8_t *destination, vint v) {
    const uint8x16_t bytes = vqtbl1q_u8((uint8x16_t)v, (uint8x16_t){0, 4, 8, 12});
    memcpy(destination, &bytes, FR_LANES);
}

FR_INLINE vint vi_lookup_bytes(const uint8_t table[64], vint indices) {
    return (vint)vqtbl4q_u8(vld1q_u8_x4(table), (uint8x16_t)(indices & 0x3f3f3f3f));
}

// Lane i of the result is the lane of `v` that nibble i of `order` names.
FR_INLINE vfloat vf_reorder(vfloat v, uint32_t order) {
    const vint lanes = vi_splat((int32_t)order) >> (vi_lane_numbers() * 4) & 3;
    return (vfloat)vqtbl1q_u8((uint8x16_t)v, vi_bytes_of_lanes(lanes));
}

FR_INLINE void vi_compress(int32_t *destination, uint32_t bits, vint v) {
    vi_store(destination, (vint)vf_reorder((vfloat)v, fr_compress_orders[bits]));
}

FR_INLINE vfloat vf_expand(vfloat others, uint32_t bits, const float *source) {
    return vf_select(vm_from_bits(bits), vf_reorder(vf_load(source), fr_expand_orders[bits]), others);
}

FR_INLINE void vi_store_blocks(char *destination, size_t stride, const vint blocks[1]) {
    (void)stride;
    memcpy(destination, blocks, sizeof *blocks);
}

#endif
