// vi_gather_columns, for the instruction sets that have no faster way than two gathers of pairs. Include base/simd.h.
#ifndef FRUSTA_BASE_SIMD_GATHER_COLUMNS_H
#define FRUSTA_BASE_SIMD_GATHER_COLUMNS_H

// The header that includes this one defines these three.
FR_INLINE vint vi_low_halves(vint first, vint second);
FR_INLINE vint vi_high_halves(vint first, vint second);
FR_INLINE void vi_gather_pairs(const int32_t *table, const int32_t indices[FR_LANES], size_t step, vint *first,
                               vint *second);

// The 2x2 entries from each index on, in rows `pitch` apart. Each column comes as the vi_low_halves and the
// vi_high_halves of its upper and lower entries.
FR_INLINE void vi_gather_columns(const int32_t *table, size_t pitch, const int32_t indices[FR_LANES],
                                 vint columns[2][2]) {
    vint upper[2];
    vint lower[2];
    vi_gather_pairs(table, indices, 1, &upper[0], &upper[1]);
    vi_gather_pairs(table + pitch, indices, 1, &lower[0], &lower[1]);
    FR_UNROLL
    for (int x = 0; x < 2; x++) {
        columns[x][0] = vi_low_halves(upper[x], lower[x]);
        columns[x][1] = vi_high_halves(upper[x], lower[x]);
    }
}

#endif
