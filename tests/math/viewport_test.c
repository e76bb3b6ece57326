// To the window and back, against a camera in double.
#include "pinhole.h"

enum {
    WIDTH = 800,
    HEIGHT = 601,
    CAMERAS = 100 * PINHOLE_KINDS
};

static fr_vec3 projected(const preset *p, const pinhole *camera, fr_viewport viewport, sight seen) {
    fr_vec3 window;
    assert_true(fr_project(with_depth(p, camera->reversed), viewport, pinhole_to_clip(p, camera),
                           in_world_of(p, pinhole_point(camera, seen)), &window));
    return window;
}

static fr_viewport whole(const preset *p) {
    return fr_viewport_full(p->get(), WIDTH, HEIGHT);
}

// Columns and rows of the finished picture, whole numbers being where pixels are sampled.
static fr_dvec3 in_picture(const preset *p, fr_vec3 window) {
    const double y = window.y - first_sample(p);
    return (fr_dvec3){window.x - first_sample(p), p->bottom_left ? HEIGHT - 1 - y : y, window.z};
}

// How far a preset's stated pixel centres move a place (-1..1, rightward or downward) from where half-pixel ones put
// it.
static double center_shift(const preset *p, double place) {
    return p->pixel_center == FR_PIXEL_CENTER_INTEGER ? 0.5 : p->pixel_center == FR_PIXEL_CENTER_ENDS ? -place / 2 : 0;
}

TEST(one_scene_reaches_the_same_place_through_any_two_presets) {
    uint64_t seed = 1;
    for (int i = 0; i < CAMERAS; i++) {
        const pinhole camera = random_pinhole(&seed, i);
        const sight seen = random_sight(&seed, 1);
        fr_dvec3 places[PRESET_COUNT];
        for (size_t a = 0; a < PRESET_COUNT; a++) {
            const preset *p = &presets[a];
            places[a] = in_picture(p, projected(p, &camera, whole(p), seen));
            places[a].x -= center_shift(p, seen.across);
            places[a].y -= center_shift(p, -seen.upward);
            assert_near(places[a].x, (1 + seen.across) * WIDTH / 2 - 0.5, 2e-3);
            assert_near(places[a].y, (1 - seen.upward) * HEIGHT / 2 - 0.5, 2e-3);
            assert_near(places[a].z, pinhole_depth(&camera, seen.distance), 2e-6);
            for (size_t b = 0; b < a; b++) {
                assert_same_place(places[a], places[b], 2e-4);
            }
        }
    }
}

TEST(the_full_viewport_is_flipped_only_where_the_api_needs_it) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const bool flipped = p->get == fr_convention_vulkan_flipped;
        const fr_viewport expected = {0, flipped ? HEIGHT : 0, WIDTH, flipped ? -HEIGHT : HEIGHT, 0, 1};
        const fr_viewport viewport = whole(p);
        assert_memory_equal(&viewport, &expected, sizeof viewport);
    }
}

// The formulas of the three specifications, at NDC (0.5, 0.25, 0.75).
TEST(viewports_have_an_offset_a_signed_height_and_a_depth_range) {
    const struct {
        fr_convention convention;
        fr_viewport viewport;
        fr_vec3 window;
    } cases[] = {
        {fr_convention_opengl(), {10, 20, 200, 80, 0.25F, 0.75F}, {160, 70, 0.6875F}},
        {fr_convention_direct3d(), {10, 20, 200, 80, 0.25F, 0.75F}, {160, 50, 0.625F}},
        {fr_convention_direct3d(), {10, 20, 200, 80, 1, 0}, {160, 50, 0.25F}},
        {fr_convention_vulkan(), {10, 20, 200, 80, 0.25F, 0.75F}, {160, 70, 0.625F}},
        {fr_convention_vulkan(), {10, 100, 200, -80, 0.25F, 0.75F}, {160, 50, 0.625F}},
    };
    const fr_vec3 ndc = {0.5F, 0.25F, 0.75F};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        fr_vec3 found;
        assert_true(fr_project(cases[i].convention, cases[i].viewport, fr_mat4_identity(), ndc, &found));
        assert_same_place(found, cases[i].window, 0);
        assert_true(fr_unproject(cases[i].convention, cases[i].viewport, fr_mat4_identity(), cases[i].window, &found));
        assert_same_place(found, ndc, 0);
    }
}

