// Choosing among the builds of the kernels.
#ifndef FRUSTA_BASE_ISA_H
#define FRUSTA_BASE_ISA_H

#include "frusta/base.h"

// cmake/Kernels.cmake builds the same ones.
#if defined(__x86_64__) && !defined(FR_PORTABLE_ONLY)
#define FR_HAS_AVX_KERNELS
#elif defined(__aarch64__) && !defined(FR_PORTABLE_ONLY)
#define FR_HAS_NEON_KERNELS
#endif

typedef enum fr_isa {
    FR_ISA_PORTABLE,
    FR_ISA_AVX2,
    FR_ISA_AVX512,
    FR_ISA_NEON,
    FR_ISA_COUNT,
} fr_isa;

// The one named, or else the one that FRUSTA_ISA names, or else the best that this CPU runs.
fr_status fr_isa_choose(const char *name, fr_isa *isa, fr_error *error);
const char *fr_isa_name(fr_isa isa);

// A kernel source is compiled once for each instruction set, and FR_PER_ISA (base/simd.h) gives each build's symbols a
// suffix. These declare all the builds of one table of kernels, and pick among them.
#if defined(FR_HAS_AVX_KERNELS)
#define FR_DECLARE_PER_ISA(type, name) extern const type name##_portable, name##_avx2, name##_avx512
#define FR_PICK_ISA(name, isa)                                                                                         \
    ((isa) == FR_ISA_AVX512 ? &name##_avx512 : (isa) == FR_ISA_AVX2 ? &name##_avx2 : &name##_portable)
#elif defined(FR_HAS_NEON_KERNELS)
#define FR_DECLARE_PER_ISA(type, name) extern const type name##_portable, name##_neon
#define FR_PICK_ISA(name, isa) ((isa) == FR_ISA_NEON ? &name##_neon : &name##_portable)
#else
#define FR_DECLARE_PER_ISA(type, name) extern const type name##_portable
#define FR_PICK_ISA(name, isa) ((void)(isa), &name##_portable)
#endif

#endif
