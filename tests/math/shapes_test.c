// Planes, boxes and spheres.
#include "presets.h"

static fr_vec3 corner_of(fr_aabb box, int i) {
    return (fr_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
}

static fr_aabb random_box(uint64_t *seed) {
    fr_vec3 ends[2];
    ends[0] = random_point(seed, 3);
    ends[1] = random_point(seed, 3);
    return fr_aabb_from_points(ends, 2);
}

// With shear, and as often a mirror as not.
static fr_mat4 random_affine(uint64_t *seed) {
    fr_mat4 matrix = fr_mat4_identity();
    for (int i = 0; i < 15; i++) {
        matrix.m[i] = i % 4 == 3 ? 0 : (float)random_between(seed, -2, 2);
    }
    return matrix;
}

static const fr_aabb unit_box = {{0, 0, 0}, {1, 1, 1}};
static const fr_aabb inverted_box = {{0, 0.75F, 0}, {1, 0.25F, 1}};

// ---- Planes ---------------------------------------------------------------------------------------------------------

TEST(a_plane_has_a_unit_normal_and_signed_distances) {
    const fr_plane planes[] = {
        fr_plane_from_point_normal((fr_vec3){3, 0, 0}, (fr_vec3){2e-30F, 1e-30F, 2e-30F}),
        fr_plane_from_point_normal((fr_vec3){0, 6, 0}, (fr_vec3){2e30F, 1e30F, 2e30F}),
        fr_plane_from_points((fr_vec3){3, 0, 0}, (fr_vec3){0, 6, 0}, (fr_vec3){0, 0, 3}),
    };
    for (int i = 0; i < 3; i++) {
        assert_at(planes[i].normal, 2 / 3.0, 1 / 3.0, 2 / 3.0, 3e-8);
        assert_near(fr_plane_distance(planes[i], (fr_vec3){0}), -2, 3e-7);
        assert_near(fr_plane_distance(planes[i], (fr_vec3){5, 1, 2}), 3, 3e-7);
    }
}

TEST(where_no_plane_is_defined_it_is_zero) {
    const fr_plane planes[] = {
        fr_plane_from_point_normal((fr_vec3){1, 2, 3}, (fr_vec3){0}),
        fr_plane_from_points((fr_vec3){1, 2, 3}, (fr_vec3){2, 4, 6}, (fr_vec3){-3, -6, -9}),
        fr_plane_transform(fr_mat4_scaling((fr_vec3){1, 0, 1}), (fr_plane){{0, 1, 0}, 2}),
    };
    for (int i = 0; i < 3; i++) {
        assert_at(planes[i].normal, 0, 0, 0, 0);
        assert_near(planes[i].offset, 0, 0);
    }
}

TEST(a_transformed_plane_keeps_its_points_and_its_front) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        const fr_mat4 matrix = random_affine(&seed);
        fr_vec3 points[3];
        for (int k = 0; k < 3; k++) {
            points[k] = random_point(&seed, 3);
        }
        const fr_plane plane = fr_plane_from_points(points[0], points[1], points[2]);
        const fr_plane moved = fr_plane_transform(matrix, plane);
        assert_near(fr_vec3_length(moved.normal), 1, 2e-7);
        for (int k = 0; k < 3; k++) {
            assert_near(fr_plane_distance(moved, fr_mat4_transform_point(matrix, points[k])), 0, 5e-6);
        }
        assert_true(fr_plane_distance(moved, fr_mat4_transform_point(matrix, fr_vec3_add(points[0], plane.normal))) >
                    0);
    }
}

TEST(a_box_is_on_the_side_that_all_its_corners_are) {
    uint64_t seed = 2;
    int seen[3] = {0};
    for (int i = 0; i < 2000; i++) {
        const fr_aabb box = random_box(&seed);
        const fr_vec3 point = random_point(&seed, 3);
        const fr_vec3 normal = random_point(&seed, 1);
        int in_front = 0;
        for (int k = 0; k < 8; k++) {
            in_front += fr_vec3_dot(fr_vec3_sub(corner_of(box, k), point), normal) > 0;
        }
        const fr_plane_side side = in_front == 8 ? FR_PLANE_IN_FRONT : in_front ? FR_PLANE_CROSSING : FR_PLANE_BEHIND;
        assert_true(fr_plane_side_of_aabb(fr_plane_from_point_normal(point, normal), box) == side);
        seen[side + 1]++;
    }
    assert_true(seen[0] > 200 && seen[1] > 200 && seen[2] > 200);
}

TEST(a_shape_that_touches_a_plane_crosses_it_and_an_empty_one_is_behind) {
    const fr_plane floor = {{0, 1, 0}, 0};
    assert_true(fr_plane_side_of_aabb(floor, unit_box) == FR_PLANE_CROSSING);
    assert_true(fr_plane_side_of_aabb(floor, inverted_box) == FR_PLANE_BEHIND);
    assert_true(fr_plane_side_of_sphere(floor, (fr_sphere){{7, 2, 7}, 1.99F}) == FR_PLANE_IN_FRONT);
    assert_true(fr_plane_side_of_sphere(floor, (fr_sphere){{7, 2, 7}, 2}) == FR_PLANE_CROSSING);
    assert_true(fr_plane_side_of_sphere(floor, (fr_sphere){{7, -2, 7}, 2}) == FR_PLANE_CROSSING);
    assert_true(fr_plane_side_of_sphere(floor, (fr_sphere){{7, -2, 7}, 1.99F}) == FR_PLANE_BEHIND);
    assert_true(fr_plane_side_of_sphere(floor, (fr_sphere){{7, 2, 7}, -1}) == FR_PLANE_BEHIND);
}

