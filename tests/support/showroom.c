#include "support/showroom.h"

#include "support/test.h"

static void add_exhibits(stage *set, const fr_scene_image *noise) {
    fr_material_desc materials[] = {
        {.metallic = 1,
         .emission = {0.2F, 0.1F, 0},
         .clearcoat = 1,
         .clearcoat_roughness = 0.3F,
         .sheen_color = {0.5F, 0.5F, 1},
         .sheen_roughness = 0.8F,
         .ior = 1.8F},
        {.metallic = 1, .has_roughness = true, .one_sided = true},
        {.alpha_mode = FR_ALPHA_MASK, .maps[FR_MAP_COLOR] = {noise, .uv_scale = {0.2F, 0.1F}, .uv_rotation = 0.4F}},
        {.alpha_mode = FR_ALPHA_BLEND, .premultiplied = true, .maps[FR_MAP_COLOR].image = noise},
        {.has_color = true,
         .color = {0.5F, 0.9F, 0.7F},
         .transmission = 0.9F,
         .has_roughness = true,
         .roughness = 0.1F},
        {.has_color = true, .color = {0.9F, 0.2F, 0.1F}, .unlit = true},
    };
    for (int kind = 0; kind <= FR_MAP_TRANSMISSION; kind++) {
        materials[0].maps[kind] =
            (fr_material_map){noise, .uv_offset.x = 0.1F * (float)kind, .address_u = (fr_address_mode)(kind % 3)};
    }
    for (int i = 0; i < 6; i++) {
        const fr_mat4 transform = {.m = {[0] = i == 1 ? -0.5F : 0.5F, [5] = 0.5F, [10] = 0.5F, [15] = 1}};
        stage_add(set, shape_sphere((fr_dvec3){0}, 1, 6),
                  (prop_desc){&transform,
                              {1.2 * (i % 3 - 1), 0.5, i < 3 ? -0.6 : 0.6},
                              .material = &materials[i],
                              .tangent = &(fr_vec4){1, 0, 0, 1}});
    }
    shape floor = {0};
    shape_add_grid(&floor, (grid_desc){.corner = {-2, 0, 1.5}, .across = {4, 0, 0}, .upward = {0, 0, -3}});
    stage_add(set, floor, (prop_desc){0});
}

showroom showroom_create(fr_context_desc desc) {
    static const fr_shadow_desc shadows = {.size = 192};
    static const fr_overlay_shape overlay[] = {{FR_OVERLAY_LINE, {3.3F, 5}, {70, 21.7F}, .width = 2.5F},
                                               {FR_OVERLAY_DISC, {60, 20}, .width = 15, .transparency = 0.4F}};
    uint64_t seed = 1;
    uint32_t texels[16][32];
    for (size_t i = 0; i < sizeof texels; i++) {
        ((uint8_t *)texels)[i] = (uint8_t)random_bits(&seed);
    }
    stage *set = stage_create(desc);
    add_exhibits(set, stage_add_image(set, 32, 16, texels));
    stage_add_light(set, (fr_light_desc){.intensity = 1.5F, .direction = {1, -2, -1}});
    stage_add_light(set, (fr_light_desc){FR_LIGHT_POINT, {1, 0.6F, 0.3F}, 4, {0.5, 1.6, 0}, .range = 5});
    stage_add_light(set, (fr_light_desc){FR_LIGHT_SPOT, {0.3F, 0.5F, 1}, 30, {2, 3, 2}, .direction = {-2, -3, -2}});
    fr_environment *environment = NULL;
    const fr_environment_desc surroundings = {.panorama = &(fr_image){texels, 32, .height = 16}};
    assert_ok(fr_environment_create(set->context, &surroundings, &environment, &error));
    return (showroom){
        set,
        environment,
        {{.camera.eye = {2, 4, 7}, .shadows = &shadows, .grid = true, .gizmo = true},
         {.camera.eye = {-3, 3, 6},
          .lights = FR_LIGHTS_SCENE,
          .environment = environment,
          .shadows = &shadows,
          .exposure = 0.3F,
          .tone_map = FR_TONE_MAP_ACES,
          .sky = true,
          .grid = true,
          .overlay = overlay,
          .overlay_count = 2},
         {.camera = {.eye = {3, 4, -6}, .ortho_height = 3},
          .transparent_background = true,
          .lights = FR_LIGHTS_HEAD,
          .overlay = overlay,
          .overlay_count = 2},
         {.camera = {.eye = {0, 1.2, 2}, .fov_y = 1.2}, .samples = 1, .tone_map = FR_TONE_MAP_NONE, .sky = true}},
    };
}

void showroom_destroy(showroom *room) {
    fr_environment_destroy(room->environment);
    stage_destroy(room->set);
}
