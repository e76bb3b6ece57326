// From every preset to every other, with either order of depth on either side.
#include "pinhole.h"

enum {
    WIDTH = 320,
    HEIGHT = 201
};

// One camera, as one convention has it.
typedef struct telling {
    const preset *preset;
    fr_convention convention;
    pinhole camera;
    fr_mat4 view, projection;
    fr_vec3 world, in_view, ndc, window;
    fr_vec4 clip;
} telling;

static telling tell(size_t choice, pinhole camera, sight seen) {
    const preset *p = &presets[choice / 2];
    camera.reversed = choice % 2;
    telling t = {.preset = p, .convention = with_depth(p, camera.reversed), .camera = camera};
    t.view = pinhole_view(p, &camera);
    t.projection = pinhole_projection(p, &camera);
    t.world = in_world_of(p, pinhole_point(&camera, seen));
    t.in_view = fr_mat4_transform_point(t.view, t.world);
    t.clip = fr_mat4_transform_to_clip(t.projection, t.in_view);
    const double depth = pinhole_depth(&camera, seen.distance);
    t.ndc = fr_vec3_from((fr_dvec3){seen.across, seen.upward * p->ndc_up, p->least_depth * (1 - depth) + depth});
    t.window = fr_vec3_from(pinhole_window(p, &camera, seen, WIDTH, HEIGHT));
    return t;
}

static void for_each_pair(void (*check)(const telling *from, const telling *to)) {
    uint64_t seed = 1;
    for (int kind = 0; kind < 2 * PINHOLE_KINDS; kind += 2) {
        for (size_t i = 0; i < 4 * PRESET_COUNT * PRESET_COUNT; i++) {
            const pinhole camera = random_pinhole(&seed, kind);
            const sight seen = random_sight(&seed, 1);
            const telling from = tell(i / (2 * PRESET_COUNT), camera, seen);
            const telling to = tell(i % (2 * PRESET_COUNT), camera, seen);
            check(&from, &to);
        }
    }
}

static void check_matrices(const telling *from, const telling *to) {
    const fr_convention a = from->convention;
    const fr_convention b = to->convention;
    assert_same_matrix(fr_convert_matrix(a, b, FR_SPACE_WORLD, FR_SPACE_VIEW, from->view, NULL), to->view, 0);
    assert_same_matrix(fr_convert_matrix(a, b, FR_SPACE_VIEW, FR_SPACE_CLIP, from->projection, NULL), to->projection,
                       5e-7);
    assert_same_matrix(
        fr_convert_matrix(a, b, FR_SPACE_WORLD, FR_SPACE_CLIP, fr_mat4_then(from->view, from->projection), NULL),
        fr_mat4_then(to->view, to->projection), 1e-5);
    assert_same_matrix(
        fr_convert_matrix(a, b, FR_SPACE_VIEW, FR_SPACE_WORLD, fr_mat4_inverse_precise(from->view, NULL), NULL),
        fr_mat4_inverse_precise(to->view, NULL), 2e-6);
}

TEST(a_converted_view_projection_or_pose_is_the_one_built_there) {
    for_each_pair(check_matrices);
}

static void check_points(const telling *from, const telling *to) {
    const fr_convention a = from->convention;
    const fr_convention b = to->convention;
    assert_same_place(fr_convert_point(a, b, FR_SPACE_WORLD, from->world, NULL), to->world, 0);
    assert_same_place(fr_convert_point(a, b, FR_SPACE_VIEW, from->in_view, NULL), to->in_view, 0);
    assert_same_place(fr_convert_point(a, b, FR_SPACE_CLIP, from->ndc, NULL), to->ndc, 2e-7);
    const fr_vec4 clip = fr_convert_clip_point(a, b, from->clip, NULL);
    assert_same_place(clip, to->clip, 1e-5);
    assert_near(clip.w, to->clip.w, 0);
    const fr_vec3 window = fr_convert_window_point(a, b, WIDTH, HEIGHT, from->window, NULL);
    assert_same_place(window, to->window, 1e-4);
    assert_near(window.z, to->window.z, 2e-7);
}

TEST(a_converted_point_is_the_one_found_there_in_every_space) {
    for_each_pair(check_points);
}

static void check_models(const telling *from, const telling *to) {
    const fr_convention a = from->convention;
    const fr_convention b = to->convention;
    const fr_quat rotation = fr_quat_from_axis_angle(from->camera.up_hint, from->camera.near_distance);
    const fr_vec3 turned = fr_convert_point(a, b, FR_SPACE_WORLD, fr_quat_rotate(rotation, from->world), NULL);
    assert_same_place(fr_quat_rotate(fr_convert_rotation(a, b, rotation, NULL), to->world), turned, 1e-5);

    const fr_mat4 model = fr_mat4_compose(from->camera.target, rotation, (fr_vec3){1, 2, 0.5F});
    const fr_vec3 placed = fr_convert_point(a, b, FR_SPACE_WORLD, fr_mat4_transform_point(model, from->world), NULL);
    const fr_mat4 converted = fr_convert_matrix(a, b, FR_SPACE_WORLD, FR_SPACE_WORLD, model, NULL);
    assert_same_place(fr_mat4_transform_point(converted, to->world), placed, 1e-5);
}

TEST(a_converted_model_matrix_or_rotation_moves_converted_points) {
    for_each_pair(check_models);
}

TEST(a_window_one_pixel_wide_converts_to_its_middle) {
    const fr_vec3 window =
        fr_convert_window_point(fr_convention_textbook(), fr_convention_opengl(), 1, 1, (fr_vec3){0, 0, 0.25F}, NULL);
    assert_at(window, 0.5, 0.5, 0.25, 0);
}

static void assert_blames(fr_error *error, const char *words) {
    assert_int_equal(error->status, FR_ERROR_ARGUMENT);
    assert_contains(error->message, words);
    *error = (fr_error){0};
}

TEST(an_invalid_convention_or_space_is_named_and_gives_zeros) {
    const fr_convention gl = fr_convention_opengl();
    const fr_convention none = {0};
    const fr_vec3 ones = {1, 1, 1};
    fr_error e = {0};
    assert_same_matrix(fr_convert_matrix(gl, gl, FR_SPACE_VIEW, 4, fr_mat4_identity(), &e), (fr_mat4){0}, 0);
    assert_blames(&e, "fr_space");
    assert_at(fr_convert_point(gl, gl, 0, ones, &e), 0, 0, 0, 0);
    assert_blames(&e, "fr_space");
    assert_at(fr_convert_point(none, gl, FR_SPACE_VIEW, ones, &e), 0, 0, 0, 0);
    assert_blames(&e, "convention");
    assert_near(fr_convert_clip_point(gl, none, (fr_vec4){1, 1, 1, 1}, &e).w, 0, 0);
    assert_blames(&e, "convention");
    assert_at(fr_convert_window_point(gl, none, 4, 4, ones, &e), 0, 0, 0, 0);
    assert_blames(&e, "convention");
    assert_near(fr_convert_rotation(none, gl, fr_quat_identity(), &e).w, 0, 0);
    assert_blames(&e, "convention");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_converted_view_projection_or_pose_is_the_one_built_there),
        cmocka_unit_test(a_converted_point_is_the_one_found_there_in_every_space),
        cmocka_unit_test(a_converted_model_matrix_or_rotation_moves_converted_points),
        cmocka_unit_test(a_window_one_pixel_wide_converts_to_its_middle),
        cmocka_unit_test(an_invalid_convention_or_space_is_named_and_gives_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
