// Quaternions: their algebra, axes, matrices and interpolation.
#include "math/exact.h"

static const fr_quat identity = {0, 0, 0, 1};
static const fr_quat zero = {0};

// ---- Algebra --------------------------------------------------------------------------------------------------------

TEST(the_product_is_hamiltons) {
    const fr_quat i = {1, 0, 0, 0};
    const fr_quat j = {0, 1, 0, 0};
    const fr_quat k = {0, 0, 1, 0};
    assert_xyzw(fr_quat_multiply(i, j), 0, k);
    assert_xyzw(fr_quat_multiply(j, i), 0, quat_times(k, -1));
    assert_xyzw(fr_quat_multiply(fr_quat_multiply(i, j), k), 0, quat_times(identity, -1));

    const fr_quat a = {2, 3, 4, 1};
    const fr_quat b = {6, 7, 8, 5};
    assert_xyzw(fr_quat_multiply(a, b), 0, (fr_quat){12, 30, 24, -60});
    assert_xyzw(fr_quat_then(a, b), 0, (fr_quat){20, 14, 32, -60});
    assert_xyzw(fr_quat_multiply(a, fr_quat_identity()), 0, a);
    assert_xyzw(fr_quat_conjugate(a), 0, (fr_quat){-2, -3, -4, 1});
    assert_near(fr_quat_dot(a, b), 70, 0);
}

TEST(two_rotations_happen_in_the_order_given) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 first_axis = random_direction(&seed);
        const fr_vec3 second_axis = random_direction(&seed);
        const fr_vec3 angles = random_vec3(&seed, -7, 7);
        const fr_vec3 v = random_direction(&seed);
        const fr_quat first = exact_quat(first_axis, angles.x);
        const fr_dvec3 halfway = exact_turn(first_axis, angles.x, fr_dvec3_from(v));
        assert_xyz(fr_quat_rotate(first, v), 5e-7, halfway);
        assert_xyz(fr_quat_rotate(fr_quat_then(first, exact_quat(second_axis, angles.y)), v), 1e-6,
                   exact_turn(second_axis, angles.y, halfway));
    }
}

TEST(any_length_can_be_normalized_and_inverted) {
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat unit = random_quat(&seed);
        const fr_quat q = quat_times(unit, ldexpf(1.5F, i % 241 - 120));
        assert_xyzw(fr_quat_normalize(q), 2 * FLT_EPSILON, unit);
        assert_xyzw(fr_quat_multiply(q, fr_quat_inverse(q)), 2 * FLT_EPSILON, identity);
    }
    assert_xyzw(fr_quat_normalize((fr_quat){0, -FLT_TRUE_MIN, 0, 0}), 0, (fr_quat){0, -1, 0, 0});
    assert_xyzw(fr_quat_normalize(zero), 0, identity);
    assert_xyzw(fr_quat_inverse(zero), 0, identity);
}

// ---- Axes and directions --------------------------------------------------------------------------------------------

TEST(an_axis_of_any_length_and_any_angle_agree_with_double) {
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 axis = fr_vec3_scale(random_direction(&seed), ldexpf(1, i % 261 - 135));
        const float angle = ldexpf(random_angle(&seed), i % 31);
        assert_xyzw(fr_quat_from_axis_angle(axis, angle), 2 * FLT_EPSILON, exact_quat(axis, angle));
    }
    const fr_quat spun = fr_quat_from_axis_angle((fr_vec3){1, 2, 3}, FLT_MAX);
    assert_near(exact_quat_dot(spun, spun), 1, 1e-6);
    assert_xyzw(fr_quat_from_axis_angle((fr_vec3){0}, 1), 0, identity);
}

TEST(the_axis_and_even_a_tiny_angle_come_back) {
    uint64_t seed = 4;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 axis = random_direction(&seed);
        const double angle = ldexp(random_between(&seed, 1.5, M_PI), -(i % 40));
        const fr_axis_angle found = fr_quat_to_axis_angle(quat_times(exact_quat(axis, angle), i % 3 ? 1 : -1e6F));
        assert_xyz(found.axis, 2 * FLT_EPSILON, axis);
        assert_near(found.angle, angle, 3 * FLT_EPSILON * angle);
    }
    const fr_axis_angle half_turn = fr_quat_to_axis_angle((fr_quat){0, -1, 0, 0});
    assert_xyz(half_turn.axis, 0, (fr_vec3){0, -1, 0});
    assert_near(half_turn.angle, M_PI, FLT_EPSILON);
    for (int w = -1; w <= 1; w++) {
        const fr_axis_angle none = fr_quat_to_axis_angle((fr_quat){.w = (float)w});
        assert_xyz(none.axis, 0, (fr_vec3){1, 0, 0});
        assert_near(none.angle, 0, 0);
    }
}

