// Layouts, products and inverses, and what a matrix does to points, directions and normals.
#include "math/exact.h"

static const fr_mat4 counting = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}};
static const fr_mat4 counting_transposed = {{1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 4, 8, 12, 16}};
static const fr_mat3 corner = {{1, 2, 3, 5, 6, 7, 9, 10, 11}};
static const fr_mat3 corner_transposed = {{1, 5, 9, 2, 6, 10, 3, 7, 11}};

static fr_mat4 (*const inverses[])(fr_mat4, fr_error *) = {fr_mat4_inverse, fr_mat4_inverse_precise};

// ---- Layouts --------------------------------------------------------------------------------------------------------

TEST(one_layout_copies_and_the_other_transposes) {
    const struct {
        fr_layout layout;
        fr_mat4 four;
        fr_mat3 three;
    } cases[] = {
        {FR_LAYOUT_TRANSLATION_AT_12, counting, corner},
        {FR_LAYOUT_TRANSLATION_AT_3, counting_transposed, corner_transposed},
        {(fr_layout)0, {{0}}, {{0}}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_matrix(fr_mat4_load(counting.m, cases[i].layout), 0, cases[i].four);
        assert_matrix(fr_mat3_load(corner.m, cases[i].layout), 0, cases[i].three);
        fr_mat4 four = fr_mat4_identity();
        fr_mat3 three = fr_mat3_identity();
        fr_mat4_store(counting, four.m, cases[i].layout);
        fr_mat3_store(corner, three.m, cases[i].layout);
        assert_matrix(four, 0, cases[i].four);
        assert_matrix(three, 0, cases[i].three);
    }
}

TEST(entries_move_between_shapes) {
    assert_matrix(fr_mat4_transpose(counting), 0, counting_transposed);
    assert_matrix(fr_mat3_transpose(corner), 0, corner_transposed);
    assert_matrix(fr_mat3_from_mat4(counting), 0, corner);
    assert_matrix(fr_mat3_from_axes((fr_vec3){1, 2, 3}, (fr_vec3){5, 6, 7}, (fr_vec3){9, 10, 11}), 0, corner);
    assert_matrix(fr_mat4_from_mat3(corner), 0, (fr_mat4){{1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 0, 0, 0, 1}});
    assert_xyz(fr_mat4_origin(counting), 0, (fr_vec3){13, 14, 15});
    assert_xyz(fr_mat4_axis(fr_convention_opencv(), counting, FR_DIRECTION_UP), 0, (fr_vec3){-5, -6, -7});
}

// ---- Products -------------------------------------------------------------------------------------------------------

TEST(the_identity_changes_nothing) {
    assert_matrix(fr_mat4_then(counting, fr_mat4_identity()), 0, counting);
    assert_matrix(fr_mat3_then(fr_mat3_identity(), corner), 0, corner);
}

TEST(products_agree_with_double) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const fr_mat4 a = random_mat4(&seed);
        const fr_mat4 b = random_mat4(&seed);
        assert_matrix(fr_mat4_then(a, b), 4 * FLT_EPSILON, fr_dmat4_then(fr_dmat4_from(a), fr_dmat4_from(b)));

        const fr_mat3 c = fr_mat3_from_mat4(a);
        const fr_mat3 d = fr_mat3_from_mat4(b);
        assert_matrix(fr_mat4_from_mat3(fr_mat3_then(c, d)), 3 * FLT_EPSILON,
                      fr_dmat4_then(fr_dmat4_from(fr_mat4_from_mat3(c)), fr_dmat4_from(fr_mat4_from_mat3(d))));
    }
}

