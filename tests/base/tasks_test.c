// A program's own tasks. They only record what they see, since cmocka's assertions belong to the main thread.
#include "support/posix.h"
#include "support/test.h"

#include <stdatomic.h>

enum {
    TASKS = 300,
    THREADS = 5,
};

typedef struct ledger {
    fr_context *context;
    uint32_t lanes;
    size_t stop_at;
    int runs[TASKS]; // not atomic: the library must order their uses
    _Atomic size_t finished;
    size_t started, window;
    atomic_bool busy[THREADS];
    atomic_bool broken;
    _Atomic size_t run_count;
} ledger;

static void run(void *user, size_t index, uint32_t lane) {
    ledger *book = user;
    if (lane >= book->lanes || atomic_exchange(&book->busy[lane], true)) {
        book->broken = true;
        return;
    }
    usleep(index % 7 == 0 ? 300 : 0); // so that tasks end out of order
    book->runs[index]++;
    book->run_count++;
    book->busy[lane] = false;
}

static bool finish(void *user, size_t index) {
    ledger *book = user;
    if (index != book->finished++ || book->runs[index] != 1) {
        book->broken = true;
    }
    return index != book->stop_at;
}

static fr_context *create_context(uint32_t thread_count) {
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.thread_count = thread_count}, &context, &error));
    return context;
}

TEST(tasks_keep_to_their_lanes_and_finish_in_order) {
    fr_context *context = create_context(THREADS);
    for (uint32_t asked = 0; asked <= THREADS + 1; asked++) {
        const size_t count = asked == 3 ? 0 : TASKS;
        ledger book = {.lanes = asked && asked < THREADS ? asked : THREADS, .stop_at = TASKS};
        assert_int_equal(fr_context_run_tasks(context, &(fr_tasks_desc){count, run, finish, &book, asked}), count);
        assert_int_equal(book.finished, count);
        assert_int_equal(book.run_count, count);
        assert_false(book.broken);
    }
    fr_context_destroy(context);
}

TEST(a_finish_that_says_no_is_the_last) {
    fr_context *context = create_context(THREADS);
    for (uint32_t lanes = 1; lanes <= THREADS; lanes++) {
        ledger book = {.lanes = lanes, .stop_at = 20};
        assert_int_equal(fr_context_run_tasks(context, &(fr_tasks_desc){TASKS, run, finish, &book, lanes}), 20);
        assert_int_equal(book.finished, 21);
        assert_in_range(book.run_count, 21, lanes == 1 ? 21 : TASKS);
        assert_false(book.broken);
    }
    fr_context_destroy(context);
}

// A scheduler that holds the others up for the first is stopped by the alarm in main.
static void run_first_last(void *user, size_t index, uint32_t lane) {
    const ledger *book = user;
    while (index == 0 && book->run_count < TASKS - 1) {
        usleep(100);
    }
    run(user, index, lane);
}

TEST(a_slow_task_holds_up_no_other) {
    fr_context *context = create_context(2);
    ledger book = {.lanes = 2, .stop_at = TASKS};
    assert_int_equal(fr_context_run_tasks(context, &(fr_tasks_desc){TASKS, run_first_last, finish, &book}), TASKS);
    assert_false(book.broken);
    fr_context_destroy(context);
}

static void run_inner_tasks(void *user, size_t index, uint32_t lane) {
    (void)lane;
    ledger *outer = user;
    ledger book = {.lanes = THREADS, .stop_at = TASKS};
    const size_t finished = fr_context_run_tasks(outer->context, &(fr_tasks_desc){index, run, finish, &book});
    outer->run_count += finished == index && !book.broken;
}

TEST(a_task_may_run_tasks) {
    ledger book = {create_context(THREADS)};
    assert_int_equal(fr_context_run_tasks(book.context, &(fr_tasks_desc){40, run_inner_tasks, .user = &book}), 40);
    assert_int_equal(book.run_count, 40);
    fr_context_destroy(book.context);
}

static void start(void *user, size_t index) {
    ledger *book = user;
    if (index != book->started++ || index >= book->finished + book->window || book->runs[index] != 0) {
        book->broken = true;
    }
    if (index % 5 == 0) { // for the lanes that wait to help with
        ledger inner = {.lanes = THREADS, .stop_at = TASKS};
        (void)fr_context_run_tasks(book->context, &(fr_tasks_desc){3, run, finish, &inner});
        book->broken |= inner.finished != 3;
    }
}

TEST(tasks_start_in_order_and_within_their_window) {
    fr_context *context = create_context(THREADS);
    for (size_t window = 1; window <= 16; window *= 2) {
        const size_t stop_at = window == 4 ? 100 : TASKS;
        ledger book = {context, THREADS, stop_at, .window = window};
        const fr_tasks_desc desc = {TASKS, run, finish, &book, .start = start, .window = window};
        assert_int_equal(fr_context_run_tasks(context, &desc), stop_at);
        assert_int_equal(book.started, book.run_count);
        assert_false(book.broken);
    }
    fr_context_destroy(context);
}

// Each waits for the other to start, so they are on two threads. The caller's then ends well before the helper's.
static void meet_and_linger(void *user, size_t index, uint32_t lane) {
    (void)index;
    ledger *book = user;
    for (book->run_count++; book->run_count < 2;) {
        usleep(100);
    }
    usleep(lane == 0 ? 100000 : 400000);
}

TEST(help_is_the_time_that_two_threads_worked_at_once) {
    ledger book = {create_context(2)};
    (void)fr_context_run_tasks(book.context, &(fr_tasks_desc){2, meet_and_linger, .user = &book});
    assert_near(fr_context_help_seconds(book.context), 0.19, 0.12);
    fr_context_destroy(book.context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_keep_to_their_lanes_and_finish_in_order),
        cmocka_unit_test(a_finish_that_says_no_is_the_last),
        cmocka_unit_test(a_slow_task_holds_up_no_other),
        cmocka_unit_test(a_task_may_run_tasks),
        cmocka_unit_test(tasks_start_in_order_and_within_their_window),
        cmocka_unit_test(help_is_the_time_that_two_threads_worked_at_once),
    };
    alarm(120);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