static void assert_least_turn(fr_vec3 from, fr_vec3 to) {
    const fr_quat q = fr_quat_between(from, to);
    const fr_dvec3 start = fr_dvec3_normalize(fr_dvec3_from(from));
    const fr_dvec3 end = fr_dvec3_normalize(fr_dvec3_from(to));
    assert_near(exact_quat_dot(q, q), 1, 4 * FLT_EPSILON);
    assert_xyz(fr_quat_rotate(q, fr_vec3_from(start)), 1e-6, end);
    // Any other turn between the two would twist about them as well.
    assert_near(fr_dvec3_dot((fr_dvec3){q.x, q.y, q.z}, start), 0, 2 * FLT_EPSILON);
}

TEST(the_turn_between_two_directions_is_the_least) {
    uint64_t seed = 5;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 from = fr_vec3_scale(random_direction(&seed), ldexpf(1, i % 261 - 135));
        assert_least_turn(from, fr_vec3_scale(random_direction(&seed), ldexpf(1, i % 251 - 125)));
    }
    assert_xyzw(fr_quat_between((fr_vec3){1, 2, 3}, (fr_vec3){2, 4, 6}), 0, identity);
    assert_xyzw(fr_quat_between((fr_vec3){0}, (fr_vec3){1, 2, 3}), 0, identity);
    assert_xyzw(fr_quat_between((fr_vec3){1, 2, 3}, (fr_vec3){0}), 0, identity);
}

TEST(nearly_opposite_and_nearly_equal_directions_lose_no_accuracy) {
    uint64_t seed = 6;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 from = random_direction(&seed);
        const fr_vec3 nudged = fr_vec3_add(from, fr_vec3_scale(random_direction(&seed), ldexpf(1, -(i % 30))));
        assert_least_turn(from, nudged);
        assert_least_turn(from, fr_vec3_negate(nudged));
    }
}

TEST(opposite_directions_give_the_documented_half_turn) {
    const struct {
        fr_vec3 from;
        fr_quat expected;
    } cases[] = {
        {{1, 0, 0}, {0, 0, 1, 0}},        {{0, 1, 0}, {0, 0, -1, 0}},       {{0, 0, -1}, {0, -1, 0, 0}},
        {{1, 3, 4}, {0, 0.8F, -0.6F, 0}}, {{3, 1, 4}, {-0.8F, 0, 0.6F, 0}}, {{3, 4, 1}, {0.8F, -0.6F, 0, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_xyzw(fr_quat_between(cases[i].from, fr_vec3_scale(cases[i].from, -3)), FLT_EPSILON, cases[i].expected);
    }
}

// ---- Matrices -------------------------------------------------------------------------------------------------------

static void assert_converts_both_ways(fr_vec3 axis, double angle) {
    const fr_quat q = exact_quat(axis, angle);
    const fr_mat4 matrix = fr_mat4_from(exact_rotation(axis, angle));
    assert_matrix(fr_quat_to_mat4(q), 4 * FLT_EPSILON, matrix);
    assert_matrix(fr_quat_to_mat3(q), 4 * FLT_EPSILON, fr_mat3_from_mat4(matrix));
    assert_rotation(fr_quat_from_mat4(matrix), 2 * FLT_EPSILON, q);
    assert_rotation(fr_quat_from_mat3(fr_mat3_from_mat4(matrix)), 2 * FLT_EPSILON, q);
}

TEST(matrices_agree_with_double) {
    uint64_t seed = 7;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 axis = random_direction(&seed);
        assert_converts_both_ways(axis, random_angle(&seed));
    }
}

TEST(a_half_turn_is_as_accurate_as_any_other) {
    // The axes and the diagonals, where the candidates for the largest component tie.
    for (int i = 0; i < 27; i++) {
        const int steps[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (steps[0] || steps[1] || steps[2]) {
            assert_converts_both_ways((fr_vec3){(float)steps[0], (float)steps[1], (float)steps[2]}, M_PI);
        }
    }
    uint64_t seed = 8;
    for (int i = 0; i < TRIALS; i++) {
        assert_converts_both_ways(random_direction(&seed), M_PI + ldexp(i % 2 ? 1 : -1, -(i % 53)));
    }
    assert_xyzw(fr_quat_from_mat4(fr_mat4_scaling((fr_vec3){-1, 1, -1})), 0, (fr_quat){0, 1, 0, 0});
}

TEST(a_matrix_that_is_no_rotation_gives_no_nan) {
    uint64_t seed = 9;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat q = fr_quat_from_mat4(i ? random_mat4(&seed) : (fr_mat4){0});
        assert_true(isfinite(exact_quat_dot(q, q)));
    }
}

// ---- Interpolation --------------------------------------------------------------------------------------------------

// `start`, turned further about one of its own axes. The sums are in double, so the result is rounded once.
static fr_quat turned(fr_quat start, fr_vec3 axis, double angle) {
    const fr_dvec3 v = {start.x, start.y, start.z};
    const fr_dvec3 u = fr_dvec3_scale(fr_dvec3_normalize(fr_dvec3_from(axis)), sin(angle / 2));
    const fr_dvec3 sum = fr_dvec3_add_scaled(fr_dvec3_add_scaled(fr_dvec3_cross(v, u), u, start.w), v, cos(angle / 2));
    return (fr_quat){(float)sum.x, (float)sum.y, (float)sum.z, (float)(start.w * cos(angle / 2) - fr_dvec3_dot(u, v))};
}

TEST(slerp_turns_steadily_the_short_way_and_past_the_ends) {
    uint64_t seed = 10;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat from = random_quat(&seed);
        const fr_vec3 axis = random_direction(&seed);
        const double angle = random_between(&seed, 0, 3.14);
        const float t = random_float(&seed, -1, 2);
        const fr_quat to = quat_times(turned(from, axis, angle), i % 2 ? -1 : 1);
        assert_xyzw(fr_quat_slerp(from, to, t), 5e-7, turned(from, axis, t * angle));
        assert_xyzw(fr_quat_slerp(from, to, 0), FLT_EPSILON, from);
        assert_xyzw(fr_quat_slerp(from, to, 1), 2 * FLT_EPSILON, signed_like(to, from));
    }
}