TEST(points_directions_and_clip_coordinates_agree_with_double) {
    uint64_t seed = 2;
    const double tolerance = 4 * FLT_EPSILON;
    for (int i = 0; i < TRIALS; i++) {
        const fr_mat4 matrix = random_mat4(&seed);
        const fr_vec3 v = random_vec3(&seed, -1, 1);
        const fr_dvec3 point = fr_dmat4_transform_point(fr_dmat4_from(matrix), fr_dvec3_from(v));
        const fr_dvec3 direction = fr_dmat4_transform_direction(fr_dmat4_from(matrix), fr_dvec3_from(v));
        const double w = fr_dvec3_dot(fr_dvec3_from(v), (fr_dvec3){matrix.m[3], matrix.m[7], matrix.m[11]});
        assert_xyz(fr_mat4_transform_point(matrix, v), tolerance, point);
        assert_xyz(fr_mat4_transform_direction(matrix, v), tolerance, direction);
        assert_xyz(fr_mat3_transform(fr_mat3_from_mat4(matrix), v), tolerance, direction);
        assert_xyz(fr_mat4_transform_to_clip(matrix, v), tolerance, point);
        assert_near(fr_mat4_transform_to_clip(matrix, v).w, w + matrix.m[15], tolerance);
    }
    assert_xyzw(fr_mat4_transform(counting, (fr_vec4){1, -2, 3, 5}), 0, (fr_vec4){83, 90, 97, 104});
}

TEST(only_a_point_ahead_of_the_eye_is_projected) {
    const fr_mat4 w_is_minus_z = {{2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0}};
    fr_vec3 projected;
    assert_true(fr_mat4_project_point(w_is_minus_z, (fr_vec3){1, 2, -4}, &projected));
    assert_xyz(projected, 0, (fr_vec3){0.5F, 1.5F, 0.25F});
    for (int z = 0; z <= 1; z++) {
        projected.x = 1;
        assert_false(fr_mat4_project_point(w_is_minus_z, (fr_vec3){1, 2, (float)z}, &projected));
        assert_xyz(projected, 0, (fr_vec3){0});
    }
}

// ---- Inverses -------------------------------------------------------------------------------------------------------

typedef struct elimination {
    fr_dmat4 inverse;
    double determinant;
} elimination;

// Gauss and Jordan's method, which has nothing in common with the library's cofactors.
static elimination eliminate(fr_mat4 matrix) {
    double rows[4][8] = {{[4] = 1}, {[5] = 1}, {[6] = 1}, {[7] = 1}};
    for (int i = 0; i < 16; i++) {
        rows[i / 4][i % 4] = matrix.m[i];
    }
    elimination result = {.determinant = 1};
    for (int column = 0; column < 4; column++) {
        int best = column;
        for (int row = column + 1; row < 4; row++) {
            best = fabs(rows[row][column]) > fabs(rows[best][column]) ? row : best;
        }
        const double pivot = rows[best][column];
        result.determinant *= best == column ? pivot : -pivot;
        for (int i = 0; i < 8; i++) {
            const double entry = rows[best][i];
            rows[best][i] = rows[column][i];
            rows[column][i] = entry / pivot;
        }
        for (int row = 0; row < 4; row++) {
            const double factor = row == column ? 0 : rows[row][column];
            for (int i = 0; i < 8; i++) {
                rows[row][i] -= factor * rows[column][i];
            }
        }
    }
    for (int i = 0; i < 16; i++) {
        result.inverse.m[i] = rows[i / 4][4 + i % 4];
    }
    return result;
}

TEST(inverses_and_determinants_agree_with_elimination) {
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const fr_mat4 matrix = random_mat4(&seed);
        const elimination four = eliminate(matrix);
        const double size = largest_entry(fr_mat4_from(four.inverse));
        assert_near(fr_mat4_determinant(matrix), four.determinant, 8 * FLT_EPSILON);
        assert_matrix(fr_mat4_inverse_precise(matrix, NULL), FLT_EPSILON * size, four.inverse);
        // In floats the relative error grows with the condition number, for which the inverse's size stands.
        assert_matrix(fr_mat4_inverse(matrix, NULL), 8 * FLT_EPSILON * size * size, four.inverse);

        const fr_mat3 upper_left = fr_mat3_from_mat4(matrix);
        const elimination three = eliminate(fr_mat4_from_mat3(upper_left));
        const double tolerance = FLT_EPSILON * largest_entry(fr_mat4_from(three.inverse));
        assert_near(fr_mat3_determinant(upper_left), three.determinant, 4 * FLT_EPSILON);
        const double condition = largest_entry(fr_mat4_from(three.inverse));
        assert_matrix(fr_mat4_from_mat3(fr_mat3_inverse(upper_left, NULL)), 4 * condition * tolerance, three.inverse);
        assert_matrix(fr_mat4_transpose(fr_mat4_from_mat3(fr_mat4_normal_matrix(matrix, NULL))), tolerance,
                      three.inverse);
    }
}

