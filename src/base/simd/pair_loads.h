// Gathering by plain loads, for AVX2 and AVX-512. Include base/simd.h.
#ifndef FRUSTA_BASE_SIMD_PAIR_LOADS_H
#define FRUSTA_BASE_SIMD_PAIR_LOADS_H

#include <immintrin.h>

FR_INLINE __m256i fr_pair_everywhere(const int32_t *pair) {
    int64_t both = 0;
    memcpy(&both, pair, sizeof both);
    return _mm256_set1_epi64x(both);
}

// The pairs for indices 0, 1, 4 and 5. A load that broadcasts and a blend need no shuffle unit.
FR_INLINE __m256i fr_load_four_pairs(const int32_t *table, const int32_t *indices, size_t step) {
    const uint32_t *places = (const uint32_t *)indices;
    const __m256i low = _mm256_blend_epi32(fr_pair_everywhere(table + places[0] * step),
                                           fr_pair_everywhere(table + places[1] * step), 0xcc);
    const __m256i high = _mm256_blend_epi32(fr_pair_everywhere(table + places[4] * step),
                                            fr_pair_everywhere(table + places[5] * step), 0xcc);
    return _mm256_blend_epi32(low, high, 0xf0);
}

#endif
