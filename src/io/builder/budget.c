#include "io/builder/budget.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"

#include <stdatomic.h>

// What any file may unpack to, however small it is. A blank image of the largest size is a few bytes of WebP.
static const uint64_t free_bytes[FR_EXPENSES] = {
    [FR_FOR_GEOMETRY] = (uint64_t)128 << 20,
    [FR_FOR_IMAGES] = (uint64_t)1 << 30,
    [FR_FOR_ARCHIVES] = (uint64_t)128 << 20,
};

fr_status fr_budget_draw(fr_budget *budget, uint64_t primitives, uint64_t objects, fr_error *cause) {
    budget->primitives = fr_capped_sum(budget->primitives, primitives);
    budget->objects = fr_capped_sum(budget->objects, objects);
    FR_TRY(fr_check_limit(budget->context, FR_LIMIT_OBJECTS, budget->objects, NULL, cause));
    return fr_check_limit(budget->context, FR_LIMIT_TRIANGLES, budget->primitives, NULL, cause);
}

fr_status fr_budget_try_draw(const fr_budget *budget, uint64_t primitives, uint64_t objects, fr_error *cause) {
    fr_budget trial = *budget;
    return fr_budget_draw(&trial, primitives, objects, cause);
}

static fr_status check_expansion(const fr_budget *budget, fr_expense expense, uint64_t total, fr_error *cause) {
    if (total <= free_bytes[expense]) {
        return FR_OK;
    }
    const uint64_t times = (total - free_bytes[expense] - 1) / FR_MAX(*budget->bytes_read, 1) + 1;
    return fr_check_limit(budget->context, FR_LIMIT_EXPANSION, times, NULL, cause);
}

fr_status fr_budget_unpack(fr_budget *budget, fr_expense expense, uint64_t bytes, fr_error *cause) {
    budget->unpacked[expense] = fr_capped_sum(budget->unpacked[expense], bytes);
    FR_TRY(check_expansion(budget, expense, budget->unpacked[expense], cause));
    return budget->pool ? check_expansion(budget, expense, atomic_fetch_add(budget->pool, bytes) + bytes, cause)
                        : FR_OK;
}

fr_status fr_budget_check_memory(const fr_budget *budget, uint64_t bytes, fr_error *cause) {
    if (!fr_memory_reserve(budget->context, bytes)) {
        return FR_OUT_OF_MEMORY(cause);
    }
    fr_memory_give_back(budget->context, bytes);
    return FR_OK;
}
