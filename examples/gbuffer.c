// Deferred shading. The first pass draws the boxes once, into the four textures of a G-buffer. The second draws one
// triangle over the picture, and lights each pixel from its texels. So a light costs the same however much is drawn.
#include "common/example.h"

#include <math.h>

#define SIDE 5                  // boxes in a row
#define BOXES (SIDE * SIDE + 1) // the first is the floor
#define LIGHTS 6
#define OUTLINE_WIDTH 2 // pixels

static float selected = 14;
static bool show_layers;
static const example_option options[] = {
    {"select", "the box to outline, by its id from 1 to 26", "ID", .numbers = &selected},
    {"layers", "show a strip of each layer of the G-buffer instead", .flag = &show_layers},
    {0},
};
static const example_desc about = {
    .name = "gbuffer",
    .summary = "Boxes under six moving lights, by deferred shading.",
    .options = options,
    .width = 960,
    .height = 540,
};

// ---- The first pass: surfaces ---------------------------------------------------------------------------------------

// The slots of its targets.
enum {
    ALBEDO,
    NORMAL, // in view space
    DEPTH,  // along the camera's axis
    ID,     // 0 where nothing is drawn
    LAYERS
};
static const fr_format formats[LAYERS] = {FR_FORMAT_RGBA8_SRGB, FR_FORMAT_RGBA16F, FR_FORMAT_R32F, FR_FORMAT_R32U};

static fr_vec3 vec3_at(fr_lanes *values, size_t lane) {
    return (fr_vec3){values[0][lane], values[1][lane], values[2][lane]};
}

static void put_vec3(fr_lanes *values, size_t lane, fr_vec3 v) {
    values[0][lane] = v.x;
    values[1][lane] = v.y;
    values[2][lane] = v.z;
}

static void put_color(fr_lanes *rgba, size_t lane, fr_vec3 color) {
    put_vec3(rgba, lane, color);
    rgba[3][lane] = 1;
}

// The boxes are not turned, so the view alone turns their normals.
FR_VERTEX_SHADER(surface_vertex, fr_mat4, world_to_view, batch) {
    FR_EACH_LANE(i, batch) {
        put_vec3(batch->varyings, i, fr_mat4_transform_direction(*world_to_view, vec3_at(batch->attributes + 3, i)));
    }
}

FR_PIXEL_SHADER(surface_pixel, fr_mat4, world_to_view, batch) {
    static const fr_vec3 paints[3] = {{0.6f, 0.6f, 0.6f}, {0.8f, 0.45f, 0.25f}, {0.3f, 0.55f, 0.8f}};
    const fr_vec3 albedo = paints[batch->instance % 3];
    FR_EACH_LANE(i, batch) {
        put_color(batch->targets[ALBEDO].color, i, albedo);
        put_color(batch->targets[NORMAL].color, i, vec3_at(batch->varyings, i));
        batch->targets[DEPTH].color[0][i] = batch->w[i];
        batch->targets[ID].integer[i] = batch->instance + 1;
    }
}

static const fr_shader surface_shader = {surface_vertex, surface_pixel, .varying_count = 3, .reads_depth = true};

// ---- The second pass: light -----------------------------------------------------------------------------------------

typedef struct lighting {
    fr_texture *layers[LAYERS];
    fr_vec2 center;                  // the column and row that the camera's axis passes through
    float focal_length;              // in pixels
    fr_vec3 light_positions[LIGHTS]; // in view space
    uint32_t selected_id;
} lighting;

static const fr_vec3 light_colors[LIGHTS] = {{3, 0.4f, 0.3f}, {2.6f, 2, 0.4f}, {0.4f, 2.6f, 0.6f},
                                             {0.4f, 2.2f, 3}, {0.7f, 0.8f, 4}, {2.8f, 0.6f, 2.6f}};

// What the first pass left at a batch's pixels.
typedef struct surfaces {
    int32_t x[FR_BATCH], y[FR_BATCH];
    fr_lanes albedo[4], normal[4], depth[4];
    uint32_t ids[FR_BATCH];
} surfaces;

static void fetch_surfaces(const lighting *scene, const fr_pixel_batch *batch, surfaces *s) {
    for (size_t i = 0; i < batch->count; i++) {
        s->x[i] = (int32_t)batch->x[i];
        s->y[i] = (int32_t)batch->y[i];
    }
    fr_texture_fetch(scene->layers[ALBEDO], batch->count, s->x, s->y, NULL, (float *)s->albedo);
    fr_texture_fetch(scene->layers[NORMAL], batch->count, s->x, s->y, NULL, (float *)s->normal);
    fr_texture_fetch(scene->layers[DEPTH], batch->count, s->x, s->y, NULL, (float *)s->depth);
    fr_texture_fetch_integer(scene->layers[ID], batch->count, s->x, s->y, NULL, s->ids);
}