// A threshold on the determinant would reject the small scales, and in floats the extreme ones underflow or overflow.
TEST(neither_scale_nor_distance_makes_a_matrix_singular) {
    const float scales[] = {1e-6F, 1e-12F, 1e-25F, 1e6F, 1e25F};
    for (size_t i = 0; i < 2 * sizeof scales / sizeof scales[0]; i++) {
        const float s = scales[i / 2];
        const fr_mat4 model = fr_mat4_from(
            exact_placement((fr_vec3){3e6F, -2e6F, 5e5F}, (fr_vec3){1, 2, 3}, 0.7, (fr_vec3){s, 2 * s, 1.5F * s}));
        const fr_mat4 expected = fr_mat4_from(eliminate(model).inverse);
        fr_error error = {0};
        const fr_mat4 inverse = inverses[i % 2](model, &error);
        assert_int_equal(error.status, FR_OK);
        assert_matrix(fr_mat3_from_mat4(inverse), 1e-6 / s, fr_mat3_from_mat4(expected));
        assert_xyz(fr_mat4_origin(inverse), 3e6 * 1e-6 / s, fr_mat4_origin(expected));
        assert_near(inverse.m[15], 1, 1e-6);
    }
}

TEST(all_sixteen_entries_may_be_scaled_by_a_millionth) {
    const fr_mat4 whole = {{2, 1, 0, 1, -1, 3, 1, 0, 0, 1, 4, -1, 1, 0, 2, 5}};
    fr_mat4 small;
    fr_dmat4 expected = eliminate(whole).inverse;
    for (int i = 0; i < 16; i++) {
        small.m[i] = whole.m[i] * 1e-6F;
        expected.m[i] *= 1e6;
    }
    assert_matrix(fr_mat4_inverse(small, NULL), 0.5, expected);
    assert_matrix(fr_mat4_inverse_precise(small, NULL), 0.5, expected);
}

static void assert_has_no_inverse(fr_mat4 matrix, const char *reason) {
    for (int i = 0; i < 2; i++) {
        fr_error error = {0};
        assert_matrix(inverses[i](matrix, &error), 0, (fr_mat4){0});
        assert_int_equal(error.status, FR_ERROR_ARGUMENT);
        assert_contains(error.message, reason);
    }
}

TEST(a_matrix_without_an_inverse_gives_zeros_and_the_reason) {
    assert_has_no_inverse((fr_mat4){0}, "singular");
    assert_has_no_inverse(counting, "singular");
    assert_has_no_inverse(fr_mat4_scaling((fr_vec3){1, 0, 2}), "singular");
    assert_has_no_inverse(fr_mat4_scaling((fr_vec3){1, 1e-40F, 2}), "too large");
    for (int i = 0; i < 32; i++) {
        fr_mat4 matrix = fr_mat4_identity();
        matrix.m[i / 2] = i % 2 ? INFINITY : NAN;
        assert_has_no_inverse(matrix, "not finite");
    }
    fr_error error = {0};
    assert_matrix(fr_mat3_inverse(corner, &error), 0, (fr_mat3){0});
    assert_contains(error.message, "singular");
    error = (fr_error){0};
    assert_matrix(fr_mat4_normal_matrix(counting, &error), 0, (fr_mat3){0});
    assert_contains(error.message, "singular");
}

