// Views and projections. Only the public header is used.
#include "presets.h"

typedef struct point {
    double x, y, z, w;
} point;

static point transform(fr_mat4 matrix, point p) {
    double out[4];
    for (int i = 0; i < 4; i++) {
        out[i] = p.x * matrix.m[i] + p.y * matrix.m[4 + i] + p.z * matrix.m[8 + i] + p.w * matrix.m[12 + i];
    }
    return (point){out[0], out[1], out[2], out[3]};
}

static void assert_lands_at(fr_mat4 matrix, point from, double x, double y, double z) {
    const point to = transform(matrix, from);
    assert_true(to.w > 0);
    assert_near(to.x / to.w, x, 2e-6);
    assert_near(to.y / to.w, y, 2e-6);
    assert_near(to.z / to.w, z, 2e-6);
}

// ---- Look-at --------------------------------------------------------------------------------------------------------

// The line of sight is (2, -1, 2) / 3. With this up, a right-handed world has (-2, -2, 1) / 3 on the camera's right,
// and (-1, 2, 2) / 3 above it.
TEST(look_at_has_each_presets_axes) {
    const fr_vec3 eye = {1, 5, -7};
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const double x = p->world_hand / 3;
        const double y = p->upward_y / 3;
        const double z = p->forward_z / 3;
        const double rows[4][4] = {
            {-2 * x, -2 * x, x, 19 * x}, {-y, 2 * y, 2 * y, 5 * y}, {2 * z, -z, 2 * z, 17 * z}, {0, 0, 0, 1}};
        assert_rounds_from(fr_look_at(p->get(), eye, (fr_vec3){5, 3, -3}, (fr_vec3){1, 1, 4}, NULL), rows);
    }
}

TEST(look_at_along_up_or_at_the_eye_keeps_x_on_the_right) {
    const fr_vec3 eye = {1, 2, 3};
    const fr_vec3 up = {0, 1, 0};
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const point beside_and_below = {2, 0, 3, 1};
        const fr_mat4 down = fr_look_at(p->get(), eye, (fr_vec3){1, -4, 3}, up, NULL);
        assert_lands_at(down, beside_and_below, 1, 0, 2 * p->forward_z);
        assert_lands_at(fr_look_at(p->get(), eye, eye, up, NULL), beside_and_below, 1, -2 * p->upward_y, 0);
        assert_lands_at(fr_look_at(p->get(), eye, eye, (fr_vec3){0}, NULL), beside_and_below, 1, -2 * p->upward_y, 0);
    }
}

static void assert_rigid(fr_mat4 view, double determinant) {
    const fr_mat4 rotation = fr_mat4_from_mat3(fr_mat3_from_mat4(view));
    assert_same_matrix(fr_mat4_then(rotation, fr_mat4_transpose(rotation)), fr_mat4_identity(), 3e-7);
    assert_near(fr_mat4_determinant(view), determinant, 1e-6);
}

TEST(look_at_along_an_up_on_x_keeps_y_on_the_right) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const fr_mat4 view = fr_look_at(p->get(), (fr_vec3){4, 0, 0}, (fr_vec3){0}, (fr_vec3){2, 0, 0}, NULL);
        assert_lands_at(view, (point){0, 1, 0, 1}, 1, 0, 4 * p->forward_z);
    }
}

TEST(look_at_stays_rigid_and_on_target_however_near_to_up_and_at_any_scale) {
    uint64_t seed = 3;
    for (int i = 0; i < 9000; i++) {
        const preset *p = &presets[i % PRESET_COUNT];
        const fr_vec3 up = random_point(&seed, 1);
        const fr_vec3 aside = random_point(&seed, exp(random_between(&seed, -25, 0)));
        const double scale = exp(random_between(&seed, -70, 70));
        const fr_vec3 target =
            fr_vec3_scale(fr_vec3_add(fr_vec3_normalize(up), aside), (float)(i % 2 ? scale : -scale));
        const fr_mat4 view = fr_look_at(p->get(), (fr_vec3){0}, target, fr_vec3_scale(up, (float)scale), NULL);
        assert_rigid(view, -p->world_hand * p->forward_z * p->upward_y);
        const fr_vec3 ahead = fr_vec3_normalize(target);
        assert_lands_at(view, (point){ahead.x, ahead.y, ahead.z, 1}, 0, 0, p->forward_z);
    }
}