TEST(unproject_and_depth_to_distance_find_the_point_again) {
    uint64_t seed = 2;
    for (int i = 0; i < CAMERAS; i++) {
        const pinhole camera = random_pinhole(&seed, i);
        const sight seen = random_sight(&seed, 1.5);
        for (const preset *p = presets; p != PRESETS_END; p++) {
            const fr_convention c = with_depth(p, camera.reversed);
            const fr_vec3 window = fr_vec3_from(pinhole_window(p, &camera, seen, WIDTH, HEIGHT));
            // A step of depth spans distance^2 / near.
            const double step = FLT_EPSILON * seen.distance * pinhole_spread(&camera, seen.distance);
            assert_near(fr_depth_to_distance(c, pinhole_projection(p, &camera), window.z), seen.distance,
                        2 * step + 1e-5);
            fr_vec3 point;
            assert_true(fr_unproject(c, whole(p), pinhole_to_clip(p, &camera), window, &point));
            assert_same_place(point, in_world_of(p, pinhole_point(&camera, seen)), 8 * step + 5e-5);
        }
    }
}

TEST(the_picking_ray_leaves_the_near_plane_along_the_line_of_sight) {
    uint64_t seed = 3;
    for (int i = 0; i < CAMERAS; i++) {
        const pinhole camera = random_pinhole(&seed, i);
        sight seen = random_sight(&seed, 1);
        seen.distance = camera.near_distance;
        for (const preset *p = presets; p != PRESETS_END; p++) {
            const fr_vec3 window = fr_vec3_from(pinhole_window(p, &camera, seen, WIDTH, HEIGHT));
            fr_ray ray;
            assert_true(fr_picking_ray(with_depth(p, camera.reversed), whole(p), pinhole_to_clip(p, &camera),
                                       (fr_vec2){window.x, window.y}, &ray));
            assert_same_place(ray.origin, in_world_of(p, pinhole_point(&camera, seen)), 2e-5);
            assert_same_place(ray.direction, in_world_of(p, pinhole_direction(&camera, seen.across, seen.upward)),
                              1e-6);
        }
    }
}

TEST(a_point_at_or_behind_the_eye_has_no_place) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const fr_mat4 projection = fr_perspective(p->get(), 1, 1, 1, 10, NULL);
        const float ahead = (float)p->forward_z;
        const fr_vec3 placeless[] = {{0, 0, 0},       {1, 1, 0},        {1, 1, -5 * ahead}, {1, 1, 1e-37F * ahead},
                                     {NAN, 0, ahead}, {3e38F, 0, ahead}};
        fr_vec3 window;
        for (size_t i = 0; i < sizeof placeless / sizeof placeless[0]; i++) {
            window = (fr_vec3){1, 1, 1};
            assert_false(fr_project(p->get(), whole(p), projection, placeless[i], &window));
            assert_at(window, 0, 0, 0, 0);
        }
        // Before the near plane there is still a place, outside the depth range. So there is behind a parallel view.
        assert_true(fr_project(p->get(), whole(p), projection, (fr_vec3){0, 0, ahead / 2}, &window));
        assert_near(window.z, -10 / 9.0, 1e-6);
        const fr_mat4 box = fr_orthographic(p->get(), 2, 2, 1, 5, NULL);
        assert_true(fr_project(p->get(), whole(p), box, (fr_vec3){0, 0, -ahead}, &window));
        assert_near(window.z, -0.5, 0);
    }
}

