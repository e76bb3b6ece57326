// The scheduler. Jobs only record what they see, since cmocka's assertions belong to the main thread.
#include "base/cancel.h"
#include "base/os.h"
#include "base/parallel.h"
#include "support/posix.h"
#include "support/test.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_JOBS = 1000,
    MOST_THREADS = 7,
};

static fr_context *create_context(uint32_t thread_count) {
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.thread_count = thread_count}, &context, &error));
    return context;
}

typedef struct ledger {
    uint32_t thread_count;
    int visits[MOST_JOBS]; // not atomic: the pool must make them visible to the caller
    atomic_bool busy[MOST_THREADS];
    atomic_bool broken;
} ledger;

static void record_visit(void *user, size_t index, uint32_t worker) {
    ledger *book = user;
    if (index >= MOST_JOBS || worker >= book->thread_count || atomic_exchange(&book->busy[worker], true)) {
        book->broken = true;
        return;
    }
    if (index % 64 == 1) {
        fr_os_thread_yield();
    }
    book->visits[index]++;
    book->busy[worker] = false;
}

static bool visits_each_index_once(const fr_context *context, size_t count) {
    ledger book = {.thread_count = fr_context_thread_count(context)};
    fr_parallel_for(context, count, record_visit, &book);
    bool right = !book.broken;
    for (size_t i = 0; i < MOST_JOBS; i++) {
        right = right && book.visits[i] == (i < count);
    }
    return right;
}

TEST(each_index_runs_once_and_no_worker_runs_two_at_a_time) {
    const uint32_t thread_counts[] = {1, 2, MOST_THREADS};
    for (size_t i = 0; i < 3; i++) {
        fr_context *context = create_context(thread_counts[i]);
        for (size_t batch = 0; batch < 200; batch++) {
            assert_true(visits_each_index_once(context, batch % 20 == 19 ? MOST_JOBS : batch % 20));
        }
        fr_context_destroy(context);
    }
}

typedef struct meeting {
    uint32_t expected;
    atomic_uint arrived;
} meeting;

// Returns only when every thread is inside a job. A pool that fails at that is stopped by the alarm in main.
static void wait_for_the_others(void *user, size_t index, uint32_t worker) {
    (void)index;
    (void)worker;
    meeting *place = user;
    place->arrived++;
    while (place->arrived < place->expected) {
        fr_os_thread_yield();
    }
}

static bool all_threads_meet(const fr_context *context) {
    meeting place = {.expected = fr_context_thread_count(context)};
    fr_parallel_for(context, place.expected, wait_for_the_others, &place);
    return place.arrived == place.expected;
}

TEST(all_the_threads_work_even_after_they_fall_asleep) {
    fr_context *context = create_context(MOST_THREADS);
    for (int round = 0; round < 5; round++) {
        assert_true(all_threads_meet(context));
        usleep(5000);
    }
    fr_context_destroy(context);
}

typedef struct shared_context {
    const fr_context *context;
    atomic_int right_batches;
} shared_context;

static void run_inner_batch(void *user, size_t index, uint32_t worker) {
    (void)worker;
    shared_context *shared = user;
    shared->right_batches += visits_each_index_once(shared->context, index);
}

TEST(a_job_may_start_a_batch_of_its_own) {
    fr_context *context = create_context(3);
    shared_context shared = {.context = context};
    fr_parallel_for(context, 100, run_inner_batch, &shared);
    assert_int_equal(shared.right_batches, 100);
    fr_context_destroy(context);
}

static void *call_repeatedly(void *user) {
    for (size_t count = 0; count < 100; count++) {
        run_inner_batch(user, count, 0);
    }
    return NULL;
}

TEST(several_threads_may_call_at_once) {
    fr_context *context = create_context(3);
    shared_context shared = {.context = context};
    fr_os_thread callers[4];
    for (size_t i = 0; i < 4; i++) {
        assert_true(fr_os_thread_start(&callers[i], call_repeatedly, &shared));
    }
    for (size_t i = 0; i < 4; i++) {
        fr_os_thread_join(callers[i]);
    }
    assert_int_equal(shared.right_batches, 4 * 100);
    fr_context_destroy(context);
}

static void meet_in_an_inner_loop(void *user, size_t index, uint32_t worker) {
    (void)index;
    shared_context *shared = user;
    shared->right_batches++;
    while (shared->right_batches < 2) { // so that a worker has the other job
        fr_os_thread_yield();
    }
    shared->right_batches += worker != 0 && all_threads_meet(shared->context);
}

TEST(a_loop_inside_a_job_gets_every_thread_and_the_waiting_caller_too) {
    fr_context *context = create_context(MOST_THREADS);
    for (int round = 0; round < 20; round++) {
        shared_context shared = {.context = context};
        fr_parallel_for(context, 2, meet_in_an_inner_loop, &shared);
        assert_int_equal(shared.right_batches, 3);
    }
    fr_context_destroy(context);
}

