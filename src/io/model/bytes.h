// Testing eight bytes at once, in an ordinary register.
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

// These mark a byte by its top bit. Only the first mark can be trusted, because a borrow runs on into later bytes.
static inline uint64_t fr_mark_below(uint64_t bytes, char limit) {
    return (bytes - FR_EACH_BYTE(limit)) & ~bytes & FR_EACH_BYTE(0x80);
}

static inline uint64_t fr_mark_equal(uint64_t bytes, char value) {
    return fr_mark_below(bytes ^ FR_EACH_BYTE(value), 1);
}

// `marks` is not zero.
static inline unsigned fr_first_marked(uint64_t marks) {
    return (unsigned)__builtin_ctzll(marks) / 8;
}

#endif
