// What one load has asked for so far, held against the context's limits.
#ifndef FRUSTA_IO_BUILDER_BUDGET_H
#define FRUSTA_IO_BUILDER_BUDGET_H

#include "frusta/base.h"

// Compression, zero-filled accessors and reuse let a few bytes ask for any amount, so each of these is held in
// proportion to the bytes read.
typedef enum fr_expense {
    FR_FOR_GEOMETRY,
    FR_FOR_IMAGES,
    FR_FOR_ARCHIVES,
    FR_EXPENSES,
} fr_expense;

typedef struct fr_budget {
    const fr_context *context;
    uint64_t primitives, objects; // with those of the scene's earlier files
    const uint64_t *bytes_read;   // the source's count
    uint64_t unpacked[FR_EXPENSES];
    // NULL, unless parallel jobs each have a copy of the budget. It is then their shared total for one expense.
    _Atomic uint64_t *pool;
} fr_budget;

// These count what they are given, even when they refuse it. Their messages name no file.
fr_status fr_budget_draw(fr_budget *budget, uint64_t primitives, uint64_t objects, fr_error *cause);
fr_status fr_budget_unpack(fr_budget *budget, fr_expense expense, uint64_t bytes, fr_error *cause);

// Whether so many more could be drawn. It counts nothing.
fr_status fr_budget_try_draw(const fr_budget *budget, uint64_t primitives, uint64_t objects, fr_error *cause);

// Whether so many more bytes could be held now. The status is FR_ERROR_MEMORY if not.
fr_status fr_budget_check_memory(const fr_budget *budget, uint64_t bytes, fr_error *cause);

// Counts from files are added and multiplied by these, which stop at the largest number.
static inline uint64_t fr_capped_sum(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t fr_capped_product(uint64_t a, uint64_t b) {
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

#endif