TEST(lerp_follows_the_same_arc_at_the_pace_of_the_chord) {
    uint64_t seed = 11;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat from = random_quat(&seed);
        const fr_vec3 axis = random_direction(&seed);
        const double angle = random_between(&seed, 0, 3.14);
        const float t = random_float(&seed, -1, 2);
        const fr_quat to = quat_times(turned(from, axis, angle), i % 2 ? -1 : 1);
        const double reached = angle / 2 + 2 * atan((2.0 * t - 1) * tan(angle / 4));
        assert_xyzw(fr_quat_lerp(from, to, t), 5e-7, turned(from, axis, reached));
    }
}

TEST(near_equal_rotations_interpolate_smoothly) {
    uint64_t seed = 12;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat from = random_quat(&seed);
        const fr_vec3 axis = random_direction(&seed);
        const double angle = ldexp(1, -(i % 35));
        const fr_quat to = quat_times(turned(from, axis, angle), i % 2 ? -1 : 1);
        assert_xyzw(fr_quat_slerp(from, to, 0.3F), 2 * FLT_EPSILON, turned(from, axis, 0.3F * angle));
        // As when one small step of a spin is continued for many more.
        const fr_quat far = fr_quat_slerp(from, to, 1000);
        assert_near(exact_quat_dot(far, far), 1, 1e-6);
        assert_xyzw(far, 1000 * FLT_EPSILON, turned(from, axis, 1000 * angle));
    }
}

TEST(between_q_and_its_negative_nothing_turns) {
    const float times[] = {0, 0.25F, 0.5F, 1, -3, 1e4F};
    uint64_t seed = 13;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat q = random_quat(&seed);
        for (int sign = -1; sign <= 1; sign += 2) {
            assert_xyzw(fr_quat_slerp(q, quat_times(q, (float)sign), times[i % 6]), 2 * FLT_EPSILON, q);
            assert_xyzw(fr_quat_lerp(q, quat_times(q, (float)sign), times[i % 6]), 2 * FLT_EPSILON, q);
        }
    }
    assert_xyzw(fr_quat_slerp(zero, zero, 0.5F), 0, identity);
}

TEST(half_a_turn_apart_the_sign_chooses_the_way) {
    for (int sign = -1; sign <= 1; sign += 2) {
        const fr_quat to = {0, 0, (float)sign, 0};
        const fr_quat halfway = exact_quat((fr_vec3){0, 0, 1}, sign * M_PI / 2);
        assert_xyzw(fr_quat_slerp(identity, to, 0.5F), FLT_EPSILON, halfway);
        assert_xyzw(fr_quat_lerp(identity, to, 0.5F), FLT_EPSILON, halfway);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_product_is_hamiltons),
        cmocka_unit_test(two_rotations_happen_in_the_order_given),
        cmocka_unit_test(any_length_can_be_normalized_and_inverted),
        cmocka_unit_test(an_axis_of_any_length_and_any_angle_agree_with_double),
        cmocka_unit_test(the_axis_and_even_a_tiny_angle_come_back),
        cmocka_unit_test(the_turn_between_two_directions_is_the_least),
        cmocka_unit_test(nearly_opposite_and_nearly_equal_directions_lose_no_accuracy),
        cmocka_unit_test(opposite_directions_give_the_documented_half_turn),
        cmocka_unit_test(matrices_agree_with_double),
        cmocka_unit_test(a_half_turn_is_as_accurate_as_any_other),
        cmocka_unit_test(a_matrix_that_is_no_rotation_gives_no_nan),
        cmocka_unit_test(slerp_turns_steadily_the_short_way_and_past_the_ends),
        cmocka_unit_test(lerp_follows_the_same_arc_at_the_pace_of_the_chord),
        cmocka_unit_test(near_equal_rotations_interpolate_smoothly),
        cmocka_unit_test(between_q_and_its_negative_nothing_turns),
        cmocka_unit_test(half_a_turn_apart_the_sign_chooses_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
