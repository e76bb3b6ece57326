// The vector operations in plain C, at any width. These are their definitions. Include base/simd.h.
#ifndef FRUSTA_BASE_SIMD_PORTABLE_H
#define FRUSTA_BASE_SIMD_PORTABLE_H

#include "base/simd/gather_columns.h"
#include "base/simd/lane_masks.h"

#include <math.h>

// ---- Masks: a truth value in each lane ------------------------------------------------------------------------------

// Bit i is lane i.
FR_INLINE uint32_t vm_to_bits(vmask mask) {
    uint32_t bits = 0;
    for (int i = 0; i < FR_LANES; i++) {
        bits |= (uint32_t)mask[i] & (1U << i);
    }
    return bits;
}

FR_INLINE vint vi_select(vmask mask, vint if_true, vint if_false) {
    return (mask & if_true) | (~mask & if_false);
}

FR_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return (vfloat)vi_select(mask, (vint)if_true, (vint)if_false);
}

// ---- Arithmetic -----------------------------------------------------------------------------------------------------

FR_INLINE vfloat vf_fma_by_lane(vfloat a, vfloat b, vfloat c) {
    for (int i = 0; i < FR_LANES; i++) {
        a[i] = fmaf(a[i], b[i], c[i]);
    }
    return a;
}

// a * b + c, rounded once.
#if defined(FP_FAST_FMAF)
FR_INLINE vfloat vf_fma(vfloat a, vfloat b, vfloat c) {
    return vf_fma_by_lane(a, b, c);
}
#else
// Without the instruction, fmaf is very slow. In double the product is exact, and rounding the sum twice can mislead
// only if the first rounding lands halfway between two floats. Among subnormals, halfway has another pattern.
static __attribute__((noinline, const, unused)) vfloat vf_fma(vfloat a, vfloat b, vfloat c) {
    typedef double vdouble __attribute__((vector_size(8 * FR_LANES)));
    typedef uint64_t vwide __attribute__((vector_size(8 * FR_LANES)));
    const vdouble sum =
        __builtin_convertvector(a, vdouble) * __builtin_convertvector(b, vdouble) + __builtin_convertvector(c, vdouble);
    const vfloat rounded = __builtin_convertvector(sum, vfloat);
    const vuint dropped_bits = __builtin_convertvector((vwide)sum, vuint) & 0x1fffffff;
    const vint size = (vint)vf_abs(rounded);
    const vmask doubtful = (dropped_bits == 0x10000000) | ((size > 0) & (size <= 0x00800000));
    uint64_t pairs[FR_LANES / 2];
    memcpy(pairs, &doubtful, sizeof pairs);
    uint64_t any = 0;
    FR_UNROLL
    for (int i = 0; i < FR_LANES / 2; i++) {
        any |= pairs[i];
    }
    return __builtin_expect(any != 0, 0) ? vf_fma_by_lane(a, b, c) : rounded;
}
#endif

FR_INLINE vfloat vf_sqrt(vfloat v) {
    for (int i = 0; i < FR_LANES; i++) {
        v[i] = sqrtf(v[i]);
    }
    return v;
}

// Both give `b` when either is NaN.

FR_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return vf_select(a < b, a, b);
}

FR_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return vf_select(a > b, a, b);
}

FR_INLINE vint vi_min(vint a, vint b) {
    return vi_select(a < b, a, b);
}

FR_INLINE vint vi_max(vint a, vint b) {
    return vi_select(a > b, a, b);
}

// To the nearest whole number, and at a tie the even one.
FR_INLINE vfloat vf_round(vfloat v) {
    for (int i = 0; i < FR_LANES; i++) {
        v[i] = rintf(v[i]);
    }
    return v;
}

FR_INLINE vfloat vf_floor(vfloat v) {
    for (int i = 0; i < FR_LANES; i++) {
        v[i] = floorf(v[i]);
    }
    return v;
}

// Rounds as vf_round does. NaN, and whatever does not fit, becomes INT32_MIN.
FR_INLINE vint vf_to_int(vfloat v) {
    return __builtin_convertvector(vf_select(vf_abs(v) < 0x1p31F, vf_round(v), vf_splat(-0x1p31F)), vint);
}

// ---- Two 16-bit numbers in each lane --------------------------------------------------------------------------------

// The low halves of two vectors in one, and their high halves. Doing both to the results gives the two vectors back.

FR_INLINE vint vi_low_halves(vint first, vint second) {
    return (first & 0xffff) | (vint)((vuint)second << 16);
}

FR_INLINE vint vi_high_halves(vint first, vint second) {
    return (vint)((vuint)first >> 16) | (second & ~0xffff);
}

// Unsigned: a * b / 2^16, rounded down.
FR_INLINE vint vi_multiply_halves(vint a, vint b) {
    return vi_high_halves((vint)((vuint)(a & 0xffff) * (vuint)(b & 0xffff)),
                          (vint)(((vuint)a >> 16) * ((vuint)b >> 16)));
}

// For numbers below 2^15: v * v / 2^15, to the nearest.
FR_INLINE vint vi_square_halves(vint v) {
    return vi_low_halves(((v & 0xffff) * (v & 0xffff) + 0x4000) >> 15, ((v >> 16) * (v >> 16) + 0x4000) >> 15);
}

// Signed: the low halves' product plus the high halves'. It must be below 2^31.
FR_INLINE vint vi_dot_halves(vint a, vint b) {
    return ((vint)((vuint)a << 16) >> 16) * ((vint)((vuint)b << 16) >> 16) + (a >> 16) * (b >> 16);
}

