// A scene built from arrays and drawn as a game engine would: three kinds of light with shadows, a sky, sprites with
// premultiplied alpha, a grid and a gizmo. Light is added in linear space, and then tone mapped.
#include "common/example.h"

#include <frusta/render.h>

#include <math.h>

static bool no_shadows, no_sprites;
static const example_option options[] = {
    {"no-shadows", "let light pass through everything", .flag = &no_shadows},
    {"no-sprites", "leave out the sprites", .flag = &no_sprites},
    {0},
};
static const example_desc about = {
    .name = "lit-scene",
    .summary = "Blocks under a sun, a lamp and a spotlight, with shadows, a sky, sprites, a grid and a gizmo.",
    .options = options,
    .width = 960,
    .height = 540,
    .format = FR_FORMAT_RGBA8_SRGB,
};

static void add_object(example *app, fr_scene *scene, const fr_mesh *mesh, fr_vec3 half_size, fr_dvec3 place) {
    const fr_mat4 scaling = fr_mat4_scaling(half_size);
    const fr_object_desc object = {.meshes = &mesh, .mesh_count = 1, .transform = &scaling, .origin = place};
    fr_scene_add_object(scene, &object, &app->error);
}

static void add_block(example *app, fr_scene *scene, fr_material_desc look, fr_vec3 half_size, fr_dvec3 place) {
    static const fr_vec3 corners[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                      {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
    static const uint32_t indices[] = {1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3,
                                       0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1};
    // With no normals given, sharp edges stay sharp.
    fr_mesh_desc desc = {.vertex_count = 8, .positions = corners, .index_count = 36, .indices = indices};
    const fr_mesh *mesh = NULL;
    if (!fr_scene_add_material(scene, &look, &desc.material, &app->error) &&
        !fr_scene_add_mesh(scene, &desc, &mesh, &app->error)) {
        add_object(app, scene, mesh, half_size, place);
    }
}

static fr_material_desc paint(uint32_t srgb, float roughness) {
    return (fr_material_desc){
        .has_color = true, .color = fr_linear_color(srgb), .has_roughness = true, .roughness = roughness};
}

// A soft yellow ring, stored as a sprite packer stores it: each sRGB byte is already multiplied by alpha.
static void add_sprites(example *app, fr_scene *scene) {
    _Alignas(4) uint8_t texels[64][64][4];
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            const float off_ring = fabsf(hypotf((float)x - 31.5f, (float)y - 31.5f) - 22);
            const float alpha = fminf(fmaxf(1.5f - off_ring / 6, 0), 1);
            for (int channel = 0; channel < 4; channel++) {
                texels[y][x][channel] = (uint8_t)lroundf((float[]){255, 214, 64, 255}[channel] * alpha);
            }
        }
    }
    fr_material_desc look = {.unlit = true, .alpha_mode = FR_ALPHA_BLEND, .premultiplied = true};
    fr_mesh_desc square = {
        .vertex_count = 4,
        .positions = (fr_vec3[]){{-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}},
        .uvs = (fr_vec2[]){{0, 0}, {0, 1}, {1, 1}, {1, 0}},
        .index_count = 6,
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
    };
    const fr_mesh *mesh = NULL;
    if (!fr_scene_add_image(scene, &(fr_image){texels, 64, 64}, &look.maps[FR_MAP_COLOR].image, &app->error) &&
        !fr_scene_add_material(scene, &look, &square.material, &app->error) &&
        !fr_scene_add_mesh(scene, &square, &mesh, &app->error)) {
        for (int i = -1; i <= 1; i++) {
            add_object(app, scene, mesh, (fr_vec3){0.4f, 0.4f, 1}, (fr_dvec3){i, 2.6 - 0.3 * i * i, 0});
        }
    }
}

static void add_lights(example *app, fr_scene *scene) {
    const fr_light_desc lights[] = {
        {FR_LIGHT_DIRECTIONAL, fr_linear_color(0xfff4e0), .intensity = 0.9f, .direction = {1, -1, -0.6f}},
        {FR_LIGHT_POINT, fr_linear_color(0xff7830), .intensity = 5, .position = {-1, 0.9, 1.4}, .range = 8},
        {FR_LIGHT_SPOT, fr_linear_color(0x50a0ff), .intensity = 70, .position = {3.2, 3.5, -0.5},
         .direction = {-1, -3.5f, 1.7f}, .inner_angle = fr_radians(16), .outer_angle = fr_radians(20)},
    };
    for (size_t i = 0; i < sizeof lights / sizeof *lights; i++) {
        fr_scene_add_light(scene, &lights[i], &app->error);
    }
}

// The simplest panorama is one column, from straight up to straight down. fr_image_load reads real ones.
static fr_environment *create_sky(example *app) {
    fr_vec4 column[64];
    for (int y = 0; y < 64; y++) {
        const float haze = powf(1 - fabsf((float)y - 31.5f) / 32, 8);
        column[y] = y < 32 ? (fr_vec4){0.02f + 0.14f * haze, 0.06f + 0.2f * haze, 0.18f + 0.25f * haze}
                           : (fr_vec4){0.03f + 0.05f * haze, 0.03f + 0.05f * haze, 0.04f + 0.05f * haze};
    }
    const fr_environment_desc desc = {.panorama = &(fr_image){column, 1, 64, FR_FORMAT_RGBA32F}};
    fr_environment *sky = NULL;
    fr_environment_create(app->context, &desc, &sky, &app->error);
    return sky;
}

int main(int argc, char **argv) {
    example app = example_start(argc, argv, &about);
    fr_environment *sky = create_sky(&app);
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    if (!fr_scene_create(app.context, &scene, &app.error) &&
        !fr_renderer_create(app.context, NULL, &renderer, &app.error)) {
        add_block(&app, scene, paint(0xb4b4b4, 1), (fr_vec3){4, 0.05f, 3}, (fr_dvec3){0, -0.05, 0});
        add_block(&app, scene, paint(0xe8e4dc, 0.6f), (fr_vec3){0.4f, 0.8f, 0.4f}, (fr_dvec3){0, 0.8, 0});
        add_block(&app, scene, paint(0xc83c3c, 0.3f), (fr_vec3){0.4f, 0.4f, 0.4f}, (fr_dvec3){-2.4, 0.4, 0.6});
        add_block(&app, scene, paint(0x3ca078, 0.4f), (fr_vec3){0.3f, 0.3f, 0.3f}, (fr_dvec3){2.2, 0.3, 1});
        add_lights(&app, scene);
        if (!no_sprites) {
            add_sprites(&app, scene);
        }
    }

    const fr_camera camera = {.eye = {0, 3, 8.5}, .target = {0, 0.9, 0}, .fov_y = fr_radians(45)};
    while (example_next_frame(&app)) {
        const fr_render_desc frame = {
            .camera = fr_camera_turn(&camera, (fr_dvec3){0, 1, 0}, 0.3 + 0.2 * app.seconds),
            .color = &app.picture,
            .samples = app.samples,
            .lights = FR_LIGHTS_SCENE,
            .environment = sky,
            .shadows = no_shadows ? NULL : &(fr_shadow_desc){0},
            .tone_map = FR_TONE_MAP_ACES,
            .sky = true,
            .grid = true,
            .gizmo = true,
        };
        fr_render(renderer, scene, &frame, &app.error);
    }

    fr_renderer_destroy(renderer);
    fr_scene_destroy(scene);
    fr_environment_destroy(sky);
    return example_finish(&app);
}
