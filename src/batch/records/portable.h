// Moves between arrays of records and vectors, in plain C. These are the definitions. Include batch/records.h.
#ifndef FRUSTA_BATCH_RECORDS_PORTABLE_H
#define FRUSTA_BATCH_RECORDS_PORTABLE_H

// Lane i of fields[k] is float k of record i.

FR_INLINE void vf_load_fields(const float *records, int size, vfloat *fields) {
    FR_UNROLL
    for (int k = 0; k < size; k++) {
        vfloat field = {0};
        FR_UNROLL
        for (int i = 0; i < FR_LANES; i++) {
            field[i] = records[size * i + k];
        }
        fields[k] = field;
    }
}

// The reverse, into vectors that hold the floats in the array's own order.
FR_INLINE void vf_pack_fields(const vfloat *fields, int size, vfloat *packed) {
    FR_UNROLL
    for (int vector = 0; vector < size; vector++) {
        vfloat floats = {0};
        FR_UNROLL
        for (int i = 0; i < FR_LANES; i++) {
            const int place = vector * FR_LANES + i;
            floats[i] = fields[place % size][place / size];
        }
        packed[vector] = floats;
    }
}

FR_INLINE void vf_load3(const float *records, vfloat fields[3]) {
    vf_load_fields(records, 3, fields);
}

FR_INLINE void vf_load4(const float *records, vfloat fields[4]) {
    vf_load_fields(records, 4, fields);
}

FR_INLINE void vf_load6(const float *records, vfloat fields[6]) {
    vf_load_fields(records, 6, fields);
}

FR_INLINE void vf_from_records(const fr_record records[FR_LANES], vfloat fields[4]) {
    FR_UNROLL
    for (int k = 0; k < 4; k++) {
        vfloat field = {0};
        FR_UNROLL
        for (int i = 0; i < FR_LANES; i++) {
            field[i] = records[i][k];
        }
        fields[k] = field;
    }
}

FR_INLINE void vf_pack3(const vfloat fields[3], vfloat packed[3]) {
    vf_pack_fields(fields, 3, packed);
}

FR_INLINE void vf_pack4(const vfloat fields[4], vfloat packed[4]) {
    vf_pack_fields(fields, 4, packed);
}

// turned[vector][0] is that vector of the array as it lies. In [1] each record is turned from x y z to y z x, and in
// [2] to z x y.
FR_INLINE void vf_load3_turned(const float *records, vfloat turned[3][3]) {
    FR_UNROLL
    for (int k = 0; k < 9; k++) {
        vfloat floats = {0};
        FR_UNROLL
        for (int i = 0; i < FR_LANES; i++) {
            const int place = k / 3 * FR_LANES + i;
            floats[i] = records[place - place % 3 + (place + k) % 3];
        }
        turned[k / 3][k % 3] = floats;
    }
}

FR_INLINE void vm_store_bools(bool *destination, vmask mask) {
    for (int i = 0; i < FR_LANES; i++) {
        destination[i] = mask[i] & 1;
    }
}

// The same four floats in each four lanes.
FR_INLINE vfloat vf_repeat4(const float source[4]) {
    vfloat v = {0};
    FR_UNROLL
    for (int i = 0; i < FR_LANES; i++) {
        v[i] = source[i % 4];
    }
    return v;
}

// In spread[k], each four lanes all hold the k-th of those four in `v`.
FR_INLINE void vf_spread4(vfloat v, vfloat spread[4]) {
    FR_UNROLL
    for (int k = 0; k < 4; k++) {
        vfloat copies = {0};
        FR_UNROLL
        for (int i = 0; i < FR_LANES; i++) {
            copies[i] = v[i / 4 * 4 + k];
        }
        spread[k] = copies;
    }
}

#endif