// ---- Boxes and spheres ----------------------------------------------------------------------------------------------

TEST(a_box_from_points_is_the_least) {
    const fr_aabb box = fr_aabb_from_points((fr_vec3[]){{1, -2, 3}, {-4, 5, 3.5F}, {0, 0, 6}}, 3);
    assert_at(box.min, -4, -2, 3, 0);
    assert_at(box.max, 1, 5, 6, 0);
    const fr_aabb none = fr_aabb_transform(fr_mat4_rotation_y(1), fr_aabb_from_points(NULL, 0));
    assert_true(none.min.x > none.max.x && none.min.y > none.max.y && none.min.z > none.max.z);
}

TEST(a_transformed_box_is_the_box_of_its_corners) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        const fr_mat4 matrix = random_affine(&seed);
        const fr_aabb box = random_box(&seed);
        fr_vec3 corners[8];
        for (int k = 0; k < 8; k++) {
            corners[k] = fr_mat4_transform_point(matrix, corner_of(box, k));
        }
        const fr_aabb moved = fr_aabb_transform(matrix, box);
        const fr_aabb expected = fr_aabb_from_points(corners, 8);
        assert_same_place(moved.min, expected.min, 3e-6);
        assert_same_place(moved.max, expected.max, 3e-6);
    }
}

TEST(boxes_meet_if_they_overlap_or_touch_on_every_axis) {
    // On each axis, the other box is apart, touching or overlapping, on either side.
    const float starts[5] = {-1.5F, -1, 0.25F, 1, 1.5F};
    for (int i = 0; i < 125; i++) {
        const fr_vec3 min = {starts[i % 5], starts[i / 5 % 5], starts[i / 25]};
        const fr_aabb other = {min, fr_vec3_add(min, unit_box.max)};
        const bool meet = fabsf(min.x) <= 1 && fabsf(min.y) <= 1 && fabsf(min.z) <= 1;
        assert_int_equal(fr_aabb_intersects_aabb(unit_box, other), meet);
        assert_int_equal(fr_aabb_contains_point((fr_aabb){{-1, -1, -1}, {1, 1, 1}}, min), meet);
    }
    assert_false(fr_aabb_intersects_aabb(unit_box, inverted_box));
    assert_false(fr_aabb_intersects_aabb(inverted_box, unit_box));
    assert_false(fr_aabb_contains_point(unit_box, (fr_vec3){0, NAN, 0}));
}

TEST(a_sphere_meets_what_is_within_its_radius) {
    // Of a face, an edge, a corner and the opposite corner.
    const fr_sphere touching[] = {{{0.5F, 3, 0.5F}, 2}, {{4, 5, 0.5F}, 5}, {{3, 4, 7}, 7}, {{-1, -2, -2}, 3}};
    for (int i = 0; i < 4; i++) {
        assert_true(fr_aabb_intersects_sphere(unit_box, touching[i]));
        assert_false(
            fr_aabb_intersects_sphere(unit_box, (fr_sphere){touching[i].center, nextafterf(touching[i].radius, 0)}));
    }
    assert_true(fr_aabb_intersects_sphere(unit_box, (fr_sphere){{0.5F, 0.5F, 0.5F}, 0}));
    assert_false(fr_aabb_intersects_sphere(unit_box, (fr_sphere){{0.5F, 0.5F, 0.5F}, -1}));
    assert_false(fr_aabb_intersects_sphere(inverted_box, (fr_sphere){{0, 0, 0}, 9}));

    // The squares of the greatest and least of these scales are not floats.
    for (int exponent = -100; exponent <= 100; exponent += 100) {
        const float unit = ldexpf(1, exponent);
        const fr_vec3 away = {2 * unit, 3 * unit, 6 * unit};
        assert_true(fr_sphere_contains_point((fr_sphere){away, 7 * unit}, (fr_vec3){0}));
        assert_false(fr_sphere_contains_point((fr_sphere){away, 6.99F * unit}, (fr_vec3){0}));
        assert_true(fr_sphere_intersects_sphere((fr_sphere){away, 4 * unit}, (fr_sphere){.radius = 3 * unit}));
        assert_false(fr_sphere_intersects_sphere((fr_sphere){away, 4 * unit}, (fr_sphere){.radius = 2.99F * unit}));
        assert_false(fr_sphere_intersects_sphere((fr_sphere){away, 20 * unit}, (fr_sphere){.radius = -unit}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_a_unit_normal_and_signed_distances),
        cmocka_unit_test(where_no_plane_is_defined_it_is_zero),
        cmocka_unit_test(a_transformed_plane_keeps_its_points_and_its_front),
        cmocka_unit_test(a_box_is_on_the_side_that_all_its_corners_are),
        cmocka_unit_test(a_shape_that_touches_a_plane_crosses_it_and_an_empty_one_is_behind),
        cmocka_unit_test(a_box_from_points_is_the_least),
        cmocka_unit_test(a_transformed_box_is_the_box_of_its_corners),
        cmocka_unit_test(boxes_meet_if_they_overlap_or_touch_on_every_axis),
        cmocka_unit_test(a_sphere_meets_what_is_within_its_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