TEST(the_2d_view_has_y_down_and_turns_clockwise) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const point right_and_down = {5, 7, 0, 1};
        const fr_mat4 level = fr_view_2d(p->get(), (fr_vec2){3, 4}, 0, 2, NULL);
        assert_lands_at(level, right_and_down, 2, -3 * p->upward_y, 2 * p->forward_z);
        // Once the camera has turned a quarter clockwise, what was below it is on its right.
        const fr_mat4 turned = fr_view_2d(p->get(), (fr_vec2){3, 4}, fr_radians(90), 2, NULL);
        assert_lands_at(turned, right_and_down, 3, 2 * p->upward_y, 2 * p->forward_z);
        assert_rigid(turned, -p->world_hand * p->forward_z * p->upward_y);
    }
}

// ---- Projections ----------------------------------------------------------------------------------------------------

TEST(projections_are_the_familiar_matrices) {
    const double n = 0.3F;
    const double f = 70;
    const double y = 1 / tan(0.9F / 2.0);
    const double x = y / 1.5;
    const struct {
        fr_convention convention;
        double rows[4][4];
    } cases[] = {
        {fr_convention_opengl(), {{x}, {0, y}, {0, 0, (f + n) / (n - f), 2 * f * n / (n - f)}, {0, 0, -1}}},
        {fr_convention_direct3d(), {{x}, {0, y}, {0, 0, f / (n - f), n * f / (n - f)}, {0, 0, -1}}},
        {fr_convention_direct3d_lh(), {{x}, {0, y}, {0, 0, f / (f - n), -n * f / (f - n)}, {0, 0, 1}}},
        {fr_convention_vulkan(), {{x}, {0, -y}, {0, 0, f / (n - f), n * f / (n - f)}, {0, 0, -1}}},
        {fr_convention_textbook(), {{x}, {0, y}, {0, 0, (n + f) / (f - n), 2 * n * f / (n - f)}, {0, 0, 1}}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_rounds_from(fr_perspective(cases[i].convention, 0.9F, 1.5F, 0.3F, 70, NULL), cases[i].rows);
    }
    fr_convention reversed = fr_convention_direct3d();
    reversed.reversed_depth = true;
    assert_rounds_from(fr_perspective(reversed, 0.9F, 1.5F, 0.3F, INFINITY, NULL),
                       (const double[4][4]){{x}, {0, y}, {0, 0, 0, n}, {0, 0, -1}});
    assert_rounds_from(
        fr_orthographic(fr_convention_opengl(), 6, 5, 0.3F, 70, NULL),
        (const double[4][4]){{2 / 6.0}, {0, 2 / 5.0}, {0, 0, 2 / (n - f), (f + n) / (n - f)}, {[3] = 1}});
}

static void assert_corners_land(const preset *p, bool reversed) {
    fr_convention c = p->get();
    c.reversed_depth = reversed;
    const double near_z = reversed ? 1 : p->least_depth;
    const double far_z = reversed ? p->least_depth : 1;
    // The top right corner of the frustum, one unit ahead.
    const point ray = {1.5 * tan(0.375), tan(0.375) * p->upward_y, p->forward_z, 0};
    const point near_corner = {ray.x / 2, ray.y / 2, ray.z / 2, 1};

    const fr_mat4 finite = fr_perspective(c, 0.75F, 1.5F, 0.5F, 40, NULL);
    assert_lands_at(finite, near_corner, 1, p->ndc_up, near_z);
    assert_lands_at(finite, (point){-40 * ray.x, 40 * ray.y, 40 * ray.z, 1}, -1, p->ndc_up, far_z);
    assert_near(transform(finite, near_corner).w, 0.5, 0);

    const fr_mat4 infinite = fr_perspective(c, 0.75F, 1.5F, 0.5F, INFINITY, NULL);
    assert_lands_at(infinite, near_corner, 1, p->ndc_up, near_z);
    assert_lands_at(infinite, ray, 1, p->ndc_up, far_z);

    const fr_mat4 box = fr_orthographic(c, 6, 4, -2, 9, NULL);
    assert_lands_at(box, (point){3, 2 * p->upward_y, -2 * p->forward_z, 1}, 1, p->ndc_up, near_z);
    assert_lands_at(box, (point){-3, -2 * p->upward_y, 9 * p->forward_z, 1}, -1, -p->ndc_up, far_z);
}

TEST(frustum_corners_land_on_the_clip_volumes) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        assert_corners_land(p, false);
        assert_corners_land(p, true);
    }
}

