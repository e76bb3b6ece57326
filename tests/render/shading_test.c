// The colour of a pixel: lighting, interpolation, multisampling and the background.
#include "support/picture.h"
#include "support/test.h"

enum {
    WIDTH = 96,
    HEIGHT = 72,
    VIEWS = 4,
};

// Every other view is orthographic.
static void assert_views_match(const stage *set, fr_render_desc desc, double distance) {
    uint64_t seed = 1;
    size_t hits = 0;
    for (int view = 0; view < VIEWS; view++) {
        desc.camera = random_camera(&seed, distance);
        desc.camera.ortho_height = view % 2 ? 3 : 0;
        hits += assert_matches_ray_cast(set, desc, WIDTH, HEIGHT);
    }
    assert_true(hits > VIEWS * WIDTH * HEIGHT / 10);
}

static stage *create_ball(prop_desc desc) {
    stage *set = stage_create((fr_context_desc){0});
    shape ball = shape_sphere((fr_dvec3){0.1, 0, 0}, 1, 3);
    shape_paint_at_random(&ball, &(uint64_t){2});
    stage_add(set, ball, desc);
    return set;
}

TEST(both_shadings_follow_their_formulas) {
    const fr_vec3 teal = {0.1F, 0.7F, 0.6F};
    const fr_vec3 white = {1, 1, 1}; // with its highlight, brighter than a byte holds
    const prop_desc props[] = {
        {0}, {.color = &teal}, {.color = &white}, {.vertex_colors = true}, {.color = &teal, .vertex_colors = true},
    };
    for (size_t i = 0; i < sizeof props / sizeof props[0]; i++) {
        stage *set = create_ball(props[i]);
        assert_views_match(set, (fr_render_desc){.shading = FR_SHADING_UNLIT, .samples = 1}, 2.5);
        assert_views_match(set, (fr_render_desc){.shading = FR_SHADING_BASIC, .samples = 1}, 2.5);
        stage_destroy(set);
    }
}

TEST(a_bare_mesh_has_the_default_color_at_four_samples) {
    stage *set = create_ball((prop_desc){0});
    assert_views_match(set, (fr_render_desc){0}, 2.5);
    assert_views_match(set, (fr_render_desc){.default_color = FR_RGB(0xc04010)}, 2.5);
    stage_destroy(set);
}

TEST(normals_follow_a_stretched_and_sheared_object) {
    const fr_mat4 sheared = {{0.9F, 0.3F, 0, 0, 0.2F, 0.3F, 0.1F, 0, -0.3F, 0.2F, 0.7F, 0, 0.1F, 0, -0.1F, 1}};
    stage *set = stage_create((fr_context_desc){0});
    stage_add(set, shape_cube(1, NULL), (prop_desc){.transform = &sheared});
    assert_views_match(set, (fr_render_desc){.samples = 1}, 3);
    stage_destroy(set);
}

TEST(lighting_does_not_depend_on_scale_or_place) {
    const float scales[] = {1e-6F, 0.05F, 1e6F};
    for (size_t i = 0; i < sizeof scales / sizeof scales[0]; i++) {
        const fr_mat4 scaled = {{[0] = scales[i], [5] = scales[i], [10] = scales[i], [15] = 1}};
        const fr_dvec3 origin = i == 1 ? (fr_dvec3){500000, 4000000, 0} : (fr_dvec3){0};
        stage *set = create_ball((prop_desc){.transform = &scaled, .origin = origin});
        const fr_camera camera = {.eye = fr_dvec3_add_scaled(origin, (fr_dvec3){1, 2, 3}, scales[i]), .target = origin};
        assert_true(assert_matches_ray_cast(set, (fr_render_desc){.camera = camera}, WIDTH, HEIGHT) > 1000);
        stage_destroy(set);
    }
}

// The walls run from behind the eye into the distance, where interpolating in the picture would be far off.
TEST(colours_are_perspective_correct_on_clipped_triangles) {
    uint64_t seed = 3;
    stage *set = stage_create((fr_context_desc){0});
    shape room = shape_cube(1, NULL);
    shape_turn_inside_out(&room);
    shape_paint_at_random(&room, &seed);
    stage_add(set, room, (prop_desc){.vertex_colors = true});
    for (int view = 0; view < 8; view++) {
        fr_render_desc desc = {.camera = random_camera(&seed, 0.9), .samples = view % 2 ? 1 : 4};
        desc.camera.fov_y *= 2;
        desc.shading = view < 4 ? FR_SHADING_UNLIT : FR_SHADING_BASIC;
        assert_true(assert_matches_ray_cast(set, desc, WIDTH, HEIGHT) > WIDTH * HEIGHT * 9 / 10);
    }
    stage_destroy(set);
}

