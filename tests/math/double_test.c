// Vectors, matrices and camera axes in double.
#include "math/double.h"
#include "support/shape.h"
#include "support/test.h"

static void assert_vector(fr_dvec3 actual, double x, double y, double z) {
    if (actual.x != x || actual.y != y || actual.z != z) {
        fail_msg("(%g, %g, %g) is not (%g, %g, %g)", actual.x, actual.y, actual.z, x, y, z);
    }
}

TEST(vector_arithmetic) {
    const fr_dvec3 a = {2, -3, 6};
    const fr_dvec3 b = {5, 7, -1};
    assert_vector(fr_dvec3_add(a, b), 7, 4, 5);
    assert_vector(fr_dvec3_sub(a, b), -3, -10, 7);
    assert_vector(fr_dvec3_add_scaled(a, b, 2), 12, 11, 4);
    assert_vector(fr_dvec3_min(a, b), 2, -3, -1);
    assert_vector(fr_dvec3_max(a, b), 5, 7, 6);
    assert_vector(fr_dvec3_cross(a, b), -39, 32, 29);
    assert_true(fr_dvec3_dot(a, b) == -17);
    assert_true(fr_dvec3_length(a) == 7);
    assert_true(fr_dvec3_distance(a, fr_dvec3_make(3, 1, -2)) == 9);
    assert_vector(fr_dvec3_scale(a, -0.5), -1, 1.5, -3);
    assert_vector(fr_dvec3_divide(a, 3), 2.0 / 3, -1, 2);
    assert_vector(fr_dvec3_from(fr_vec3_from((fr_dvec3){0.1, 16777217, -3})), 0.1F, 16777216, -3);
    assert_true(fr_dvec3_is_zero((fr_dvec3){0, -0.0, 0}) && !fr_dvec3_is_zero((fr_dvec3){0, 0, 5e-324}));
    assert_true(fr_dvec3_is_finite(a) && !fr_dvec3_is_finite((fr_dvec3){0, NAN, 0}));
}

TEST(lengths_and_normalizing_work_at_any_scale) {
    assert_vector(fr_dvec3_normalize((fr_dvec3){0}), 0, 0, 0);
    assert_true(fr_dvec3_length((fr_dvec3){0}) == 0 && fr_dvec3_length((fr_dvec3){1, -INFINITY, 0}) == INFINITY);
    for (int exponent = -1074; exponent < 1020; exponent++) {
        const double scale = ldexp(1, exponent);
        assert_true(fr_dvec3_length((fr_dvec3){2 * scale, -3 * scale, 6 * scale}) == 7 * scale);
        assert_vector(fr_dvec3_normalize((fr_dvec3){3 * scale, 0, -4 * scale}), 0.6, 0, -0.8);
        assert_vector(fr_dvec3_normalize((fr_dvec3){0, -1.7 * scale, 0}), 0, -1, 0);
    }
}

TEST(then_means_first_one_and_then_the_other) {
    const fr_mat4 quarter_turn = {{[1] = 1, [4] = -1, [10] = 1, [15] = 1}};
    const fr_mat4 move = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1}};
    const fr_dmat4 turn_and_move = fr_dmat4_then(fr_dmat4_from(quarter_turn), fr_dmat4_from(move));
    assert_vector(fr_dmat4_transform_point(turn_and_move, (fr_dvec3){1, 2, 3}), 8, 21, 33);
    assert_vector(fr_dmat4_transform_direction(turn_and_move, (fr_dvec3){1, 2, 3}), -2, 1, 3);
    const fr_dmat4 move_and_turn = fr_dmat4_from(fr_mat4_then(move, quarter_turn));
    assert_vector(fr_dmat4_transform_point(move_and_turn, (fr_dvec3){1, 2, 3}), -22, 11, 33);
}

TEST(full_products_in_both_precisions) {
    uint64_t seed = 1;
    fr_mat4 a;
    fr_mat4 b;
    for (int i = 0; i < 16; i++) {
        a.m[i] = (float)(random_bits(&seed) % 199) - 99;
        b.m[i] = (float)(random_bits(&seed) % 199) - 99;
    }
    const fr_mat4 narrow = fr_mat4_then(fr_mat4_identity(), fr_mat4_then(a, b));
    const fr_dmat4 wide = fr_dmat4_then(fr_dmat4_from(a), fr_dmat4_from(b));
    for (int i = 0; i < 16; i++) {
        double expected = 0; // of B A for column vectors, stored by columns
        for (int k = 0; k < 4; k++) {
            expected += b.m[4 * k + i % 4] * a.m[i / 4 * 4 + k];
        }
        assert_true(narrow.m[i] == expected && wide.m[i] == expected);
    }
}

static void assert_right_handed_orthonormal(fr_basis axes) {
    assert_near(fr_dvec3_length(axes.right), 1, 1e-15);
    assert_near(fr_dvec3_length(axes.up), 1, 1e-15);
    assert_near(fr_dvec3_dot(axes.right, axes.up), 0, 1e-15);
    assert_near(fr_dvec3_length(fr_dvec3_sub(fr_dvec3_cross(axes.right, axes.up), axes.back)), 0, 1e-15);
}

TEST(axes_stay_orthonormal_as_the_view_nears_up) {
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        const fr_dvec3 up = random_point(&seed, 3);
        const double offset = ldexp(1, -(i % 70));
        const fr_dvec3 forward = fr_dvec3_add_scaled(random_point(&seed, offset), up, i % 3 - 1);
        const fr_basis axes = fr_basis_looking(forward, up);
        assert_right_handed_orthonormal(axes);
        assert_near(fr_dvec3_dot(axes.back, fr_dvec3_normalize(forward)), -1, 1e-15);
        assert_near(fr_dvec3_dot(axes.right, up), 0, 1e-10);
        assert_true(fr_dvec3_dot(axes.up, up) > -1e-10);
    }
}

TEST(degenerate_views_have_defined_axes) {
    const struct {
        fr_dvec3 forward, up, right, back;
    } cases[] = {
        {{0, -2, 0}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}},  {{0, 2, 0}, {0, 3, 0}, {1, 0, 0}, {0, -1, 0}},
        {{0, 0, -2}, {0, 0, 1}, {1, 0, 0}, {0, 0, 1}},  {{-2, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}},
        {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
        {{-5, 0, 0}, {0, 0, 0}, {0, 0, -1}, {1, 0, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const fr_basis axes = fr_basis_looking(cases[i].forward, cases[i].up);
        assert_right_handed_orthonormal(axes);
        assert_vector(axes.right, cases[i].right.x, cases[i].right.y, cases[i].right.z);
        assert_vector(axes.back, cases[i].back.x, cases[i].back.y, cases[i].back.z);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_arithmetic),
        cmocka_unit_test(lengths_and_normalizing_work_at_any_scale),
        cmocka_unit_test(then_means_first_one_and_then_the_other),
        cmocka_unit_test(full_products_in_both_precisions),
        cmocka_unit_test(axes_stay_orthonormal_as_the_view_nears_up),
        cmocka_unit_test(degenerate_views_have_defined_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
