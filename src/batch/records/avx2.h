// The operations of records/portable.h on AVX2. Include batch/records.h.
//
// Shuffles are quick only within each half of a vector, so the loads and stores give each half four whole records.
#ifndef FRUSTA_BATCH_RECORDS_AVX2_H
#define FRUSTA_BATCH_RECORDS_AVX2_H

// In each half: two lanes of `a`, then two of `b`.
#define VF_PICK(a, a0, a1, b, b0, b1) _mm256_shuffle_ps(a, b, _MM_SHUFFLE(b1, b0, a1, a0))

FR_INLINE vfloat vf_load_halves(const float *low, size_t to_high) {
    return _mm256_loadu2_m128(low + to_high, low);
}

FR_INLINE void vf_load3_halves(const float *records, size_t to_high, vfloat fields[3]) {
    const vfloat xyzx = vf_load_halves(records, to_high);
    const vfloat yzxy = vf_load_halves(records + 4, to_high);
    const vfloat zxyz = vf_load_halves(records + 8, to_high);
    const vfloat early_yzyz = VF_PICK(xyzx, 1, 2, yzxy, 0, 1);
    const vfloat late_xyxy = VF_PICK(yzxy, 2, 3, zxyz, 1, 2);
    fields[0] = VF_PICK(xyzx, 0, 3, late_xyxy, 0, 2);
    fields[1] = VF_PICK(early_yzyz, 0, 2, late_xyxy, 1, 3);
    fields[2] = VF_PICK(early_yzyz, 1, 3, zxyz, 0, 3);
}

FR_INLINE void vf_transpose_halves(const vfloat from[4], vfloat to[4]) {
    const vfloat early_low = VF_PICK(from[0], 0, 1, from[1], 0, 1);
    const vfloat early_high = VF_PICK(from[0], 2, 3, from[1], 2, 3);
    const vfloat late_low = VF_PICK(from[2], 0, 1, from[3], 0, 1);
    const vfloat late_high = VF_PICK(from[2], 2, 3, from[3], 2, 3);
    to[0] = VF_PICK(early_low, 0, 2, late_low, 0, 2);
    to[1] = VF_PICK(early_low, 1, 3, late_low, 1, 3);
    to[2] = VF_PICK(early_high, 0, 2, late_high, 0, 2);
    to[3] = VF_PICK(early_high, 1, 3, late_high, 1, 3);
}

FR_INLINE void vf_load3(const float *records, vfloat fields[3]) {
    vf_load3_halves(records, 12, fields);
}

FR_INLINE void vf_load4(const float *records, vfloat fields[4]) {
    const vfloat rows[4] = {vf_load_halves(records, 16), vf_load_halves(records + 4, 16),
                            vf_load_halves(records + 8, 16), vf_load_halves(records + 12, 16)};
    vf_transpose_halves(rows, fields);
}

FR_INLINE void vf_load6(const float *records, vfloat fields[6]) {
    vfloat early[3];
    vfloat late[3];
    vf_load3_halves(records, 24, early);
    vf_load3_halves(records + 12, 24, late);
    FR_UNROLL
    for (int k = 0; k < 3; k++) {
        fields[k] = VF_PICK(early[k], 0, 2, late[k], 0, 2);
        fields[3 + k] = VF_PICK(early[k], 1, 3, late[k], 1, 3);
    }
}

FR_INLINE void vf_from_records(const fr_record records[FR_LANES], vfloat fields[4]) {
    vfloat rows[4];
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_set_m128(records[i + 4], records[i]);
    }
    vf_transpose_halves(rows, fields);
}

FR_INLINE void vf_pack3(const vfloat fields[3], vfloat packed[3]) {
    const vfloat xxyy = VF_PICK(fields[0], 0, 2, fields[1], 0, 2);
    const vfloat yyzz = VF_PICK(fields[1], 1, 3, fields[2], 1, 3);
    const vfloat zzxx = VF_PICK(fields[2], 0, 2, fields[0], 1, 3);
    const vfloat xyzx = VF_PICK(xxyy, 0, 2, zzxx, 0, 2);
    const vfloat yzxy = VF_PICK(yyzz, 0, 2, xxyy, 1, 3);
    const vfloat zxyz = VF_PICK(zzxx, 1, 3, yyzz, 1, 3);
    packed[0] = _mm256_permute2f128_ps(xyzx, yzxy, 0x20);
    packed[1] = _mm256_blend_ps(zxyz, xyzx, 0xf0);
    packed[2] = _mm256_permute2f128_ps(yzxy, zxyz, 0x31);
}

FR_INLINE void vf_pack4(const vfloat fields[4], vfloat packed[4]) {
    vfloat rows[4];
    vf_transpose_halves(fields, rows);
    packed[0] = _mm256_permute2f128_ps(rows[0], rows[1], 0x20);
    packed[1] = _mm256_permute2f128_ps(rows[2], rows[3], 0x20);
    packed[2] = _mm256_permute2f128_ps(rows[0], rows[1], 0x31);
    packed[3] = _mm256_permute2f128_ps(rows[2], rows[3], 0x31);
}

// The vector that starts `shift` floats after one of a group's three. What lies outside the group is not read.
FR_INLINE vfloat vf_load_shifted(const float *records, int vector, int shift) {
    const int first = 8 * vector + shift;
    if (first >= 0 && first <= 16) {
        return vf_load(records + first);
    }
    return _mm256_permutevar8x32_ps(vf_load(records + 8 * vector), (__m256i)(vi_lane_numbers() + shift));
}

// The masks name the lanes that hold an x and a z, whose neighbours wrap round.
#define VF_LOAD_TURNED(records, vector, x_lanes, z_lanes, turned)                                                      \
    ((turned)[vector][0] = vf_load_shifted(records, vector, 0),                                                        \
     (turned)[vector][1] =                                                                                             \
         _mm256_blend_ps(vf_load_shifted(records, vector, 1), vf_load_shifted(records, vector, -2), z_lanes),          \
     (turned)[vector][2] =                                                                                             \
         _mm256_blend_ps(vf_load_shifted(records, vector, -1), vf_load_shifted(records, vector, 2), x_lanes))

FR_INLINE void vf_load3_turned(const float *records, vfloat turned[3][3]) {
    VF_LOAD_TURNED(records, 0, 0x49, 0x24, turned);
    VF_LOAD_TURNED(records, 1, 0x92, 0x49, turned);
    VF_LOAD_TURNED(records, 2, 0x24, 0x92, turned);
}

// A product puts a copy of the bits in every byte, each one place further down. (PDEP is microcoded before Zen 3.)
FR_INLINE void vm_store_bools(bool *destination, vmask mask) {
    const uint64_t bits = vm_to_bits(mask);
    const uint64_t bytes = (((bits & 0xfe) * 0x0002040810204080U) | bits) & 0x0101010101010101U;
    memcpy(destination, &bytes, sizeof bytes);
}

FR_INLINE vfloat vf_repeat4(const float source[4]) {
    const __m128 four = _mm_loadu_ps(source);
    return _mm256_set_m128(four, four);
}

FR_INLINE void vf_spread4(vfloat v, vfloat spread[4]) {
    spread[0] = (vfloat)_mm256_shuffle_epi32((__m256i)v, 0x00);
    spread[1] = (vfloat)_mm256_shuffle_epi32((__m256i)v, 0x55);
    spread[2] = (vfloat)_mm256_shuffle_epi32((__m256i)v, 0xaa);
    spread[3] = (vfloat)_mm256_shuffle_epi32((__m256i)v, 0xff);
}

#endif
