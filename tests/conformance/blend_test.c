// Every blend factor and operation, and write masks, on floats and bytes.
#include "compare.h"

#include <stdlib.h>

enum {
    FACTORS = FR_FACTOR_SOURCE_ALPHA_SATURATED,
};

// Over FACTORS turns every factor takes each side of an operation that uses it.
static fr_blend_equation equation_for(uint32_t turn, uint32_t offset) {
    if (turn >= FACTORS) {
        return (fr_blend_equation){FR_FACTOR_SOURCE_ALPHA, FR_FACTOR_TARGET_COLOR,
                                   offset % 2 ? FR_BLEND_MIN : FR_BLEND_MAX};
    }
    return (fr_blend_equation){(fr_blend_factor)(1 + (turn + offset) % FACTORS),
                               (fr_blend_factor)(1 + (2 * turn + 3 * offset) % FACTORS),
                               (fr_blend_op)((turn + offset) % FR_BLEND_MIN)};
}

static void fill_target(author *by, scene_draw *draw) {
    for (int i = 0; i < 4; i++) {
        const div_t corner = div(i, 2);
        add_vertex(by, draw, SHADE_PERSPECTIVE,
                   in_window(by, (float)corner.rem * WIDTH, (float)corner.quot * HEIGHT, 0.5F, 1));
    }
}

// Two scenes make sixteen turns. Each has a column of its own, so that no error is passed from one to the next.
static void blended_columns(author *by, uint32_t layers) {
    by->scene->on_grid = true;
    fill_target(by, add_draw(by, FR_TRIANGLE_STRIP));
    for (uint32_t i = 0; i < 8; i++) {
        scene_draw *draw = add_draw(by, layers ? FR_TRIANGLE_LIST : FR_TRIANGLE_STRIP);
        const uint32_t turn = by->number % 2 * 8 + i;
        const uint32_t offset = (uint32_t)(by->api - apis);
        draw->scissor = (fr_rect){(int32_t)i * WIDTH / 8, 0, WIDTH / 8, HEIGHT};
        draw->has_blend = true;
        draw->blend.color = equation_for(turn, offset);
        draw->blend.alpha = equation_for(turn, offset + 7);
        const fr_vec3 constant = point_in_cube(by, 0.5F);
        draw->blend.constant = (fr_vec4){0.5F + constant.x, 0.5F + constant.y, 0.5F + constant.z, between(by, 0, 1)};
        if (layers) {
            add_level_triangles(by, draw, SHADE_FLAT, layers);
        } else {
            fill_target(by, draw);
        }
    }
}

static void floats(author *by) {
    blended_columns(by, 12);
}

// A driver may blend at the target's own precision, rounding the source, the constant and both products.
static void bytes(author *by) {
    by->scene->color_format = FR_FORMAT_RGBA8;
    by->scene->color_tolerance = 2.01 / 255;
    blended_columns(by, 0);
}

// Neither API bounds the error of encoding sRGB, and a draw that is blended over meets it twice.
static void srgb_bytes(author *by) {
    by->scene->color_format = FR_FORMAT_RGBA8_SRGB;
    by->scene->color_tolerance = 2.01 / 255;
    by->scene->on_grid = true;
    fill_target(by, add_draw(by, FR_TRIANGLE_STRIP));
    scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
    draw->has_blend = true;
    draw->blend = by->number % 2 ? fr_blend_premultiplied_over : fr_blend_over;
    add_level_triangles(by, draw, SHADE_FLAT, 3);
}

static void masked_channels(author *by) {
    by->scene->on_grid = true;
    by->scene->samples = by->number % 2 ? 4 : 1;
    for (uint32_t i = 0; i < 4; i++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        draw->kept_channels = (1U << i) ^ (by->number % 2 ? FR_ALL_CHANNELS : 0);
        draw->has_blend = i % 2;
        draw->blend = fr_blend_over;
        add_level_triangles(by, draw, SHADE_FLAT, 6);
    }
}

TEST(blending_floats_agrees) {
    assert_conforms(floats, 2);
}

TEST(blending_bytes_agrees_within_two_steps) {
    assert_conforms(bytes, 2);
    assert_conforms(srgb_bytes, 2);
}

TEST(write_masks_agree) {
    assert_conforms(masked_channels, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blending_floats_agrees),
        cmocka_unit_test(blending_bytes_agrees_within_two_steps),
        cmocka_unit_test(write_masks_agree),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
