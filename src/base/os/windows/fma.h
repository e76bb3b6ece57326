// a * b + c, rounded once, as a processor without the instruction must work it out.
#ifndef FRUSTA_BASE_OS_WINDOWS_FMA_H
#define FRUSTA_BASE_OS_WINDOWS_FMA_H

#include <stdint.h>
#include <string.h>

// In a type twice as wide the product is exact. An inexact sum is then moved to the neighbour whose last bit is odd,
// which can never be halfway between two narrow numbers: Boldo and Melquiond, "Emulation of FMA and correctly rounded
// sums: proved algorithms using rounding to odd", 2008.
#define FR_DEFINE_SOFT_FMA(name, narrow, wide, wide_bits)                                                              \
    __extension__ static inline narrow name(narrow a, narrow b, narrow c) {                                            \
        const wide product = (wide)a * b;                                                                              \
        wide sum = product + c;                                                                                        \
        const wide of_c = sum - product;                                                                               \
        const wide lost = (product - (sum - of_c)) + (c - of_c);                                                       \
        wide_bits bits;                                                                                                \
        memcpy(&bits, &sum, sizeof bits);                                                                              \
        if ((lost < 0 || lost > 0) && bits % 2 == 0) {                                                                 \
            bits = (lost < 0) == (sum < 0) ? bits + 1 : bits - 1;                                                      \
            memcpy(&sum, &bits, sizeof sum);                                                                           \
        }                                                                                                              \
        return (narrow)sum;                                                                                            \
    }

FR_DEFINE_SOFT_FMA(fr_soft_fmaf, float, double, uint64_t)
FR_DEFINE_SOFT_FMA(fr_soft_fma, double, __float128, unsigned __int128)

#endif