// The 16-bit float in the low half (0) or the high one (1).
FR_INLINE vfloat vf_from_half(vint halves, int which) {
    const vint half = halves >> 16 * which;
    const vint magnitude = half & 0x7fff;
    const vint rebias =
        vi_select(vi_less_equal(vi_splat(0x7c00), magnitude), vi_splat((255 - 31) << 23), vi_splat((127 - 15) << 23));
    const vint bits = vi_select(vi_less_equal(vi_splat(0x400), magnitude), (magnitude << 13) + rebias,
                                (vint)(vi_to_float(magnitude) * 0x1p-24F));
    return (vfloat)(bits | (vint)((vuint)(half & 0x8000) << 16));
}

// ---- Across lanes ---------------------------------------------------------------------------------------------------

FR_INLINE int32_t vi_smallest(vint v) {
    int32_t smallest = v[0];
    for (int i = 0; i < FR_LANES; i++) {
        smallest = v[i] < smallest ? v[i] : smallest;
    }
    return smallest;
}

// In every lane: the smallest of the low 16 bits, and the smallest of the high ones. Only for 16 lanes.
FR_INLINE vint vi_smallest_halves(vint v) {
    return vi_splat(vi_smallest(v & 0xffff) | vi_smallest(v >> 16) << 16);
}

// No lane may be NaN.
FR_INLINE float vf_smallest(vfloat v) {
    float smallest = v[0];
    for (int i = 0; i < FR_LANES; i++) {
        smallest = v[i] < smallest ? v[i] : smallest;
    }
    return smallest;
}

FR_INLINE vint vi_gather(const int32_t *table, vint index) {
    for (int i = 0; i < FR_LANES; i++) {
        index[i] = table[index[i]];
    }
    return index;
}

// The entry at `step` times each index, and the one after it.
FR_INLINE void vi_gather_pairs(const int32_t *table, const int32_t indices[FR_LANES], size_t step, vint *first,
                               vint *second) {
    int32_t pair[2][FR_LANES];
    for (int i = 0; i < FR_LANES; i++) {
        pair[0][i] = table[(size_t)indices[i] * step];
        pair[1][i] = table[(size_t)indices[i] * step + 1];
    }
    *first = vi_load(pair[0]);
    *second = vi_load(pair[1]);
}

// A gather from a table that small can be done in registers. Only the low 4, 5 or 6 bits of an index count.

FR_INLINE vfloat vf_look_up_bits(const float *table, vint index) {
    float found[FR_LANES];
    for (int i = 0; i < FR_LANES; i++) {
        memcpy(&found[i], &table[index[i]], sizeof *found); // the table may really hold integers
    }
    return vf_load(found);
}

FR_INLINE vfloat vf_lookup16(const float table[16], vint index) {
    return vf_look_up_bits(table, index & 15);
}

// Only for 16 lanes.
FR_INLINE vfloat vf_lookup32(const float table[32], vint index) {
    return vf_look_up_bits(table, index & 31);
}

FR_INLINE vfloat vf_lookup64(const float table[64], vint index) {
    return vf_look_up_bits(table, index & 63);
}

// Stores each lane's low byte.
FR_INLINE void vi_store_bytes(uint8_t *destination, vint v) {
    for (int i = 0; i < FR_LANES; i++) {
        destination[i] = (uint8_t)v[i];
    }
}

// Each byte of each lane is looked up by its low 6 bits.
FR_INLINE vint vi_lookup_bytes(const uint8_t table[64], vint indices) {
    uint8_t bytes[sizeof indices];
    memcpy(bytes, &indices, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = table[bytes[i] & 63];
    }
    memcpy(&indices, bytes, sizeof bytes);
    return indices;
}

// As vi_gather_columns, in a window of 8x8 entries. The halves of `left` number the left column's two entries, row by
// row from 0 to 63. Only for 16 lanes.
FR_INLINE void vi_lookup_columns(const int32_t *corner, size_t pitch, vint left, vint columns[2][2]) {
    int32_t indices[FR_LANES];
    vi_store(indices, (left >> 3 & 7) * (int32_t)pitch + (left & 7));
    vi_gather_columns(corner, pitch, indices, columns);
}

// Stores the lanes named by `bits` side by side. It may overwrite the rest of a whole vector after them.
FR_INLINE void vi_compress(int32_t *destination, uint32_t bits, vint v) {
    for (int i = 0; i < FR_LANES; i++) {
        *destination = v[i];
        destination += bits >> i & 1;
    }
}

// The reverse: consecutive values go to the lanes named by `bits`, and the others keep theirs. It may read a whole
// vector.
FR_INLINE vfloat vf_expand(vfloat others, uint32_t bits, const float *source) {
    for (int i = 0; i < FR_LANES; i++) {
        if (bits >> i & 1) {
            others[i] = *source++;
        }
    }
    return others;
}

// Each vector is a block of rows of four lanes. Stores the blocks side by side, with the rows `stride` bytes apart.
FR_INLINE void vi_store_blocks(char *destination, size_t stride, const vint blocks[FR_LANES / 4]) {
    for (size_t row = 0; row < FR_LANES / 4; row++) {
        for (size_t block = 0; block < FR_LANES / 4; block++) {
            memcpy(destination + row * stride + block * 16, (const char *)&blocks[block] + row * 16, 16);
        }
    }
}

#endif
