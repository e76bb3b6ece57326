// XNA's arithmetic, on cases small enough to work out on paper, and on subnormals, which no record covers.
#include "math/xna_bits.h"

#define assert_gives(type, call, ...)                                                                                  \
    do {                                                                                                               \
        const type result = call;                                                                                      \
        const uint32_t expected[sizeof result / sizeof(float)] = {__VA_ARGS__};                                        \
        assert_bits(#call, &result, expected, sizeof result);                                                          \
    } while (0)

#define ONE 0x3F800000U
#define MINUS 0x80000000U

static void assert_sphere(const fr_vec3 *points, size_t count, fr_vec3 center, float radius) {
    assert_gives(fr_sphere, fr_xna_bounding_sphere_create_from_points(points, count, NULL), bits_of(center.x),
                 bits_of(center.y), bits_of(center.z), bits_of(radius));
}

TEST(sums_run_left_to_right_in_double_and_round_once) {
    // Float would lose the ones beside 2^24. Double loses the one beside 2^60, which another order would keep.
    const fr_mat4 matrix = {{0x1p24F, 0x1p60F, 2, 9, 1, 1, 3, 9, 1, -0x1p60F, 4, 9, 2, 0.5F, 5, 9}};
    const fr_vec3 ones = {1, 1, 1};
    assert_gives(fr_vec3, fr_xna_vector3_transform(ones, matrix), bits_of(16777220), bits_of(0.5F), bits_of(14));
    assert_gives(fr_vec3, fr_xna_vector3_transform_normal(ones, matrix), bits_of(16777218), 0, bits_of(9));
    assert_gives(fr_mat4, fr_xna_matrix_multiply((fr_mat4){{1, 1, 1, 1}}, matrix), bits_of(16777220), bits_of(0.5F),
                 bits_of(14), bits_of(36));
}

TEST(a_rotation_keeps_the_sign_of_zero_and_the_cosine_of_a_rounded_angle) {
    assert_gives(fr_mat4,
                 fr_xna_matrix_create_rotation_x(0), [0] = ONE, [5] = ONE, [9] = MINUS, [10] = ONE, [15] = ONE);
    assert_gives(fr_mat4,
                 fr_xna_matrix_create_rotation_y(0), [0] = ONE, [2] = MINUS, [5] = ONE, [10] = ONE, [15] = ONE);
    const uint32_t cosine = bits_of(-4.37113883e-8F); // what pi / 2 loses in a float
    assert_gives(fr_mat4, fr_xna_matrix_create_rotation_z(1.57079637F), cosine, ONE, [4] = MINUS | ONE,
                 cosine, [10] = ONE, [15] = ONE);
}

TEST(the_factor_for_degrees_is_one_step_short) {
    assert_int_equal(bits_of(fr_xna_math_helper_to_radians(1)), bits_of(0.0174532925F));
    assert_int_equal(bits_of(fr_xna_math_helper_to_degrees(1)), bits_of(57.2957795F) - 1);
}

// The records hold only scaled rotations. This has no zero to hide a misplaced term, and its determinant is 1.
TEST(a_full_matrix_of_integers_inverts_exactly) {
    const fr_mat4 matrix = {{1, 2, 3, 4, 2, 5, 7, 11, 3, 5, 9, 11, -1, 1, 2, 10}};
    const fr_mat4 product = fr_xna_matrix_multiply(matrix, fr_xna_matrix_invert(matrix));
    assert_gives(fr_mat4, product, [0] = ONE, [5] = ONE, [10] = ONE, [15] = ONE);
}

TEST(a_singular_matrix_gives_nothing_finite) {
    const uint32_t exponent = 0x7F800000U;
    const fr_mat4 inverse = fr_xna_matrix_invert((fr_mat4){{[0] = 1, [5] = 2, [15] = 1}});
    for (int i = 0; i < 16; i++) {
        assert_int_equal(bits_of(inverse.m[i]) & exponent, exponent);
    }
}

// The bits of a subnormal count steps of 2^-149.
TEST(subnormals_are_read_and_rounded_to_even) {
    const fr_vec3 tiny = {float_of(5), float_of(MINUS | 7), float_of(0x00800000U)};
    const fr_mat4 halving = {{[0] = 0.5F, [5] = 0.5F, [10] = 0.5F}};
    assert_gives(fr_vec3, fr_xna_vector3_transform(tiny, halving), 2, MINUS | 4, 0x00400000U);
    assert_gives(fr_mat4, fr_xna_matrix_multiply((fr_mat4){{float_of(3)}}, (fr_mat4){{0x1p100F}}), bits_of(0x3p-49F));
    assert_int_equal(bits_of(fr_xna_math_helper_to_degrees(float_of(1))), 57);
    assert_int_equal(bits_of(fr_xna_matrix_create_rotation_z(float_of(9)).m[1]), 9);
    assert_sphere((fr_vec3[]){{float_of(2), 0, 0}, {float_of(8), 0, 0}}, 2, (fr_vec3){float_of(5), 0, 0}, float_of(3));
}

TEST(a_sphere_starts_from_the_widest_pair_and_grows_to_the_rest) {
    assert_sphere((fr_vec3[]){{1, 2, 3}}, 1, (fr_vec3){1, 2, 3}, 0);
    assert_sphere((fr_vec3[]){{1, 2, 3}, {3, 5, 9}, {2, 4, 6}}, 3, (fr_vec3){2, 3.5F, 6}, 3.5F);
    // From a radius of 5 about the origin, halfway out to a point at 8: the centre moves by 3 / 16 of the way.
    assert_sphere((fr_vec3[]){{-5, 0, 0}, {5, 0, 0}, {0, 8, 0}}, 3, (fr_vec3){0, 1.5F, 0}, 6.5F);
}

TEST(no_points_make_no_sphere) {
    const fr_vec3 point = {1, 2, 3};
    fr_error error = {0};
    assert_gives(fr_sphere, fr_xna_bounding_sphere_create_from_points(&point, 0, &error), 0);
    assert_int_equal(error.status, FR_ERROR_ARGUMENT);
    assert_sphere(NULL, 1, (fr_vec3){0}, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_run_left_to_right_in_double_and_round_once),
        cmocka_unit_test(a_rotation_keeps_the_sign_of_zero_and_the_cosine_of_a_rounded_angle),
        cmocka_unit_test(the_factor_for_degrees_is_one_step_short),
        cmocka_unit_test(a_full_matrix_of_integers_inverts_exactly),
        cmocka_unit_test(a_singular_matrix_gives_nothing_finite),
        cmocka_unit_test(subnormals_are_read_and_rounded_to_even),
        cmocka_unit_test(a_sphere_starts_from_the_widest_pair_and_grows_to_the_rest),
        cmocka_unit_test(no_points_make_no_sphere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
