// Fronts and backs, and which of two surfaces in one place is shown.
#include "support/picture.h"
#include "support/test.h"

enum {
    WIDTH = 96,
    HEIGHT = 72,
};

static const fr_vec4 red = {1, 0, 0, 1};
static const fr_vec4 blue = {0, 0, 1, 1};

static size_t assert_views_match(const stage *set, fr_culling culling) {
    uint64_t seed = 1;
    size_t hits = 0;
    for (int view = 0; view < 6; view++) {
        fr_render_desc desc = {.camera = random_camera(&seed, 3), .culling = culling, .samples = 1};
        desc.camera.ortho_height = view % 2 ? 3 : 0;
        hits += assert_matches_ray_cast(set, desc, WIDTH, HEIGHT);
    }
    return hits;
}

TEST(back_faces_are_lit_unless_culled) {
    stage *set = stage_create((fr_context_desc){0});
    stage_add(set, shape_soup(20, 0.8, &(uint64_t){2}), (prop_desc){.vertex_colors = true});
    const size_t both_sides = assert_views_match(set, FR_CULLING_NONE);
    assert_int_equal(assert_views_match(set, FR_CULLING_AUTO), both_sides);
    assert_in_range(assert_views_match(set, FR_CULLING_BACK), both_sides / 4, both_sides * 9 / 10);
    stage_destroy(set);
}

// Whole clusters of these face away, and a renderer may drop them at once.
TEST(culling_a_fine_closed_surface_changes_nothing_from_outside) {
    uint64_t seed = 3;
    stage *set = stage_create((fr_context_desc){0});
    const fr_mat4 mirrored = {{0, 0.9F, 0, 0, 0.3F, 0, 0.2F, 0, 0, 0, 0.6F, 0, 0, 0, 0, 1}};
    stage_add(set, shape_sphere((fr_dvec3){0}, 1, 32), (prop_desc){.transform = &mirrored});
    for (int view = 0; view < 8; view++) {
        fr_render_desc desc = {.camera = random_camera(&seed, 1 + view / 2.0), .shading = FR_SHADING_UNLIT};
        desc.camera.ortho_height = view % 2 ? 2 : 0;
        picture both_sides = picture_render(set, desc, WIDTH, HEIGHT);
        desc.culling = FR_CULLING_BACK;
        picture culled = picture_render(set, desc, WIDTH, HEIGHT);
        assert_true(picture_count_hits(&culled) > 100);
        assert_memory_equal(culled.color, both_sides.color, sizeof(rgba[HEIGHT][WIDTH]));
        picture_free(&both_sides);
        picture_free(&culled);
    }
    stage_destroy(set);
}

TEST(a_mirrored_object_shows_its_outside) {
    const fr_mat4 transforms[] = {
        {{[0] = -1, [5] = 1, [10] = 1, [15] = 1}},
        {{[0] = -1, [5] = -1, [10] = 1, [15] = 1}},
        {{[0] = -1, [5] = -1, [10] = -1, [15] = 1}},
        {{[1] = 1, [4] = 1, [10] = 1, [15] = 1}},
    };
    for (size_t i = 0; i < sizeof transforms / sizeof transforms[0]; i++) {
        stage *set = stage_create((fr_context_desc){0});
        stage_add(set, shape_sphere((fr_dvec3){0.2, 0.1, 0}, 0.9, 2), (prop_desc){.transform = &transforms[i]});
        assert_true(assert_views_match(set, FR_CULLING_BACK) > 5000);
        assert_true(assert_views_match(set, FR_CULLING_NONE) > 5000);
        stage_destroy(set);
    }
}

// ---- Coincident faces -----------------------------------------------------------------------------------------------

// Exactly flat in float, however it is cut up.
static const grid_desc slope = {.corner = {-1, -1, -0.75}, .across = {2, 0, 1}, .upward = {0, 2, 0.5}};

static shape painted_grid(grid_desc desc, fr_vec4 color) {
    shape mesh = {0};
    shape_add_grid(&mesh, desc);
    shape_paint(&mesh, 0, color);
    return mesh;
}

static size_t count_pixels_with(const picture *shot, bool blue_channel) {
    size_t count = 0;
    for (const rgba *pixel = shot->color; pixel != shot->color + WIDTH * HEIGHT; pixel++) {
        count += (blue_channel ? pixel->b : pixel->r) > 0;
    }
    return count;
}