typedef struct tree {
    const fr_context *context;
    size_t branches;
    uint32_t depth;
    atomic_bool busy[MOST_THREADS];
    _Atomic size_t leaves; // a worker that is in two of the loop's jobs at once counts none
} tree;

static void grow_branch(void *user, size_t index, uint32_t worker) {
    tree *node = user;
    if (worker >= fr_context_thread_count(node->context) || atomic_exchange(&node->busy[worker], true)) {
        return;
    }
    tree child = {node->context, node->branches, node->depth - 1};
    if (child.depth > 0 && (index == 0 || node->branches > 2)) {
        fr_parallel_for(node->context, child.branches, grow_branch, &child);
    } else {
        child.leaves = 1;
        fr_os_thread_yield();
    }
    node->leaves += child.leaves;
    node->busy[worker] = false;
}

TEST(loops_nest_widely_and_deeper_than_there_are_slots) {
    fr_context *context = create_context(MOST_THREADS);
    tree wide = {context, .branches = 5, .depth = 5};
    fr_parallel_for(context, wide.branches, grow_branch, &wide);
    assert_int_equal(wide.leaves, 5 * 5 * 5 * 5 * 5);
    tree deep = {context, .branches = 2, .depth = 100};
    fr_parallel_for(context, deep.branches, grow_branch, &deep);
    assert_int_equal(deep.leaves, 101);
    fr_context_destroy(context);
}

// What the callback answers on this thread. A thread that has called nothing must not be asked.
static _Thread_local enum {
    NOT_A_CALLER,
    GO_ON,
    CANCEL
} answer;

static bool give_answer(void *asked_wrongly) {
    if (answer == NOT_A_CALLER) {
        *(atomic_bool *)asked_wrongly = true;
    }
    return answer == CANCEL;
}

static void wait_to_be_cancelled(void *user, size_t index, uint32_t worker) {
    (void)index;
    (void)worker;
    const shared_context *shared = user;
    while (!fr_is_cancelled(shared->context)) {
        usleep(100);
    }
}

static void wait_in_an_inner_loop(void *user, size_t index, uint32_t worker) {
    (void)index;
    (void)worker;
    fr_parallel_for(((shared_context *)user)->context, 3, wait_to_be_cancelled, user);
}

static void count_if_not_cancelled(void *user, size_t index, uint32_t worker) {
    (void)index;
    (void)worker;
    shared_context *shared = user;
    usleep(100);
    shared->right_batches += !fr_is_cancelled_now(shared->context);
}

// The odd ones are cancelled.
static void make_call(void *user, size_t index, uint32_t worker) {
    (void)worker;
    answer = index % 2 ? CANCEL : GO_ON;
    fr_parallel_for(((shared_context *)user)->context, 10, index % 2 ? wait_in_an_inner_loop : count_if_not_cancelled,
                    user);
    answer = NOT_A_CALLER;
}

TEST(each_call_is_cancelled_by_itself_through_its_own_thread) {
    atomic_bool asked_wrongly = false;
    const fr_context_desc desc = {
        .thread_count = MOST_THREADS, .should_cancel = give_answer, .cancel_user = &asked_wrongly};
    fr_context *context = NULL;
    assert_ok(fr_context_create(&desc, &context, &error));
    shared_context shared = {.context = context};
    make_call(&shared, 1, 0);
    fr_parallel_for_calls(context, 4, make_call, &shared);
    assert_int_equal(shared.right_batches, 2 * 10);
    assert_false(asked_wrongly);
    fr_context_destroy(context);
}

#define HANG_SECONDS 120

#ifndef _WIN32 // which has no fork
static void assert_child_succeeds(fr_context *context, bool uses_the_pool) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(HANG_SECONDS);
        const bool right = !uses_the_pool || (visits_each_index_once(context, MOST_JOBS) && all_threads_meet(context));
        fr_context_destroy(context);
        _exit(right ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

TEST(a_forked_child_gets_threads_of_its_own) {
    fr_context *context = create_context(3);
    assert_child_succeeds(context, true);
    for (int round = 0; round < 4; round++) {
        assert_true(all_threads_meet(context));
        usleep(round < 2 ? 0 : 5000); // the workers are polling, or asleep
        assert_child_succeeds(context, round % 2 == 0);
    }
    fr_context_destroy(context);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_index_runs_once_and_no_worker_runs_two_at_a_time),
        cmocka_unit_test(all_the_threads_work_even_after_they_fall_asleep),
        cmocka_unit_test(a_job_may_start_a_batch_of_its_own),
        cmocka_unit_test(several_threads_may_call_at_once),
        cmocka_unit_test(a_loop_inside_a_job_gets_every_thread_and_the_waiting_caller_too),
        cmocka_unit_test(loops_nest_widely_and_deeper_than_there_are_slots),
        cmocka_unit_test(each_call_is_cancelled_by_itself_through_its_own_thread),
#ifndef _WIN32
        cmocka_unit_test(a_forked_child_gets_threads_of_its_own),
#endif
    };
    alarm(HANG_SECONDS);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
