// The `vulkan-flipped` preset, as an engine uses it with System.Numerics: its main, shadow, overlay and 2D passes.
// drawing_test.c has which way their faces turn.
#include "paper.h"

enum {
    WIDTH = 640,
    HEIGHT = 360
};

static const fr_viewport flipped = {.y = HEIGHT, .width = WIDTH, .height = -HEIGHT, .max_depth = 1};
static const fr_viewport unflipped = {.width = WIDTH, .height = HEIGHT, .max_depth = 1};

static fr_mat4 lens(void) {
    return fr_perspective(fr_convention_vulkan_flipped(), fr_radians(90), (float)WIDTH / HEIGHT, 0.1F, 1000, NULL);
}

static fr_vec3 through(fr_viewport viewport, fr_mat4 to_clip, fr_vec3 point) {
    fr_vec3 window;
    assert_true(fr_project(fr_convention_vulkan_flipped(), viewport, to_clip, point, &window));
    return window;
}

TEST(the_projection_has_the_floats_of_a_matrix4x4) {
    const double range = 1000 / (0.1F - 1000.0);
    // M11 to M44, of CreatePerspectiveFieldOfView.
    const double fields[16] = {[0] = (double)HEIGHT / WIDTH, [5] = 1, [10] = range, [11] = -1, [14] = 0.1F * range};
    const fr_mat4 projection = lens();
    for (int i = 0; i < 16; i++) {
        assert_near(projection.m[i], fields[i], 1e-7);
    }
}

// As a shader does with the uploaded floats, read by rows.
static void multiply_row_vector(double v[4], fr_mat4 uploaded) {
    double product[4] = {0};
    for (int i = 0; i < 16; i++) {
        product[i % 4] += v[i / 4] * uploaded.m[i];
    }
    memcpy(v, product, sizeof product);
}

TEST(a_row_vector_meets_model_view_and_projection_in_the_order_written) {
    const fr_euler_angles angles = {fr_radians(10), fr_radians(-70), fr_radians(135)};
    const fr_mat4 model = fr_mat4_compose((fr_vec3){1, 2, -3}, fr_quat_from_euler(FR_EULER_EXTRINSIC_XYZ, angles, NULL),
                                          (fr_vec3){2, 3, 4});
    // Scale, X, Y, Z and then translation.
    paper expected = paper_product(paper_rotation_x(angles.first), paper_scaling(2, 3, 4));
    expected = paper_product(paper_rotation_y(angles.second), expected);
    expected = paper_product(paper_rotation_z(angles.third), expected);
    assert_stored_by_rows(model, paper_product(paper_translation(1, 2, -3), expected), 1e-6);

    const fr_mat4 view =
        fr_look_at(fr_convention_vulkan_flipped(), (fr_vec3){3, 4, 5}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL);
    double v[4] = {0.5, -0.25, 1, 1};
    multiply_row_vector(v, model);
    multiply_row_vector(v, view);
    multiply_row_vector(v, lens());
    const fr_vec4 clip =
        fr_mat4_transform_to_clip(fr_mat4_then(model, fr_mat4_then(view, lens())), (fr_vec3){0.5F, -0.25F, 1});
    assert_at(clip, v[0], v[1], v[2], 3e-6);
    assert_near(clip.w, v[3], 3e-6);
}

TEST(the_flip_keeps_y_up_on_screen_as_vulkans_own_projection_does) {
    const fr_vec3 above = {0, 1, -2};
    assert_near(through(flipped, lens(), above).y, HEIGHT / 4.0, 1e-4);
    assert_near(through(unflipped, lens(), above).y, 3 * HEIGHT / 4.0, 1e-4);
    const fr_mat4 negated =
        fr_perspective(fr_convention_vulkan(), fr_radians(90), (float)WIDTH / HEIGHT, 0.1F, 1000, NULL);
    assert_same_place(through(unflipped, negated, above), through(flipped, lens(), above), 0);
}

TEST(an_unflipped_shadow_map_is_read_at_half_of_ndc_plus_a_half) {
    const fr_convention c = fr_convention_vulkan_flipped();
    const fr_mat4 view = fr_look_at(c, (fr_vec3){4, 9, 2}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL);
    const fr_mat4 light = fr_mat4_then(view, fr_orthographic(c, 10, 10, 0.1F, 30, NULL));
    const fr_vec3 point = {1, 0.5F, -2};
    const fr_vec4 ndc = fr_mat4_transform_to_clip(light, point);
    assert_at(through(unflipped, light, point), (ndc.x * 0.5 + 0.5) * WIDTH, (ndc.y * 0.5 + 0.5) * HEIGHT, ndc.z, 1e-4);
}

