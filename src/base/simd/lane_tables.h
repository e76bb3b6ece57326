// AVX2 and NEON cannot compress or expand lanes, so they permute them: for each mask, a nibble for each lane.
#ifndef FRUSTA_BASE_SIMD_LANE_TABLES_H
#define FRUSTA_BASE_SIMD_LANE_TABLES_H

#include <stdint.h>

extern const uint32_t fr_compress_orders[256];
extern const uint32_t fr_expand_orders[256];

#endif
