// Adds up what the scene's nodes ask for before any of it is made, so that a refusal is quick. Its sums are never above
// those that the later steps count, which have the last word: Draco's data may hold more than its accessors say.
#include "io/formats/gltf/meshes.h"

// What drawing a primitive counts as against `limits.expansion`, by how long it takes. Only an opaque triangle goes
// through the rasterizer many at a time.
#define OPAQUE_TRIANGLE_BYTES 1
#define SLOW_PRIMITIVE_BYTES 16

#define LEAST_HEAVY_CORNERS 1024 // with fewer, handing a primitive to a thread costs about what it saves

typedef struct demand {
    bool is_known;
    uint64_t primitives, objects, bytes;
    uint64_t drawing_bytes;
    uint64_t lent_bytes; // of those, what an earlier primitive may already hold
} demand;

static bool is_opaque(fr_gltf *gltf, const json_t *primitive) {
    const json_t *material = fr_gltf_follow(gltf, primitive, "material", gltf->materials);
    const char *mode = fr_gltf_string(gltf, material, "alphaMode");
    return (!mode || strcmp(mode, "OPAQUE") == 0) && !fr_gltf_extension(gltf, material, "KHR_materials_transmission");
}

// Lists a heavy primitive, unless it may repeat an earlier one. Returns whether an earlier one had its corners.
static bool note_use(fr_gltf *gltf, const json_t *primitive, bool is_skinned, bool is_heavy, bool *is_seen) {
    const uint32_t vertices =
        fr_gltf_index(gltf, json_object_get(primitive, "attributes"), "POSITION", gltf->accessors);
    const uint32_t indices = fr_gltf_index(gltf, primitive, "indices", gltf->accessors);
    const uint32_t corners = indices == FR_NO_INDEX ? vertices : indices;
    const bool shares_corners = is_seen[corners];
    if (is_heavy && !(shares_corners && is_seen[vertices])) {
        const bool is_rigid = !is_skinned && json_array_size(json_object_get(primitive, "targets")) == 0;
        (void)FR_GLTF_PUSH(gltf, gltf->heavy, (fr_gltf_heavy){primitive, is_rigid});
    }
    is_seen[corners] = is_seen[vertices] = true;
    return shares_corners;
}

static void add_primitive(fr_gltf *gltf, const json_t *primitive, bool is_skinned, bool *is_seen, demand *mesh) {
    mesh->objects++;
    mesh->bytes += FR_GLTF_PRIMITIVE_BYTES;
    const json_t *attributes = fr_gltf_object(gltf, primitive, "attributes");
    const json_t *packing = fr_gltf_extension(gltf, primitive, "KHR_draco_mesh_compression");
    const bool has_indices = fr_gltf_index(gltf, primitive, "indices", gltf->accessors) != FR_NO_INDEX;
    fr_accessor positions;
    fr_accessor indices = {0};
    // Opening them reads their buffers, whose sizes the budget needs.
    if (!json_object_get(attributes, "POSITION") || (packing && !fr_gltf_view(gltf, packing, &(fr_bytes){0}, NULL)) ||
        !fr_gltf_accessor(gltf, attributes, "POSITION", 3, 3, &positions) ||
        (has_indices && !fr_gltf_accessor(gltf, primitive, "indices", 1, 1, &indices))) {
        return;
    }
    const uint64_t corners = has_indices ? indices.count : positions.count;
    const uint64_t mode = fr_gltf_whole(gltf, primitive, "mode", FR_GLTF_TRIANGLES);
    const bool is_list = mode <= FR_GLTF_LINES || mode == FR_GLTF_TRIANGLES || packing;
    const uint64_t each = mode == FR_GLTF_POINTS ? 1 : mode < FR_GLTF_TRIANGLES ? 2 : 3;
    const uint64_t count = is_list ? corners / each : corners - FR_MIN(corners, each - 1);
    const uint64_t vertices = count > 0 && (!has_indices || corners >= positions.count / 2) ? positions.count : 0;
    const uint64_t listed = has_indices || !is_list ? count * each : 0;
    mesh->primitives += count;
    mesh->drawing_bytes +=
        count * (each == 3 && is_opaque(gltf, primitive) ? OPAQUE_TRIANGLE_BYTES : SLOW_PRIMITIVE_BYTES);
    const uint64_t bytes = (each == 3 && !json_object_get(attributes, "NORMAL") ? count * FR_GLTF_FLAT_BYTES : 0) +
                           listed * sizeof(uint32_t) + vertices * (sizeof(fr_vec3) + FR_GLTF_VERTEX_BYTES);
    mesh->bytes += bytes;
    mesh->lent_bytes +=
        note_use(gltf, primitive, is_skinned, packing || corners >= LEAST_HEAVY_CORNERS, is_seen) ? bytes : 0;
}

