// Which samples a triangle covers: the fill rule, clipping, culling, viewports and scissors.
#include "compare.h"

// The coarser the grid, the more samples lie exactly on an edge.
static void grid_triangles(author *by) {
    static const uint32_t steps[] = {SUBPIXELS / 2, SUBPIXELS / 8, 1};
    by->scene->on_grid = true;
    scene_draw *large = add_draw(by, (fr_topology)(by->number / 3 % 3));
    for (int i = 0; i < 24; i++) {
        add_vertex(by, large, SHADE_FACING, on_grid(by, steps[by->number % 3], 0.5F));
    }
    // Small ones take another path, and often have level and upright edges. The nearest wins among these.
    scene_draw *small = add_draw(by, FR_TRIANGLE_LIST);
    small->depth_compare = FR_COMPARE_LESS_EQUAL;
    const float step = by->scene->samples > 1 ? 1.125F : 1.5F;
    for (int i = 0; i < MAX_VERTICES / 3; i++) {
        const float left = (float)pick(by, WIDTH - 8);
        const float top = (float)pick(by, HEIGHT - 8);
        for (int corner = 0; corner < 3; corner++) {
            const float x = left + step * (float)pick(by, 6);
            const float y = top + step * (float)pick(by, 6);
            add_vertex(by, small, SHADE_FACING, in_window(by, x, y, 0.25F, 1));
        }
    }
}

static void multisampled_grid_triangles(author *by) {
    by->scene->samples = 4;
    grid_triangles(by);
}

static void clipped_models(author *by) {
    by->scene->reversed_depth = by->number / 4 % 2;
    by->scene->clear_depth = by->scene->reversed_depth ? 0 : 1;
    scene_draw *draw = add_draw(by, (fr_topology)(by->number % 3));
    draw->depth_compare = by->scene->reversed_depth ? FR_COMPARE_GREATER : FR_COMPARE_LESS;
    draw->instance_count = MAX_INSTANCES;
    aim_camera(by, draw);
    add_model(by, draw, SHADE_FACING, draw->topology == FR_TRIANGLE_LIST ? 18 : 8);
}

static void multisampled_models(author *by) {
    by->scene->samples = 4;
    clipped_models(by);
}

static void culled_models(author *by) {
    clipped_models(by);
    by->scene->draws->cull = by->number % 2 ? FR_CULL_FRONT : FR_CULL_BACK;
    by->scene->draws->front_face = (fr_winding)(by->number / 4 % 3);
}

static void viewports_and_scissors(author *by) {
    for (int i = 0; i < 2; i++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        randomize_viewport(by, draw);
        draw->scissor = i ? random_scissor(by) : draw->scissor;
        draw->cull = (fr_cull_mode)pick(by, 3);
        aim_camera(by, draw);
        add_model(by, draw, SHADE_FACING, 24);
    }
}

TEST(triangles_on_the_grid_cover_exactly_the_same_pixels) {
    assert_conforms(grid_triangles, 18);
}

TEST(triangles_on_the_grid_cover_exactly_the_same_samples) {
    assert_conforms(multisampled_grid_triangles, 6);
}

TEST(clipped_triangles_differ_only_within_a_subpixel_of_an_edge) {
    assert_conforms(clipped_models, 16);
    assert_conforms(multisampled_models, 4);
}

TEST(the_same_faces_are_culled) {
    assert_conforms(culled_models, 12);
}

TEST(viewports_and_scissors_agree) {
    assert_conforms(viewports_and_scissors, 8);
}

// ---- Wrong presets --------------------------------------------------------------------------------------------------

static void other_depth_range(fr_convention *c) {
    c->clip_depth = c->clip_depth == FR_CLIP_ZERO_TO_W ? FR_CLIP_MINUS_W_TO_W : FR_CLIP_ZERO_TO_W;
}

static uint8_t opposite(uint8_t y_direction) {
    return y_direction == FR_Y_UP ? FR_Y_DOWN : FR_Y_UP;
}

static void other_y_direction(fr_convention *c) {
    c->ndc_y = opposite(c->ndc_y);
}

static void other_viewport_direction(fr_convention *c) {
    c->viewport_y = opposite(c->viewport_y);
}

// Over the whole target, the window's origin decides only who owns a sample on a level edge.
static void other_window_origin(fr_convention *c) {
    c->window_y = opposite(c->window_y);
}

static void other_winding(fr_convention *c) {
    c->front_face = c->front_face == FR_CLOCKWISE ? FR_COUNTER_CLOCKWISE : FR_CLOCKWISE;
}

static void integer_centers(fr_convention *c) {
    c->pixel_center = FR_PIXEL_CENTER_INTEGER;
}

static void centers_at_the_ends(fr_convention *c) {
    c->pixel_center = FR_PIXEL_CENTER_ENDS;
}

static void other_provoking_vertex(fr_convention *c) {
    c->provoking_vertex = c->provoking_vertex == FR_PROVOKING_LAST ? FR_PROVOKING_FIRST : FR_PROVOKING_LAST;
}

TEST(a_wrong_depth_range_is_caught) {
    assert_caught(clipped_models, other_depth_range);
}

TEST(a_wrong_y_direction_is_caught) {
    assert_caught(clipped_models, other_y_direction);
    assert_caught(viewports_and_scissors, other_viewport_direction);
    assert_caught(viewports_and_scissors, other_window_origin);
}

TEST(a_wrong_winding_is_caught) {
    assert_caught(culled_models, other_winding);
}

TEST(a_wrong_fill_rule_is_caught) {
    assert_caught(grid_triangles, other_window_origin);
}

TEST(a_wrong_pixel_center_is_caught) {
    assert_caught(clipped_models, integer_centers);
    assert_caught(clipped_models, centers_at_the_ends);
}

TEST(a_wrong_provoking_vertex_is_caught) {
    assert_caught(grid_triangles, other_provoking_vertex);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_on_the_grid_cover_exactly_the_same_pixels),
        cmocka_unit_test(triangles_on_the_grid_cover_exactly_the_same_samples),
        cmocka_unit_test(clipped_triangles_differ_only_within_a_subpixel_of_an_edge),
        cmocka_unit_test(the_same_faces_are_culled),
        cmocka_unit_test(viewports_and_scissors_agree),
        cmocka_unit_test(a_wrong_depth_range_is_caught),
        cmocka_unit_test(a_wrong_y_direction_is_caught),
        cmocka_unit_test(a_wrong_winding_is_caught),
        cmocka_unit_test(a_wrong_fill_rule_is_caught),
        cmocka_unit_test(a_wrong_pixel_center_is_caught),
        cmocka_unit_test(a_wrong_provoking_vertex_is_caught),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
