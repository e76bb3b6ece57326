// Cancelling a load or a frame, at every point where the library can notice.
#include "base/os.h"
#include "io/model/fixture.h"
#include "support/picture.h"
#include "support/showroom.h"

#include <limits.h>
#include <pthread.h>

enum {
    SIDE = 70, // four tiles
    MOST_POINTS = 100000,
};

// The library asks only every so often, so here each look at the clock finds that much time gone by.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): the linker's
__typeof__(fr_os_seconds) __real_fr_os_seconds, __wrap_fr_os_seconds;

double __wrap_fr_os_seconds(void) {
    static _Thread_local double looks;
    return __real_fr_os_seconds() + ++looks;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

typedef struct trigger {
    pthread_t caller;
    long asks_left; // before it says yes
    bool asked_elsewhere;
} trigger;

static bool should_cancel(void *user) {
    trigger *self = user;
    self->asked_elsewhere |= !pthread_equal(pthread_self(), self->caller);
    return --self->asks_left < 0;
}

static fr_context_desc cancellable(trigger *when, meter *memory) {
    *when = (trigger){pthread_self(), LONG_MAX};
    return (fr_context_desc){
        .allocator = metered_allocator(memory), .should_cancel = should_cancel, .cancel_user = when};
}

static void count_warning(void *count, const char *message) {
    (void)message;
    ++*(int *)count;
}

TEST(a_cancelled_load_leaves_the_scene_as_it_was) {
    write_texture("red.png", 200);
    write_text("m.mtl", "newmtl m\nmap_Kd red.png\n");
    write_text("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_text("m.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"accessors\": "
                         "[{\"componentType\": 5126, \"count\": 1, \"type\": \"VEC3\"}], \"meshes\": "
                         "[{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"mode\": 0}]}]}");
    const char *const paths[] = {"m.obj", "m.gltf"};
    trigger when;
    meter memory = {0};
    int warnings = 0;
    fr_context_desc desc = cancellable(&when, &memory);
    desc.on_warning = count_warning;
    desc.warning_user = &warnings;
    fr_context *context = NULL;
    fr_scene *scene = NULL;
    assert_ok(fr_context_create(&desc, &context, &error));
    assert_ok(fr_scene_create(context, &scene, &error));
    for (uint32_t file = 0; file < 2; file++) {
        fr_error failure;
        long point = 0;
        for (; when.asks_left = point, fr_scene_load(scene, paths[file], NULL, &failure) != FR_OK; point++) {
            assert_int_equal(failure.status, FR_ERROR_CANCELLED);
            assert_contains(failure.message, paths[file]);
            assert_int_equal(fr_scene_summarize(scene).objects, file);
        }
        assert_true(point > 10 && when.asks_left >= 0);
        assert_int_equal(fr_scene_summarize(scene).objects, file + 1);
        assert_int_equal(fr_scene_summarize(scene).images, 1);
    }
    fr_scene_destroy(scene);
    fr_context_destroy(context);
    assert_int_equal(warnings, 0);
    assert_int_equal(memory.live_blocks, 0);
}

static void cancel_frames(uint32_t thread_count) {
    trigger when;
    meter memory = {0};
    fr_context_desc desc = cancellable(&when, &memory);
    desc.thread_count = thread_count;
    showroom room = showroom_create(desc);
    picture expected = picture_render(room.set, room.frames[0], SIDE, SIDE);
    picture shot = picture_create(SIDE, SIDE);
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(room.set->context, NULL, &renderer, &error));
    fr_error failure;
    long point = 0;
    for (; when.asks_left = point, picture_draw(&shot, renderer, room.set->scene, room.frames[0], &failure) != FR_OK;
         point += 1 + point / 4) {
        assert_int_equal(failure.status, FR_ERROR_CANCELLED);
        assert_true(point < MOST_POINTS);
    }
    assert_true(point > 10);
    assert_same_picture(&shot, &expected);
    assert_false(when.asked_elsewhere);
    fr_renderer_destroy(renderer);
    picture_free(&shot);
    picture_free(&expected);
    showroom_destroy(&room);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_renderer_draws_the_right_picture_after_cancelled_frames) {
    cancel_frames(1);
    cancel_frames(3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancelled_load_leaves_the_scene_as_it_was),
        cmocka_unit_test(a_renderer_draws_the_right_picture_after_cancelled_frames),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}
