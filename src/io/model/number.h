// Decimal text to doubles: correctly rounded, whatever the locale. Eight bytes past the number must be readable.
#ifndef FRUSTA_IO_MODEL_NUMBER_H
#define FRUSTA_IO_MODEL_NUMBER_H

#include "io/model/bytes.h"

#include <stdbool.h>
#include <stddef.h>

#define FR_MAX_EXACT_DIGITS 19 // always fit 64 bits

static inline bool fr_is_digit(char c) {
    return c >= '0' && c <= '9';
}

// The value of the `count` digits at `at`, from one to eight. All are converted at once, so their count costs no
// mispredicted branch.
static inline uint32_t fr_value_of_digits(const char *at, size_t count) {
    uint64_t digits = (fr_eight_bytes(at) & FR_EACH_BYTE(0x0f)) << (64 - 8 * count);
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    return (uint32_t)(digits * (1 + (10000ULL << 32)) >> 32);
}

// The same for as many digits as there are, up to eight.
static inline uint32_t fr_eight_digits(const char *at, unsigned *count) {
    const uint64_t digits = fr_eight_bytes(at) ^ FR_EACH_BYTE('0');
    const uint64_t others = (digits | (digits + FR_EACH_BYTE(0x80 - 10))) & FR_EACH_BYTE(0x80);
    *count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    return *count ? fr_value_of_digits(at, *count) : 0;
}

// Appends the digits at `at` to `*value`, which wraps past 64 bits, and returns their end.
static inline const char *fr_take_digits(const char *at, uint64_t *value) {
    static const uint32_t scale[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    do {
        unsigned count = 0;
        const uint32_t digits = fr_eight_digits(at, &count);
        *value = *value * scale[count] + digits;
        at += count;
    } while (fr_is_digit(*at));
    return at;
}

// As fr_parse_number, for any form.
const char *fr_parse_any_number(const char *at, double *value);

// Returns the end of the number at `at`, or NULL if there is none. Takes NaN and infinity as C libraries print them.
static inline const char *fr_parse_number(const char *at, double *value) {
    static const double scale[2][16] = {
        {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15},
        {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13, -1e14, -1e15},
    };
    const ptrdiff_t negative = *at == '-';
    const char *end = at + negative;
    uint64_t digits = 0;
    for (; fr_is_digit(*end); end++) {
        digits = 10 * digits + (uint64_t)(*end - '0');
    }
    const ptrdiff_t whole_count = end - at - negative;
    ptrdiff_t decimal_count = 0;
    if (*end == '.') {
        const char *decimals = end + 1;
        end = fr_take_digits(decimals, &digits);
        decimal_count = end - decimals;
    }
    if (whole_count == 0 || whole_count + decimal_count > 15 || (unsigned char)*end > ' ') {
        return fr_parse_any_number(at, value);
    }
    // Both operands are exact, so the one rounding is the right one (Clinger, 1990).
    *value = (double)(int64_t)digits / scale[negative][decimal_count];
    return end;
}

#endif
