// Translations, scales, rotations and reflections, and taking a matrix apart again.
#include "math/exact.h"

static const fr_vec3 some_offset = {4, -5, 6};
static const fr_vec3 some_axis = {1, -2, 3};

// ---- Single steps ---------------------------------------------------------------------------------------------------

TEST(a_translation_moves_points_alone_and_a_scale_stretches_each_axis) {
    const fr_vec3 v = {1, 2, 3};
    assert_xyzw(fr_mat4_transform_to_clip(fr_mat4_translation(some_offset), v), 0, (fr_vec4){5, -3, 9, 1});
    assert_xyz(fr_mat4_transform_direction(fr_mat4_translation(some_offset), v), 0, v);
    assert_xyzw(fr_mat4_transform_to_clip(fr_mat4_scaling(some_offset), v), 0, (fr_vec4){4, -10, 18, 1});
}

TEST(rotations_agree_with_double) {
    uint64_t seed = 1;
    const double tolerance = 4 * FLT_EPSILON;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 axis = fr_vec3_scale(random_direction(&seed), ldexpf(1, i % 261 - 135));
        const float angle = ldexpf(random_angle(&seed), i % 31);
        assert_matrix(fr_mat4_rotation(axis, angle), tolerance, exact_rotation(axis, angle));
        assert_matrix(fr_mat4_rotation_x(angle), FLT_EPSILON, exact_rotation((fr_vec3){1, 0, 0}, angle));
        assert_matrix(fr_mat4_rotation_y(angle), FLT_EPSILON, exact_rotation((fr_vec3){0, 1, 0}, angle));
        assert_matrix(fr_mat4_rotation_z(angle), FLT_EPSILON, exact_rotation((fr_vec3){0, 0, 1}, angle));
    }
    assert_matrix(fr_mat4_rotation((fr_vec3){0}, 1), 0, fr_mat4_identity());
    assert_matrix(fr_mat4_rotation(some_axis, 0), 0, fr_mat4_identity());
}

TEST(a_reflection_puts_a_point_as_far_behind_the_mirror_as_it_was_in_front) {
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 normal = random_direction(&seed);
        const float offset = random_float(&seed, -1, 1);
        const fr_vec3 point = random_vec3(&seed, -1, 1);
        const float length = ldexpf(1, i % 201 - 100);
        const fr_mat4 mirror = fr_mat4_reflection((fr_plane){fr_vec3_scale(normal, length), offset * length});
        const double distance = fr_dvec3_dot(fr_dvec3_from(normal), fr_dvec3_from(point)) + offset;
        const fr_vec4 image = fr_mat4_transform_to_clip(mirror, point);
        assert_xyz(image, 1e-6, fr_dvec3_add_scaled(fr_dvec3_from(point), fr_dvec3_from(normal), -2 * distance));
        assert_near(image.w, 1, 0);
    }
    assert_matrix(fr_mat4_reflection((fr_plane){.offset = 1}), 0, fr_mat4_identity());
}

// ---- Translation, rotation and scale --------------------------------------------------------------------------------

TEST(compose_scales_then_rotates_then_translates) {
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 offset = random_vec3(&seed, -10, 10);
        const fr_vec3 axis = random_direction(&seed);
        const float angle = random_angle(&seed);
        const fr_vec3 scale = random_vec3(&seed, -2, 2);
        assert_matrix(fr_mat4_compose(offset, exact_quat(axis, angle), scale), 1e-6,
                      exact_placement(offset, axis, angle, scale));
    }
}

// Checks that the parts are complete, and that they compose to the matrix again.
static fr_decomposition taken_apart(fr_vec3 axis, double angle, fr_vec3 scale) {
    const fr_mat4 matrix = fr_mat4_from(exact_placement(some_offset, axis, angle, scale));
    fr_error error = {0};
    const fr_decomposition parts = fr_mat4_decompose(matrix, &error);
    assert_int_equal(error.status, FR_OK);
    assert_true(parts.complete);
    assert_xyz(parts.translation, 0, some_offset);
    assert_near(exact_quat_dot(parts.rotation, parts.rotation), 1, 1e-6);
    assert_matrix(fr_mat4_compose(parts.translation, parts.rotation, parts.scale), 1e-6 * fr_vec3_length(scale),
                  matrix);
    return parts;
}

TEST(decompose_finds_the_parts_at_any_scale) {
    uint64_t seed = 4;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 axis = random_direction(&seed);
        const double angle = i % 4 ? random_angle(&seed) : M_PI;
        const fr_vec3 powers = random_vec3(&seed, -100, 100);
        const fr_vec3 scale = {exp2f(powers.x), exp2f(powers.y), exp2f(powers.z)};
        const fr_decomposition parts = taken_apart(axis, angle, scale);
        const fr_vec3 ratios = {parts.scale.x / scale.x, parts.scale.y / scale.y, parts.scale.z / scale.z};
        assert_xyz(ratios, 2 * FLT_EPSILON, (fr_vec3){1, 1, 1});
        assert_rotation(parts.rotation, 3 * FLT_EPSILON, exact_quat(axis, angle));
    }
}

TEST(a_mirror_has_a_negative_x_scale_and_two_flips_are_a_rotation) {
    for (int flips = 0; flips < 8; flips++) {
        const fr_vec3 scale = {flips & 1 ? -2 : 2, flips & 2 ? -3 : 3, flips & 4 ? -4 : 4};
        const float x = scale.x * scale.y * scale.z < 0 ? -2 : 2;
        assert_xyz(taken_apart(some_axis, 0.7, scale).scale, 1e-6, (fr_vec3){x, 3, 4});
    }
}