TEST(an_unflipped_overlay_is_in_pixels_with_y_down) {
    const fr_mat4 pixels = fr_orthographic_off_center(fr_convention_vulkan_flipped(), 0, WIDTH, 0, HEIGHT, 0, 1, NULL);
    assert_at(through(unflipped, pixels, (fr_vec3){30, 20, 0}), 30, 20, 0, 1e-4);
}

TEST(depth_needs_no_remap_and_linearizes) {
    const fr_convention c = fr_convention_vulkan_flipped();
    assert_near(through(flipped, lens(), (fr_vec3){0, 0, -0.1F}).z, 0, 1e-7);
    assert_near(through(flipped, lens(), (fr_vec3){0, 0, -1000}).z, 1, 2e-7);
    for (int i = 0; i < 16; i++) {
        const float depth = (float)i / 16;
        const double distance = 0.1F * 1000.0 / (1000 - depth * (1000.0 - 0.1F));
        assert_near(fr_depth_to_distance(c, lens(), depth), distance, 2e-6 * distance);
    }
}

// The remap z / 2 + w / 2 is the conversion from OpenGL, which a 0..1 projection must not get.
TEST(opengls_remap_squeezes_depth_into_the_upper_half) {
    const fr_mat4 remapped = fr_convert_matrix(fr_convention_opengl(), fr_convention_vulkan_flipped(), FR_SPACE_VIEW,
                                               FR_SPACE_CLIP, lens(), NULL);
    assert_near(through(flipped, remapped, (fr_vec3){0, 0, -0.1F}).z, 0.5, 2e-7);
    assert_near(through(flipped, remapped, (fr_vec3){0, 0, -1000}).z, 1, 2e-7);
}

TEST(the_2d_camera_looks_along_z_from_behind_by_a_rotation) {
    const fr_convention c = fr_convention_vulkan_flipped();
    const fr_mat4 view = fr_view_2d(c, (fr_vec2){100, 50}, 0, 10, NULL);
    assert_same_matrix(view, fr_look_at(c, (fr_vec3){100, 50, -10}, (fr_vec3){100, 50, 0}, (fr_vec3){0, -1, 0}, NULL),
                       0);
    assert_near(fr_mat4_determinant(view), 1, 0);
}

TEST(in_2d_y_is_down_and_a_positive_rotation_is_clockwise) {
    const fr_convention c = fr_convention_vulkan_flipped();
    const fr_mat4 to_clip =
        fr_mat4_then(fr_view_2d(c, (fr_vec2){0}, 0, 10, NULL), fr_orthographic(c, WIDTH, HEIGHT, 0, 20, NULL));
    assert_at(through(flipped, to_clip, (fr_vec3){30, 20, 0}), WIDTH / 2.0 + 30, HEIGHT / 2.0 + 20, 0.5, 1e-4);
    // From three o'clock to six.
    const fr_mat4 turned = fr_mat4_then(fr_mat4_rotation_z(fr_radians(90)), to_clip);
    assert_at(through(flipped, turned, (fr_vec3){30, 0, 0}), WIDTH / 2.0, HEIGHT / 2.0 + 30, 0.5, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_projection_has_the_floats_of_a_matrix4x4),
        cmocka_unit_test(a_row_vector_meets_model_view_and_projection_in_the_order_written),
        cmocka_unit_test(the_flip_keeps_y_up_on_screen_as_vulkans_own_projection_does),
        cmocka_unit_test(an_unflipped_shadow_map_is_read_at_half_of_ndc_plus_a_half),
        cmocka_unit_test(an_unflipped_overlay_is_in_pixels_with_y_down),
        cmocka_unit_test(depth_needs_no_remap_and_linearizes),
        cmocka_unit_test(opengls_remap_squeezes_depth_into_the_upper_half),
        cmocka_unit_test(the_2d_camera_looks_along_z_from_behind_by_a_rotation),
        cmocka_unit_test(in_2d_y_is_down_and_a_positive_rotation_is_clockwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
