#include "base/simd/lane_tables.h"

// From the top lane down, each set lane pushes its own number in below those of the lanes above it.
#define BIT(mask, lane) (((mask) >> (lane)) & 1U)
#define PUSH(mask, lane, rest) ((((rest) << 4 * BIT(mask, lane)) | (lane)*BIT(mask, lane)))
#define COMPRESS(m) PUSH(m, 0, PUSH(m, 1, PUSH(m, 2, PUSH(m, 3, PUSH(m, 4, PUSH(m, 5, PUSH(m, 6, PUSH(m, 7, 0U))))))))

// A lane takes the value whose place is the count of set lanes below it.
#define ABOVE(mask, lane) (BIT(mask, lane) * (0x11111110U << 4 * (lane)))
#define EXPAND(m) (ABOVE(m, 0) + ABOVE(m, 1) + ABOVE(m, 2) + ABOVE(m, 3) + ABOVE(m, 4) + ABOVE(m, 5) + ABOVE(m, 6))

#define FOUR(f, m) f(m), f((m) + 1), f((m) + 2), f((m) + 3)
#define SIXTEEN(f, m) FOUR(f, m), FOUR(f, (m) + 4), FOUR(f, (m) + 8), FOUR(f, (m) + 12)
#define SIXTY_FOUR(f, m) SIXTEEN(f, m), SIXTEEN(f, (m) + 16), SIXTEEN(f, (m) + 32), SIXTEEN(f, (m) + 48)
#define EVERY_MASK(f) SIXTY_FOUR(f, 0U), SIXTY_FOUR(f, 64U), SIXTY_FOUR(f, 128U), SIXTY_FOUR(f, 192U)

const uint32_t fr_compress_orders[256] = {EVERY_MASK(COMPRESS)};
const uint32_t fr_expand_orders[256] = {EVERY_MASK(EXPAND)};
