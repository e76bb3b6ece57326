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

FR_INLINE void vf_store_fields(float *records, int size, const vfloat *fields) {
    FR_UNROLL
    for (int i = 0; i < FR_LANES; i++) {
        FR_UNROLL
        for (int k = 0; k < size; k++) {
            records[size * i + k] = fields[k][i];
        }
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

FR_INLINE void vf_store3(float *records, const vfloat fields[3]) {
    vf_store_fields(records, 3, fields);
}

FR_INLINE void vf_store4(float *records, const vfloat fields[4]) {
    vf_store_fields(records, 4, fields);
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