TEST(the_focal_length_is_rounded_once_at_any_field_of_view) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const double margin = exp(random_between(&seed, -15, 0.5));
        const float fov = (float)(i % 2 ? margin : M_PI - margin);
        const double exact = 1 / tan(fov / 2.0);
        assert_near(fr_perspective(fr_convention_opengl(), fov, 1, 1, 2, NULL).m[5], exact, exact * 0x1.00001p-24);
    }
}

TEST(sized_and_off_center_projections_are_the_familiar_matrices) {
    const double n = 0.5;
    const double f = 70;
    // glFrustum and glOrtho, for left -1, right 2, bottom -3 and top 4.
    const fr_convention gl = fr_convention_opengl();
    assert_rounds_from(fr_perspective_off_center(gl, -1, 2, -3, 4, 0.5F, 70, NULL),
                       (const double[4][4]){{2 * n / 3, 0, 1 / 3.0},
                                            {0, 2 * n / 7, 1 / 7.0},
                                            {0, 0, (f + n) / (n - f), 2 * f * n / (n - f)},
                                            {0, 0, -1}});
    assert_rounds_from(
        fr_orthographic_off_center(gl, -1, 2, -3, 4, 0.5F, 70, NULL),
        (const double[4][4]){
            {2 / 3.0, 0, 0, -1 / 3.0}, {0, 2 / 7.0, 0, -1 / 7.0}, {0, 0, 2 / (n - f), (f + n) / (n - f)}, {[3] = 1}});
    // XMMatrixPerspectiveOffCenterLH and XMMatrixPerspectiveRH.
    assert_rounds_from(
        fr_perspective_off_center(fr_convention_direct3d_lh(), -1, 2, -3, 4, 0.5F, 70, NULL),
        (const double[4][4]){
            {2 * n / 3, 0, -1 / 3.0}, {0, 2 * n / 7, -1 / 7.0}, {0, 0, f / (f - n), n * f / (n - f)}, {0, 0, 1}});
    assert_rounds_from(
        fr_perspective_sized(fr_convention_direct3d(), 3, 7, 0.5F, 70, NULL),
        (const double[4][4]){{2 * n / 3}, {0, 2 * n / 7}, {0, 0, f / (n - f), n * f / (n - f)}, {0, 0, -1}});
}

TEST(a_sized_perspective_has_its_size_on_the_near_plane) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const fr_mat4 projection = fr_perspective_sized(with_depth(p, true), 6, 4, 2, INFINITY, NULL);
        assert_lands_at(projection, (point){3, 2 * p->upward_y, 2 * p->forward_z, 1}, 1, p->ndc_up, 1);
        assert_lands_at(projection, (point){-3, -2 * p->upward_y, 2 * p->forward_z, 0}, -1, -p->ndc_up, p->least_depth);
    }
}

TEST(exchanging_two_edges_mirrors_the_picture) {
    const fr_mat4 pixels = fr_orthographic_off_center(fr_convention_opengl(), 0, 640, 480, 0, -1, 1, NULL);
    assert_lands_at(pixels, (point){0, 0, 0, 1}, -1, 1, 0);
    assert_lands_at(pixels, (point){640, 480, 1, 1}, 1, -1, -1);
}

