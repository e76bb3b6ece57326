// An allocator that counts its blocks, and can refuse one request.
#ifndef FRUSTA_TESTS_SUPPORT_METERED_ALLOCATOR_H
#define FRUSTA_TESTS_SUPPORT_METERED_ALLOCATOR_H

#include "frusta/base.h"
#include "support/posix.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct meter {
    atomic_long requests, live_blocks;
    atomic_long refused_request; // counting from 1; 0 for none
} meter;

static inline void *meter_allocate(void *user, size_t size, size_t alignment) {
    meter *counts = user;
    void *memory = ++counts->requests == counts->refused_request ? NULL : allocate_aligned(size, alignment);
    if (!memory) {
        return NULL;
    }
    counts->live_blocks++;
    return memory;
}

static inline void meter_release(void *user, void *memory) {
    ((meter *)user)->live_blocks--;
    free_aligned(memory);
}

static inline fr_allocator metered_allocator(meter *counts) {
    return (fr_allocator){meter_allocate, meter_release, counts};
}

// Refuses the `nth` request from now.
static inline void meter_refuse(meter *counts, long nth) {
    counts->refused_request = counts->requests + nth;
}

// Refuses no more, and tells whether it came to that request.
static inline bool meter_relent(meter *counts) {
    return counts->requests >= atomic_exchange(&counts->refused_request, 0);
}

#endif
