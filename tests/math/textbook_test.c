// The `textbook` preset, against the software rasterizer's pipeline as tutorials derive it on paper.
#include "math/double.h"
#include "paper.h"

enum {
    WIDTH = 800,
    HEIGHT = 600
};

static const fr_vec3 world_up = {0, 1, 0};

static paper paper_view(fr_vec3 from, fr_vec3 center) {
    const fr_dvec3 eye = fr_dvec3_from(from);
    const fr_dvec3 f = fr_dvec3_normalize(fr_dvec3_sub(fr_dvec3_from(center), eye));
    const fr_dvec3 r = fr_dvec3_normalize(fr_dvec3_cross(f, fr_dvec3_from(world_up)));
    const fr_dvec3 u = fr_dvec3_cross(r, f);
    const paper turn = {{{r.x, r.y, r.z}, {u.x, u.y, u.z}, {f.x, f.y, f.z}, {0, 0, 0, 1}}};
    return paper_product(turn, paper_translation(-eye.x, -eye.y, -eye.z));
}

static paper paper_projection(double fov_degrees, double aspect, double n, double f) {
    const double focal = 1 / tan(fov_degrees * M_PI / 360);
    return (paper){{{focal / aspect}, {0, focal}, {0, 0, (n + f) / (f - n), 2 * n * f / (n - f)}, {0, 0, 1}}};
}

TEST(the_single_steps_are_the_matrices_on_paper) {
    assert_stored_by_rows(fr_mat4_scaling((fr_vec3){3, 3, 3}), paper_scaling(3, 3, 3), 0);
    assert_stored_by_rows(fr_mat4_translation((fr_vec3){4, 5, 6}), paper_translation(4, 5, 6), 0);
    assert_stored_by_rows(fr_mat4_rotation_x(0.75F), paper_rotation_x(0.75), 6e-8);
    assert_stored_by_rows(fr_mat4_rotation_y(0.75F), paper_rotation_y(0.75), 6e-8);
    assert_stored_by_rows(fr_mat4_rotation_z(0.75F), paper_rotation_z(0.75), 6e-8);
}

TEST(a_translation_moves_points_and_leaves_directions) {
    const fr_mat4 move = fr_mat4_translation((fr_vec3){4, 5, 6});
    assert_at(fr_mat4_transform(move, (fr_vec4){1, 2, 3, 1}), 5, 7, 9, 0);
    assert_at(fr_mat4_transform(move, (fr_vec4){1, 2, 3, 0}), 1, 2, 3, 0);
}

TEST(from_minus_five_on_x_the_origin_is_five_ahead_and_the_view_is_a_mirror) {
    const fr_vec3 eye = {-5, 0, 0};
    const fr_mat4 view = fr_look_at(fr_convention_textbook(), eye, (fr_vec3){0}, world_up, NULL);
    assert_at(fr_mat4_transform_point(view, (fr_vec3){0}), 0, 0, 5, 0);
    assert_near(fr_mat4_determinant(view), -1, 0);
    // Undoing the camera's translation alone, before it is turned.
    assert_at(fr_mat4_origin(fr_mat4_inverse(fr_mat4_translation(eye), NULL)), 5, 0, 0, 0);
    // A camera that really looks down -Z is OpenGL's.
    assert_at(fr_mat4_origin(fr_look_at(fr_convention_opengl(), eye, (fr_vec3){0}, world_up, NULL)), 0, 0, -5, 0);
}

TEST(the_view_is_the_inverse_of_the_cameras_placement) {
    const fr_vec3 eye = {1, 2, 3};
    const fr_vec3 center = {-2, 0.5F, 1};
    const fr_mat4 placement = fr_mat4_world(fr_convention_textbook(), eye, fr_vec3_sub(center, eye), world_up, NULL);
    assert_stored_by_rows(fr_mat4_inverse(placement, NULL), paper_view(eye, center), 1e-6);
    assert_stored_by_rows(fr_look_at(fr_convention_textbook(), eye, center, world_up, NULL), paper_view(eye, center),
                          2e-7);
}

