#ifndef FRUSTA_BASE_CONTEXT_H
#define FRUSTA_BASE_CONTEXT_H

#include "base/isa.h"
#include "base/os.h"
#include "frusta/base.h"

#include <stdatomic.h>

struct fr_context {
    fr_allocator allocator;
    fr_os_paging paging; // for the default one
    fr_warning_callback *on_warning;
    fr_report_callback *on_report;
    void *warning_user;
    fr_cancel_callback *should_cancel;
    void *cancel_user;
    fr_limits limits; // with every default filled in
    fr_isa isa;
    uint32_t thread_count; // counting the caller's
    struct fr_pool *pool;
    _Atomic uint64_t last_serial;
    _Atomic uint64_t held_bytes;
    atomic_bool limit_refused; // it was `limits.memory`, not the allocator, that last said no
};

static inline bool fr_context_has_system_allocator(const fr_context *context) {
    return context->allocator.user == &context->paging;
}

// A number that this context never gives again. An address can be reused, so it cannot key a cache.
static inline uint64_t fr_context_next_serial(fr_context *context) {
    return atomic_fetch_add(&context->last_serial, 1) + 1;
}

#endif
