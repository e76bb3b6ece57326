// A frame and its materials, as the shaders read them.
#include "scene/environment.h"
#include "vulkan/gpu.h"

#include <assert.h>

#define SAME(name) static_assert(FR_VK_##name == FR_##name, #name)
SAME(MAP_COLOR);
SAME(MAP_METAL_ROUGH);
SAME(MAP_NORMAL);
SAME(MAP_OCCLUSION);
SAME(MAP_EMISSION);
SAME(MAP_SPECULAR);
SAME(MAP_SPECULAR_COLOR);
SAME(MAP_CLEARCOAT);
SAME(MAP_CLEARCOAT_ROUGHNESS);
SAME(MAP_CLEARCOAT_NORMAL);
SAME(MAP_SHEEN_COLOR);
SAME(MAP_SHEEN_ROUGHNESS);
SAME(MAP_TRANSMISSION);
SAME(MAP_OPACITY);
SAME(MAP_METALLIC);
SAME(MAP_ROUGHNESS);
SAME(ENVIRONMENT_LEVELS);
SAME(TONE_MAP_NEUTRAL);
SAME(TONE_MAP_ACES);
static_assert(FR_VK_MAPS == FR_MAP_KINDS && FR_VK_SHADOWS == FR_MAX_SHADOWS && FR_VK_PANELS == FR_STUDIO_PANELS,
              "the counts");
static_assert(sizeof(fr_vk_surface) <= 128 && sizeof(fr_vk_frame) <= 16384, "the most that every device takes");

fr_vk_material fr_vk_describe_material(const fr_material_desc *material) {
    const float ratio = 1 - 2 / (material->ior + 1);
    fr_vk_material described = {
        .emission = material->emission,
        .metallic = material->metallic,
        .reflectance = fr_vec3_scale(material->specular_color, ratio * ratio),
        .roughness = material->roughness,
        .sheen_color = material->sheen_color,
        .sheen_roughness = material->sheen_roughness,
        .specular = 1 - material->specular_fading,
        .clearcoat = material->clearcoat,
        .clearcoat_roughness = material->clearcoat_roughness,
        .transmission = material->transmission,
        .specular_glossiness = material->specular_glossiness,
        .premultiplied = material->premultiplied,
        .has_alpha = material->alpha_mode != FR_ALPHA_OPAQUE,
        .masked = material->alpha_mode == FR_ALPHA_MASK,
    };
    for (int kind = 0; kind < FR_MAP_KINDS; kind++) {
        const fr_material_map *map = &material->maps[kind];
        if (map->image) {
            const fr_uv_transform t = fr_uv_transform_of(map);
            described.maps[kind] = (fr_vk_map){{t.rows[0][0], t.rows[0][1], t.rows[0][2]},
                                               map->second_uvs,
                                               {t.rows[1][0], t.rows[1][1], t.rows[1][2]},
                                               1 - map->fading};
        }
    }
    return described;
}

uint32_t fr_vk_layers_before(const fr_frame_lighting *lighting, uint32_t shadow, uint32_t face_count) {
    uint32_t layers = 0;
    for (uint32_t i = 0; i < shadow; i++) {
        layers += lighting->shadows[i].face_count == face_count ? face_count : 0;
    }
    return layers;
}

static fr_vk_shadow describe_shadow(const fr_frame_lighting *lighting, uint32_t index) {
    const fr_frame_shadow *shadow = &lighting->shadows[index];
    const uint32_t place = fr_vk_layers_before(lighting, index, shadow->face_count) / shadow->face_count;
    fr_vk_shadow described = {
        .source = shadow->source,
        .range = shadow->range,
        .texel = shadow->texel,
        .normal_offset = shadow->normal_offset,
        .bias = shadow->bias,
        .bias_texels = shadow->bias_texels,
        .size = (float)shadow->size,
        .layer = (float)place,
        .cube = shadow->face_count == 6,
        .perspective = shadow->perspective,
    };
    for (uint32_t face = 0; face < shadow->face_count; face++) {
        described.view_to_clip[face] = shadow->view_to_clip[face];
    }
    return described;
}

static fr_vk_grid describe_grid(const fr_frame_grid *grid) {
    return (fr_vk_grid){
        .square_to_clip = grid->square_to_clip,
        .square_to_view = grid->square_to_view,
        .normal = grid->normal,
        .cells = grid->cells,
        .color = grid->color,
        .cells_between_bold = grid->cells_between_bold,
        .middle = grid->middle,
        .fine_alpha = grid->fine_alpha,
        .bold_alpha = grid->bold_alpha,
        .shadow_alpha = grid->shadow_alpha,
    };
}