TEST(a_flattening_is_singular_though_rounding_leaves_it_a_determinant) {
    uint64_t seed = 4;
    for (int i = 0; i < TRIALS; i++) {
        const fr_dmat4 flatten = fr_dmat4_from(fr_mat4_scaling((fr_vec3){1, (float)(i % 2), 0}));
        const fr_dmat4 before = fr_dmat4_from(random_placement(&seed));
        const fr_dmat4 after = fr_dmat4_from(random_placement(&seed));
        assert_has_no_inverse(fr_mat4_from(fr_dmat4_then(fr_dmat4_then(before, flatten), after)), "singular");
    }
}

// ---- Normals --------------------------------------------------------------------------------------------------------

TEST(a_normal_stays_square_to_its_surface_and_on_its_side) {
    uint64_t seed = 5;
    for (int i = 0; i < TRIALS; i++) {
        const fr_mat4 mirror = fr_mat4_scaling((fr_vec3){1, i % 2 ? -1.0F : 1.0F, 1});
        const fr_mat4 first = random_placement(&seed);
        const fr_mat4 sheared = fr_mat4_then(fr_mat4_then(first, mirror), random_placement(&seed));
        const fr_dvec3 u = fr_dvec3_from(random_direction(&seed));
        const fr_dvec3 v = fr_dvec3_from(random_direction(&seed));
        const fr_vec3 normal = fr_vec3_from(fr_dvec3_cross(u, v));

        const fr_dmat4 wide = fr_dmat4_from(sheared);
        const fr_dvec3 square = fr_dvec3_normalize(
            fr_dvec3_cross(fr_dmat4_transform_direction(wide, u), fr_dmat4_transform_direction(wide, v)));
        const fr_dvec3 outside = fr_dmat4_transform_direction(wide, fr_dvec3_from(normal));
        const fr_dvec3 expected = fr_dvec3_scale(square, copysign(1, fr_dvec3_dot(square, outside)));
        assert_xyz(fr_mat4_transform_normal(sheared, normal), 1e-6, expected);
        assert_xyz(fr_vec3_normalize(fr_mat3_transform(fr_mat4_normal_matrix(sheared, NULL), normal)), 2e-6, expected);
    }
}

TEST(a_normal_survives_a_zero_scale) {
    const fr_vec3 normal = {1, 2, -2};
    assert_xyz(fr_mat4_transform_normal(fr_mat4_scaling((fr_vec3){2, 3, 0}), normal), 0, (fr_vec3){0, 0, -1});
    assert_xyz(fr_mat4_transform_normal(fr_mat4_scaling((fr_vec3){2, 0, 0}), normal), 0, (fr_vec3){0});
    assert_xyz(fr_mat4_transform_normal(fr_mat4_scaling((fr_vec3){1e-30F, 1e-30F, 1e-30F}), normal), FLT_EPSILON,
               (fr_dvec3){1 / 3.0, 2 / 3.0, -2 / 3.0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_layout_copies_and_the_other_transposes),
        cmocka_unit_test(entries_move_between_shapes),
        cmocka_unit_test(the_identity_changes_nothing),
        cmocka_unit_test(products_agree_with_double),
        cmocka_unit_test(points_directions_and_clip_coordinates_agree_with_double),
        cmocka_unit_test(only_a_point_ahead_of_the_eye_is_projected),
        cmocka_unit_test(inverses_and_determinants_agree_with_elimination),
        cmocka_unit_test(neither_scale_nor_distance_makes_a_matrix_singular),
        cmocka_unit_test(all_sixteen_entries_may_be_scaled_by_a_millionth),
        cmocka_unit_test(a_matrix_without_an_inverse_gives_zeros_and_the_reason),
        cmocka_unit_test(a_flattening_is_singular_though_rounding_leaves_it_a_determinant),
        cmocka_unit_test(a_normal_stays_square_to_its_surface_and_on_its_side),
        cmocka_unit_test(a_normal_survives_a_zero_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
