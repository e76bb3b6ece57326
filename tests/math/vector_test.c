// Vectors of two, three and four floats.
#include "math/exact.h"

// Every result is exact, and differs from what a swapped component or operand would give.
TEST(two_components_are_worked_one_by_one) {
    const fr_vec2 a = fr_vec2_make(3, -4);
    const fr_vec2 b = fr_vec2_make(-2, 8);
    assert_xy(fr_vec2_add(a, b), 0, (fr_vec2){1, 4});
    assert_xy(fr_vec2_sub(a, b), 0, (fr_vec2){5, -12});
    assert_xy(fr_vec2_mul(a, b), 0, (fr_vec2){-6, -32});
    assert_xy(fr_vec2_scale(a, 2), 0, (fr_vec2){6, -8});
    assert_xy(fr_vec2_negate(a), 0, (fr_vec2){-3, 4});
    assert_xy(fr_vec2_min(a, b), 0, (fr_vec2){-2, -4});
    assert_xy(fr_vec2_max(a, b), 0, (fr_vec2){3, 8});
    assert_xy(fr_vec2_lerp(a, b, 0.25F), 0, (fr_vec2){1.75F, -1});
    assert_near(fr_vec2_dot(a, b), -38, 0);
    assert_near(fr_vec2_cross(a, b), 16, 0);
    assert_near(fr_vec2_length(a), 5, 0);
    assert_near(fr_vec2_distance(a, b), 13, 0);
}

TEST(three_components_are_worked_one_by_one) {
    const fr_vec3 a = fr_vec3_make(2, -3, 6);
    const fr_vec3 b = fr_vec3_make(3, 1, -2);
    assert_xyz(fr_vec3_add(a, b), 0, (fr_vec3){5, -2, 4});
    assert_xyz(fr_vec3_sub(a, b), 0, (fr_vec3){-1, -4, 8});
    assert_xyz(fr_vec3_mul(a, b), 0, (fr_vec3){6, -3, -12});
    assert_xyz(fr_vec3_scale(a, 2), 0, (fr_vec3){4, -6, 12});
    assert_xyz(fr_vec3_negate(a), 0, (fr_vec3){-2, 3, -6});
    assert_xyz(fr_vec3_min(a, b), 0, (fr_vec3){2, -3, -2});
    assert_xyz(fr_vec3_max(a, b), 0, (fr_vec3){3, 1, 6});
    assert_xyz(fr_vec3_lerp(a, b, 0.25F), 0, (fr_vec3){2.25F, -2, 4});
    assert_xyz(fr_vec3_cross(a, b), 0, (fr_vec3){0, 22, 11});
    assert_near(fr_vec3_dot(a, b), -9, 0);
    assert_near(fr_vec3_length(a), 7, 0);
    assert_near(fr_vec3_distance(a, b), 9, 0);
}

TEST(four_components_are_worked_one_by_one) {
    const fr_vec4 a = fr_vec4_make(2, -4, 5, 6);
    const fr_vec4 b = fr_vec4_make(3, -2, 1, -4);
    assert_xyzw(fr_vec4_add(a, b), 0, (fr_vec4){5, -6, 6, 2});
    assert_xyzw(fr_vec4_sub(a, b), 0, (fr_vec4){-1, -2, 4, 10});
    assert_xyzw(fr_vec4_mul(a, b), 0, (fr_vec4){6, 8, 5, -24});
    assert_xyzw(fr_vec4_scale(a, 2), 0, (fr_vec4){4, -8, 10, 12});
    assert_xyzw(fr_vec4_negate(a), 0, (fr_vec4){-2, 4, -5, -6});
    assert_xyzw(fr_vec4_min(a, b), 0, (fr_vec4){2, -4, 1, -4});
    assert_xyzw(fr_vec4_max(a, b), 0, (fr_vec4){3, -2, 5, 6});
    assert_xyzw(fr_vec4_lerp(a, b, 0.25F), 0, (fr_vec4){2.25F, -3.5F, 4, 3.5F});
    assert_near(fr_vec4_dot(a, b), -5, 0);
    assert_near(fr_vec4_length(a), 9, 0);
    assert_near(fr_vec4_distance(a, b), 11, 0);
}

TEST(products_agree_with_double) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 a = random_vec3(&seed, -1, 1);
        const fr_vec3 b = random_vec3(&seed, -1, 1);
        assert_near(fr_vec3_dot(a, b), fr_dvec3_dot(fr_dvec3_from(a), fr_dvec3_from(b)), 3 * FLT_EPSILON);
        assert_xyz(fr_vec3_cross(a, b), FLT_EPSILON, fr_dvec3_cross(fr_dvec3_from(a), fr_dvec3_from(b)));
    }
}