TEST(intrinsics_put_a_point_on_the_pixel_that_k_gives) {
    const fr_intrinsics k = {.fx = 517, .fy = 480, .cx = 301.25F, .cy = 255.5F, .skew = 3, .width = 640, .height = 481};
    uint64_t seed = 2;
    for (const preset *p = presets; p != PRESETS_END; p++) {
        for (int i = 0; i < 100; i++) {
            const fr_convention c = with_depth(p, i % 2);
            const fr_mat4 projection = fr_perspective_from_intrinsics(c, k, 0.25F, i % 3 ? 50 : INFINITY, NULL);
            // Right, down and ahead.
            fr_vec3 seen = random_point(&seed, 2);
            seen.z += 5;
            const double column = ((double)k.fx * seen.x + (double)k.skew * seen.y) / seen.z + k.cx;
            const double row = (double)k.fy * seen.y / seen.z + k.cy;

            const fr_vec3 in_view = {seen.x, (float)(-seen.y * p->upward_y), (float)(seen.z * p->forward_z)};
            fr_vec3 window;
            assert_true(fr_project(c, fr_viewport_full(c, k.width, k.height), projection, in_view, &window));
            assert_near(window.x, column + first_sample(p), 2e-4);
            assert_near(window.y, (p->bottom_left ? k.height - 1 - row : row) + first_sample(p), 2e-4);
            assert_near(fr_depth_to_distance(c, projection, window.z), seen.z, 1e-4);
        }
    }
}

// ---- Impossible arguments -------------------------------------------------------------------------------------------

static void assert_refused(fr_mat4 matrix, fr_error *error, const char *words) {
    assert_memory_equal(&matrix, &(fr_mat4){0}, sizeof matrix);
    assert_int_equal(error->status, FR_ERROR_ARGUMENT);
    assert_contains(error->message, words);
    *error = (fr_error){0};
}

TEST(impossible_arguments_are_named_and_give_the_zero_matrix) {
    const fr_convention gl = fr_convention_opengl();
    const fr_vec3 y = {0, 1, 0};
    const fr_vec3 bad = {0, NAN, 0};
    const fr_vec3 vast = {3e38F, 3e38F, 3e38F};
    fr_error e = {0};
    assert_refused(fr_look_at((fr_convention){0}, y, y, y, &e), &e, "convention");
    assert_refused(fr_look_at(gl, bad, y, y, &e), &e, "eye");
    assert_refused(fr_look_at(gl, y, bad, y, &e), &e, "target");
    assert_refused(fr_look_at(gl, y, y, bad, &e), &e, "up");
    assert_refused(fr_look_at(gl, vast, y, y, &e), &e, "too large");

    assert_refused(fr_perspective((fr_convention){0}, 1, 1, 1, 2, &e), &e, "convention");
    assert_refused(fr_perspective(gl, 0, 1, 1, 2, &e), &e, "fov_y");
    assert_refused(fr_perspective(gl, 45, 1, 1, 2, &e), &e, "radians");
    assert_refused(fr_perspective(gl, NAN, 1, 1, 2, &e), &e, "fov_y");
    assert_refused(fr_perspective(gl, 1e-40F, 1, 1, 2, &e), &e, "too large");
    assert_refused(fr_perspective(gl, 1, INFINITY, 1, 2, &e), &e, "aspect");
    assert_refused(fr_perspective(gl, 1, 1, 0, 2, &e), &e, "near_distance");
    assert_refused(fr_perspective(gl, 1, 1, 2, 2, &e), &e, "far_distance");
    assert_refused(fr_perspective(gl, 1, 1, 2, NAN, &e), &e, "far_distance");

    assert_refused(fr_orthographic((fr_convention){0}, 1, 1, 1, 2, &e), &e, "convention");
    assert_refused(fr_orthographic(gl, 0, 1, 1, 2, &e), &e, "width");
    assert_refused(fr_orthographic(gl, 1, -1, 1, 2, &e), &e, "height");
    assert_refused(fr_orthographic(gl, 1, 1, -INFINITY, 2, &e), &e, "near_distance");
    assert_refused(fr_orthographic(gl, 1, 1, 1, INFINITY, &e), &e, "far_distance");
    assert_refused(fr_orthographic(gl, 1, 1, 2, 1, &e), &e, "far_distance");
}

