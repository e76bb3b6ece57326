// The `direct3d` preset, on the scene of crates that Direct3D 11 tutorials draw with right-handed column vectors.
#include "paper.h"

enum {
    WIDTH = 800,
    HEIGHT = 600
};

static const double n = 0.1F;
static const double f = 100;

static fr_mat4 lens(fr_convention convention, float fov_degrees, float aspect) {
    return fr_perspective(convention, fr_radians(fov_degrees), aspect, 0.1F, 100, NULL);
}

static fr_mat4 usual_lens(void) {
    return lens(fr_convention_direct3d(), 45, (float)WIDTH / HEIGHT);
}

static fr_mat4 from_three_back(fr_mat4 projection) {
    return fr_mat4_then(fr_mat4_translation((fr_vec3){0, 0, -3}), projection);
}

static fr_vec3 on_screen(fr_mat4 to_clip, fr_vec3 point) {
    fr_vec3 screen;
    assert_true(fr_project(fr_convention_direct3d(), (fr_viewport){.width = WIDTH, .height = HEIGHT, .max_depth = 1},
                           to_clip, point, &screen));
    return screen;
}

static paper paper_perspective(double fov_degrees, double aspect) {
    const double c = 1 / tan(fov_degrees * M_PI / 360);
    return (paper){{{c / aspect}, {0, c}, {0, 0, f / (n - f), n * f / (n - f)}, {0, 0, -1}}};
}

