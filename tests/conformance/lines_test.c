// Lines and points. They keep clear of the target's edges, where a driver may clip them by their centres or not.
#include "compare.h"

static fr_vec4 clear_of_the_edges(author *by, float depth) {
    const float x = between(by, 6, WIDTH - 6);
    const float y = between(by, 6, HEIGHT - 6);
    return in_window(by, x, y, depth, 1);
}

// Mesa rounds a line's box as if there were one sample, and so loses the others where an end just reaches back into one
// of its tiles, which are 64 pixels wide. No end is put there.
static fr_vec4 line_end(author *by) {
    const float depth = between(by, 0.1, 0.9);
    const float from_the_middle = between(by, 2, WIDTH / 2.0 - 6);
    const float x = WIDTH / 2.0F + (pick(by, 2) ? from_the_middle : -from_the_middle);
    return in_window(by, x, between(by, 6, HEIGHT - 6), depth, 1);
}

static void add_lines(author *by) {
    scene_draw *draw = add_draw(by, by->number % 2 ? FR_LINE_STRIP : FR_LINE_LIST);
    draw->line_width = by->api->has_no_sizes ? 1 : (float)(1 + by->number % 3);
    const shading kind = by->number / 2 % 2 && by->scene->samples == 1 ? SHADE_PERSPECTIVE : SHADE_FLAT;
    for (int i = 0; i < (by->number % 2 ? 20 : 38); i++) {
        add_vertex(by, draw, kind, line_end(by));
    }
}

// It takes more thin lines to draw enough of the target.
static void lines(author *by) {
    for (int i = 0; i < (by->api->has_no_sizes ? 2 : 1); i++) {
        add_lines(by);
    }
}

static void multisampled_lines(author *by) {
    by->scene->samples = 4;
    lines(by);
}

// Some lie outside the range of depths, and are dropped.
static void add_points(author *by) {
    scene_draw *draw = add_draw(by, FR_POINT_LIST);
    draw->depth_compare = FR_COMPARE_LESS;
    for (int i = 0; i < MAX_VERTICES; i++) {
        vertex *v = add_vertex(by, draw, SHADE_FACING, clear_of_the_edges(by, between(by, -0.2, 1.2)));
        v->point_size = by->api->has_no_sizes ? 1 : (float)(8 + pick(by, 72)) / 8;
    }
}

static void points(author *by) {
    by->scene->samples = by->number % 2 ? 4 : 1;
    for (int i = 0; i < (by->api->has_no_sizes ? MAX_DRAWS : 1); i++) {
        add_points(by);
    }
}

TEST(lines_differ_only_at_their_ends) {
    assert_conforms(lines, 12);
}

TEST(multisampled_lines_are_the_same_rectangles) {
    assert_conforms(multisampled_lines, 6);
}

TEST(points_are_the_same_squares) {
    assert_conforms(points, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_differ_only_at_their_ends),
        cmocka_unit_test(multisampled_lines_are_the_same_rectangles),
        cmocka_unit_test(points_are_the_same_squares),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
