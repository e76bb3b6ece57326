// The frustum's planes and corners, and culling, against a camera in double.
#include "pinhole.h"

enum {
    CAMERAS = 50 * PINHOLE_KINDS
};

static sight corner_sight(const pinhole *camera, int corner) {
    return (sight){corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? camera->far_distance : camera->near_distance};
}

// A float matrix holds the far plane in the difference of two nearly equal rows.
static double far_tolerance(const pinhole *camera) {
    return 8 * FLT_EPSILON * camera->far_distance * pinhole_spread(camera, camera->far_distance) + 5e-5;
}

static void assert_has_corners(const preset *p, const pinhole *camera) {
    fr_vec4 corners[8];
    assert_true(fr_frustum_corners(with_depth(p, camera->reversed), pinhole_to_clip(p, camera), corners));
    for (int i = 0; i < 8; i++) {
        const sight seen = corner_sight(camera, i);
        const bool finite = seen.distance < INFINITY;
        const fr_dvec3 expected =
            finite ? pinhole_point(camera, seen) : pinhole_direction(camera, seen.across, seen.upward);
        assert_near(corners[i].w, finite ? 1 : 0, 0);
        assert_same_place(corners[i], in_world_of(p, expected), finite && i >= 4 ? far_tolerance(camera) : 2e-5);
    }
}

TEST(corners_are_points_or_at_infinity_directions) {
    uint64_t seed = 1;
    for (int i = 0; i < CAMERAS; i++) {
        const pinhole camera = random_pinhole(&seed, i);
        for (const preset *p = presets; p != PRESETS_END; p++) {
            assert_has_corners(p, &camera);
        }
    }
}

static void assert_plane_holds(const preset *p, const pinhole *camera, fr_frustum_side side, fr_plane plane,
                               sight inside) {
    if (side == FR_FRUSTUM_FAR && camera->far_distance == INFINITY) {
        assert_at(plane.normal, 0, 0, 0, 0);
        assert_near(plane.offset, FLT_MAX, 0);
        return;
    }
    sight on = inside;
    on.across = side == FR_FRUSTUM_LEFT ? -1 : side == FR_FRUSTUM_RIGHT ? 1 : on.across;
    on.upward = side == FR_FRUSTUM_BOTTOM ? -1 : side == FR_FRUSTUM_TOP ? 1 : on.upward;
    on.distance = side == FR_FRUSTUM_NEAR  ? camera->near_distance
                  : side == FR_FRUSTUM_FAR ? camera->far_distance
                                           : on.distance;
    assert_near(fr_vec3_length(plane.normal), 1, 2e-7);
    assert_near(fr_plane_distance(plane, in_world_of(p, pinhole_point(camera, on))), 0,
                side == FR_FRUSTUM_FAR ? far_tolerance(camera) : 2e-5);
    assert_true(fr_plane_distance(plane, in_world_of(p, pinhole_point(camera, inside))) > 0);
}

TEST(planes_are_named_as_in_the_picture_and_face_inward) {
    uint64_t seed = 2;
    for (int i = 0; i < CAMERAS; i++) {
        const pinhole camera = random_pinhole(&seed, i);
        for (const preset *p = presets; p != PRESETS_END; p++) {
            const fr_frustum frustum =
                fr_frustum_from_matrix(with_depth(p, camera.reversed), pinhole_to_clip(p, &camera));
            for (fr_frustum_side side = FR_FRUSTUM_LEFT; side <= FR_FRUSTUM_FAR; side++) {
                assert_plane_holds(p, &camera, side, frustum.planes[side], random_sight(&seed, 0.99));
            }
        }
    }
}

TEST(a_point_is_inside_if_the_camera_sees_it) {
    uint64_t seed = 3;
    for (int i = 0; i < CAMERAS; i++) {
        const pinhole camera = random_pinhole(&seed, i);
        for (const preset *p = presets; p != PRESETS_END; p++) {
            const fr_frustum frustum =
                fr_frustum_from_matrix(with_depth(p, camera.reversed), pinhole_to_clip(p, &camera));
            sight seen = random_sight(&seed, 1.3);
            seen.distance = random_between(&seed, -10, 80);
            const bool visible = fabs(seen.across) < 1 && fabs(seen.upward) < 1 &&
                                 seen.distance > camera.near_distance && seen.distance < camera.far_distance;
            const fr_vec3 point = in_world_of(p, pinhole_point(&camera, seen));
            assert_int_equal(fr_frustum_contains_point(&frustum, point), visible);
        }
    }
}

static bool is_behind_one_plane(const fr_frustum *frustum, fr_aabb box) {
    for (int side = 0; side < 6; side++) {
        int behind = 0;
        for (int i = 0; i < 8; i++) {
            const fr_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                    i & 4 ? box.max.z : box.min.z};
            behind += fr_plane_distance(frustum->planes[side], corner) < 0;
        }
        if (behind == 8) {
            return true;
        }
    }
    return false;
}