// Rodrigues' formula.
static paper paper_rotation(double angle, fr_vec3 axis) {
    const double length = sqrt((double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z);
    const double k[3] = {axis.x / length, axis.y / length, axis.z / length};
    const double cross[3][3] = {{0, -k[2], k[1]}, {k[2], 0, -k[0]}, {-k[1], k[0], 0}};
    paper turn = paper_scaling(cos(angle), cos(angle), cos(angle));
    for (int i = 0; i < 9; i++) {
        turn.rows[i / 3][i % 3] += (1 - cos(angle)) * k[i / 3] * k[i % 3] + sin(angle) * cross[i / 3][i % 3];
    }
    return turn;
}

TEST(the_projections_are_the_matrices_on_paper) {
    const fr_convention c = fr_convention_direct3d();
    assert_stored_by_rows(usual_lens(), paper_perspective(45, 4 / 3.0), 3e-7);
    assert_stored_by_rows(lens(c, 90, 1), paper_perspective(90, 1), 1e-7);
    assert_stored_by_rows(lens(c, 20, 1), paper_perspective(20, 1), 5e-7);
    assert_rounds_from(fr_orthographic_off_center(c, -4, 4, -2.25F, 2.25F, 0.1F, 100, NULL),
                       (const double[4][4]){{0.25}, {0, 1 / 2.25}, {0, 0, 1 / (n - f), n / (n - f)}, {0, 0, 0, 1}});
    assert_rounds_from(
        fr_orthographic_off_center(c, 1, 9, -3, 1, 0.1F, 100, NULL),
        (const double[4][4]){{0.25, 0, 0, -1.25}, {0, 0.5, 0, 0.5}, {0, 0, 1 / (n - f), n / (n - f)}, {0, 0, 0, 1}});
}

TEST(the_planes_have_depths_zero_and_one) {
    const fr_mat4 projections[] = {usual_lens(), fr_orthographic(fr_convention_direct3d(), 20, 20, 0.1F, 100, NULL)};
    for (int i = 0; i < 2; i++) {
        assert_near(on_screen(projections[i], (fr_vec3){0, 0, -0.1F}).z, 0, 1e-7);
        assert_near(on_screen(projections[i], (fr_vec3){0, 0, -100}).z, 1, 2e-7);
    }
}

TEST(opengls_perspective_differs_in_depth_alone_and_loses_up_to_twice_the_near_distance) {
    const fr_mat4 ours = usual_lens();
    const fr_mat4 theirs = lens(fr_convention_opengl(), 45, (float)WIDTH / HEIGHT);
    for (int i = 0; i < 16; i++) {
        assert_int_equal(ours.m[i] != theirs.m[i], i == 10 || i == 14);
    }
    const fr_frustum misused = fr_frustum_from_matrix(fr_convention_direct3d(), theirs);
    assert_near(misused.planes[FR_FRUSTUM_NEAR].offset, -2 * n * f / (n + f), 1e-7);
    assert_false(fr_frustum_contains_point(&misused, (fr_vec3){0, 0, -0.199F}));
    assert_true(fr_frustum_contains_point(&misused, (fr_vec3){0, 0, -0.2F}));
}

TEST(the_window_starts_at_the_top_left) {
    assert_at(on_screen(fr_mat4_identity(), (fr_vec3){-1, 1, 0}), 0, 0, 0, 0);
    assert_at(on_screen(fr_mat4_identity(), (fr_vec3){0.5F, -1, 1}), WIDTH / 2.0 + WIDTH / 4.0, HEIGHT, 1, 0);
}

TEST(twice_as_far_is_half_as_far_from_the_middle_unless_orthographic) {
    const double offset = on_screen(usual_lens(), (fr_vec3){1, 0, -3}).x - WIDTH / 2.0;
    assert_near(on_screen(usual_lens(), (fr_vec3){1, 0, -6}).x, WIDTH / 2.0 + offset / 2, 1e-4);
    const fr_mat4 box = fr_orthographic_off_center(fr_convention_direct3d(), -4, 4, -2.25F, 2.25F, 0.1F, 100, NULL);
    assert_near(on_screen(box, (fr_vec3){1, 0, -3}).x, 500, 0);
    assert_near(on_screen(box, (fr_vec3){1, 0, -6}).x, 500, 0);
}

TEST(stepping_back_is_pushing_the_world_away) {
    assert_stored_by_rows(
        fr_look_at(fr_convention_direct3d(), (fr_vec3){0, 0, 3}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL),
        paper_translation(0, 0, -3), 0);
    assert_at(on_screen(from_three_back(usual_lens()), (fr_vec3){0}), WIDTH / 2.0, HEIGHT / 2.0,
              f * (3 - n) / (3 * (f - n)), 2e-7);
}

TEST(a_near_plane_at_ten_clips_the_first_crate) {
    const fr_convention c = fr_convention_direct3d();
    const fr_aabb crate = {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};
    const fr_frustum usual = fr_frustum_from_matrix(c, from_three_back(usual_lens()));
    const fr_frustum cut =
        fr_frustum_from_matrix(c, from_three_back(fr_perspective(c, fr_radians(45), 1, 10, 100, NULL)));
    assert_true(fr_frustum_intersects_aabb(&usual, crate));
    assert_false(fr_frustum_intersects_aabb(&cut, crate));
}

TEST(a_square_tilted_back_narrows_towards_its_far_edge) {
    const fr_mat4 to_clip =
        fr_mat4_then(fr_mat4_rotation((fr_vec3){1, 0, 0}, fr_radians(-55)), from_three_back(usual_lens()));
    const fr_vec3 top = on_screen(to_clip, (fr_vec3){0.5F, 0.5F, 0});
    const fr_vec3 bottom = on_screen(to_clip, (fr_vec3){0.5F, -0.5F, 0});
    const double pixels_per_unit = HEIGHT / 2.0 / tan(M_PI / 8);
    const double lean = 0.5 * sin(55 * M_PI / 180);
    assert_near(top.x, WIDTH / 2.0 + 0.5 * pixels_per_unit / (3 + lean), 1e-4);
    assert_near(bottom.x, WIDTH / 2.0 + 0.5 * pixels_per_unit / (3 - lean), 1e-4);
    assert_true(top.y < bottom.y && top.z > bottom.z);
}

TEST(a_face_counter_clockwise_from_outside_has_the_outward_normal) {
    const fr_plane face =
        fr_plane_from_points((fr_vec3){0.5F, -0.5F, 0.5F}, (fr_vec3){0.5F, -0.5F, -0.5F}, (fr_vec3){0.5F, 0.5F, -0.5F});
    assert_at(face.normal, 1, 0, 0, 0);
    assert_near(face.offset, -0.5, 0);
}

static void assert_crate_lands(fr_vec3 position, double degrees) {
    const fr_vec3 axis = {1, 0.3F, 0.5F};
    const paper placed = paper_product(paper_translation(position.x, position.y, position.z - 3.0),
                                       paper_rotation(degrees * M_PI / 180, axis));
    const paper expected = paper_product(paper_perspective(45, 4 / 3.0), placed);
    const fr_mat4 model =
        fr_mat4_then(fr_mat4_rotation(axis, fr_radians((float)degrees)), fr_mat4_translation(position));
    for (int i = 0; i < 8; i++) {
        const fr_vec3 corner = {i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
        const fr_vec3 screen = on_screen(fr_mat4_then(model, from_three_back(usual_lens())), corner);
        const double w = paper_row_times_point(expected, 3, corner);
        assert_near(screen.x, (1 + paper_row_times_point(expected, 0, corner) / w) * WIDTH / 2, 2e-4);
        assert_near(screen.y, (1 - paper_row_times_point(expected, 1, corner) / w) * HEIGHT / 2, 2e-4);
        assert_near(screen.z, paper_row_times_point(expected, 2, corner) / w, 3e-7);
    }
}

TEST(each_crate_turns_about_its_own_middle_and_lands_where_paper_says) {
    assert_crate_lands((fr_vec3){0, 0, 0}, 0);
    assert_crate_lands((fr_vec3){2, 5, -15}, 20);
    assert_crate_lands((fr_vec3){-1.5F, -2.2F, -2.5F}, 40);
    assert_crate_lands((fr_vec3){-1.3F, 1, -1.5F}, 180);
}

TEST(the_three_matrices_fill_a_constant_buffer_without_padding) {
    assert_int_equal(sizeof(struct { fr_mat4 model, view, projection; }), 192);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_projections_are_the_matrices_on_paper),
        cmocka_unit_test(the_planes_have_depths_zero_and_one),
        cmocka_unit_test(opengls_perspective_differs_in_depth_alone_and_loses_up_to_twice_the_near_distance),
        cmocka_unit_test(the_window_starts_at_the_top_left),
        cmocka_unit_test(twice_as_far_is_half_as_far_from_the_middle_unless_orthographic),
        cmocka_unit_test(stepping_back_is_pushing_the_world_away),
        cmocka_unit_test(a_near_plane_at_ten_clips_the_first_crate),
        cmocka_unit_test(a_square_tilted_back_narrows_towards_its_far_edge),
        cmocka_unit_test(a_face_counter_clockwise_from_outside_has_the_outward_normal),
        cmocka_unit_test(each_crate_turns_about_its_own_middle_and_lands_where_paper_says),
        cmocka_unit_test(the_three_matrices_fill_a_constant_buffer_without_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
