// The stencil test on both faces, which leaves no freedom.
#include "compare.h"

// Comparisons and operations take turns, so that eight draws try each in every role.
static fr_stencil stencil_rule(author *by, uint32_t turn) {
    fr_stencil rule = {
        .compare = (fr_compare)(FR_COMPARE_NEVER + turn % 8),
        .on_fail = (fr_stencil_op)((turn + by->number) % 8),
        .on_depth_fail = (fr_stencil_op)((3 * turn + by->number + 1) % 8),
        .on_pass = (fr_stencil_op)((5 * turn + by->number + 2) % 8),
    };
    // Near the ends of the range, where counting saturates or wraps.
    rule.reference = (uint8_t)(pick(by, 4) - 2);
    rule.ignored_bits = pick(by, 3) ? 0 : (uint8_t)pick(by, 256);
    rule.kept_bits = pick(by, 3) ? 0 : (uint8_t)pick(by, 256);
    return rule;
}

static void stencilled_triangles(author *by) {
    scene *s = by->scene;
    s->on_grid = true;
    s->depth_format = FR_FORMAT_D24S8;
    s->samples = by->number == 3 ? 4 : 1;
    s->clear_stencil = by->number % 2 ? 255 : 0;
    s->clear_depth = 0.7F;
    for (uint32_t i = 0; i < 8; i++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        draw->has_stencil = true;
        draw->front_stencil = stencil_rule(by, i);
        draw->back_stencil = stencil_rule(by, i + 3);
        draw->depth_compare = FR_COMPARE_LESS_EQUAL;
        draw->keep_depth = pick(by, 2);
        draw->front_face = (fr_winding)pick(by, 3);
        add_level_triangles(by, draw, SHADE_FLAT, 6);
    }
}

TEST(two_sided_stencil_agrees_exactly) {
    assert_conforms(stencilled_triangles, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sided_stencil_agrees_exactly),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
