// Placing and instancing objects, against coordinates worked out by hand.
#include "frusta/render.h"
#include "support/metered_allocator.h"
#include "support/test.h"

typedef struct fixture {
    meter counts;
    fr_context *context;
    fr_scene *scene;
} fixture;

// A quarter turn about Z, twice the size, and far away.
static const double turned[16] = {0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1e9 + 0.25, 0, 0, 1};

// One unit square, from (3, 0, 5) to (4, 1, 5).
static void set_up(fixture *f) {
    assert_ok(fr_context_create(&(fr_context_desc){.allocator = metered_allocator(&f->counts)}, &f->context, &error));
    assert_ok(fr_scene_create(f->context, &f->scene, &error));
    const fr_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    const fr_mesh *mesh = NULL;
    assert_ok(fr_scene_add_mesh(f->scene, &(fr_mesh_desc){.vertex_count = 6, .positions = corners}, &mesh, &error));
    const fr_mat4 along_x = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1}};
    const fr_object_desc square = {"square", &mesh, 1, &along_x, {0, 0, 5}};
    assert_ok(fr_scene_add_object(f->scene, &square, &error));
}

static void tear_down(fixture *f) {
    fr_scene_destroy(f->scene);
    fr_context_destroy(f->context);
    assert_int_equal(f->counts.live_blocks, 0);
}

static void assert_bounds(const fr_scene *scene, fr_dvec3 min, fr_dvec3 max) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    assert_true(summary.bounds_min.x == min.x && summary.bounds_min.y == min.y && summary.bounds_min.z == min.z);
    assert_true(summary.bounds_max.x == max.x && summary.bounds_max.y == max.y && summary.bounds_max.z == max.z);
}

TEST(a_placement_follows_the_objects_own_transform_and_replaces_the_last) {
    fixture f = {0};
    set_up(&f);
    for (int i = 0; i < 2; i++) {
        assert_ok(fr_scene_place_objects(f.scene, 0, 1, &(fr_placement_desc){.transform = turned}, &error));
        assert_bounds(f.scene, (fr_dvec3){1e9 - 1.75, 6, 10}, (fr_dvec3){1e9 + 0.25, 8, 10});
    }
    assert_ok(fr_scene_instance_objects(f.scene, 0, 1, &error));
    assert_ok(fr_scene_place_objects(f.scene, 0, 1, &(fr_placement_desc){.transform = turned, .hidden = true}, &error));
    assert_bounds(f.scene, (fr_dvec3){3, 0, 5}, (fr_dvec3){4, 1, 5});
    assert_ok(fr_scene_place_objects(f.scene, 0, 2, &(fr_placement_desc){.hidden = true}, &error));
    assert_bounds(f.scene, (fr_dvec3){0}, (fr_dvec3){0});
    assert_ok(fr_camera_framing(f.scene, NULL, &(fr_camera){0}, &error));
    assert_ok(fr_scene_place_objects(f.scene, 0, 2, NULL, &error));
    assert_bounds(f.scene, (fr_dvec3){3, 0, 5}, (fr_dvec3){4, 1, 5});
    tear_down(&f);
}

TEST(one_renderer_sees_each_change) {
    fixture f = {0};
    set_up(&f);
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(f.context, NULL, &renderer, &error));
    uint32_t ids[3]; // a pixel for each unit from x = 3
    const fr_render_desc desc = {.camera = {.eye = {4.5, 0.5, 9}, .target = {4.5, 0.5, 0}, .ortho_height = 1},
                                 .ids = &(fr_image){ids, 3, 1, FR_FORMAT_R32U, 0}};
    const double moved[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1};
    assert_ok(fr_scene_instance_objects(f.scene, 0, 1, &error));
    const struct {
        uint32_t object;
        fr_placement_desc placement;
        uint32_t ids[3];
    } steps[] = {
        {1, {.transform = moved}, {1, 0, 2}},
        {0, {.id = FR_MAX_ID}, {FR_MAX_ID, 0, 2}},
        {0, {.hidden = true}, {0, 0, 2}},
        {1, {.id = 7}, {7, 0, 0}},
    };
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        assert_ok(fr_scene_place_objects(f.scene, steps[i].object, 1, &steps[i].placement, &error));
        assert_ok(fr_render(renderer, f.scene, &desc, &error));
        assert_memory_equal(ids, steps[i].ids, sizeof ids);
    }
    assert_int_equal(fr_scene_summarize(f.scene).meshes, 1);
    assert_string_equal(fr_scene_object_name(f.scene, 1), "square");
    fr_renderer_destroy(renderer);
    tear_down(&f);
}

TEST(a_refusal_changes_nothing) {
    fixture f = {0};
    set_up(&f);
    assert_fails(fr_scene_place_objects(f.scene, 1, UINT32_MAX, NULL, &error), FR_ERROR_ARGUMENT, "has 1 objects");
    assert_fails(fr_scene_instance_objects(f.scene, 0, 2, &error), FR_ERROR_ARGUMENT, "has 1 objects");
    assert_fails(fr_scene_place_objects(f.scene, 0, 1, &(fr_placement_desc){.id = FR_MAX_ID + 1}, &error),
                 FR_ERROR_LIMIT, "id is");
    const struct {
        double transform[16];
        const char *words;
    } wrong[] = {
        {{NAN, [15] = 1}, "not finite"},
        {{1, [3] = 2, [15] = 1}, "transposed"},
        {{3e38, [15] = 1}, "object 0 past the range"},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        const fr_placement_desc desc = {.transform = wrong[i].transform, .hidden = true};
        assert_fails(fr_scene_place_objects(f.scene, 0, 1, &desc, &error), FR_ERROR_ARGUMENT, wrong[i].words);
    }
    for (long nth = 1;; nth++) {
        meter_refuse(&f.counts, nth);
        const fr_status status = fr_scene_instance_objects(f.scene, 0, 1, NULL);
        const bool refused = meter_relent(&f.counts);
        assert_int_equal(status, refused ? FR_ERROR_MEMORY : FR_OK);
        assert_int_equal(fr_scene_summarize(f.scene).objects, refused ? 1 : 2);
        if (!refused) {
            break;
        }
    }
    assert_bounds(f.scene, (fr_dvec3){3, 0, 5}, (fr_dvec3){4, 1, 5});
    tear_down(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_placement_follows_the_objects_own_transform_and_replaces_the_last),
        cmocka_unit_test(one_renderer_sees_each_change),
        cmocka_unit_test(a_refusal_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