TEST(the_far_depth_of_an_infinite_projection_is_infinitely_far) {
    uint64_t seed = 4;
    for (size_t i = 0; i < 20 * PRESET_COUNT; i++) {
        const preset *p = &presets[i % PRESET_COUNT];
        const pinhole camera = random_pinhole(&seed, 2 + (int)(i % 2));
        const fr_convention c = with_depth(p, camera.reversed);
        const fr_mat4 projection = pinhole_projection(p, &camera);
        assert_near(fr_depth_to_distance(c, projection, camera.reversed ? 1 : 0), camera.near_distance, 0);
        for (int beyond = 0; beyond < 2; beyond++) {
            const float depth = (float)(camera.reversed ? -beyond : 1 + beyond);
            assert_true(fr_depth_to_distance(c, projection, depth) == INFINITY);
            fr_vec3 point = {1, 1, 1};
            assert_false(fr_unproject(c, whole(p), pinhole_to_clip(p, &camera), (fr_vec3){5, 5, depth}, &point));
            assert_at(point, 0, 0, 0, 0);
        }
    }
}

TEST(reversed_depth_tells_distances_apart_at_any_range) {
    fr_convention c = fr_convention_vulkan();
    c.reversed_depth = true;
    const fr_mat4 projection = fr_perspective(c, 1, 1, 0.01F, INFINITY, NULL);
    for (int power = -2; power < 30; power++) {
        const float distance = (float)(1.5 * pow(10, power));
        fr_vec3 window;
        assert_true(fr_project(c, fr_viewport_full(c, 8, 8), projection, (fr_vec3){0, 0, -distance}, &window));
        assert_near(fr_depth_to_distance(c, projection, window.z), distance, FLT_EPSILON * distance);
    }
}

static void assert_no_way_back(fr_viewport viewport, fr_mat4 to_clip) {
    fr_vec3 point = {1, 1, 1};
    assert_false(fr_unproject(fr_convention_webgpu(), viewport, to_clip, (fr_vec3){2, 3, 0.5F}, &point));
    assert_at(point, 0, 0, 0, 0);
    fr_ray ray = {{1, 1, 1}, {1, 1, 1}};
    assert_false(fr_picking_ray(fr_convention_webgpu(), viewport, to_clip, (fr_vec2){2, 3}, &ray));
    assert_at(ray.origin, 0, 0, 0, 0);
    assert_at(ray.direction, 0, 0, 0, 0);
}

TEST(nothing_comes_back_through_a_singular_matrix_or_an_empty_viewport) {
    const fr_convention c = fr_convention_webgpu();
    const fr_mat4 projection = fr_perspective(c, 1, 1, 1, 10, NULL);
    const fr_viewport viewport = fr_viewport_full(c, 8, 8);
    assert_no_way_back(viewport, (fr_mat4){0});
    assert_no_way_back(viewport, fr_mat4_then(fr_mat4_scaling((fr_vec3){1, 0, 1}), projection));
    assert_no_way_back(fr_viewport_full(c, 0, 8), projection);
    assert_no_way_back(fr_viewport_full(c, 8, 0), projection);
    assert_near(fr_depth_to_distance(c, (fr_mat4){0}, 0.5F), 0, 0);

    // With one depth for everything a point is lost, but its ray is not.
    const fr_viewport flat = {0, 0, 8, 8, 0.5F, 0.5F};
    fr_ray ray;
    assert_false(fr_unproject(c, flat, projection, (fr_vec3){4, 4, 0.5F}, &ray.origin));
    assert_true(fr_picking_ray(c, flat, projection, (fr_vec2){4, 4}, &ray));
    assert_at(ray.direction, 0, 0, -1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_scene_reaches_the_same_place_through_any_two_presets),
        cmocka_unit_test(the_full_viewport_is_flipped_only_where_the_api_needs_it),
        cmocka_unit_test(viewports_have_an_offset_a_signed_height_and_a_depth_range),
        cmocka_unit_test(unproject_and_depth_to_distance_find_the_point_again),
        cmocka_unit_test(the_picking_ray_leaves_the_near_plane_along_the_line_of_sight),
        cmocka_unit_test(a_point_at_or_behind_the_eye_has_no_place),
        cmocka_unit_test(the_far_depth_of_an_infinite_projection_is_infinitely_far),
        cmocka_unit_test(reversed_depth_tells_distances_apart_at_any_range),
        cmocka_unit_test(nothing_comes_back_through_a_singular_matrix_or_an_empty_viewport),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
