// An inline function takes ordinary arguments itself and leaves the rest to the library, which works in double and is
// tested against independent answers. The two must agree wherever both apply.
#include "exact.h"
#include "presets.h"

#include <float.h>

enum {
    ROUNDS = 20000
};

static float random_size(uint64_t *seed, double orders) {
    return (float)exp(random_between(seed, -orders, orders));
}

static void assert_same_bits(fr_mat4 a, fr_mat4 b) {
    assert_memory_equal(&a, &b, sizeof a);
}

static void assert_same_quat(fr_quat a, fr_quat b, double tolerance) {
    assert_near(a.x, b.x, tolerance);
    assert_near(a.y, b.y, tolerance);
    assert_near(a.z, b.z, tolerance);
    assert_near(a.w, b.w, tolerance);
}

TEST(a_view_is_within_a_rounding_of_the_librarys) {
    uint64_t seed = 6;
    for (int i = 0; i < ROUNDS; i++) {
        const fr_convention c = with_depth(&presets[i % PRESET_COUNT], i % 2);
        const double orders = i % 5 ? 2 : 87;
        const fr_vec3 eye = random_point(&seed, random_size(&seed, orders));
        const fr_vec3 target = i % 7 ? random_point(&seed, 10) : (fr_vec3){eye.x, 0, 0};
        const fr_vec3 up = i % 7 ? random_point(&seed, random_size(&seed, orders)) : (fr_vec3){1, 0, 0};
        const fr_mat4 view = fr_look_at(c, eye, target, up, NULL);
        const fr_mat4 expected = fr_detail_look_at(c, eye, target, up, NULL);
        for (int k = 0; k < 16; k++) {
            assert_near(view.m[k], expected.m[k], FLT_EPSILON * (k < 12 ? 1 : fr_dvec3_length(fr_dvec3_from(eye))));
        }
    }
}

TEST(projections_have_the_librarys_bits) {
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        const fr_convention c = with_depth(&presets[i % PRESET_COUNT], i % 2);
        const double orders = i % 5 ? 2 : 87;
        const float a = random_size(&seed, orders);
        const float b = random_size(&seed, orders);
        const float n = i % 11 ? random_size(&seed, orders) : (float)-(i % 4);
        const float f = i % 13 ? random_size(&seed, orders) : INFINITY;
        assert_same_bits(fr_perspective(c, a, b, n, f, NULL), fr_detail_perspective(c, a, b, n, f, NULL));
        assert_same_bits(fr_orthographic(c, a, b, n, f, NULL), fr_detail_orthographic(c, a, b, n, f, NULL));
    }
}

TEST(a_projected_point_has_the_librarys_place) {
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS; i++) {
        const fr_convention c = with_depth(&presets[i % PRESET_COUNT], i % 2);
        const fr_vec3 corner = random_point(&seed, 100);
        const fr_viewport viewport = {corner.x, corner.y, 640, corner.z, 0.25F, random_size(&seed, 1)};
        const fr_mat4 to_clip = fr_perspective(c, 1, 1.5F, 0.5F, 50, NULL);
        const fr_vec3 point = random_point(&seed, random_size(&seed, 88));
        fr_vec3 window;
        fr_vec3 expected;
        assert_int_equal(fr_project(c, viewport, to_clip, point, &window),
                         fr_detail_project(c, viewport, to_clip, point, &expected));
        assert_same_place(window, expected, 0);
    }
}

TEST(rotations_are_within_a_few_roundings_of_the_librarys) {
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        const fr_vec3 axis = random_point(&seed, random_size(&seed, 40));
        const fr_vec3 other = random_point(&seed, random_size(&seed, 40));
        const float angle = (float)random_between(&seed, -110, 110);
        const fr_quat q = fr_detail_quat_from_axis_angle(axis, angle);
        assert_same_quat(fr_quat_from_axis_angle(axis, angle), q, 3 * FLT_EPSILON);
        assert_same_matrix(fr_mat4_rotation(axis, angle), fr_detail_mat4_rotation(axis, angle), 6 * FLT_EPSILON);

        const fr_quat to = fr_detail_quat_between(axis, other);
        const float t = (float)random_between(&seed, 0, 1);
        assert_same_quat(fr_quat_between(axis, other), to, 4 * FLT_EPSILON);
        assert_same_quat(fr_quat_slerp(q, to, t), fr_detail_quat_slerp(q, to, t), 3 * FLT_EPSILON);
    }
}

