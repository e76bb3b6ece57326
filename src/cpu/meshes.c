// A scene's meshes as the rasterizer's geometries.
#include "base/parallel.h"
#include "cpu/assets.h"

#include <string.h>

static bool is_drawn_in_order(const fr_mesh *mesh) {
    const fr_material_desc *material = mesh->material ? &mesh->material->desc : NULL;
    return material && (material->alpha_mode != FR_ALPHA_OPAQUE || material->transmission > 0);
}

// Among those of its arrays, the geometry that suits its material. NULL when there is no memory.
static fr_cpu_geometry *geometry_for(const fr_cpu_assets *assets, const fr_mesh *mesh) {
    const fr_cpu_geometry wanted = {.layout = fr_lay_out_mesh(mesh, NULL), .is_ordered = is_drawn_in_order(mesh)};
    fr_cpu_geometry **link = &assets->meshes.items[(mesh->lender ? mesh->lender : mesh)->index].owned;
    while (*link && ((*link)->is_ordered != wanted.is_ordered ||
                     memcmp(&(*link)->layout, &wanted.layout, sizeof wanted.layout) != 0)) {
        link = &(*link)->next;
    }
    *link = *link ? *link : fr_alloc_copy(assets->context, &wanted, 1, sizeof wanted);
    return *link;
}

// A scene's meshes are valid, so only memory can run out.
static bool make_geometry(fr_context *context, const fr_mesh *mesh, bool is_culled, fr_geometry **geometry) {
    static const fr_topology topologies[] = {
        [FR_TRIANGLES] = FR_TRIANGLE_LIST, [FR_LINES] = FR_LINE_LIST, [FR_POINTS] = FR_POINT_LIST};
    fr_geometry_desc desc = {
        .topology = topologies[mesh->primitive],
        .vertex_count = mesh->vertex_count,
        .index_count = (size_t)fr_corners_each(mesh->primitive) * mesh->primitive_count,
        .indices = mesh->indices,
        .reorder = !is_drawn_in_order(mesh),
        .two_sided = !is_culled,
    };
    fr_lay_out_mesh(mesh, &desc);
    return fr_geometry_create(context, &desc, geometry, NULL) == FR_OK;
}

typedef struct making {
    const fr_cpu_assets *assets;
    atomic_bool failed;
} making;

static void make_if_missing(void *user, size_t index, uint32_t worker) {
    (void)worker;
    making *job = user;
    for (fr_cpu_geometry *made = job->assets->meshes.items[index].owned; made; made = made->next) {
        if (made->source && !job->failed &&
            !make_geometry(job->assets->context, made->source, made->is_culled, &made->geometry)) {
            job->failed = true;
        }
        made->source = NULL;
    }
}

static void forget_mesh(const fr_cpu_assets *assets, fr_cpu_mesh *mesh) {
    while (mesh->owned) {
        fr_cpu_geometry *first = mesh->owned;
        mesh->owned = first->next;
        fr_geometry_destroy(first->geometry);
        fr_free(assets->context, first);
    }
    mesh->drawn = NULL;
}

// A mesh that borrows arrays has their owner's revision, so when the owner's geometries are destroyed it drops them
// too.
static void follow_scene(fr_cpu_assets *assets, const fr_scene *scene) {
    FR_FOLLOW_LIST(assets, scene, meshes, forget_mesh);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        fr_cpu_mesh *made = &assets->meshes.items[i];
        if (made->revision != scene->meshes.items[i]->revision) {
            forget_mesh(assets, made);
            made->revision = scene->meshes.items[i]->revision;
        }
    }
}

static bool suits(const fr_cpu_geometry *made, const fr_frame_batch *batch) {
    return made && made->geometry && (made->is_culled || !batch->culls_back);
}

bool fr_cpu_has_meshes(const fr_cpu_assets *assets, const fr_frame *frame) {
    bool has = true;
    for (size_t i = 0; has && i < frame->batches.count; i++) {
        const fr_mesh *mesh = frame->batches.items[i].mesh;
        has = mesh->index < assets->meshes.count && assets->meshes.items[mesh->index].revision == mesh->revision &&
              suits(assets->meshes.items[mesh->index].drawn, &frame->batches.items[i]);
    }
    return has;
}

static bool make_square(fr_cpu_assets *assets) {
    static const fr_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}};
    const fr_geometry_desc desc = {
        .topology = FR_TRIANGLE_STRIP, .vertex_count = 4, .attributes = {{.values = corners, .components = 3}}};
    return assets->square || fr_geometry_create(assets->context, &desc, &assets->square, NULL) == FR_OK;
}

bool fr_cpu_make_meshes(fr_cpu_assets *assets, const fr_frame *frame) {
    if (!make_square(assets) || !FR_RESERVE(assets->context, assets->meshes, frame->scene->meshes.count)) {
        return false;
    }
    follow_scene(assets, frame->scene);
    making job = {assets};
    size_t missing = 0;
    for (size_t i = 0; i < frame->batches.count && !job.failed; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        fr_cpu_mesh *mesh = &assets->meshes.items[batch->mesh->index];
        fr_cpu_geometry *made = mesh->drawn = mesh->drawn ? mesh->drawn : geometry_for(assets, batch->mesh);
        if (!made) {
            job.failed = true;
        } else if (!suits(made, batch)) {
            fr_geometry_destroy(made->geometry);
            made->geometry = NULL;
            made->source = batch->mesh;
            made->is_culled |= batch->culls_back;
            missing++;
        }
    }
    fr_parallel_for(assets->context, missing ? assets->meshes.count : 0, make_if_missing, &job);
    return !job.failed;
}

void fr_cpu_forget_meshes(fr_cpu_assets *assets) {
    while (assets->meshes.count) {
        forget_mesh(assets, &assets->meshes.items[--assets->meshes.count]);
    }
}