TEST(impossible_sizes_edges_and_intrinsics_are_named) {
    const fr_convention gl = fr_convention_opengl();
    fr_error e = {0};
    assert_refused(fr_perspective(gl, (float)M_PI, 1, 1, 2, &e), &e, "fov_y");
    assert_refused(fr_perspective(gl, -1, 1, 1, 2, &e), &e, "fov_y");
    assert_refused(fr_perspective(gl, 1, 1, INFINITY, INFINITY, &e), &e, "near_distance");
    assert_refused(fr_perspective_sized(gl, 0, 1, 1, 2, &e), &e, "width");
    assert_refused(fr_perspective_sized(gl, 1, NAN, 1, 2, &e), &e, "height");
    assert_refused(fr_perspective_sized(gl, 1, 1, -1, 2, &e), &e, "near_distance");
    assert_refused(fr_perspective_off_center(gl, 1, 1, 0, 1, 1, 2, &e), &e, "left and right");
    assert_refused(fr_perspective_off_center(gl, 0, 1, 0, INFINITY, 1, 2, &e), &e, "bottom and top");
    assert_refused(fr_perspective_off_center(gl, 0, 1, 0, 1, 3, 3, &e), &e, "far_distance");
    assert_refused(fr_orthographic_off_center(gl, 0, 1, 2, 2, 1, 2, &e), &e, "bottom and top");
    assert_refused(fr_orthographic_off_center(gl, 0, 1, 0, 1, 3, 3, &e), &e, "far_distance");
    assert_refused(fr_orthographic_off_center(gl, 0, 1e-45F, 0, 1, 1, 2, &e), &e, "too large");

    assert_refused(fr_view_2d((fr_convention){0}, (fr_vec2){0}, 0, 1, &e), &e, "convention");
    assert_refused(fr_view_2d(gl, (fr_vec2){0, NAN}, 0, 1, &e), &e, "center");
    assert_refused(fr_view_2d(gl, (fr_vec2){0}, INFINITY, 1, &e), &e, "angle");
    assert_refused(fr_view_2d(gl, (fr_vec2){0}, 0, NAN, &e), &e, "distance");

    const struct {
        fr_intrinsics k;
        const char *words;
    } bad[] = {{{0, 1, 0, 0, 0, 4, 4}, "fx"},     {{1, -1, 0, 0, 0, 4, 4}, "fy"},
               {{1, 1, NAN, 0, 0, 4, 4}, "cx"},   {{1, 1, 0, INFINITY, 0, 4, 4}, "cy"},
               {{1, 1, 0, 0, NAN, 4, 4}, "skew"}, {{1, 1, 0, 0, 0, 4, 0}, "height"}};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_refused(fr_perspective_from_intrinsics(gl, bad[i].k, 1, 2, &e), &e, bad[i].words);
    }
    const fr_intrinsics one_column = {.fx = 1, .fy = 1, .width = 1, .height = 4};
    assert_refused(fr_perspective_from_intrinsics(gl, one_column, 0, 2, &e), &e, "near_distance");
    assert_refused(fr_perspective_from_intrinsics(fr_convention_textbook(), one_column, 1, 2, &e), &e, "at least 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(look_at_has_each_presets_axes),
        cmocka_unit_test(look_at_along_up_or_at_the_eye_keeps_x_on_the_right),
        cmocka_unit_test(look_at_along_an_up_on_x_keeps_y_on_the_right),
        cmocka_unit_test(look_at_stays_rigid_and_on_target_however_near_to_up_and_at_any_scale),
        cmocka_unit_test(the_2d_view_has_y_down_and_turns_clockwise),
        cmocka_unit_test(projections_are_the_familiar_matrices),
        cmocka_unit_test(frustum_corners_land_on_the_clip_volumes),
        cmocka_unit_test(the_focal_length_is_rounded_once_at_any_field_of_view),
        cmocka_unit_test(sized_and_off_center_projections_are_the_familiar_matrices),
        cmocka_unit_test(a_sized_perspective_has_its_size_on_the_near_plane),
        cmocka_unit_test(exchanging_two_edges_mirrors_the_picture),
        cmocka_unit_test(intrinsics_put_a_point_on_the_pixel_that_k_gives),
        cmocka_unit_test(impossible_arguments_are_named_and_give_the_zero_matrix),
        cmocka_unit_test(impossible_sizes_edges_and_intrinsics_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