// Squashed along a slanting axis, by anything from nothing to wholly.
TEST(an_inverse_fails_when_the_precise_one_does_and_is_near_it_otherwise) {
    uint64_t seed = 3;
    int failures = 0;
    for (int i = 0; i < ROUNDS; i++) {
        const float thickness = ldexpf(1, -(i % 32));
        const fr_mat4 squash = fr_mat4_scaling((fr_vec3){1, i % 3 ? 1 : thickness, thickness});
        const fr_mat4 before = fr_mat4_rotation(random_point(&seed, 1), 1);
        const fr_mat4 after = fr_mat4_rotation(random_point(&seed, 1), 2);
        const fr_mat4 matrix = fr_mat4_then(fr_mat4_then(before, squash), after);
        fr_error errors[3] = {0};
        const fr_mat4 precise = fr_mat4_inverse_precise(matrix, &errors[0]);
        const fr_mat4 four = fr_mat4_inverse(matrix, &errors[1]);
        const fr_mat4 three = fr_mat4_from_mat3(fr_mat3_inverse(fr_mat3_from_mat4(matrix), &errors[2]));
        assert_int_equal(errors[1].status, errors[0].status);
        assert_int_equal(errors[2].status, errors[0].status);
        failures += errors[0].status != FR_OK;
        for (int k = 0; k < 12; k++) {
            assert_near(four.m[k], precise.m[k], 2e-4 / thickness);
            assert_near(three.m[k], precise.m[k], 2e-4 / thickness);
        }
    }
    assert_in_range(failures, ROUNDS / 8, ROUNDS / 2);
}

static double largest_of(const float *entries, int count) {
    double largest = 0;
    for (int k = 0; k < count; k++) {
        largest = fmax(largest, fabsf(entries[k]));
    }
    return largest;
}

// Entries of any size, where a product of two or three may overflow or vanish though the determinant does not.
TEST(an_inverse_is_near_the_precise_one_at_any_scale) {
    uint64_t seed = 5;
    for (int i = 0; i < 10 * ROUNDS; i++) {
        fr_mat4 matrix;
        float axis_size = 1;
        for (int k = 0; k < 16; k++) {
            axis_size = k % 4 == 0 && i % 3 == 1 ? random_size(&seed, 70) : axis_size;
            matrix.m[k] = random_point(&seed, i % 3 == 2 ? random_size(&seed, 50) : axis_size).x;
            matrix.m[k] = random_between(&seed, 0, 1) < 0.2 * (i % 4) && k % 5 ? 0 : matrix.m[k];
        }
        const fr_mat3 linear = fr_mat3_from_mat4(matrix);
        fr_error errors[4] = {0};
        const fr_mat4 four = fr_mat4_inverse(matrix, &errors[0]);
        const fr_mat4 precise_four = fr_mat4_inverse_precise(matrix, &errors[1]);
        const fr_mat3 three = fr_mat3_inverse(linear, &errors[2]);
        const fr_mat3 precise_three = fr_mat3_from_mat4(fr_mat4_inverse_precise(fr_mat4_from_mat3(linear), &errors[3]));
        assert_int_equal(errors[0].status, errors[1].status);
        assert_int_equal(errors[2].status, errors[3].status);
        assert_numbers_near(four.m, precise_four.m, 16, 2e-4 * largest_of(precise_four.m, 16), "the 4x4 inverse");
        assert_numbers_near(three.m, precise_three.m, 9, 2e-4 * largest_of(precise_three.m, 9), "the 3x3 inverse");
    }
}

#if defined(FR_DETAIL_VECTORS)
TEST(a_placed_model_is_inverted_in_floats_however_far_out) {
    uint64_t seed = 7;
    for (int i = 0; i < ROUNDS; i++) {
        const fr_quat rotation = fr_quat_from_axis_angle(random_point(&seed, 1), (float)random_between(&seed, -4, 4));
        const fr_vec3 scale = {random_size(&seed, 4), -random_size(&seed, 4), random_size(&seed, 4)};
        fr_detail_float4x4 inverse;
        assert_true(
            fr_detail_invert(fr_detail_axes(fr_mat4_compose(random_point(&seed, 1e6), rotation, scale)), &inverse));
    }
}
#endif

// Whichever width this is compiled for.
TEST(a_product_has_the_bits_of_its_transformed_axes) {
    uint64_t seed = 8;
    for (int i = 0; i < ROUNDS; i++) {
        fr_mat4 first;
        fr_mat4 second;
        for (int k = 0; k < 16; k++) {
            first.m[k] = random_point(&seed, 9).x;
            second.m[k] = random_point(&seed, 9).x;
        }
        const fr_mat4 both = fr_mat4_then(first, second);
        for (int k = 0; k < 16; k += 4) {
            const float *m = first.m + k;
            const fr_vec4 axis = fr_mat4_transform(second, (fr_vec4){m[0], m[1], m[2], m[3]});
            assert_memory_equal(both.m + k, &axis, sizeof axis);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_is_within_a_rounding_of_the_librarys),
        cmocka_unit_test(projections_have_the_librarys_bits),
        cmocka_unit_test(a_projected_point_has_the_librarys_place),
        cmocka_unit_test(rotations_are_within_a_few_roundings_of_the_librarys),
        cmocka_unit_test(an_inverse_fails_when_the_precise_one_does_and_is_near_it_otherwise),
        cmocka_unit_test(an_inverse_is_near_the_precise_one_at_any_scale),
#if defined(FR_DETAIL_VECTORS)
        cmocka_unit_test(a_placed_model_is_inverted_in_floats_however_far_out),
#endif
        cmocka_unit_test(a_product_has_the_bits_of_its_transformed_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
