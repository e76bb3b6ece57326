// Textures: those of materials, the environment's and the shadow maps.
#include "cpu/assets.h"
#include "scene/environment.h"

// ---- Materials ------------------------------------------------------------------------------------------------------

void fr_cpu_forget_maps(fr_cpu_assets *assets) {
    while (assets->images.count) {
        const fr_cpu_image *image = &assets->images.items[--assets->images.count];
        for (int use = 0; use < FR_USE_COUNT; use++) {
            fr_texture_destroy(image->textures[use]);
        }
    }
    while (assets->materials.count) {
        fr_free(assets->context, assets->materials.items[--assets->materials.count]);
    }
}

// NULL when there is no memory.
static const fr_texture *texture_of(fr_cpu_assets *assets, const fr_scene_image *image, fr_texture_use use) {
    while (assets->images.count <= image->index) {
        if (!FR_PUSH(assets->context, assets->images, (fr_cpu_image){0})) {
            return NULL;
        }
    }
    fr_texture **texture = &assets->images.items[image->index].textures[use];
    if (!*texture) {
        const fr_image pixels = fr_pixels_for_use(image, use);
        (void)fr_texture_create(assets->context, &(fr_texture_desc){.image = &pixels}, texture, NULL);
    }
    return *texture;
}

static uint32_t maps_alike(const fr_material_desc *material, const fr_material_map *a) {
    uint32_t alike = 0;
    for (int kind = 0; kind < FR_MAP_KINDS; kind++) {
        const fr_material_map *b = &material->maps[kind];
        const bool placed = a->second_uvs == b->second_uvs && a->uv_rotation == b->uv_rotation &&
                            a->uv_scale.x == b->uv_scale.x && a->uv_scale.y == b->uv_scale.y &&
                            a->uv_offset.x == b->uv_offset.x && a->uv_offset.y == b->uv_offset.y;
        const bool filtered = a->address_u == b->address_u && a->address_v == b->address_v && a->mip == b->mip &&
                              a->magnify == b->magnify && a->minify == b->minify;
        alike |= (uint32_t)(placed && filtered) << kind;
    }
    return alike;
}

static fr_bound_map bind_map(fr_cpu_assets *assets, const fr_material_desc *material, fr_map_kind kind) {
    const fr_material_map *map = &material->maps[kind];
    const fr_vec2 scale = map->uv_scale;
    const fr_vec2 offset = map->uv_offset;
    return (fr_bound_map){
        .texture = texture_of(assets, map->image, fr_use_of_map(material, kind)),
        .sampler = {map->address_u, map->address_v, map->magnify, map->minify, map->mip},
        .alike = maps_alike(material, map),
        .transformed = scale.x != 1 || scale.y != 1 || offset.x != 0 || offset.y != 0 || map->uv_rotation != 0,
        .transform = fr_uv_transform_of(map),
    };
}

bool fr_cpu_bind_maps(fr_cpu_assets *assets, fr_surface *surface) {
    if (!surface->map_kinds) {
        return true;
    }
    const fr_material *material = surface->batch->mesh->material;
    while (assets->materials.count <= material->index) {
        if (!FR_PUSH(assets->context, assets->materials, NULL)) {
            return false;
        }
    }
    fr_bound_maps **maps = &assets->materials.items[material->index];
    *maps = *maps ? *maps : fr_alloc_zeroed(assets->context, 1, sizeof **maps);
    surface->maps = *maps;
    bool bound = *maps != NULL;
    for (uint32_t kinds = surface->map_kinds; bound && kinds; kinds &= kinds - 1) {
        const fr_map_kind kind = (fr_map_kind)__builtin_ctz(kinds);
        fr_bound_map *map = &(*maps)->of[kind];
        if (!map->texture) {
            *map = bind_map(assets, &material->desc, kind);
        }
        bound = map->texture != NULL;
    }
    return bound;
}

// ---- Lighting -------------------------------------------------------------------------------------------------------

static bool bind_environment(fr_cpu_assets *assets, const fr_environment *environment, fr_stage *stage) {
    if (assets->environment_serial != environment->serial) {
        fr_texture_destroy(assets->sky);
        fr_texture_destroy(assets->blurred);
        assets->sky = assets->blurred = NULL;
        assets->environment_serial = environment->serial;
    }
    const fr_texture_desc sky = {.image = environment->sky, .cube = true};
    const fr_texture_desc blurred = {.image = (const fr_image *)environment->blurred,
                                     .cube = true,
                                     .level_count = FR_ENVIRONMENT_LEVELS,
                                     .levels_given = true};
    if (!assets->sky && stage->frame->has_sky &&
        fr_texture_create(assets->context, &sky, &assets->sky, NULL) != FR_OK) {
        return false;
    }
    if (!assets->blurred && fr_texture_create(assets->context, &blurred, &assets->blurred, NULL) != FR_OK) {
        return false;
    }
    stage->sky = assets->sky;
    stage->blurred = assets->blurred;
    return true;
}

static bool fit_shadow_map(fr_context *context, const fr_frame_shadow *shadow, fr_texture **map) {
    const bool cube = shadow->face_count == 6;
    if (*map && fr_texture_target(*map, 0).width == shadow->size && (fr_texture_target(*map, 5).width > 0) == cube) {
        return true;
    }
    fr_texture_destroy(*map);
    const fr_image face = {.width = shadow->size, .height = shadow->size, .format = FR_FORMAT_R32F};
    const fr_image faces[6] = {face, face, face, face, face, face};
    const fr_texture_desc desc = {.image = faces, .cube = cube, .level_count = 1, .as_target = true};
    return fr_texture_create(context, &desc, map, NULL) == FR_OK;
}

bool fr_cpu_bind_lighting(fr_cpu_assets *assets, fr_stage *stage) {
    const fr_frame_lighting *lighting = &stage->frame->lighting;
    for (uint32_t i = 0; i < lighting->shadow_count; i++) {
        if (!fit_shadow_map(assets->context, &lighting->shadows[i], &assets->shadow_maps[i])) {
            return false;
        }
        stage->shadow_maps[i] = assets->shadow_maps[i];
    }
    return !lighting->environment || bind_environment(assets, lighting->environment, stage);
}
