// A square tilted back until it lies like a floor, under Direct3D's conventions. The vertex shader carries each corner
// through model, view and projection itself. Nothing in it shrinks the far edge: the projection only copies distance
// into w, and the rasterizer divides by that.
#include "common/crate_texture.h"
#include "common/example.h"

#include <math.h>
#include <string.h>

typedef struct vertex {
    fr_vec3 position;
    fr_vec2 uv; // v grows downwards
} vertex;

static const vertex corners[] = {
    {{-0.5f, 0.5f, 0}, {0, 0}},
    {{0.5f, 0.5f, 0}, {1, 0}},
    {{0.5f, -0.5f, 0}, {1, 1}},
    {{-0.5f, -0.5f, 0}, {0, 1}},
};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};

typedef struct constants {
    fr_mat4 model, view, projection;
    const fr_texture *texture;
} constants;

// A shader works on a batch, with an array for each value. Here attributes 0 to 2 are the position, and 3 and 4 the uv.
static void shade_vertices(const void *uniforms, fr_vertex_batch *batch) {
    const constants *c = uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        const fr_vec4 local = {batch->attributes[0][i], batch->attributes[1][i], batch->attributes[2][i], 1};
        const fr_vec4 world = fr_mat4_transform(c->model, local);
        const fr_vec4 view = fr_mat4_transform(c->view, world);
        const fr_vec4 clip = fr_mat4_transform(c->projection, view);
        batch->position[0][i] = clip.x;
        batch->position[1][i] = clip.y;
        batch->position[2][i] = clip.z;
        batch->position[3][i] = clip.w;
    }
    memcpy(batch->varyings, &batch->attributes[3], 2 * sizeof(fr_lanes));
}

// The derivatives tell the sampler how much of the texture a pixel covers.
static void shade_pixels(const void *uniforms, fr_pixel_batch *batch) {
    static const fr_sampler sampler = {.address_u = FR_ADDRESS_CLAMP, .address_v = FR_ADDRESS_CLAMP, .anisotropy = 8};
    const constants *c = uniforms;
    fr_texture_sample(c->texture, &sampler, batch->count, batch->varyings[0], batch->ddx[0], batch->ddy[0],
                      batch->color[0]);
}

static const fr_shader shader = {shade_vertices, shade_pixels, .varying_count = 2, .derivative_count = 2};

static float tilt_degrees = -55;
static const char *texture_path;
static const example_option options[] = {
    {"tilt", "about the x axis, at time 0", "DEGREES", .numbers = &tilt_degrees},
    {"texture", "a PNG or JPEG to show instead of the crate's side", "FILE", .text = &texture_path},
    {0},
};
static const example_desc about = {
    .name = "tilted-plane",
    .summary = "A textured square in perspective, rocking about the x axis.",
    .options = options,
    .width = 960,
    .height = 540,
};

int main(int argc, char **argv) {
    example app = example_start(argc, argv, &about);
    const fr_convention api = fr_convention_direct3d();

    const fr_geometry_desc square_desc = {
        .vertex_count = 4,
        .attributes = {{&corners[0].position, 3, sizeof(vertex)}, {&corners[0].uv, 2, sizeof(vertex)}},
        .index_count = 6,
        .indices = indices,
    };
    fr_geometry *square = NULL;
    fr_geometry_create(app.context, &square_desc, &square, &app.error);
    fr_texture *texture = crate_texture_create(app.context, texture_path, &app.error);

    while (example_next_frame(&app)) {
        const constants c = {
            .model = fr_mat4_rotation_x(fr_radians(tilt_degrees) * cosf(app.seconds)),
            .view = fr_mat4_translation((fr_vec3){0, 0, -3}), // to step back, push the world away
            .projection = fr_perspective(api, fr_radians(45), app.aspect, 0.1f, 100, &app.error),
            .texture = texture,
        };
        const fr_pass pass = {
            .convention = api,
            .color = &app.picture,
            .samples = app.samples,
            .clear_color = {0.012f, 0.03f, 0.045f, 1},
            .draws = &(fr_draw){.geometry = square, .shader = &shader, .uniforms = &c},
            .draw_count = 1,
        };
        fr_rasterize(app.rasterizer, &pass, &app.error);
    }

    fr_texture_destroy(texture);
    fr_geometry_destroy(square);
    return example_finish(&app);
}
