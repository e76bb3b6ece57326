// Every instruction set's name. No CPU has them all, and each has the first.
#ifndef FRUSTA_TESTS_SUPPORT_ISAS_H
#define FRUSTA_TESTS_SUPPORT_ISAS_H

#include <stdbool.h>
#include <stdlib.h>

#define ISA_COUNT 4

static const char *const isas[ISA_COUNT] = {"portable", "avx2", "avx512", "neon"};

// Under an emulator or ThreadSanitizer, a pinned hash is checked with the best instruction set alone.
static inline bool pins_only_once(void) {
    return getenv("FRUSTA_TEST_ONCE") != NULL;
}

#endif
