// Each random number is drawn in a statement of its own, so that every compiler makes the same scenes.
#include "seeded.h"

author begin_scene(const api *a, scene *s, uint32_t number) {
    memset(s, 0, sizeof *s);
    s->color_format = FR_FORMAT_RGBA32F;
    s->depth_format = FR_FORMAT_R32F;
    s->samples = 1;
    s->clear_color = (fr_vec4){0, 0.2F, 0.4F, 0.6F};
    s->clear_depth = 1;
    s->color_tolerance = 1e-5;
    return (author){.api = a, .scene = s, .number = number, .seed = 1000 * (uint64_t)(a - apis) + number};
}

uint32_t pick(author *by, uint32_t count) {
    return (uint32_t)(random_bits(&by->seed) % count);
}

float between(author *by, double low, double high) {
    return (float)random_between(&by->seed, low, high);
}

fr_vec3 point_in_cube(author *by, float reach) {
    const float x = between(by, -reach, reach);
    const float y = between(by, -reach, reach);
    return (fr_vec3){x, y, between(by, -reach, reach)};
}

fr_rect random_scissor(author *by) {
    fr_rect scissor;
    scissor.x = (int32_t)pick(by, WIDTH / 3);
    scissor.y = (int32_t)pick(by, HEIGHT / 3);
    scissor.width = WIDTH / 2 + pick(by, WIDTH / 2);
    scissor.height = HEIGHT / 2 + pick(by, HEIGHT / 2);
    return scissor;
}

void randomize_viewport(author *by, scene_draw *draw) {
    const fr_rect place = random_scissor(by);
    fr_viewport v = {(float)place.x - 16, (float)place.y - 8, (float)place.width, (float)place.height};
    if (!by->api->window_y_is_up && pick(by, 2)) {
        v.y += v.height;
        v.height = -v.height;
    }
    const float low = between(by, 0, 0.4);
    const float high = between(by, 0.6, 1);
    const bool inverted = pick(by, 3) == 0;
    v.min_depth = inverted ? high : low;
    v.max_depth = inverted ? low : high;
    draw->viewport = v;
    draw->has_viewport = true;
}

scene_draw *add_draw(author *by, fr_topology topology) {
    assert_true(by->scene->draw_count < MAX_DRAWS);
    scene_draw *draw = &by->scene->draws[by->scene->draw_count++];
    draw->topology = topology;
    draw->instance_count = 1;
    draw->to_clip[0] = fr_mat4_identity();
    draw->scissor = (fr_rect){0, 0, WIDTH, HEIGHT};
    draw->line_width = 1;
    draw->depth_compare = FR_COMPARE_ALWAYS;
    return draw;
}

vertex *add_vertex(author *by, scene_draw *draw, shading kind, fr_vec4 position) {
    assert_true(draw->vertex_count < MAX_VERTICES);
    vertex *v = &draw->vertices[draw->vertex_count++];
    *v = (vertex){{position.x, position.y, position.z, position.w}, .point_size = 1, .shading = (float)kind};
    for (int i = 0; i < 4; i++) {
        v->color[i] = between(by, 0.05, 0.95);
    }
    return v;
}

fr_vec4 in_window(const author *by, float x, float y, float depth, float w) {
    const float z = by->api->lowest_z + depth * (1 - by->api->lowest_z);
    return (fr_vec4){(2 * x / WIDTH - 1) * w, (2 * y / HEIGHT - 1) * w, z * w, w};
}

fr_vec4 on_grid(author *by, uint32_t step, float depth) {
    const float x = (float)(step * pick(by, WIDTH * SUBPIXELS / step + 1)) / SUBPIXELS;
    const float y = (float)(step * pick(by, HEIGHT * SUBPIXELS / step + 1)) / SUBPIXELS;
    return in_window(by, x, y, depth, ldexpf(1, (int)pick(by, 5) - 2));
}

void add_level_triangles(author *by, scene_draw *draw, shading kind, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const float depth = (float)(1 + 2 * pick(by, 4)) / 8;
        for (int corner = 0; corner < 3; corner++) {
            add_vertex(by, draw, kind, on_grid(by, SUBPIXELS / 2, depth));
        }
    }
}

static fr_mat4 random_projection(author *by, fr_convention convention) {
    const float z_near = between(by, 0.5, 2);
    const float z_far = between(by, 4, 6);
    const float size = between(by, 0.8, 1.6);
    switch (by->number % 4) {
    case 1:
        return fr_orthographic(convention, 6 * size, 3 * size, z_near, z_far, NULL);
    case 2:
        return fr_perspective_off_center(convention, -size, 2 * size, -size, size / 2, z_near, z_far, NULL);
    default:
        return fr_perspective(convention, size, 2, z_near, by->number % 4 ? INFINITY : z_far, NULL);
    }
}

void aim_camera(author *by, scene_draw *draw) {
    fr_convention convention = preset_of(by->api);
    convention.reversed_depth = by->scene->reversed_depth;
    const fr_vec3 eye = fr_vec3_scale(fr_vec3_normalize(point_in_cube(by, 1)), 3);
    const fr_mat4 view = fr_look_at(convention, eye, point_in_cube(by, 0.5F), (fr_vec3){0, 1, 0}, NULL);
    const fr_mat4 world_to_clip = fr_mat4_then(view, random_projection(by, convention));
    for (uint32_t i = 0; i < draw->instance_count; i++) {
        const fr_mat4 turn = fr_mat4_rotation_y(between(by, 0, 6));
        const fr_mat4 model = fr_mat4_then(turn, fr_mat4_translation(point_in_cube(by, 0.5F)));
        draw->to_clip[i] = fr_mat4_then(model, world_to_clip);
    }
}

void add_model(author *by, scene_draw *draw, shading kind, uint32_t vertex_count) {
    for (uint32_t i = 0; i < vertex_count; i++) {
        const fr_vec3 p = point_in_cube(by, 3);
        add_vertex(by, draw, kind, (fr_vec4){p.x, p.y, p.z, 1});
    }
}
