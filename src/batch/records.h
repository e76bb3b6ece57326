// Users hold arrays of small structs of floats, and kernels want a vector for each field. A group is as many of those
// records as there are lanes, or the fewer at the end of an array, which go through a copy so that nothing past the
// end is touched. Only kernel sources include this.
#ifndef FRUSTA_BATCH_RECORDS_H
#define FRUSTA_BATCH_RECORDS_H

#include "base/simd.h"

typedef float fr_record __attribute__((vector_size(4 * sizeof(float))));

#if defined(FR_BUILD_AVX512)
#include "batch/records/avx512.h"
#elif defined(FR_BUILD_AVX2)
#include "batch/records/avx2.h"
#elif defined(FR_BUILD_NEON)
#include "batch/records/neon.h"
#else
#include "batch/records/portable.h"
#endif

FR_INLINE fr_record fr_load_record(const float *floats, int size) {
    typedef fr_record anywhere __attribute__((aligned(4), may_alias));
    typedef double two_floats __attribute__((aligned(4), may_alias));
    typedef double two_pairs __attribute__((vector_size(sizeof(fr_record))));
    if (size == 1) {
        return (fr_record){floats[0]};
    }
    if (size == 4) {
        return *(const anywhere *)floats;
    }
    fr_record record = (fr_record)(two_pairs){*(const two_floats *)floats};
    if (size == 3) {
        record[2] = floats[2];
    }
    return record;
}

// Lane i gets the record that is `stride` bytes times indices[i] into the array. `size` is from 1 to 4, and the fields
// past it are zero.
FR_INLINE void fr_gather_records(const void *array, size_t stride, int size, const uint32_t indices[FR_LANES],
                                 vfloat fields[4]) {
    fr_record records[FR_LANES];
    FR_UNROLL
    for (int i = 0; i < FR_LANES; i++) {
        records[i] = fr_load_record((const float *)((const char *)array + stride * indices[i]), size);
    }
    vf_from_records(records, fields);
}

// Records first .. first + count - 1 of an array.
typedef struct fr_group {
    size_t first, count;
} fr_group;

// Runs the statement for each group of `total` records. It is expanded twice, so the loop is compiled for full groups.
#define FR_FOR_EACH_GROUP(group, total, statement)                                                                     \
    do {                                                                                                               \
        const size_t in_full_groups = (total) - (total) % FR_LANES;                                                    \
        for (size_t first = 0; first < in_full_groups; first += FR_LANES) {                                            \
            const fr_group group = {first, FR_LANES};                                                                  \
            statement;                                                                                                 \
        }                                                                                                              \
        if (in_full_groups < (total)) {                                                                                \
            const fr_group group = {in_full_groups, (total) % FR_LANES};                                               \
            statement;                                                                                                 \
        }                                                                                                              \
    } while (0)

typedef struct fr_padding {
    float floats[6 * FR_LANES];
} fr_padding;

// A full group's floats, where a record is `size` of them. A short group is copied to `padding`, with zeros after it.
FR_INLINE const float *fr_group_floats(const void *array, size_t size, fr_group group, fr_padding *padding) {
    const float *records = (const float *)array + size * group.first;
    if (group.count == FR_LANES) {
        return records;
    }
    memset(padding->floats, 0, size * sizeof(vfloat));
    return memcpy(padding->floats, records, size * group.count * sizeof(float));
}

// `size` is 3, 4 or 6.
FR_INLINE void fr_load_group(const void *array, size_t size, fr_group group, vfloat *fields) {
    fr_padding padding;
    const float *records = fr_group_floats(array, size, group, &padding);
    if (size == 3) {
        vf_load3(records, fields);
    } else if (size == 4) {
        vf_load4(records, fields);
    } else {
        vf_load6(records, fields);
    }
}

// From `size` vectors that hold the floats in the array's own order.
FR_INLINE void fr_store_packed(void *array, size_t size, fr_group group, const vfloat *packed) {
    float *records = (float *)array + size * group.first;
    fr_padding padding;
    float *destination = group.count == FR_LANES ? records : padding.floats;
    FR_UNROLL
    for (size_t i = 0; i < size; i++) {
        vf_store(destination + i * FR_LANES, packed[i]);
        __asm__ volatile("" : : : "memory"); // stores are quickest in the order of their addresses
    }
    if (group.count < FR_LANES) {
        memcpy(records, padding.floats, size * group.count * sizeof(float));
    }
}

// `size` is 3 or 4.
FR_INLINE void fr_store_group(void *array, size_t size, fr_group group, const vfloat *fields) {
    vfloat packed[4];
    if (size == 3) {
        vf_pack3(fields, packed);
    } else {
        vf_pack4(fields, packed);
    }
    fr_store_packed(array, size, group, packed);
}

// Returns how many of the group's truths hold. `array` may be NULL.
FR_INLINE size_t fr_store_truths(bool *array, fr_group group, vmask truths) {
    if (array) {
        bool all[FR_LANES];
        vm_store_bools(all, truths);
        memcpy(array + group.first, all, group.count * sizeof(bool));
    }
    return (size_t)__builtin_popcount(vm_to_bits(truths) & fr_first_lanes((uint32_t)group.count));
}

#endif
