// Geometries, and the lifetime of all the assets.
#include "cpu/assets.h"

#include "base/parallel.h"
#include "cpu/surface.h"

#include <string.h>

// A larger mesh keeps all the threads busy by itself. Smaller ones are made side by side.
#define SMALL_MESH_TRIANGLES 65536

static void forget_sorted(fr_cpu_assets *assets) {
    while (assets->sorted.count) {
        fr_geometry_destroy(assets->sorted.items[--assets->sorted.count]);
    }
}

static void forget_scene(fr_cpu_assets *assets) {
    while (assets->meshes.count) {
        const fr_cpu_mesh *made = &assets->meshes.items[--assets->meshes.count];
        fr_geometry_destroy(made->is_borrowed ? NULL : made->geometry);
    }
    forget_sorted(assets);
    fr_cpu_forget_maps(assets);
}

void fr_cpu_assets_release(fr_cpu_assets *assets) {
    forget_scene(assets);
    fr_free(assets->context, assets->meshes.items);
    fr_free(assets->context, assets->images.items);
    fr_free(assets->context, assets->materials.items);
    fr_free(assets->context, assets->sorted.items);
    fr_texture_destroy(assets->sky);
    fr_texture_destroy(assets->blurred);
    for (int i = 0; i < FR_MAX_SHADOWS; i++) {
        fr_texture_destroy(assets->shadow_maps[i]);
    }
    fr_geometry_destroy(assets->square);
}

static bool is_drawn_in_order(const fr_mesh *mesh) {
    const fr_material_desc *material = mesh->material ? &mesh->material->desc : NULL;
    return material && (material->alpha_mode != FR_ALPHA_OPAQUE || material->transmission > 0);
}

// The mesh that its geometry is made from: its lender, if their materials ask the same of the arrays that they share.
static const fr_mesh *source_of(const fr_mesh *mesh) {
    if (!mesh->lender || is_drawn_in_order(mesh) != is_drawn_in_order(mesh->lender)) {
        return mesh;
    }
    const fr_mesh_layout own = fr_lay_out_mesh(mesh, NULL);
    const fr_mesh_layout lent = fr_lay_out_mesh(mesh->lender, NULL);
    return memcmp(&own, &lent, sizeof own) == 0 ? mesh->lender : mesh;
}

// A scene's meshes are valid, so only memory can run out.
static bool make_geometry(fr_context *context, const fr_mesh *mesh, const uint32_t *sorted, bool is_culled,
                          fr_geometry **geometry) {
    static const fr_topology topologies[] = {
        [FR_TRIANGLES] = FR_TRIANGLE_LIST, [FR_LINES] = FR_LINE_LIST, [FR_POINTS] = FR_POINT_LIST};
    fr_geometry_desc desc = {
        .topology = topologies[mesh->primitive],
        .vertex_count = mesh->vertex_count,
        .index_count = (size_t)fr_corners_each(mesh->primitive) * mesh->primitive_count,
        .indices = sorted ? sorted : mesh->indices,
        .reorder = !is_drawn_in_order(mesh),
        .two_sided = !is_culled,
    };
    fr_lay_out_mesh(mesh, &desc);
    return fr_geometry_create(context, &desc, geometry, NULL) == FR_OK;
}

typedef struct making {
    const fr_cpu_assets *assets;
    const fr_frame *frame;
    bool small;
    atomic_bool failed;
} making;

// The jobs are the scene's meshes, and then the frame's batches.
static void make_if_missing(void *user, size_t job, uint32_t worker) {
    (void)worker;
    making *m = user;
    const size_t mesh_count = m->assets->meshes.count;
    const fr_frame_batch *batch = job < mesh_count ? NULL : &m->frame->batches.items[job - mesh_count];
    const fr_mesh *mesh = batch ? batch->mesh : m->frame->scene->meshes.items[job];
    fr_geometry **geometry =
        batch ? &m->assets->sorted.items[job - mesh_count] : &m->assets->meshes.items[job].geometry;
    const bool is_wanted = batch ? batch->indices != NULL : m->assets->meshes.items[job].is_wanted;
    if (!is_wanted || *geometry || (mesh->primitive_count <= SMALL_MESH_TRIANGLES) != m->small) {
        return;
    }
    const bool is_culled = m->assets->meshes.items[source_of(mesh)->index].is_culled;
    if (!make_geometry(m->assets->context, mesh, batch ? batch->indices : NULL, is_culled, geometry)) {
        m->failed = true;
    }
}

// Leaves NULL where a geometry is wanted and is to be made, and says whether there is any such place.
static bool list_missing(fr_cpu_assets *assets, const fr_frame *frame) {
    bool missing = false;
    for (size_t i = 0; i < frame->scene->meshes.count; i++) {
        fr_cpu_mesh *made = &assets->meshes.items[i];
        const uint32_t revision = frame->scene->meshes.items[i]->revision;
        if (i == assets->meshes.count) {
            *made = (fr_cpu_mesh){.revision = revision};
            assets->meshes.count++;
        } else if (made->revision != revision) {
            fr_geometry_destroy(made->geometry);
            *made = (fr_cpu_mesh){.revision = revision};
        }
    }
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        fr_cpu_mesh *made = &assets->meshes.items[source_of(batch->mesh)->index];
        if (batch->culls_back && !made->is_culled) {
            fr_geometry_destroy(made->geometry);
            *made = (fr_cpu_mesh){.revision = made->revision, .is_culled = true};
        }
        made->is_wanted = true;
        assets->sorted.items[assets->sorted.count++] = NULL;
        missing |= batch->indices || !made->geometry;
    }
    return missing;
}

static bool make_missing(const fr_cpu_assets *assets, const fr_frame *frame) {
    const size_t jobs = assets->meshes.count + assets->sorted.count;
    making m = {assets, frame, true, false};
    fr_parallel_for(assets->context, jobs, make_if_missing, &m);
    m.small = false;
    for (size_t job = 0; job < jobs && !m.failed; job++) {
        make_if_missing(&m, job, 0);
    }
    return !m.failed;
}

// Each frame, since a lender's geometry may have been made again.
static void lend_geometries(fr_cpu_assets *assets, const fr_frame *frame) {
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_mesh *mesh = frame->batches.items[i].mesh;
        const fr_mesh *source = source_of(mesh);
        if (source != mesh) {
            assets->meshes.items[mesh->index].geometry = assets->meshes.items[source->index].geometry;
            assets->meshes.items[mesh->index].is_borrowed = true;
        }
    }
}

static bool make_square(fr_cpu_assets *assets) {
    static const fr_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}};
    const fr_geometry_desc desc = {
        .topology = FR_TRIANGLE_STRIP, .vertex_count = 4, .attributes = {{.values = corners, .components = 3}}};
    return assets->square || fr_geometry_create(assets->context, &desc, &assets->square, NULL) == FR_OK;
}

bool fr_cpu_prepare_meshes(fr_cpu_assets *assets, const fr_frame *frame) {
    if (assets->scene_serial != frame->scene->serial) {
        forget_scene(assets);
        assets->scene_serial = frame->scene->serial;
    }
    forget_sorted(assets);
    if (!make_square(assets) || !FR_RESERVE(assets->context, assets->meshes, frame->scene->meshes.count) ||
        !FR_RESERVE(assets->context, assets->sorted, frame->batches.count)) {
        return false;
    }
    if (list_missing(assets, frame) && !make_missing(assets, frame)) {
        return false;
    }
    lend_geometries(assets, frame);
    return true;
}