TEST(every_grey_comes_back_as_it_went_in) {
    stage *set = stage_create((fr_context_desc){0});
    shape half = {0};
    shape_add_grid(&half, (grid_desc){.across = {3, 0, 0}, .upward = {0, 4, 0}});
    stage_add(set, half, (prop_desc){0});
    for (uint32_t i = 0; i < 2 * 256; i++) {
        const uint32_t grey = i / 2 * 0x010101;
        const uint32_t background = grey ^ 0x80ff00;
        const fr_render_desc desc = {
            .camera = pixel_camera(8, 4),
            .shading = FR_SHADING_UNLIT,
            .samples = i % 2 ? 1 : 4,
            .default_color = FR_RGB(grey),
            .background = FR_RGB(background),
        };
        picture shot = picture_render(set, desc, 8, 4);
        assert_int_equal(picture_count_color(&shot, grey), 3 * 4);
        assert_int_equal(picture_count_color(&shot, background), 5 * 4);
        picture_free(&shot);
    }
    stage_destroy(set);
}

// ---- Four samples ---------------------------------------------------------------------------------------------------

// Sixty-four specks, each over one cell of an 8x8 grid of its own pixel.
TEST(samples_lie_on_the_standard_pattern) {
    stage *set = stage_create((fr_context_desc){0});
    shape specks = {0};
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++) {
            const fr_dvec3 corner = {column + (column - 0.25) / 8, 8 - (row + (row + 0.25) / 8), 0};
            shape_add_grid(&specks, (grid_desc){corner, .across = {0.0625, 0, 0}, .upward = {0, 0.0625, 0}});
        }
    }
    stage_add(set, specks, (prop_desc){0});
    const fr_render_desc desc = {.camera = pixel_camera(8, 8), .transparent_background = true};
    picture shot = picture_render(set, desc, 8, 8);
    for (int i = 0; i < 64; i++) {
        const bool sampled = i == 1 * 8 + 3 || i == 3 * 8 + 7 || i == 5 * 8 + 1 || i == 7 * 8 + 5;
        assert_int_equal(shot.color[i].a, sampled ? 64 : 0);
        assert_int_equal(shot.depth[i] > 0, i == 4 * 8 + 4);
    }
    picture_free(&shot);
    stage_destroy(set);
}

static void assert_soups_match(fr_render_desc desc) {
    uint64_t seed = 4;
    stage *set = stage_create((fr_context_desc){0});
    stage_add(set, shape_soup(30, 0.9, &seed), (prop_desc){.vertex_colors = true});
    stage_add(set, shape_soup(150, 0.05, &seed), (prop_desc){.vertex_colors = true});
    desc.shading = FR_SHADING_UNLIT;
    assert_views_match(set, desc, 3);
    stage_destroy(set);
}

TEST(samples_are_averaged_in_linear_light) {
    assert_soups_match((fr_render_desc){.samples = 4, .background = FR_RGB(0xff1080)});
}

TEST(a_transparent_background_leaves_straight_alpha_and_no_fringe) {
    assert_soups_match((fr_render_desc){.samples = 4, .transparent_background = true, .background = FR_RGB(0x00ff00)});
    assert_soups_match((fr_render_desc){.samples = 1, .transparent_background = true});
}

// A pixel's centre may lie outside a sliver that covers a sample, and what is extrapolated to there may be anything.
// A device has no barycentric weights to read, and on a few triangles finds that out only further away.
TEST(slivers_stray_at_most_half_their_range_of_colours) {
    uint64_t seed = 5;
    stage *set = stage_create((fr_context_desc){0});
    shape slivers = {0};
    for (uint32_t i = 0; i < 40; i++) {
        const fr_dvec3 start = random_point(&seed, 1);
        const fr_dvec3 end = random_point(&seed, 1);
        shape_add_triangle(&slivers, start, end, fr_dvec3_add(end, random_point(&seed, 0.01)));
        shape_paint(&slivers, 3 * i, (fr_vec4){0.2F, 0.2F, 0.2F, 1});
        shape_paint(&slivers, 3 * i + 2, (fr_vec4){0.4F, 0.4F, 0.4F, 1});
    }
    stage_add(set, slivers, (prop_desc){.vertex_colors = true});
    const fr_render_desc desc = {.camera.eye = {0, 0, 4}, .shading = FR_SHADING_UNLIT, .transparent_background = true};
    picture shot = picture_render(set, desc, WIDTH, HEIGHT);
    int touched = 0;
    int strays = 0;
    for (const rgba *pixel = shot.color; pixel != shot.color + WIDTH * HEIGHT; pixel++) {
        if (pixel->a > 0) {
            strays += pixel->r < (int)srgb_encode(0.1) || pixel->r > (int)srgb_encode(0.5) + 1;
            touched++;
        }
    }
    assert_true(touched > 100);
    assert_in_range(strays, 0, set->device ? touched / 50 : 0);
    picture_free(&shot);
    stage_destroy(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_shadings_follow_their_formulas),
        cmocka_unit_test(a_bare_mesh_has_the_default_color_at_four_samples),
        cmocka_unit_test(normals_follow_a_stretched_and_sheared_object),
        cmocka_unit_test(lighting_does_not_depend_on_scale_or_place),
        cmocka_unit_test(colours_are_perspective_correct_on_clipped_triangles),
        cmocka_unit_test(every_grey_comes_back_as_it_went_in),
        cmocka_unit_test(samples_lie_on_the_standard_pattern),
        cmocka_unit_test(samples_are_averaged_in_linear_light),
        cmocka_unit_test(a_transparent_background_leaves_straight_alpha_and_no_fringe),
        cmocka_unit_test(slivers_stray_at_most_half_their_range_of_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
