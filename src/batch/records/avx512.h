// The operations of records/portable.h on AVX-512. Include batch/records.h. Every index below folds to a constant.
#ifndef FRUSTA_BATCH_RECORDS_AVX512_H
#define FRUSTA_BATCH_RECORDS_AVX512_H

// GCC does not see through vi_lane_numbers.
#define VI_LANES ((vint){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

// Left to itself, GCC loads a vector again for each use, and the loads become the bottleneck.
FR_INLINE vfloat vf_load_once(const float *source) {
    vfloat v = vf_load(source);
    __asm__("" : "+v"(v));
    return v;
}

// Lane i is float index[i] of the 32 in `a` and `b`.
FR_INLINE vfloat vf_pick2(vfloat a, vfloat b, vint index) {
    return _mm512_permutex2var_ps(a, (__m512i)index, b);
}

// The same, of 48.
FR_INLINE vfloat vf_pick3(const vfloat v[3], vint index) {
    const vint in_last = index >= 32;
    return vf_pick2(vf_pick2(v[0], v[1], index), v[2], (in_last & (index - 16)) | (~in_last & VI_LANES));
}

FR_INLINE void vf_load3(const float *records, vfloat fields[3]) {
    const vfloat floats[3] = {vf_load_once(records), vf_load_once(records + 16), vf_load_once(records + 32)};
    FR_UNROLL
    for (int k = 0; k < 3; k++) {
        fields[k] = vf_pick3(floats, 3 * VI_LANES + k);
    }
}

FR_INLINE void vf_load4(const float *records, vfloat fields[4]) {
    const vint lane = VI_LANES;
    FR_UNROLL
    for (int k = 0; k < 4; k += 2) {
        const vint two_fields = 4 * (lane & 7) + (lane >> 3) + k;
        const vfloat early = vf_pick2(vf_load(records), vf_load(records + 16), two_fields);
        const vfloat late = vf_pick2(vf_load(records + 32), vf_load(records + 48), two_fields);
        fields[k] = _mm512_shuffle_f32x4(early, late, _MM_SHUFFLE(1, 0, 1, 0));
        fields[k + 1] = _mm512_shuffle_f32x4(early, late, _MM_SHUFFLE(3, 2, 3, 2));
    }
}

FR_INLINE void vf_load6(const float *records, vfloat fields[6]) {
    vfloat early[3];
    vfloat late[3];
    vf_load3(records, early);
    vf_load3(records + 48, late);
    FR_UNROLL
    for (int k = 0; k < 3; k++) {
        fields[k] = vf_pick2(early[k], late[k], 2 * VI_LANES);
        fields[3 + k] = vf_pick2(early[k], late[k], 2 * VI_LANES + 1);
    }
}

// Each quarter of a vector is transposed by itself.
FR_INLINE void vf_from_records(const fr_record records[FR_LANES], vfloat fields[4]) {
    vfloat rows[4];
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_insertf32x4(_mm512_castps128_ps512(records[i]), records[i + 4], 1);
        rows[i] = _mm512_insertf32x4(rows[i], records[i + 8], 2);
        rows[i] = _mm512_insertf32x4(rows[i], records[i + 12], 3);
    }
    const vfloat early_low = _mm512_shuffle_ps(rows[0], rows[1], _MM_SHUFFLE(1, 0, 1, 0));
    const vfloat early_high = _mm512_shuffle_ps(rows[0], rows[1], _MM_SHUFFLE(3, 2, 3, 2));
    const vfloat late_low = _mm512_shuffle_ps(rows[2], rows[3], _MM_SHUFFLE(1, 0, 1, 0));
    const vfloat late_high = _mm512_shuffle_ps(rows[2], rows[3], _MM_SHUFFLE(3, 2, 3, 2));
    fields[0] = _mm512_shuffle_ps(early_low, late_low, _MM_SHUFFLE(2, 0, 2, 0));
    fields[1] = _mm512_shuffle_ps(early_low, late_low, _MM_SHUFFLE(3, 1, 3, 1));
    fields[2] = _mm512_shuffle_ps(early_high, late_high, _MM_SHUFFLE(2, 0, 2, 0));
    fields[3] = _mm512_shuffle_ps(early_high, late_high, _MM_SHUFFLE(3, 1, 3, 1));
}

FR_INLINE void vf_pack3(const vfloat fields[3], vfloat packed[3]) {
    FR_UNROLL
    for (int first = 0; first < 48; first += 16) {
        const vint place = first + VI_LANES;
        packed[first / 16] = vf_pick3(fields, 16 * (place % 3) + place / 3);
    }
}

FR_INLINE void vf_pack4(const vfloat fields[4], vfloat packed[4]) {
    const vint lane = VI_LANES;
    const vint zipped = 16 * (lane & 1) + (lane >> 1);
    const vint zipped_pairs = 8 * (lane & 2) + 2 * (lane >> 2) + (lane & 1);
    FR_UNROLL
    for (int first = 0; first < 16; first += 8) {
        const vfloat xy = vf_pick2(fields[0], fields[1], zipped + first);
        const vfloat zw = vf_pick2(fields[2], fields[3], zipped + first);
        packed[first / 4] = vf_pick2(xy, zw, zipped_pairs);
        packed[first / 4 + 1] = vf_pick2(xy, zw, zipped_pairs + 8);
    }
}

FR_INLINE void vf_load3_turned(const float *records, vfloat turned[3][3]) {
    const vfloat own[3] = {vf_load_once(records), vf_load_once(records + 16), vf_load_once(records + 32)};
    // The records at a vector's ends spill into the last lanes of the vector before, and the first of the one after.
    const vfloat spilled[3] = {own[1], _mm512_mask_blend_ps(0xff00, own[2], own[0]), own[1]};
    FR_UNROLL
    for (int vector = 0; vector < 3; vector++) {
        const vint place = 16 * vector + VI_LANES;
        turned[vector][0] = own[vector];
        FR_UNROLL
        for (int turn = 1; turn < 3; turn++) {
            const vint source = place - place % 3 + (place + turn) % 3;
            turned[vector][turn] = vf_pick2(own[vector], spilled[vector], (source & 15) | ((source ^ place) & 16));
        }
    }
}

FR_INLINE void vm_store_bools(bool *destination, vmask mask) {
    _mm_storeu_si128((void *)destination, _mm_maskz_mov_epi8(mask, _mm_set1_epi8(1)));
}

FR_INLINE vfloat vf_repeat4(const float source[4]) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(source));
}

FR_INLINE void vf_spread4(vfloat v, vfloat spread[4]) {
    spread[0] = (vfloat)_mm512_shuffle_epi32((__m512i)v, _MM_PERM_AAAA);
    spread[1] = (vfloat)_mm512_shuffle_epi32((__m512i)v, _MM_PERM_BBBB);
    spread[2] = (vfloat)_mm512_shuffle_epi32((__m512i)v, _MM_PERM_CCCC);
    spread[3] = (vfloat)_mm512_shuffle_epi32((__m512i)v, _MM_PERM_DDDD);
}

#endif
