// Depth values, their comparisons, clamping and bias, in both formats.
#include "compare.h"

static void alternate_formats(author *by) {
    by->scene->depth_format = by->number % 2 ? FR_FORMAT_D24S8 : FR_FORMAT_R32F;
}

// A preset's reversed depth changes how Frusta keeps depths, but not what a named comparison means.
static void comparisons(author *by) {
    alternate_formats(by);
    by->scene->on_grid = true;
    by->scene->reversed_depth = by->number / 2 % 2;
    by->scene->clear_depth = 0.45F;
    add_level_triangles(by, add_draw(by, FR_TRIANGLE_LIST), SHADE_FLAT, 12);
    for (uint32_t i = 0; i < 8; i++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        draw->depth_compare = (fr_compare)(FR_COMPARE_NEVER + i);
        draw->keep_depth = (i + by->number / 2) % 2;
        draw->scissor = (fr_rect){(int32_t)(i % 4) * WIDTH / 4, (int32_t)(i / 4) * HEIGHT / 2, WIDTH / 4, HEIGHT / 2};
        add_level_triangles(by, draw, SHADE_FLAT, 10);
    }
}

static void ranges_and_clamping(author *by) {
    alternate_formats(by);
    by->scene->reversed_depth = by->number / 2 % 2;
    for (int i = 0; i < 2; i++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        draw->clamp_depth = i;
        randomize_viewport(by, draw);
        aim_camera(by, draw);
        add_model(by, draw, SHADE_FLAT, 15);
    }
}

// The constant is large, to stand well clear of rounding. Depths stay in 0..1, outside which Vulkan defines nothing.
static void biases(author *by) {
    alternate_formats(by);
    by->scene->on_grid = true;
    by->scene->reversed_depth = by->number / 2 % 2;
    for (int i = 0; i < 3; i++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        const float sign = pick(by, 2) ? 1 : -1;
        draw->depth_bias.constant = i == 1 ? 0 : sign * between(by, 1000, 4000);
        draw->depth_bias.slope = i == 0 ? 0 : sign * between(by, 0.5, 2);
        draw->depth_bias.clamp = i == 0 ? 0 : sign * (i == 1 ? 0.04F : 0.002F);
        for (int triangle = 0; triangle < 4; triangle++) {
            const float nearest = between(by, 0.05, 0.6);
            for (int corner = 0; corner < 3; corner++) {
                add_vertex(by, draw, SHADE_FLAT, on_grid(by, 1, nearest + between(by, 0, 0.3)));
            }
        }
    }
}

TEST(all_eight_comparisons_agree) {
    assert_conforms(comparisons, 4);
}

TEST(depth_ranges_and_clamping_agree) {
    assert_conforms(ranges_and_clamping, 8);
}

TEST(depth_bias_agrees) {
    assert_conforms(biases, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_eight_comparisons_agree),
        cmocka_unit_test(depth_ranges_and_clamping_agree),
        cmocka_unit_test(depth_bias_agrees),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