static fr_vk_rays describe_rays(fr_frame_rays rays) {
    return (fr_vk_rays){rays.first, rays.per_row, {rays.per_column, 0}};
}

static fr_vec4 widened(fr_vec3 v) {
    return (fr_vec4){v.x, v.y, v.z, 0};
}

static fr_vk_frame describe_frame(const fr_frame *frame) {
    const fr_frame_lighting *lighting = &frame->lighting;
    fr_vk_frame described = {
        .size = {(float)frame->width, (float)frame->height},
        .point_size = frame->point_size,
        .orthographic = frame->view.orthographic,
        .light_count = (uint32_t)lighting->lights.count,
        .rays = describe_rays(frame->rays),
        .sky_rays = describe_rays(frame->sky_rays),
        .walls = fr_the_studio.walls,
        .rise = fr_the_studio.rise,
        .lean = fr_the_studio.lean,
        .panel_spread = fr_the_studio.panel_spread,
        .grid = describe_grid(&frame->grid),
    };
    for (int i = 0; i < 3; i++) {
        described.normal_axes[i] = widened(frame->normal_axes[i]);
        described.environment_axes[i] = widened(lighting->environment_axes[i]);
    }
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const fr_studio_panel *panel = &fr_the_studio.panels[i];
        described.panels[i] =
            (fr_vk_panel){panel->direction, panel->strength, widened(panel->across), widened(panel->along)};
    }
    for (uint32_t i = 0; i < lighting->shadow_count; i++) {
        described.shadows[i] = describe_shadow(lighting, i);
    }
    return described;
}

static bool stream_lights(fr_vk_gpu *gpu) {
    fr_vk_device *device = &gpu->device;
    const fr_frame_lighting *lighting = &gpu->frame->lighting;
    const size_t size = FR_MAX(lighting->lights.count, 1) * sizeof(fr_vk_light);
    if (size > device->properties.limits.maxStorageBufferRange) {
        return FR_VK_FAIL(device, FR_ERROR_LIMIT, "%zu lights are too many for %s", lighting->lights.count,
                          device->properties.deviceName);
    }
    fr_vk_span span;
    if (!fr_vk_take(device, &gpu->slot->streaming, size, "the lights", &span)) {
        return false;
    }
    for (size_t i = 0; i < lighting->lights.count; i++) {
        const fr_frame_light *light = &lighting->lights.items[i];
        ((fr_vk_light *)span.bytes)[i] = (fr_vk_light){
            .strength = light->strength,
            .shadow = light->shadow ? (int32_t)(light->shadow - lighting->shadows) : -1,
            .position = light->position,
            .inverse_range_squared = light->inverse_range_squared,
            .backward = light->backward,
            .directional = light->kind == FR_LIGHT_DIRECTIONAL,
            .cone_scale = light->cone_scale,
            .cone_offset = light->cone_offset,
        };
    }
    fr_vk_write_buffer(device, gpu->slot->frame_set, FR_VK_BINDING_LIGHTS, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, span);
    return true;
}

static bool stream_items(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    if (!fr_vk_take(&gpu->device, &gpu->slot->streaming, frame->items.count * sizeof(fr_vk_item), "the objects",
                    &gpu->items)) {
        return false;
    }
    for (size_t i = 0; i < frame->items.count; i++) {
        const fr_frame_item *item = &frame->items.items[i];
        const fr_vec3 *axes = item->normal_to_view;
        ((fr_vk_item *)gpu->items.bytes)[i] = (fr_vk_item){item->model_to_clip,
                                                           item->model_to_view,
                                                           {widened(axes[0]), widened(axes[1]), widened(axes[2])},
                                                           item->pivot,
                                                           item->id};
    }
    return true;
}

bool fr_vk_stream_frame(fr_vk_gpu *gpu) {
    fr_vk_device *device = &gpu->device;
    const fr_frame *frame = gpu->frame;
    const fr_vk_frame described = describe_frame(frame);
    fr_vk_span span;
    if (!fr_vk_take_copy(device, &gpu->slot->streaming, &described, sizeof described, "a frame", &span)) {
        return false;
    }
    fr_vk_write_buffer(device, gpu->slot->frame_set, FR_VK_BINDING_FRAME, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, span);
    return stream_lights(gpu) && stream_items(gpu);
}