// Also notes which materials are used.
static demand measure_mesh(fr_gltf *gltf, const json_t *json, bool is_skinned, bool *is_seen) {
    const json_t *primitives = fr_gltf_array(gltf, json, "primitives");
    demand mesh = {.is_known = true};
    for (size_t i = 0; i < json_array_size(primitives) && fr_gltf_ok(gltf); i++) {
        add_primitive(gltf, json_array_get(primitives, i), is_skinned, is_seen, &mesh);
        const uint32_t material = fr_gltf_index(gltf, json_array_get(primitives, i), "material", gltf->materials);
        if (material != FR_NO_INDEX) {
            gltf->material_uses[material].is_used = true;
        }
    }
    return mesh;
}

// `is_seen` is for each accessor.
static demand measure_scene(fr_gltf *gltf, demand *meshes, bool *is_seen) {
    demand all = {0};
    for (size_t node = 0; node < json_array_size(gltf->nodes) && fr_gltf_ok(gltf); node++) {
        const uint32_t index = gltf->mesh_of[node];
        if (!gltf->is_shown[node] || index == FR_NO_INDEX) {
            continue;
        }
        demand *mesh = &meshes[index];
        const bool is_first = !mesh->is_known;
        const bool is_skinned = fr_gltf_skin_of(gltf, node) != FR_NO_INDEX;
        *mesh = is_first ? measure_mesh(gltf, json_array_get(gltf->meshes, index), is_skinned, is_seen) : *mesh;
        const uint32_t instances = fr_gltf_instances_of(gltf, json_array_get(gltf->nodes, node)).count;
        const uint64_t copies = FR_MAX(instances, 1);
        all.primitives = fr_capped_sum(all.primitives, fr_capped_product(mesh->primitives, copies));
        all.drawing_bytes = fr_capped_sum(all.drawing_bytes, fr_capped_product(mesh->drawing_bytes, copies));
        all.objects = fr_capped_sum(all.objects, fr_capped_product(mesh->objects, copies));
        all.bytes = fr_capped_sum(all.bytes, is_first || fr_gltf_node_deforms(gltf, node) ? mesh->bytes : 0);
        all.lent_bytes = fr_capped_sum(all.lent_bytes, is_first ? mesh->lent_bytes : 0);
        all.bytes = fr_capped_sum(all.bytes, copies > 1 ? copies * FR_GLTF_INSTANCE_BYTES : 0);
    }
    return all;
}

bool fr_gltf_survey(fr_gltf *gltf) {
    demand *meshes = fr_gltf_alloc_each(gltf, gltf->meshes, sizeof(demand));
    bool *is_seen = fr_gltf_alloc_each(gltf, gltf->accessors, sizeof(bool));
    const demand all = meshes && is_seen ? measure_scene(gltf, meshes, is_seen) : (demand){0};
    fr_budget trial = *gltf->budget;
    fr_error cause;
    const bool fits =
        fr_budget_draw(&trial, all.primitives, all.objects, &cause) == FR_OK &&
        fr_budget_unpack(&trial, FR_FOR_GEOMETRY, fr_capped_sum(all.bytes, all.drawing_bytes), &cause) == FR_OK &&
        fr_budget_check_memory(&trial, (all.bytes - all.lent_bytes) / 2, &cause) ==
            FR_OK; // the rest is let go on the way
    return fits ? fr_gltf_ok(gltf) : fr_gltf_fail_with(gltf, NULL, NULL, &cause);
}