// Paints the pixels that are just outside the selected box. Past the picture's edge an id is 0, which is no box's.
static void draw_outline(const lighting *scene, const surfaces *s, fr_pixel_batch *batch) {
    static const int32_t steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (size_t side = 0; side < 4; side++) {
        int32_t x[FR_BATCH];
        int32_t y[FR_BATCH];
        uint32_t neighbors[FR_BATCH];
        for (size_t i = 0; i < FR_BATCH; i++) {
            x[i] = s->x[i] + OUTLINE_WIDTH * steps[side][0];
            y[i] = s->y[i] + OUTLINE_WIDTH * steps[side][1];
        }
        fr_texture_fetch_integer(scene->layers[ID], batch->count, x, y, NULL, neighbors);
        for (size_t i = 0; i < batch->count; i++) {
            if (neighbors[i] == scene->selected_id && s->ids[i] != scene->selected_id) {
                put_color(batch->color, i, (fr_vec3){1, 1, 1});
            }
        }
    }
}

// Lambert's law, and the inverse square. The background's normal is zero, so only the ambient light reaches it.
FR_PIXEL_SHADER(light_pixel, lighting, scene, batch) {
    surfaces s = {0};
    fetch_surfaces(scene, batch, &s);
    fr_lanes position[3];
    FR_EACH_LANE(i, batch) {
        const fr_vec3 ray = {batch->x[i] - scene->center.x, scene->center.y - batch->y[i], -scene->focal_length};
        put_vec3(position, i, fr_vec3_scale(ray, s.depth[0][i] / scene->focal_length));
        put_color(batch->color, i, fr_vec3_scale(vec3_at(s.albedo, i), 0.04f));
    }
    for (size_t light = 0; light < LIGHTS; light++) {
        FR_EACH_LANE(i, batch) {
            const fr_vec3 to_light = fr_vec3_sub(scene->light_positions[light], vec3_at(position, i));
            const float inverse_distance = fr_lane_inverse_sqrt(fr_vec3_dot(to_light, to_light));
            const float cosine = fr_lane_max(fr_vec3_dot(vec3_at(s.normal, i), to_light) * inverse_distance, 0);
            const fr_vec3 irradiance = fr_vec3_scale(light_colors[light], cosine * inverse_distance * inverse_distance);
            put_vec3(batch->color, i,
                     fr_vec3_add(vec3_at(batch->color, i), fr_vec3_mul(vec3_at(s.albedo, i), irradiance)));
        }
    }
    draw_outline(scene, &s, batch);
}

static void layers_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const lighting *scene = uniforms;
    surfaces s = {0};
    fetch_surfaces(scene, batch, &s);
    for (size_t i = 0; i < batch->count; i++) {
        const float depth = s.depth[0][i] / 20;
        const uint32_t id = s.ids[i];
        const fr_vec3 shown[LAYERS] = {
            [ALBEDO] = vec3_at(s.albedo, i),
            [NORMAL] = fr_vec3_add(fr_vec3_scale(vec3_at(s.normal, i), 0.5f), (fr_vec3){0.5f, 0.5f, 0.5f}),
            [DEPTH] = {depth, depth, depth},
            [ID] = {(float)(id % 3) / 2, (float)(id / 3 % 3) / 2, (float)(id / 9 % 3) / 2},
        };
        put_color(batch->color, i, shown[(int)(LAYERS * batch->x[i] / (2 * scene->center.x + 1))]);
    }
}

// ---- The scene ------------------------------------------------------------------------------------------------------

// From -1 to 1 on each axis, with a normal for each face.
static fr_geometry *create_box(example *app) {
    static const float corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    float positions[36][3];
    float normals[36][3] = {0};
    for (int i = 0; i < 36; i++) {
        const int axis = i / 12;
        positions[i][axis] = normals[i][axis] = i / 6 % 2 ? -1 : 1;
        positions[i][(axis + 1) % 3] = corners[i % 6][0];
        positions[i][(axis + 2) % 3] = corners[i % 6][1];
    }
    const fr_geometry_desc desc = {.vertex_count = 36, .attributes = {{positions, 3}, {normals, 3}}};
    fr_geometry *box = NULL;
    fr_geometry_create(app->context, &desc, &box, &app->error);
    return box;
}

