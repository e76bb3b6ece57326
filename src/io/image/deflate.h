// A deflate compressor (RFC 1951) for filtered pictures. libdeflate makes a stream only whole, on one thread; these
// pieces are made side by side and then joined.
#ifndef FRUSTA_IO_IMAGE_DEFLATE_H
#define FRUSTA_IO_IMAGE_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FR_DEFLATE_PADDING 16 // readable bytes after the lines

typedef struct fr_deflate_match {
    uint32_t start;
    uint16_t length, distance;
} fr_deflate_match;

// Under 4 GiB in all. Each line is one byte and then its pixels, which are matched in words of four bytes.
typedef struct fr_deflate_input {
    const uint8_t *lines;
    size_t size, line_bytes;
    bool is_last;
    fr_deflate_match *matches; // scratch: one for each word
} fr_deflate_input;

// No byte takes more than 14 bits, and the codes' lengths take under 200 bytes.
static inline size_t fr_deflate_bound(size_t size) {
    return 2 * size + 256;
}

// Writes a piece that ends on a byte, and returns its size.
size_t fr_deflate_piece(const fr_deflate_input *input, uint8_t *piece);

#endif
