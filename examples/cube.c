// A spinning cube under the conventions of software-rasterizer tutorials, drawn by the stock effect. The options put
// back three bugs that first renderers have, each explained where it takes effect.
#include "common/example.h"

#include <math.h>

static float move[3];
static bool reversed_order, flicker, no_clear;
static const example_option options[] = {
    {"move", "where the model matrix puts the cube", "X,Y,Z", .numbers = move},
    {"reversed-order", "bug 1: multiply the matrices backwards", .flag = &reversed_order},
    {"flicker", "bug 2: random colours and inverted depth. With --live it flashes fast", .flag = &flicker},
    {"no-clear", "bug 3: paint each frame over the last", .flag = &no_clear},
    {0},
};
static const example_desc about = {
    .name = "cube",
    .summary = "A spinning cube with a colour for each face.",
    .options = options,
    .width = 960,
    .height = 540,
    .format = FR_FORMAT_RGBA8,
    .seconds = 1,
};

// Bits 0, 1 and 2 of a corner's number are set where its x, y and z are positive.
static const struct {
    int corners[6];
    uint32_t color;
} faces[6] = {
    {{1, 3, 7, 1, 7, 5}, 0xEF476F}, {{0, 4, 6, 0, 6, 2}, 0x06D6A0}, // +x, -x
    {{2, 6, 7, 2, 7, 3}, 0xFFD166}, {{0, 1, 5, 0, 5, 4}, 0x9B5DE5}, // +y, -y
    {{4, 5, 7, 4, 7, 6}, 0x2E9BDA}, {{0, 2, 3, 0, 3, 1}, 0xF78C42}, // +z, -z
};

// A hash, where rand() would make the same moment look different from run to run.
static uint32_t random_color(float seconds, int triangle) {
    uint32_t bits = ((uint32_t)lroundf(1000 * seconds) * 12 + (uint32_t)triangle + 1) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    return bits ^ bits >> 13;
}

static fr_geometry *create_cube(example *app) {
    fr_vec3 positions[36];
    uint8_t colors[36][3];
    for (int i = 0; i < 36; i++) {
        const int corner = faces[i / 6].corners[i % 6];
        positions[i] = (fr_vec3){corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        // Bug 2, first half. A colour chosen while drawing belongs to no face, and lasts for one frame.
        const uint32_t color = flicker ? random_color(app->seconds, i / 3) : faces[i / 6].color;
        for (int channel = 0; channel < 3; channel++) {
            colors[i][channel] = (uint8_t)(color >> (16 - 8 * channel));
        }
    }
    const fr_geometry_desc desc = {
        .vertex_count = 36,
        .attributes = {{positions, 3}, {colors, 3, .type = FR_COMPONENT_UNORM8, .role = FR_ROLE_COLOR}},
    };
    fr_geometry *cube = NULL;
    fr_geometry_create(app->context, &desc, &cube, &app->error);
    return cube;
}

static fr_mat4 model_to_clip(fr_convention api, example *app) {
    // In the order in which a vertex meets them. On paper, with column vectors, that is P V T Rz Ry Rx S.
    const fr_mat4 steps[] = {
        fr_mat4_scaling((fr_vec3){0.5f, 0.5f, 0.5f}),
        fr_mat4_rotation_x(0.5f * app->seconds),
        fr_mat4_rotation_y(0.8f * app->seconds),
        fr_mat4_rotation_z(0.2f * app->seconds),
        fr_mat4_translation((fr_vec3){move[0], move[1], move[2]}),
        fr_look_at(api, (fr_vec3){0, 0, 2}, (fr_vec3){0, 0, 0}, (fr_vec3){0, 1, 0}, &app->error),
        fr_perspective(api, fr_radians(60), app->aspect, 0.1f, 100, &app->error),
    };
    // Bug 1. Writing the product in the order of events makes it happen backwards. The projection then sees the model
    // from its own centre, and the rotations come after the move, so they swing the move around with them.
    fr_mat4 chain = fr_mat4_identity();
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        chain = reversed_order ? fr_mat4_then(steps[i], chain) : fr_mat4_then(chain, steps[i]);
    }
    return chain;
}

int main(int argc, char **argv) {
    example app = example_start(argc, argv, &about);
    app.needs_history = no_clear;
    const fr_convention api = fr_convention_textbook();

    while (example_next_frame(&app)) {
        fr_geometry *cube = create_cube(&app); // anew, because --flicker changes its colours
        const fr_draw draw = {
            .geometry = cube,
            .effect = &(fr_effect){.projection = model_to_clip(api, &app)},
            // Bug 2, second half. Keeping the least -w is keeping the greatest depth, so the far walls win and the cube
            // is seen from within. Culling would have hidden them.
            .depth_compare = flicker ? FR_COMPARE_GREATER : FR_COMPARE_LESS,
        };
        const fr_pass pass = {
            .convention = api,
            .color = &app.picture,
            .samples = app.samples,
            .clear_color = {0.07f, 0.08f, 0.12f, 1},
            // Bug 3. Depth is cleared, so each cube is right in itself. But nothing erases the ones before it.
            .load_color = no_clear && app.frame > 0,
            .has_clear_depth = true,
            .clear_depth = flicker ? 0 : 1,
            .draws = &draw,
            .draw_count = 1,
        };
        fr_rasterize(app.rasterizer, &pass, &app.error);
        fr_geometry_destroy(cube);
    }
    return example_finish(&app);
}
