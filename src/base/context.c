#include "base/context.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/os.h"
#include "base/parallel.h"

static void *system_allocate(void *paging, size_t size, size_t alignment) {
    return fr_os_allocate(paging, size, alignment);
}

static void system_release(void *user, void *memory) {
    (void)user;
    fr_os_release(memory);
}

fr_status fr_context_create(const fr_context_desc *desc, fr_context **context, fr_error *error) {
    if (!context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "context is NULL");
    }
    *context = NULL;
    const fr_context_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (desc->thread_count > FR_MAX_THREADS) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "thread_count is %u, and the most is %d", desc->thread_count,
                       FR_MAX_THREADS);
    }
    if (!desc->allocator.allocate != !desc->allocator.release) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "allocator needs both allocate and release");
    }
    fr_isa isa = FR_ISA_PORTABLE;
    FR_TRY(fr_isa_choose(desc->isa, &isa, error));

    const fr_allocator allocator =
        desc->allocator.allocate ? desc->allocator : (fr_allocator){system_allocate, system_release, NULL};
    fr_context *made = allocator.allocate(allocator.user, sizeof *made, FR_ALIGNMENT);
    if (!made) {
        return FR_OUT_OF_MEMORY(error);
    }
    const uint32_t threads = desc->thread_count ? desc->thread_count : fr_os_cpu_count();
    *made = (fr_context){
        .allocator = allocator,
        .on_warning = desc->on_warning,
        .on_report = desc->on_report,
        .warning_user = desc->warning_user,
        .limits = fr_limits_settle(desc->limits),
        .isa = isa,
        .thread_count = FR_MIN(threads, FR_MAX_THREADS),
    };
    if (!desc->allocator.allocate) {
        made->allocator.user = &made->paging;
    }
    made->pool = fr_pool_create(made);
    if (!made->pool) {
        const fr_status status = FR_OUT_OF_MEMORY_IN(made, error);
        allocator.release(allocator.user, made);
        return status;
    }
    made->should_cancel = desc->should_cancel;
    made->cancel_user = desc->cancel_user;
    *context = made;
    return FR_OK;
}

void fr_context_destroy(fr_context *context) {
    if (context) {
        fr_pool_destroy(context);
        context->allocator.release(context->allocator.user, context);
    }
}

uint32_t fr_context_thread_count(const fr_context *context) {
    return context->thread_count;
}

const char *fr_context_isa(const fr_context *context) {
    return fr_isa_name(context->isa);
}

fr_limits fr_context_limits(const fr_context *context) {
    return context->limits;
}
