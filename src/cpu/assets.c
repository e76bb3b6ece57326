#include "cpu/assets.h"

#include "base/error.h"
#include "base/parallel.h"

#include <stdatomic.h>

// A larger mesh keeps all the threads busy by itself. Smaller ones are made side by side.
#define SMALL_MESH_TRIANGLES 65536

void fr_cpu_assets_clear(fr_cpu_assets *assets) {
    for (size_t i = 0; i < assets->geometries.count; i++) {
        fr_geometry_destroy(assets->geometries.items[i]);
    }
    for (size_t i = 0; i < assets->textures.count; i++) {
        fr_texture_destroy(assets->textures.items[i]);
    }
    fr_free(assets->context, assets->geometries.items);
    fr_free(assets->context, assets->textures.items);
    *assets = (fr_cpu_assets){.context = assets->context};
}

// A scene's meshes are valid, so only memory can run out.
static bool make_geometry(const fr_cpu_assets *assets, const fr_mesh *mesh) {
    fr_geometry **geometry = &assets->geometries.items[mesh->index];
    if (*geometry) {
        return true;
    }
    static const fr_topology topologies[] = {
        [FR_TRIANGLES] = FR_TRIANGLE_LIST, [FR_LINES] = FR_LINE_LIST, [FR_POINTS] = FR_POINT_LIST};
    fr_geometry_desc desc = {
        .topology = topologies[mesh->primitive],
        .vertex_count = mesh->vertex_count,
        .attributes = {{.values = mesh->positions, .components = 3}},
        .index_count = (size_t)fr_corners_each(mesh->primitive) * mesh->primitive_count,
        .indices = mesh->indices,
        .reorder = true,
    };
    fr_attribute *next = &desc.attributes[1];
    if (mesh->normals) {
        *next++ = (fr_attribute){.values = mesh->normals, .components = 3};
    }
    if (mesh->uvs) {
        *next++ = (fr_attribute){.values = mesh->uvs, .components = 2};
    }
    if (mesh->colors) {
        *next = (fr_attribute){.values = mesh->colors, .components = 3, .stride = sizeof *mesh->colors};
    }
    return fr_geometry_create(assets->context, &desc, geometry, NULL) == FR_OK;
}

typedef struct small_meshes {
    const fr_cpu_assets *assets;
    fr_mesh *const *meshes;
    atomic_bool failed;
} small_meshes;

static void make_small_geometry(void *user, size_t index, uint32_t worker) {
    (void)worker;
    small_meshes *job = user;
    const fr_mesh *mesh = job->meshes[index];
    if (mesh->primitive_count <= SMALL_MESH_TRIANGLES && !make_geometry(job->assets, mesh)) {
        job->failed = true;
    }
}

// A scene only grows, so the meshes to make are those past the last frame's count.
static bool make_geometries(fr_cpu_assets *assets, const fr_scene *scene) {
    const size_t first = assets->geometries.count;
    if (first == scene->meshes.count) {
        return true;
    }
    while (assets->geometries.count < scene->meshes.count) {
        if (!FR_PUSH(assets->context, assets->geometries, NULL)) {
            return false;
        }
    }
    small_meshes job = {assets, scene->meshes.items + first, false};
    fr_parallel_for(assets->context, scene->meshes.count - first, make_small_geometry, &job);
    bool made = !job.failed;
    for (size_t i = first; made && i < scene->meshes.count; i++) {
        made = make_geometry(assets, scene->meshes.items[i]);
    }
    return made;
}

static bool make_textures(fr_cpu_assets *assets, const fr_frame *frame) {
    while (assets->textures.count < frame->scene->images.count) {
        if (!FR_PUSH(assets->context, assets->textures, NULL)) {
            return false;
        }
    }
    for (size_t i = 0; i < frame->items.count; i++) {
        const fr_scene_image *map = fr_color_map_of(frame->items.items[i].mesh);
        if (map && !assets->textures.items[map->index] &&
            fr_texture_create(assets->context, &(fr_texture_desc){.image = &map->image},
                              &assets->textures.items[map->index], NULL) != FR_OK) {
            return false;
        }
    }
    return true;
}

fr_status fr_cpu_assets_prepare(fr_cpu_assets *assets, const fr_frame *frame, fr_error *error) {
    if (assets->scene_serial != frame->scene->serial) {
        fr_cpu_assets_clear(assets);
        assets->scene_serial = frame->scene->serial;
    }
    if (!make_geometries(assets, frame->scene) || (frame->color && !make_textures(assets, frame))) {
        fr_cpu_assets_clear(assets);
        return FR_OUT_OF_MEMORY(error);
    }
    return FR_OK;
}
