// Testing several bytes at once.
#ifndef FRUSTA_IO_MODEL_BYTES_H
#define FRUSTA_IO_MODEL_BYTES_H

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the readers take the first byte for the lowest");

#define FR_EACH_BYTE(value) (0x0101010101010101U * (uint64_t)(value))

static inline uint64_t fr_eight_bytes(const char *at) {
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// Every 64-bit processor has vectors of this size.
#define FR_WINDOW 16
typedef unsigned char fr_window __attribute__((vector_size(FR_WINDOW)));

static inline fr_window fr_window_at(const char *at) {
    fr_window bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// A bit for each byte of a window that passed a comparison, the first byte's lowest.
#define FR_MARKS(comparison) fr_top_bits((fr_window)(comparison))

static inline uint32_t fr_top_bits(fr_window bytes) {
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(FR_WINDOW))))bytes);
#else
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    const uint64_t gather = 0x0002040810204081U;
    return (uint32_t)((halves[0] & FR_EACH_BYTE(0x80)) * gather >> 56 |
                      (halves[1] & FR_EACH_BYTE(0x80)) * gather >> 56 << 8);
#endif
}

// Baseline x86-64 has no instruction for this.
static inline uint32_t fr_count_marks(uint32_t marks) {
    marks -= marks >> 1 & 0x5555;
    marks = (marks & 0x3333) + (marks >> 2 & 0x3333);
    return ((marks + (marks >> 4)) & 0x0f0f) * 0x0101 >> 8 & 0xff;
}

#endif