// a + t (b - a) would lose the small end to the large one.
TEST(lerp_ends_exactly) {
    const fr_vec4 a = {1e8F, 0.1F, -3e-5F, 7};
    const fr_vec4 b = {0.3F, -1e9F, 11, 1e-9F};
    for (int t = 0; t <= 1; t++) {
        const fr_vec4 end = t ? b : a;
        assert_xy(fr_vec2_lerp((fr_vec2){a.x, a.y}, (fr_vec2){b.x, b.y}, (float)t), 0, end);
        assert_xyz(fr_vec3_lerp((fr_vec3){a.x, a.y, a.z}, (fr_vec3){b.x, b.y, b.z}, (float)t), 0, end);
        assert_xyzw(fr_vec4_lerp(a, b, (float)t), 0, end);
    }
}

TEST(lengths_and_unit_vectors_are_right_at_every_magnitude) {
    uint64_t seed = 2;
    const double tolerance = 2 * FLT_EPSILON;
    for (int i = 0; i < TRIALS; i++) {
        const double size = ldexp(1, i % 267 - 140);
        const fr_vec3 v = random_vec3(&seed, -size, size);
        const fr_vec2 flat = {v.x, v.y};
        const fr_vec4 full = {v.x, v.y, v.z, random_float(&seed, -size, size)};
        const double two = hypot(v.x, (double)v.y);
        const double three = hypot(two, v.z);
        const double four = hypot(three, full.w);
        assert_near(fr_vec2_length(flat), two, tolerance * two + FLT_TRUE_MIN);
        assert_near(fr_vec3_length(v), three, tolerance * three + FLT_TRUE_MIN);
        assert_near(fr_vec4_length(full), four, tolerance * four + FLT_TRUE_MIN);
        assert_xy(fr_vec2_normalize(flat), tolerance, fr_dvec3_divide(fr_dvec3_from(v), two));
        assert_xyz(fr_vec3_normalize(v), tolerance, fr_dvec3_divide(fr_dvec3_from(v), three));
        assert_xyz(fr_vec4_normalize(full), tolerance, fr_dvec3_divide(fr_dvec3_from(v), four));
        assert_near(fr_vec4_normalize(full).w, full.w / four, tolerance);
    }
}

TEST(the_extremes_normalize_and_zero_stays_zero) {
    assert_xyzw(fr_vec4_normalize((fr_vec4){FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}), 0,
                (fr_vec4){0.5F, -0.5F, 0.5F, 0.5F});
    assert_xyz(fr_vec3_normalize((fr_vec3){0, -FLT_TRUE_MIN, 0}), 0, (fr_vec3){0, -1, 0});
    assert_xy(fr_vec2_normalize((fr_vec2){0}), 0, (fr_vec2){0});
    assert_xyz(fr_vec3_normalize((fr_vec3){0}), 0, (fr_vec3){0});
    assert_xyzw(fr_vec4_normalize((fr_vec4){0}), 0, (fr_vec4){0});
}

TEST(degrees_and_radians_round_once) {
    for (int i = -720; i <= 720; i++) {
        assert_near(fr_radians((float)i), (float)(i * M_PI / 180), 0);
        assert_near(fr_degrees((float)i), (float)(i * 180 / M_PI), 0);
    }
}

TEST(directions_are_those_of_the_unturned_camera) {
    const struct {
        fr_convention convention;
        float up_y, forward_z;
    } cases[] = {
        {fr_convention_opengl(), 1, -1}, {fr_convention_vulkan(), 1, -1},  {fr_convention_direct3d_lh(), 1, 1},
        {fr_convention_opencv(), -1, 1}, {fr_convention_textbook(), 1, 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const fr_convention api = cases[i].convention;
        assert_xyz(fr_vec3_direction(api, FR_DIRECTION_RIGHT), 0, (fr_vec3){1, 0, 0});
        assert_xyz(fr_vec3_direction(api, FR_DIRECTION_LEFT), 0, (fr_vec3){-1, 0, 0});
        assert_xyz(fr_vec3_direction(api, FR_DIRECTION_UP), 0, (fr_vec3){0, cases[i].up_y, 0});
        assert_xyz(fr_vec3_direction(api, FR_DIRECTION_DOWN), 0, (fr_vec3){0, -cases[i].up_y, 0});
        assert_xyz(fr_vec3_direction(api, FR_DIRECTION_FORWARD), 0, (fr_vec3){0, 0, cases[i].forward_z});
        assert_xyz(fr_vec3_direction(api, FR_DIRECTION_BACKWARD), 0, (fr_vec3){0, 0, -cases[i].forward_z});
        assert_xyz(fr_vec3_direction(api, (fr_direction)0), 0, (fr_vec3){0});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_components_are_worked_one_by_one),
        cmocka_unit_test(three_components_are_worked_one_by_one),
        cmocka_unit_test(four_components_are_worked_one_by_one),
        cmocka_unit_test(products_agree_with_double),
        cmocka_unit_test(lerp_ends_exactly),
        cmocka_unit_test(lengths_and_unit_vectors_are_right_at_every_magnitude),
        cmocka_unit_test(the_extremes_normalize_and_zero_stays_zero),
        cmocka_unit_test(degrees_and_radians_round_once),
        cmocka_unit_test(directions_are_those_of_the_unturned_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