TEST(with_one_zero_scale_the_other_axes_settle_the_rotation) {
    for (int flat = 0; flat < 3; flat++) {
        const fr_vec3 scale = {flat == 0 ? 0 : 2, flat == 1 ? 0 : 3, flat == 2 ? 0 : 4};
        const fr_decomposition parts = taken_apart(some_axis, 0.7, scale);
        assert_xyz(parts.scale, 1e-6, scale);
        assert_rotation(parts.rotation, 3 * FLT_EPSILON, exact_quat(some_axis, 0.7));
        // A flat mirror image is the flat thing turned over.
        assert_xyz(taken_apart(some_axis, 0.7, fr_vec3_mul(scale, (fr_vec3){-1, 1, -1})).scale, 1e-6, scale);
    }
}

TEST(with_two_zero_scales_the_rotation_is_the_least_and_with_three_it_is_none) {
    for (int kept = 0; kept < 3; kept++) {
        const fr_vec3 scale = {kept == 0 ? 2 : 0, kept == 1 ? 3 : 0, kept == 2 ? 4 : 0};
        const fr_decomposition parts = taken_apart(some_axis, 0.7, scale);
        assert_xyz(parts.scale, 1e-6, scale);
        assert_near(fr_vec3_dot((fr_vec3){parts.rotation.x, parts.rotation.y, parts.rotation.z}, scale), 0, 1e-6);
        assert_xyz(taken_apart(some_axis, 0, fr_vec3_negate(scale)).scale, 1e-6, scale);
    }
    const fr_decomposition parts = taken_apart(some_axis, 0.7, (fr_vec3){0});
    assert_xyz(parts.scale, 0, (fr_vec3){0});
    assert_xyzw(parts.rotation, 0, fr_quat_identity());
}

TEST(a_shear_is_incomplete_and_keeps_x_and_the_plane_of_x_and_y) {
    const int leaning[] = {4, 8, 9}; // Y toward X, Z toward X, and Z toward Y
    const fr_mat4 rotation = fr_mat4_from(exact_rotation(some_axis, 0.7));
    for (int i = 0; i < 3; i++) {
        fr_mat4 shear = fr_mat4_identity();
        shear.m[leaning[i]] = 0.75F;
        const fr_decomposition parts = fr_mat4_decompose(fr_mat4_then(shear, rotation), NULL);
        assert_false(parts.complete);
        assert_rotation(parts.rotation, 3 * FLT_EPSILON, exact_quat(some_axis, 0.7));
        assert_xyz(parts.scale, 1e-6, i == 0 ? (fr_vec3){1, 1.25F, 1} : (fr_vec3){1, 1, 1.25F});

        shear.m[leaning[i]] = 2e-5F;
        assert_false(fr_mat4_decompose(shear, NULL).complete);
        shear.m[leaning[i]] = 5e-6F;
        assert_true(fr_mat4_decompose(shear, NULL).complete);
    }
}

TEST(a_projection_is_incomplete) {
    for (int i = 3; i < 16; i += 4) {
        fr_mat4 matrix = fr_mat4_identity();
        matrix.m[i] = 0.5F;
        assert_false(fr_mat4_decompose(matrix, NULL).complete);
    }
}

TEST(any_finite_matrix_gives_a_unit_rotation) {
    uint64_t seed = 5;
    for (int i = 0; i < TRIALS; i++) {
        // Entries of -1, 0 and 1 often make axes that are zero, parallel or in one plane.
        fr_mat4 matrix = random_mat4(&seed);
        for (int j = 0; j < 16 && i % 2; j++) {
            matrix.m[j] = roundf(matrix.m[j]);
        }
        const fr_quat rotation = fr_mat4_decompose(matrix, NULL).rotation;
        assert_near(exact_quat_dot(rotation, rotation), 1, 1e-6);
    }
}

TEST(a_matrix_that_is_not_finite_is_reported) {
    for (int i = 0; i < 32; i++) {
        fr_mat4 matrix = fr_mat4_translation(some_offset);
        matrix.m[i / 2] = i % 2 ? INFINITY : NAN;
        fr_error error = {0};
        const fr_decomposition parts = fr_mat4_decompose(matrix, &error);
        assert_contains(error.message, "not finite");
        assert_false(parts.complete);
        assert_matrix(fr_mat4_compose(parts.translation, parts.rotation, parts.scale), 0, fr_mat4_identity());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_translation_moves_points_alone_and_a_scale_stretches_each_axis),
        cmocka_unit_test(rotations_agree_with_double),
        cmocka_unit_test(a_reflection_puts_a_point_as_far_behind_the_mirror_as_it_was_in_front),
        cmocka_unit_test(compose_scales_then_rotates_then_translates),
        cmocka_unit_test(decompose_finds_the_parts_at_any_scale),
        cmocka_unit_test(a_mirror_has_a_negative_x_scale_and_two_flips_are_a_rotation),
        cmocka_unit_test(with_one_zero_scale_the_other_axes_settle_the_rotation),
        cmocka_unit_test(with_two_zero_scales_the_rotation_is_the_least_and_with_three_it_is_none),
        cmocka_unit_test(a_shear_is_incomplete_and_keeps_x_and_the_plane_of_x_and_y),
        cmocka_unit_test(a_projection_is_incomplete),
        cmocka_unit_test(any_finite_matrix_gives_a_unit_rotation),
        cmocka_unit_test(a_matrix_that_is_not_finite_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