TEST(a_box_is_culled_if_all_its_corners_are_behind_one_plane) {
    uint64_t seed = 4;
    int culled = 0;
    for (int i = 0; i < 10 * CAMERAS; i++) {
        const preset *p = &presets[i / PINHOLE_KINDS % PRESET_COUNT];
        const pinhole camera = random_pinhole(&seed, i);
        const fr_frustum frustum = fr_frustum_from_matrix(with_depth(p, camera.reversed), pinhole_to_clip(p, &camera));
        fr_vec3 ends[2];
        ends[0] = random_point(&seed, 30);
        ends[1] = random_point(&seed, 30);
        const fr_aabb box = fr_aabb_from_points(ends, 2);
        assert_int_equal(fr_frustum_intersects_aabb(&frustum, box), !is_behind_one_plane(&frustum, box));
        culled += is_behind_one_plane(&frustum, box);
    }
    assert_in_range(culled, 2 * CAMERAS, 8 * CAMERAS);
}

TEST(touching_shapes_are_kept_and_empty_ones_culled) {
    const fr_convention c = fr_convention_direct3d();
    const fr_frustum box = fr_frustum_from_matrix(c, fr_orthographic(c, 4, 2, 1, 9, NULL));
    assert_true(fr_frustum_contains_point(&box, (fr_vec3){2, -1, -9}));
    assert_false(fr_frustum_contains_point(&box, (fr_vec3){NAN, 0, -5}));
    assert_true(fr_frustum_intersects_sphere(&box, (fr_sphere){{5, 0, -5}, 3}));
    assert_false(fr_frustum_intersects_sphere(&box, (fr_sphere){{5, 0, -5}, 2.99F}));
    assert_false(fr_frustum_intersects_sphere(&box, (fr_sphere){{0, 0, -5}, -0.5F}));
    assert_true(fr_frustum_intersects_aabb(&box, (fr_aabb){{0, 0, -1}, {1, 1, 3}}));
    assert_true(
        fr_frustum_intersects_aabb(&box, (fr_aabb){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}}));
    assert_false(fr_frustum_intersects_aabb(&box, (fr_aabb){{1, 0, -5}, {0, 1, -4}}));
    assert_false(fr_frustum_intersects_aabb(&box, fr_aabb_from_points(NULL, 0)));

    // In perspective the distance is measured square to the slanting side.
    const fr_frustum pyramid = fr_frustum_from_matrix(c, fr_perspective(c, fr_radians(90), 1, 1, INFINITY, NULL));
    assert_true(fr_frustum_intersects_sphere(&pyramid, (fr_sphere){{7, 0, -5}, 1.415F}));
    assert_false(fr_frustum_intersects_sphere(&pyramid, (fr_sphere){{7, 0, -5}, 1.414F}));
    assert_true(fr_frustum_intersects_sphere(&pyramid, (fr_sphere){{0, 0, -1e37F}, 1}));
}

// Here the near distance is lost in the rounding of the eye's own coordinates.
TEST(an_infinite_frustum_far_from_the_origin_still_holds_what_is_ahead) {
    for (size_t i = 0; i < 2 * PRESET_COUNT; i++) {
        const fr_convention c = with_depth(&presets[i / 2], i % 2);
        const fr_mat4 view = fr_look_at(c, (fr_vec3){0, 0, 6e6F}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL);
        const fr_frustum frustum =
            fr_frustum_from_matrix(c, fr_mat4_then(view, fr_perspective(c, 1, 1, 0.01F, INFINITY, NULL)));
        assert_true(fr_frustum_contains_point(&frustum, (fr_vec3){0}));
        assert_false(fr_frustum_contains_point(&frustum, (fr_vec3){0, 0, 7e6F}));
    }
}

TEST(the_zero_matrix_has_no_corners_and_holds_nothing) {
    const fr_frustum frustum = fr_frustum_from_matrix(fr_convention_opengl(), (fr_mat4){0});
    assert_false(fr_frustum_contains_point(&frustum, (fr_vec3){0}));
    assert_false(fr_frustum_intersects_aabb(&frustum, (fr_aabb){{-1e9F, -1e9F, -1e9F}, {1e9F, 1e9F, 1e9F}}));
    fr_vec4 corners[8];
    memset(corners, 0xff, sizeof corners);
    assert_false(fr_frustum_corners(fr_convention_opengl(), (fr_mat4){0}, corners));
    assert_memory_equal(corners, (fr_vec4[8]){0}, sizeof corners);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_are_points_or_at_infinity_directions),
        cmocka_unit_test(planes_are_named_as_in_the_picture_and_face_inward),
        cmocka_unit_test(a_point_is_inside_if_the_camera_sees_it),
        cmocka_unit_test(a_box_is_culled_if_all_its_corners_are_behind_one_plane),
        cmocka_unit_test(touching_shapes_are_kept_and_empty_ones_culled),
        cmocka_unit_test(an_infinite_frustum_far_from_the_origin_still_holds_what_is_ahead),
        cmocka_unit_test(the_zero_matrix_has_no_corners_and_holds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