static fr_mat4 box_to_world(int box) {
    if (box == 0) {
        return fr_mat4_then(fr_mat4_scaling((fr_vec3){5.5f, 0.25f, 5.5f}),
                            fr_mat4_translation((fr_vec3){0, -0.25f, 0}));
    }
    const int column = (box - 1) % SIDE;
    const int row = (box - 1) / SIDE;
    const float half_height = 0.2f + 0.15f * (float)(box * 3 % 4);
    const fr_vec3 center = {(float)(2 * column - SIDE + 1), half_height, (float)(2 * row - SIDE + 1)};
    return fr_mat4_then(fr_mat4_scaling((fr_vec3){0.45f, half_height, 0.45f}), fr_mat4_translation(center));
}

int main(int argc, char **argv) {
    example app = example_start(argc, argv, &about);
    const fr_convention api = fr_convention_direct3d();
    const float fov = fr_radians(35);
    const fr_mat4 view = fr_look_at(api, (fr_vec3){6, 8, 11}, (fr_vec3){0, -0.7f, 0}, (fr_vec3){0, 1, 0}, &app.error);
    const fr_mat4 world_to_clip = fr_mat4_then(view, fr_perspective(api, fov, app.aspect, 0.1f, 100, &app.error));

    fr_geometry *box = create_box(&app);
    fr_instance boxes[BOXES];
    for (int i = 0; i < BOXES; i++) {
        boxes[i] = (fr_instance){.model_to_clip = fr_mat4_then(box_to_world(i), world_to_clip)};
    }
    const fr_vec3 corners[] = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}};
    fr_geometry *screen = NULL;
    fr_geometry_create(app.context, &(fr_geometry_desc){.vertex_count = 3, .attributes = {{corners, 3}}}, &screen,
                       &app.error);

    const uint32_t width = app.picture.width;
    const uint32_t height = app.picture.height;
    lighting scene = {
        .center = {(float)(width - 1) / 2, (float)(height - 1) / 2},
        .focal_length = (float)height / 2 / tanf(fov / 2),
        .selected_id = selected >= 1 && selected <= BOXES ? (uint32_t)selected : UINT32_MAX,
    };
    // The first pass draws straight into the textures' own memory.
    fr_image layers[LAYERS];
    for (int i = 0; i < LAYERS; i++) {
        const fr_texture_desc desc = {&(fr_image){NULL, width, height, formats[i]}, .level_count = 1,
                                      .as_target = true};
        fr_texture_create(app.context, &desc, &scene.layers[i], &app.error);
        layers[i] = fr_texture_target(scene.layers[i], 0);
    }

    while (example_next_frame(&app)) {
        // With one sample: the mean of two surfaces' depths or normals would be those of neither.
        const fr_pass surface_pass = {
            .convention = api,
            .targets = {[ALBEDO] = {&layers[ALBEDO], .clear_color = {0.2f, 0.25f, 0.4f, 1}},
                        [NORMAL] = {&layers[NORMAL]},
                        [DEPTH] = {&layers[DEPTH], .clear_color.x = 100},
                        [ID] = {&layers[ID]}},
            .draws = &(fr_draw){box, .instance_count = BOXES, .instances = boxes, .shader = &surface_shader,
                                .uniforms = &view},
            .draw_count = 1,
        };
        fr_rasterize(app.rasterizer, &surface_pass, &app.error);

        for (int i = 0; i < LIGHTS; i++) {
            const float angle = 0.5f * app.seconds + fr_radians(360.0f / LIGHTS) * (float)i;
            scene.light_positions[i] = fr_mat4_transform_point(view, (fr_vec3){4 * cosf(angle), 2, 4 * sinf(angle)});
        }
        const fr_shader shader = {.pixel = show_layers ? layers_pixel : light_pixel};
        const fr_pass light_pass = {
            .convention = api,
            .color = &app.picture,
            .draws = &(fr_draw){screen, .instances = &(fr_instance){fr_mat4_identity()}, .shader = &shader,
                                .uniforms = &scene},
            .draw_count = 1,
        };
        fr_rasterize(app.rasterizer, &light_pass, &app.error);
    }

    for (int i = 0; i < LAYERS; i++) {
        fr_texture_destroy(scene.layers[i]);
    }
    fr_geometry_destroy(screen);
    fr_geometry_destroy(box);
    return example_finish(&app);
}