// Red faces the same way as `slope`, and blue the other way. Close views see only the middle, past any outline.
static void assert_only_the_front_shows(stage *set, bool close_up) {
    uint64_t seed = 4;
    for (int view = 0; view < 24; view++) {
        fr_render_desc desc = {.shading = FR_SHADING_UNLIT, .background = FR_RGB(0), .samples = view % 2 ? 1 : 4};
        desc.camera = random_camera(&seed, close_up ? 2 : 0.5 + view / 4.0);
        desc.camera.ortho_height = view % 3 == 0 ? 2 : 0;
        const fr_dvec3 normal = fr_dvec3_normalize(fr_dvec3_cross(slope.across, slope.upward));
        const fr_dvec3 back = camera_axes(&desc.camera).back;
        if (close_up) {
            if (fabs(fr_dvec3_dot(normal, back)) < 0.4) {
                continue;
            }
            desc.camera.target = (fr_dvec3){0};
            desc.camera.fov_y = 0.12;
            desc.camera.ortho_height /= 8;
        }
        const bool from_behind = fr_dvec3_dot(normal, desc.camera.ortho_height > 0 ? back : desc.camera.eye) < 0;
        picture shot = picture_render(set, desc, WIDTH, HEIGHT);
        const size_t fronts = count_pixels_with(&shot, from_behind);
        const size_t backs = count_pixels_with(&shot, !from_behind);
        picture_free(&shot);
        if (fronts == 0 || backs > 0) {
            fail_msg("view %d has %zu pixels with the front, and %zu with the back", view, fronts, backs);
        }
    }
    stage_destroy(set);
}

static void assert_front_wins_in_either_order(grid_desc other_side, bool turn_inside_out) {
    for (int order = 0; order < 2; order++) {
        shape sides[] = {painted_grid(slope, red), painted_grid(other_side, blue)};
        if (turn_inside_out) {
            shape_turn_inside_out(&sides[1]);
        }
        stage *set = stage_create((fr_context_desc){0});
        stage_add(set, sides[order], (prop_desc){.vertex_colors = true});
        stage_add(set, sides[1 - order], (prop_desc){.vertex_colors = true});
        assert_only_the_front_shows(set, other_side.cells > 1);
    }
}

TEST(the_front_wins_over_the_same_triangles_reversed) {
    assert_front_wins_in_either_order(slope, true);
}

TEST(the_front_wins_over_a_back_cut_along_the_other_diagonal) {
    const fr_dvec3 corner = fr_dvec3_add(slope.corner, slope.across);
    assert_front_wins_in_either_order((grid_desc){corner, fr_dvec3_scale(slope.across, -1), .upward = slope.upward},
                                      false);
}

TEST(the_front_wins_over_a_back_cut_much_finer) {
    grid_desc fine = slope;
    fine.cells = 128;
    assert_front_wins_in_either_order(fine, true);
}

// What settles a tie must not let a front show through a back that is really nearer.
TEST(a_back_face_hides_a_front_just_behind_it) {
    stage *set = stage_create((fr_context_desc){0});
    grid_desc nearer = slope;
    nearer.corner.z += 0.002;
    shape cover = painted_grid(nearer, blue);
    shape_turn_inside_out(&cover);
    stage_add(set, painted_grid(slope, red), (prop_desc){.vertex_colors = true});
    stage_add(set, cover, (prop_desc){.vertex_colors = true});
    assert_true(assert_views_match(set, FR_CULLING_NONE) > 3000);
    stage_destroy(set);
}

// Thousands of copies, in one mesh and in later objects, reach a tile from different threads in any order.
TEST(equal_depths_go_to_the_first_submitted) {
    stage *set = stage_create((fr_context_desc){.thread_count = 7});
    for (int object = 0; object < 3; object++) {
        shape copies = {0};
        for (uint32_t copy = 0; copy < 700; copy++) {
            const uint32_t first_vertex = copies.vertex_count;
            shape_add_grid(&copies, slope);
            shape_paint(&copies, first_vertex, object == 0 && copy == 0 ? red : blue);
        }
        stage_add(set, copies, (prop_desc){.vertex_colors = true});
    }
    uint64_t seed = 5;
    for (int view = 0; view < 4; view++) {
        fr_render_desc desc = {.shading = FR_SHADING_UNLIT, .background = FR_RGB(0), .samples = view % 2 ? 1 : 4};
        desc.camera = random_camera(&seed, view < 3 ? 8 : 60);
        picture shot = picture_render(set, desc, WIDTH, HEIGHT);
        assert_true(count_pixels_with(&shot, false) > 0);
        assert_int_equal(count_pixels_with(&shot, true), 0);
        picture_free(&shot);
    }
    stage_destroy(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(back_faces_are_lit_unless_culled),
        cmocka_unit_test(culling_a_fine_closed_surface_changes_nothing_from_outside),
        cmocka_unit_test(a_mirrored_object_shows_its_outside),
        cmocka_unit_test(the_front_wins_over_the_same_triangles_reversed),
        cmocka_unit_test(the_front_wins_over_a_back_cut_along_the_other_diagonal),
        cmocka_unit_test(the_front_wins_over_a_back_cut_much_finer),
        cmocka_unit_test(a_back_face_hides_a_front_just_behind_it),
        cmocka_unit_test(equal_depths_go_to_the_first_submitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
