// Testing several bytes at once.
#ifndef FRUSTA_IO_TEXT_BYTES_H
#define FRUSTA_IO_TEXT_BYTES_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the readers take the first byte for the lowest");

#define FR_EACH_BYTE(value) (0x0101010101010101U * (uint64_t)(value))

static inline uint64_t fr_eight_bytes(const char *at) {
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// There must be one.
static inline size_t fr_lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

// Every 64-bit processor has vectors of this size.
#define FR_WINDOW 16
typedef unsigned char fr_window __attribute__((vector_size(FR_WINDOW)));
typedef signed char fr_signed_window __attribute__((vector_size(FR_WINDOW))); // which x86-64 compares in one step

static inline fr_window fr_window_at(const char *at) {
    fr_window bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// A bit for each byte of a window that passed a comparison, the first byte's lowest.
#define FR_MARKS(comparison) fr_top_bits((fr_window)(comparison))

static inline uint32_t fr_top_bits(fr_window bytes) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)bytes);
#else
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    const uint64_t gather = 0x0002040810204081U;
    return (uint32_t)((halves[0] & FR_EACH_BYTE(0x80)) * gather >> 56 |
                      (halves[1] & FR_EACH_BYTE(0x80)) * gather >> 56 << 8);
#endif
}

// All ones in the first `count` bytes, up to the whole window.
static inline fr_window fr_first_bytes(size_t count) {
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    return fr_window_at((const char *)ones_then_zeros + FR_WINDOW - count);
}

// Each byte moves to the next place, and a zero to the first.
static inline fr_window fr_moved_on(fr_window bytes) {
#ifdef __SSE2__
    return (fr_window)_mm_slli_si128((__m128i)bytes, 1);
#else
    typedef uint64_t halves __attribute__((vector_size(FR_WINDOW)));
    return (fr_window)((halves)bytes << 8 | (halves){0, bytes[7]});
#endif
}

typedef uint32_t fr_four_wholes __attribute__((vector_size(FR_WINDOW)));

// Each byte is a digit from 0 to 9, and each eight of them a number.
static inline fr_four_wholes fr_join_digits(fr_window early, fr_window late) {
    typedef uint16_t pairs __attribute__((vector_size(FR_WINDOW)));
    pairs tens = (pairs){0} + (1 + (10 << 8));
#ifdef __SSE2__
    __asm__("" : "+x"(tens)); // or GCC multiplies by four shifts and additions
#endif
    const pairs twos[2] = {(pairs)early * tens >> 8, (pairs)late * tens >> 8};
#ifdef __SSE2__
    const __m128i hundreds = _mm_set1_epi32(100 + (1 << 16));
    const __m128i fours =
        _mm_packs_epi32(_mm_madd_epi16((__m128i)twos[0], hundreds), _mm_madd_epi16((__m128i)twos[1], hundreds));
    return (fr_four_wholes)_mm_madd_epi16(fours, _mm_set1_epi32(10000 + (1 << 16)));
#else
    const fr_four_wholes a = (fr_four_wholes)twos[0] * (1 + (100 << 16)) >> 16;
    const fr_four_wholes b = (fr_four_wholes)twos[1] * (1 + (100 << 16)) >> 16;
    return (fr_four_wholes){a[0], a[2], b[0], b[2]} * 10000 + (fr_four_wholes){a[1], a[3], b[1], b[3]};
#endif
}

typedef double fr_two_doubles __attribute__((vector_size(FR_WINDOW)));

// Each two of those are the halves of a number of sixteen digits. It is exact if the first digit is 0.
static inline fr_two_doubles fr_join_halves(fr_four_wholes halves) {
#ifdef __SSE2__
    return _mm_cvtepi32_pd(_mm_shuffle_epi32((__m128i)halves, _MM_SHUFFLE(0, 0, 2, 0))) * 1e8 +
           _mm_cvtepi32_pd(_mm_shuffle_epi32((__m128i)halves, _MM_SHUFFLE(0, 0, 3, 1)));
#else
    return (fr_two_doubles){halves[0], halves[2]} * 1e8 + (fr_two_doubles){halves[1], halves[3]};
#endif
}

// Baseline x86-64 has no instruction for this.
static inline uint32_t fr_count_marks(uint32_t marks) {
    marks -= marks >> 1 & 0x5555;
    marks = (marks & 0x3333) + (marks >> 2 & 0x3333);
    return ((marks + (marks >> 4)) & 0x0f0f) * 0x0101 >> 8 & 0xff;
}

#endif
