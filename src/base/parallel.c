#include "base/parallel.h"

#include "base/cancel.h"
#include "base/context.h"
#include "base/memory.h"
#include "base/os.h"

#include <math.h>
#include <stdalign.h>

// Waking a sleeping thread takes as long as a small frame's stage, so a thread polls this long before it sleeps.
#define POLL_SECONDS 200e-6

// In `fr_pool.visitors`, above the count of workers inside the batch.
#define BATCH_OPEN 0x80000000U

typedef struct worker {
    struct fr_pool *pool;
    uint32_t number;
    fr_os_thread thread;
} worker;

typedef struct fr_pool {
    alignas(FR_ALIGNMENT) _Atomic size_t next_index; // contended, so on a cache line of its own

    // The batch, which is written only while it is closed and has no visitors.
    alignas(FR_ALIGNMENT) fr_job *job;
    void *user;
    size_t count;

    _Atomic uint32_t visitors;
    _Atomic uint64_t batch_number;
    _Atomic uint32_t sleepers;
    atomic_bool taken, stopping;
    atomic_bool cancelled; // the call that the batch is for

    const fr_context *context;
    fr_os_monitor monitor;
    int64_t process_id; // of the process that has the threads, or 0 before they start
    uint32_t started_count;
    worker workers[];
} fr_pool;

typedef bool condition(const fr_pool *pool, uint64_t argument);

// False if it slept for `patience` seconds in vain.
static bool wait_until(fr_pool *pool, condition *holds, uint64_t argument, double patience) {
    const double deadline = fr_os_seconds() + POLL_SECONDS;
    while (!holds(pool, argument) && fr_os_seconds() < deadline) {
        fr_os_thread_yield();
    }
    if (holds(pool, argument)) {
        return true;
    }
    fr_os_monitor_enter(&pool->monitor);
    pool->sleepers++;
    while (!holds(pool, argument) && fr_os_monitor_wait(&pool->monitor, patience)) {
    }
    pool->sleepers--;
    fr_os_monitor_leave(&pool->monitor);
    return holds(pool, argument);
}

static void wake_sleepers(fr_pool *pool) {
    if (pool->sleepers > 0) {
        fr_os_monitor_enter(&pool->monitor);
        fr_os_monitor_wake_all(&pool->monitor);
        fr_os_monitor_leave(&pool->monitor);
    }
}

static bool has_news(const fr_pool *pool, uint64_t seen_batch) {
    return pool->batch_number != seen_batch || pool->stopping;
}

static bool has_no_visitors(const fr_pool *pool, uint64_t unused) {
    (void)unused;
    return pool->visitors == 0;
}

static void run_jobs(fr_pool *pool, uint32_t worker_number) {
    for (size_t index = pool->next_index++; index < pool->count; index = pool->next_index++) {
        pool->job(pool->user, index, worker_number);
        (void)fr_is_cancelled(pool->context); // by which the caller tells the workers
    }
}

// A worker that wakes late finds the batch closed, and the caller has not waited for it.
static bool try_visit(fr_pool *pool) {
    uint32_t visitors = pool->visitors;
    while (visitors & BATCH_OPEN) {
        if (atomic_compare_exchange_weak(&pool->visitors, &visitors, visitors + 1)) {
            return true;
        }
    }
    return false;
}

static void *work(void *argument) {
    const worker *self = argument;
    fr_pool *pool = self->pool;
    uint64_t seen_batch = 0;
    (void)fr_cancel_relay_swap((fr_cancel_relay){pool->context, &pool->cancelled, .is_worker = true});
    while (!pool->stopping) {
        (void)wait_until(pool, has_news, seen_batch, INFINITY);
        seen_batch = pool->batch_number;
        if (try_visit(pool)) {
            run_jobs(pool, self->number);
            if (--pool->visitors == 0) {
                wake_sleepers(pool);
            }
        }
    }
    return NULL;
}

// Also after a fork, which leaves the child no threads and a monitor that one of them may have held.
static void start_threads(fr_pool *pool, uint32_t thread_count) {
    fr_os_monitor_init(&pool->monitor);
    pool->sleepers = 0;
    pool->process_id = fr_os_process_id();
    for (pool->started_count = 0; pool->started_count + 1 < thread_count; pool->started_count++) {
        worker *next = &pool->workers[pool->started_count];
        *next = (worker){.pool = pool, .number = pool->started_count + 1};
        if (!fr_os_thread_start(&next->thread, work, next)) {
            break;
        }
    }
}

void fr_parallel_for(const fr_context *context, size_t count, fr_job *job, void *user) {
    fr_pool *pool = context->pool;
    if (count < 2 || context->thread_count == 1 || atomic_exchange(&pool->taken, true)) {
        for (size_t index = 0; index < count; index++) {
            job(user, index, 0);
        }
        return;
    }
    if (pool->process_id != fr_os_process_id()) {
        start_threads(pool, context->thread_count);
    }
    pool->job = job;
    pool->user = user;
    pool->count = count;
    pool->next_index = 0;
    pool->cancelled = false;
    pool->visitors = BATCH_OPEN;
    pool->batch_number++;
    wake_sleepers(pool);

    const fr_cancel_relay outer = fr_cancel_relay_swap((fr_cancel_relay){context, &pool->cancelled});
    run_jobs(pool, 0);
    pool->visitors &= ~BATCH_OPEN;
    while (!wait_until(pool, has_no_visitors, 0, FR_CANCEL_POLL_SECONDS)) {
        (void)fr_is_cancelled(context);
    }
    (void)fr_cancel_relay_swap(outer);
    pool->taken = false;
}

fr_pool *fr_pool_create(const fr_context *context) {
    fr_pool *pool = fr_alloc_zeroed(context, 1, sizeof(fr_pool) + context->thread_count * sizeof(worker));
    if (pool) {
        pool->context = context;
    }
    return pool;
}

void fr_pool_destroy(const fr_context *context) {
    fr_pool *pool = context->pool;
    if (pool->process_id == fr_os_process_id()) {
        pool->stopping = true;
        wake_sleepers(pool);
        for (uint32_t i = 0; i < pool->started_count; i++) {
            fr_os_thread_join(pool->workers[i].thread);
        }
        fr_os_monitor_destroy(&pool->monitor);
    }
    fr_free(context, pool);
}