TEST(the_projection_keeps_the_distance_in_w_and_spans_minus_one_to_one) {
    const fr_mat4 projection = fr_perspective(fr_convention_textbook(), fr_radians(60), 1.5F, 2, 6, NULL);
    assert_stored_by_rows(projection, paper_projection(60, 1.5, 2, 6), 2e-7);
    const fr_vec4 on_near = fr_mat4_transform_to_clip(projection, (fr_vec3){0, 0, 2});
    const fr_vec4 on_far = fr_mat4_transform_to_clip(projection, (fr_vec3){0, 0, 6});
    assert_true(on_near.z == -2 && on_near.w == 2 && on_far.z == 6 && on_far.w == 6);
}

TEST(the_ndc_square_spans_the_first_pixel_to_the_last) {
    const fr_convention c = fr_convention_textbook();
    fr_vec3 screen;
    assert_true(fr_project(c, fr_viewport_full(c, WIDTH, HEIGHT), fr_mat4_identity(), (fr_vec3){-1, 1, -1}, &screen));
    assert_at(screen, 0, 0, 0, 0);
    assert_true(fr_project(c, fr_viewport_full(c, WIDTH, HEIGHT), fr_mat4_identity(), (fr_vec3){1, -1, 1}, &screen));
    assert_at(screen, WIDTH - 1, HEIGHT - 1, 1, 0);
}

TEST(a_vertex_goes_through_model_view_and_projection_to_the_screen) {
    const fr_convention c = fr_convention_textbook();
    const fr_vec3 eye = {-5, 2, 4};
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        const fr_vec3 move = random_point(&seed, 1);
        const fr_vec3 turn = random_point(&seed, 3);
        const fr_vec3 vertex = random_point(&seed, 1);
        const paper factors[] = {
            paper_projection(60, (double)WIDTH / HEIGHT, 0.5, 50),
            paper_view(eye, (fr_vec3){0}),
            paper_translation(move.x, move.y, move.z),
            paper_rotation_z(turn.z),
            paper_rotation_y(turn.y),
            paper_rotation_x(turn.x),
            paper_scaling(1.5, 1.5, 1.5),
        };
        paper mvp = factors[0];
        for (size_t k = 1; k < sizeof factors / sizeof factors[0]; k++) {
            mvp = paper_product(mvp, factors[k]);
        }

        const fr_quat rotation =
            fr_quat_from_euler(FR_EULER_EXTRINSIC_XYZ, (fr_euler_angles){turn.x, turn.y, turn.z}, NULL);
        const fr_mat4 model = fr_mat4_compose(move, rotation, (fr_vec3){1.5F, 1.5F, 1.5F});
        const fr_mat4 view = fr_look_at(c, eye, (fr_vec3){0}, world_up, NULL);
        const fr_mat4 projection = fr_perspective(c, fr_radians(60), (float)WIDTH / HEIGHT, 0.5F, 50, NULL);
        const fr_mat4 to_clip = fr_mat4_then(model, fr_mat4_then(view, projection));
        assert_stored_by_rows(to_clip, mvp, 3e-6);

        fr_vec3 screen;
        assert_true(fr_project(c, fr_viewport_full(c, WIDTH, HEIGHT), to_clip, vertex, &screen));
        const double w = paper_row_times_point(mvp, 3, vertex);
        assert_near(screen.x, (1 + paper_row_times_point(mvp, 0, vertex) / w) * (WIDTH - 1) / 2, 3e-4);
        assert_near(screen.y, (1 - paper_row_times_point(mvp, 1, vertex) / w) * (HEIGHT - 1) / 2, 3e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_single_steps_are_the_matrices_on_paper),
        cmocka_unit_test(a_translation_moves_points_and_leaves_directions),
        cmocka_unit_test(from_minus_five_on_x_the_origin_is_five_ahead_and_the_view_is_a_mirror),
        cmocka_unit_test(the_view_is_the_inverse_of_the_cameras_placement),
        cmocka_unit_test(the_projection_keeps_the_distance_in_w_and_spans_minus_one_to_one),
        cmocka_unit_test(the_ndc_square_spans_the_first_pixel_to_the_last),
        cmocka_unit_test(a_vertex_goes_through_model_view_and_projection_to_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
