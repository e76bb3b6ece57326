// One triangle through world, view and projection, under XNA's conventions, drawn by the stock effect.
#include "common/example.h"

typedef struct vertex {
    fr_vec3 position;
    uint8_t color[4];
} vertex;

// Top, lower left, lower right: counter-clockwise in the picture.
static const vertex corners[] = {
    {{0, 0.8f, 0}, {255, 0, 0, 255}},
    {{-0.8f, -0.6f, 0}, {0, 220, 90, 255}},
    {{0.8f, -0.6f, 0}, {60, 140, 255, 255}},
};

static bool cull, clockwise;
static const example_option options[] = {
    {"cull", "drop counter-clockwise triangles, as XNA does by default", .flag = &cull},
    {"clockwise", "exchange the last two corners, so that it survives --cull", .flag = &clockwise},
    {0},
};
static const example_desc about = {
    .name = "triangle",
    .summary = "A triangle with a colour at each corner, turning about z.",
    .options = options,
    .width = 540,
    .height = 540,
    .format = FR_FORMAT_RGBA8, // no sRGB encoding: XNA mixes colours as the bytes that they are
};

int main(int argc, char **argv) {
    example app = example_start(argc, argv, &about);
    const fr_convention api = fr_convention_xna();

    const fr_geometry_desc triangle_desc = {
        .vertex_count = 3,
        .attributes = {{&corners[0].position, 3, sizeof(vertex)},
                       {corners[0].color, 4, sizeof(vertex), FR_COMPONENT_UNORM8, FR_ROLE_COLOR}},
        .index_count = 3,
        .indices = clockwise ? (const uint32_t[]){0, 2, 1} : (const uint32_t[]){0, 1, 2},
    };
    fr_geometry *triangle = NULL;
    fr_geometry_create(app.context, &triangle_desc, &triangle, &app.error);

    while (example_next_frame(&app)) {
        const fr_effect effect = {
            .world = fr_mat4_rotation_z(fr_radians(30) + app.seconds),
            .view = fr_look_at(api, (fr_vec3){0, 0, 3}, (fr_vec3){0, 0, 0}, (fr_vec3){0, 1, 0}, &app.error),
            .projection = fr_perspective(api, fr_radians(45), app.aspect, 0.1f, 100, &app.error),
        };
        // XNA's front faces are clockwise, so this is a back face, and culling leaves an empty picture.
        const fr_draw draw = {.geometry = triangle, .effect = &effect, .cull = cull ? FR_CULL_BACK : FR_CULL_NONE};
        const fr_pass pass = {
            .convention = api,
            .color = &app.picture,
            .samples = app.samples,
            .clear_color = {100 / 255.0f, 149 / 255.0f, 237 / 255.0f, 1}, // cornflower blue
            .draws = &draw,
            .draw_count = 1,
        };
        fr_rasterize(app.rasterizer, &pass, &app.error);
    }

    fr_geometry_destroy(triangle);
    return example_finish(&app);
}
