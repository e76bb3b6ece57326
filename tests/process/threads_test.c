// Rendering inside someone else's process: beside other contexts, after a fork, and where threads will not start.
#include "base/os.h"
#include "support/picture.h"
#include "support/posix.h"
#include "support/showroom.h"
#include "support/test.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#endif

enum {
    WIDTH = 70, // four tiles
    HEIGHT = 66,
    HANG_SECONDS = 500,
};

static atomic_int threads_allowed = INT_MAX, threads_refused;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): the linker's
__typeof__(fr_os_thread_start) __real_fr_os_thread_start, __wrap_fr_os_thread_start;

bool __wrap_fr_os_thread_start(fr_os_thread *thread, void *(*run)(void *), void *argument) {
    if (threads_allowed-- <= 0) {
        threads_refused++;
        return false;
    }
    return __real_fr_os_thread_start(thread, run, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static picture expected[SHOWROOM_FRAMES];

static int draw_on_one_thread(void **state) {
    (void)state;
    showroom room = showroom_create((fr_context_desc){.thread_count = 1});
    for (int i = 0; i < SHOWROOM_FRAMES; i++) {
        expected[i] = picture_render(room.set, room.frames[i], WIDTH, HEIGHT);
    }
    showroom_destroy(&room);
    return picture_count_hits(&expected[0]) < WIDTH * HEIGHT / 10;
}

static int free_expected(void **state) {
    (void)state;
    for (int i = 0; i < SHOWROOM_FRAMES; i++) {
        picture_free(&expected[i]);
    }
    return 0;
}

typedef struct painter {
    showroom room;
    fr_renderer *renderer;
    picture shot;
    bool right; // cmocka's assertions belong to the first process's main thread
} painter;

static painter painter_create(uint32_t thread_count) {
    painter made = {showroom_create((fr_context_desc){.thread_count = thread_count}), NULL,
                    picture_create(WIDTH, HEIGHT)};
    assert_ok(fr_renderer_create(made.room.set->context, NULL, &made.renderer, &error));
    return made;
}

static void painter_destroy(painter *self) {
    picture_free(&self->shot);
    fr_renderer_destroy(self->renderer);
    showroom_destroy(&self->room);
}

static bool draws_as_expected(painter *self) {
    bool right = true;
    for (int i = 0; right && i < SHOWROOM_FRAMES; i++) {
        right =
            picture_draw(&self->shot, self->renderer, self->room.set->scene, self->room.frames[i], NULL) == FR_OK &&
            memcmp(self->shot.color, expected[i].color, sizeof(rgba[HEIGHT][WIDTH])) == 0 &&
            memcmp((const void *)self->shot.depth, (const void *)expected[i].depth, sizeof(float[HEIGHT][WIDTH])) == 0;
    }
    return right;
}

static void *paint(void *argument) {
    painter *self = argument;
    self->right = draws_as_expected(self);
    return NULL;
}

TEST(several_contexts_draw_at_once_and_end_in_any_order) {
    painter painters[3];
    fr_os_thread threads[3];
    for (uint32_t i = 0; i < 3; i++) {
        painters[i] = painter_create(1 + i);
    }
    for (size_t i = 0; i < 3; i++) {
        assert_true(fr_os_thread_start(&threads[i], paint, &painters[i]));
    }
    for (size_t i = 1; i <= 3; i++) {
        fr_os_thread_join(threads[i % 3]);
        assert_true(painters[i % 3].right);
        painter_destroy(&painters[i % 3]);
    }
}

#ifndef _WIN32 // which has no fork
static bool succeeded(pid_t child) {
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// In each of `generations` of children, on the renderer that it inherits.
static bool descendants_draw_as_expected(painter *self, int generations) {
    pid_t child = fork();
    while (child == 0) {
        alarm(HANG_SECONDS);
        bool right = draws_as_expected(self);
        if (right && --generations > 0) {
            child = fork();
            if (child == 0) {
                continue;
            }
            right = succeeded(child);
        }
        painter_destroy(self);
        _exit(right ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return succeeded(child);
}

TEST(a_renderer_works_on_both_sides_of_a_fork) {
    painter own = painter_create(3);
    assert_true(draws_as_expected(&own));
    assert_true(descendants_draw_as_expected(&own, 2));
    assert_true(draws_as_expected(&own));
    painter_destroy(&own);
}
#endif

TEST(the_threads_that_start_do_the_work_of_those_that_do_not) {
    for (int allowed = 0; allowed < 2; allowed++) {
        threads_allowed = allowed;
        threads_refused = 0;
        painter own = painter_create(4);
        assert_true(draws_as_expected(&own));
        assert_int_equal(threads_refused, 1);
        painter_destroy(&own);
    }
    threads_allowed = INT_MAX;
}

// The last test, since the process stays on one processor.
TEST(the_default_thread_count_follows_the_affinity) {
#ifdef _WIN32
    assert_true(SetProcessAffinityMask(GetCurrentProcess(), (DWORD_PTR)1 << GetCurrentProcessorNumber()));
#else
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
#endif
    fr_context *context = NULL;
    assert_ok(fr_context_create(NULL, &context, &error));
    assert_int_equal(fr_context_thread_count(context), 1);
    fr_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_contexts_draw_at_once_and_end_in_any_order),
#ifndef _WIN32
        cmocka_unit_test(a_renderer_works_on_both_sides_of_a_fork),
#endif
        cmocka_unit_test(the_threads_that_start_do_the_work_of_those_that_do_not),
        cmocka_unit_test(the_default_thread_count_follows_the_affinity),
    };
    alarm(HANG_SECONDS);
    return cmocka_run_group_tests(tests, draw_on_one_thread, free_expected);
}
