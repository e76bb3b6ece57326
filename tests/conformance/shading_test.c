// What a pixel shader is given: varyings, and a texture's samples.
#include "compare.h"

static shading interpolation(const author *by) {
    return by->number % 2 ? SHADE_SCREEN_LINEAR : SHADE_PERSPECTIVE;
}

static void grid_gradients(author *by) {
    by->scene->on_grid = true;
    scene_draw *draw = add_draw(by, (fr_topology)(by->number % 3));
    for (int i = 0; i < 18; i++) {
        add_vertex(by, draw, interpolation(by), on_grid(by, 1, between(by, 0.1, 0.9)));
    }
}

static void clipped_gradients(author *by) {
    scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
    draw->depth_compare = FR_COMPARE_LESS;
    aim_camera(by, draw);
    add_model(by, draw, SHADE_PERSPECTIVE, 24);
}

// These are cut by the near and far planes alone. Where an edge lies in a side plane, Mesa's clipper divides zero by
// zero for a screen-linear value.
static void clipped_linear_gradients(author *by) {
    scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
    for (int i = 0; i < 24; i++) {
        const float x = between(by, 0, WIDTH);
        const float y = between(by, 0, HEIGHT);
        const float depth = between(by, -0.5, 1.5);
        add_vertex(by, draw, SHADE_SCREEN_LINEAR, in_window(by, x, y, depth, between(by, 0.25, 4)));
    }
}

// The texture is turned and scaled by (`along`, `across`) texels a pixel, in a column of its own. Samples fall on odd
// sixteenths of a texel, never on the boundary between two.
static void add_textured_column(author *by, uint32_t column, float along, float across) {
    scene_draw *draw = &by->scene->draws[0];
    static const uint32_t corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    for (int i = 0; i < 6; i++) {
        const float x = corners[i][0] ? 16 : -16;
        const float y = corners[i][1] ? HEIGHT / 2.0F : -HEIGHT / 2.0F;
        const fr_vec4 position = in_window(by, 32 * (float)column + 16 + x, HEIGHT / 2.0F + y, 0.5F, 1);
        vertex *v = add_vertex(by, draw, SHADE_TEXTURE, position);
        v->color[0] = (along * x - across * y + 3.0625F) / TEXTURE_SIZE;
        v->color[1] = (across * x + along * y + 9.1875F) / TEXTURE_SIZE;
    }
}

// The level of detail may be approximated, so it is kept to whole levels and halves, or well away from a change of the
// nearest level. A driver may filter with 8-bit weights, and round to a byte after each of three steps.
static void textured_columns(author *by) {
    scene *s = by->scene;
    s->on_grid = true;
    s->color_tolerance = 3.0 / 255;
    for (int i = 0; i < 4 * TEXELS; i++) {
        s->texels[i / 4][i % 4] = (uint8_t)pick(by, 256);
    }
    s->sampler = (fr_sampler){
        .address_u = (fr_address_mode)(by->number % 4),
        .address_v = (fr_address_mode)((by->number + by->number / 4) % 4),
        .magnify = (fr_filter)(by->number / 2 % 2),
        .minify = (fr_filter)(by->number / 6 % 2),
        .mip = (fr_mip_filter)(by->number % 3),
        .level_bias = by->number % 5 == 4 ? 1 : 0,
        .border = pick(by, 2) ? (fr_vec4){1, 1, 1, 1} : (fr_vec4){0, 0, 0, 0},
    };
    add_draw(by, FR_TRIANGLE_LIST);
    add_textured_column(by, 0, 0.25F, 0.25F);
    add_textured_column(by, 1, 2, 0);
    add_textured_column(by, 2, s->sampler.mip == FR_MIP_LINEAR ? 2 : 3, 2);
    add_textured_column(by, 3, 0, -8);
}

TEST(varyings_agree) {
    assert_conforms(grid_gradients, 6);
}

TEST(varyings_agree_after_clipping) {
    assert_conforms(clipped_gradients, 8);
    assert_conforms(clipped_linear_gradients, 8);
}

TEST(filters_and_address_modes_agree) {
    assert_conforms(textured_columns, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varyings_agree),
        cmocka_unit_test(varyings_agree_after_clipping),
        cmocka_unit_test(filters_and_address_modes_agree),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
