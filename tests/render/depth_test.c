// What is seen, and how far away, against a ray cast from random views.
#include "support/picture.h"
#include "support/test.h"

enum {
    WIDTH = 88,
    HEIGHT = 70,
    VIEWS = 8,
};

// Triangles that pass through each other, a curved surface, and a transformed object. Each has its own colour, so the
// picture also shows which one won.
static stage *create_clutter(uint64_t *seed, float scale, fr_dvec3 origin) {
    stage *set = stage_create((fr_context_desc){0});
    const fr_mat4 scaled = {{[0] = scale, [5] = scale, [10] = scale, [15] = 1}};
    const fr_mat4 sheared = {{0.3F, 0.1F, 0, 0, -0.1F, 0.2F, 0.1F, 0, 0, 0.1F, 0.4F, 0, -0.5F, 0.2F, 0.1F, 1}};
    const fr_mat4 placed = fr_mat4_then(sheared, scaled);
    stage_add(set, shape_soup(60, 0.6, seed), (prop_desc){&scaled, origin, .vertex_colors = true});
    stage_add(set, shape_sphere((fr_dvec3){0.5, 0, 0}, 0.5, 4), (prop_desc){&scaled, .origin = origin});
    stage_add(set, shape_cube(1, NULL), (prop_desc){&placed, origin, .color = &(fr_vec3){1, 0.5F, 0}});
    return set;
}

typedef struct survey {
    uint64_t seed;
    double distance;
    bool orthographic;
    double near_distance, far_distance;
    double fov_y; // default: random
    float scale;  // of everything; default 1
    fr_dvec3 origin;
} survey;

static void assert_views_match(survey plan) {
    const float scale = plan.scale > 0 ? plan.scale : 1;
    stage *set = create_clutter(&plan.seed, scale, plan.origin);
    size_t hits = 0;
    for (int view = 0; view < VIEWS; view++) {
        fr_camera camera = random_camera(&plan.seed, plan.distance);
        camera.eye = fr_dvec3_add_scaled(plan.origin, camera.eye, scale);
        camera.target = fr_dvec3_add_scaled(plan.origin, camera.target, scale);
        camera.ortho_height = plan.orthographic ? 3 * camera.fov_y * scale : 0;
        camera.fov_y = plan.fov_y > 0 ? plan.fov_y : camera.fov_y;
        camera.near_distance = plan.near_distance;
        camera.far_distance = plan.far_distance;
        const fr_render_desc desc = {.camera = camera, .shading = FR_SHADING_UNLIT, .samples = 1};
        hits += assert_matches_ray_cast(set, desc, WIDTH, HEIGHT);
    }
    assert_true(hits > VIEWS * WIDTH * HEIGHT / 20);
    stage_destroy(set);
}

TEST(perspective_from_outside) {
    assert_views_match((survey){.seed = 1, .distance = 3.5});
}

TEST(perspective_from_inside) {
    assert_views_match((survey){.seed = 2, .distance = 0.8});
}

TEST(orthographic_from_outside) {
    assert_views_match((survey){.seed = 3, .distance = 3.5, .orthographic = true});
}

// Surfaces pass through the plane of the eye, where no error is small beside the distance, so there is a near plane.
TEST(orthographic_from_inside) {
    assert_views_match((survey){.seed = 4, .distance = 0.8, .orthographic = true, .near_distance = 0.1});
}

TEST(a_long_lens) {
    assert_views_match((survey){.seed = 5, .distance = 300, .fov_y = 0.01});
}

TEST(a_wide_lens) {
    assert_views_match((survey){.seed = 6, .distance = 0.9, .fov_y = 2.8});
}

TEST(near_and_far_planes_cut_the_scene) {
    assert_views_match((survey){.seed = 7, .distance = 3, .near_distance = 2.6});
    assert_views_match((survey){.seed = 8, .distance = 3, .far_distance = 3.1});
    assert_views_match((survey){.seed = 9, .distance = 3, .near_distance = 2.5, .far_distance = 3.3});
    assert_views_match(
        (survey){.seed = 10, .distance = 3, .orthographic = true, .near_distance = 2.5, .far_distance = 3.3});
}

TEST(planes_far_apart_cost_no_precision) {
    assert_views_match((survey){.seed = 11, .distance = 3.5, .near_distance = 1e-6, .far_distance = 1e9});
    assert_views_match(
        (survey){.seed = 12, .distance = 3.5, .orthographic = true, .near_distance = 1e-6, .far_distance = 1e9});
}

TEST(tiny_and_vast_models) {
    assert_views_match((survey){.seed = 13, .distance = 3.5, .scale = 1e-6F});
    assert_views_match((survey){.seed = 14, .distance = 0.8, .scale = 1e6F});
}

TEST(a_small_model_far_from_the_origin) {
    assert_views_match((survey){.seed = 15, .distance = 3.5, .scale = 0.05F, .origin = {500000, 4000000, 0}});
}

TEST(depth_is_the_same_whatever_else_is_asked_for) {
    uint64_t seed = 16;
    stage *set = create_clutter(&seed, 1, (fr_dvec3){0});
    fr_render_desc desc = {.camera = random_camera(&seed, 3), .samples = 1};
    picture single = picture_render(set, desc, WIDTH, HEIGHT);
    assert_true(picture_count_hits(&single) > 0);

    desc.samples = 4;
    picture other = picture_render(set, desc, WIDTH, HEIGHT);
    assert_memory_equal(other.depth, single.depth, sizeof(float[HEIGHT][WIDTH]));

    static float alone[HEIGHT][WIDTH];
    desc.depth = &(fr_image){alone, WIDTH, HEIGHT, FR_FORMAT_R32F, 0};
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(set->context, NULL, &renderer, &error));
    assert_ok(fr_render(renderer, set->scene, &desc, &error));
    assert_memory_equal(alone, single.depth, sizeof alone);

    fr_renderer_destroy(renderer);
    picture_free(&other);
    picture_free(&single);
    stage_destroy(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perspective_from_outside),
        cmocka_unit_test(perspective_from_inside),
        cmocka_unit_test(orthographic_from_outside),
        cmocka_unit_test(orthographic_from_inside),
        cmocka_unit_test(a_long_lens),
        cmocka_unit_test(a_wide_lens),
        cmocka_unit_test(near_and_far_planes_cut_the_scene),
        cmocka_unit_test(planes_far_apart_cost_no_precision),
        cmocka_unit_test(tiny_and_vast_models),
        cmocka_unit_test(a_small_model_far_from_the_origin),
        cmocka_unit_test(depth_is_the_same_whatever_else_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
