// The presets, and the matrices and viewports that follow from them. Only the public header is used.
#include "frusta/math.h"
#include "support/test.h"

typedef struct preset {
    fr_convention (*get)(void);
    double world_hand, forward_z, upward_y, least_depth, ndc_up, viewport_up;
    bool bottom_left, clockwise, row_vectors;
    fr_pixel_center pixel_center;
} preset;

// clang-format off
static const preset presets[] = {
    //                             hand  z   y  depth ndc viewport bottom  CW     rows
    {fr_convention_opengl,          1,  -1,  1,  -1,   1,   1,     true,   false, false, FR_PIXEL_CENTER_HALF},
    {fr_convention_direct3d,        1,  -1,  1,   0,   1,   1,     false,  true,  false, FR_PIXEL_CENTER_HALF},
    {fr_convention_direct3d_lh,    -1,   1,  1,   0,   1,   1,     false,  true,  true,  FR_PIXEL_CENTER_HALF},
    {fr_convention_xna,             1,  -1,  1,   0,   1,   1,     false,  true,  true,  FR_PIXEL_CENTER_INTEGER},
    {fr_convention_vulkan,          1,  -1,  1,   0,  -1,  -1,     false,  false, false, FR_PIXEL_CENTER_HALF},
    {fr_convention_vulkan_flipped,  1,  -1,  1,   0,   1,  -1,     false,  false, true,  FR_PIXEL_CENTER_HALF},
    {fr_convention_webgpu,          1,  -1,  1,   0,   1,   1,     false,  false, false, FR_PIXEL_CENTER_HALF},
    {fr_convention_opencv,          1,   1, -1,   0,  -1,  -1,     false,  false, false, FR_PIXEL_CENTER_INTEGER},
    {fr_convention_textbook,        1,   1,  1,  -1,   1,   1,     false,  false, false, FR_PIXEL_CENTER_ENDS},
};
// clang-format on

#define PRESETS_END (presets + sizeof presets / sizeof presets[0])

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

// Each entry must be the formula's value, rounded once. `rows` is as on paper, for column vectors.
static void assert_rounds_from(fr_mat4 actual, const double rows[4][4]) {
    for (int i = 0; i < 16; i++) {
        const double exact = rows[i % 4][i / 4];
        assert_near(actual.m[i], exact, fabs(exact) * 0x1.00001p-24);
        assert_false(exact == 0 && signbit(actual.m[i]));
    }
}

// ---- Conventions ----------------------------------------------------------------------------------------------------

TEST(presets_make_their_apis_choices) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const fr_convention c = p->get();
        assert_ok(fr_convention_check(c, &error));
        assert_int_equal(c.world == FR_RIGHT_HANDED, p->world_hand > 0);
        assert_int_equal(c.viewport_y == FR_Y_UP, p->viewport_up > 0);
        assert_int_equal(c.window_y == FR_Y_UP, p->bottom_left);
        assert_int_equal(c.front_face == FR_CLOCKWISE, p->clockwise);
        assert_int_equal(c.vectors == FR_ROW_VECTORS, p->row_vectors);
        assert_int_equal(c.pixel_center, p->pixel_center);
        assert_false(c.reversed_depth);
    }
}

TEST(a_bad_choice_is_named) {
    const char *const fields[] = {"world",      "view_axes",  "clip_depth",   "ndc_y",  "window_y",
                                  "viewport_y", "front_face", "pixel_center", "vectors"};
    for (size_t i = 0; i < 2 * sizeof fields / sizeof fields[0]; i++) {
        fr_convention c = fr_convention_opengl();
        ((uint8_t *)&c)[i / 2] = i % 2 ? 0 : 4;
        assert_fails(fr_convention_check(c, &error), FR_ERROR_ARGUMENT, fields[i / 2]);
    }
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

TEST(every_preset_takes_a_point_to_the_same_place_in_the_picture) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        // One to the right, two above and five ahead. A left-handed world holds the same scene with z negated.
        const float z = (float)p->world_hand;
        const fr_mat4 view = fr_look_at(p->get(), (fr_vec3){0, 0, 5 * z}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL);
        const fr_mat4 projection = fr_perspective(p->get(), (float)(2 * atan(0.5)), 800 / 600.0F, 1, 9, NULL);
        const point clip = transform(fr_mat4_then(view, projection), (point){1, 2, 0, 1});

        const fr_viewport viewport = fr_viewport_full(p->get(), 800, 600);
        const double window_up = p->bottom_left ? 1 : -1;
        const double window_y = viewport.y + viewport.height * (1 + window_up * p->viewport_up * clip.y / clip.w) / 2;
        assert_near(viewport.x + viewport.width * (1 + clip.x / clip.w) / 2, 400 + 120, 1e-3);
        assert_near(p->bottom_left ? 600 - window_y : window_y, 300 - 240, 1e-3);
        assert_int_equal(viewport.height < 0, p->get == fr_convention_vulkan_flipped);
        assert_true(viewport.min_depth == 0 && viewport.max_depth == 1);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_make_their_apis_choices),
        cmocka_unit_test(a_bad_choice_is_named),
        cmocka_unit_test(look_at_has_each_presets_axes),
        cmocka_unit_test(look_at_along_up_or_at_the_eye_keeps_x_on_the_right),
        cmocka_unit_test(projections_are_the_familiar_matrices),
        cmocka_unit_test(frustum_corners_land_on_the_clip_volumes),
        cmocka_unit_test(every_preset_takes_a_point_to_the_same_place_in_the_picture),
        cmocka_unit_test(impossible_arguments_are_named_and_give_the_zero_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
