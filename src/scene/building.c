// The public calls that add meshes and objects: each checks its descriptor, and copies what it names.
#include "base/error.h"
#include "scene/bounds.h"
#include "scene/soup.h"

#include <string.h>

// ---- Meshes ---------------------------------------------------------------------------------------------------------

static size_t corners_of(const fr_mesh_desc *desc) {
    return desc->indices ? desc->index_count : desc->vertex_count;
}

static fr_status check_corners(const fr_mesh_desc *desc, fr_error *error) {
    if (!desc->indices && desc->index_count != 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "indices is NULL, but index_count is %zu", desc->index_count);
    }
    const size_t count = corners_of(desc);
    const char *field = desc->indices ? "index_count" : "vertex_count";
    if (count == 0 || count % fr_corners_each(desc->primitive) != 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is %zu, but must be a multiple of %u above zero", field, count,
                       fr_corners_each(desc->primitive));
    }
    if (count > FR_MAX_CORNERS || desc->vertex_count > FR_MAX_CORNERS) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "%s is past the limit of %u",
                       count > FR_MAX_CORNERS ? field : "vertex_count", FR_MAX_CORNERS);
    }
    for (size_t i = 0; i < desc->index_count; i++) {
        if (desc->indices[i] >= desc->vertex_count) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "indices[%zu] is %u, but vertex_count is %u", i, desc->indices[i],
                           desc->vertex_count);
        }
    }
    return FR_OK;
}

static fr_status check_mesh(const fr_scene *scene, const fr_mesh_desc *desc, fr_error *error) {
    if ((unsigned)desc->primitive > FR_POINTS) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "primitive is not an fr_primitive");
    }
    FR_REQUIRE(error, desc->positions);
    if (desc->material && !FR_SCENE_HOLDS(scene->materials, desc->material)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "material belongs to another scene");
    }
    return check_corners(desc, error);
}

static bool copy_geometry(const fr_context *context, const fr_mesh_desc *desc, fr_soup *soup) {
    const void *const given[FR_ATTRIBUTE_COUNT] = {desc->positions, desc->normals, desc->uvs, desc->colors};
    *soup = (fr_soup){.primitive = desc->primitive, .corner_count = corners_of(desc)};
    bool copied = true;
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        if (given[kind]) {
            void *values = fr_alloc_copy(context, given[kind], desc->vertex_count, fr_attribute_size(kind));
            soup->attributes[kind] = (fr_soup_attribute){.values = values, .count = desc->vertex_count};
            copied = copied && values;
        }
    }
    if (desc->indices) {
        uint32_t *indices = fr_alloc_copy(context, desc->indices, desc->index_count, sizeof *indices);
        soup->attributes[FR_POSITION].indices = indices;
        copied = copied && indices;
    }
    return copied;
}

fr_status fr_scene_add_mesh(fr_scene *scene, const fr_mesh_desc *desc, const fr_mesh **added, fr_error *error) {
    FR_REQUIRE(error, added);
    *added = NULL;
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    FR_TRY(check_mesh(scene, desc, error));

    fr_soup soup;
    if (!copy_geometry(scene->context, desc, &soup)) {
        fr_soup_release(scene->context, &soup);
        return FR_OUT_OF_MEMORY(error);
    }
    fr_part part = {.material = desc->material};
    size_t left_out = 0;
    FR_TRY(fr_scene_add_soup(scene, &soup, &part, 1, &left_out, error));
    if (!part.mesh) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "positions: every primitive has a corner that is not finite");
    }
    if (left_out > 0) {
        fr_warn(scene->context, "positions: left out %zu of the primitives, for a corner that is not finite", left_out);
    }
    *added = part.mesh;
    return FR_OK;
}

// ---- Objects --------------------------------------------------------------------------------------------------------

static fr_status check_object(const fr_scene *scene, const fr_object_desc *desc, fr_error *error) {
    if (desc->mesh_count == 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "mesh_count is 0");
    }
    FR_REQUIRE(error, desc->meshes);
    for (uint32_t i = 0; i < desc->mesh_count; i++) {
        const fr_mesh *mesh = desc->meshes[i];
        if (!mesh || !FR_SCENE_HOLDS(scene->meshes, mesh)) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "meshes[%u] %s", i, mesh ? "belongs to another scene" : "is NULL");
        }
    }
    if (desc->transform) {
        const float *m = desc->transform->m;
        for (int i = 0; i < 16; i++) {
            if (!isfinite(m[i])) {
                return FR_FAIL(error, FR_ERROR_ARGUMENT, "transform is not finite");
            }
        }
        if (m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT,
                           "transform is not affine: m[3], m[7] and m[11] must be 0, and m[15] 1 (is it transposed?)");
        }
    }
    return fr_dvec3_is_finite(desc->origin) ? FR_OK : FR_FAIL(error, FR_ERROR_ARGUMENT, "origin is not finite");
}

// Whether each world coordinate comes from one model coordinate, so that a box's corners stay its extremes.
static bool keeps_boxes(const fr_dmat4 *transform) {
    for (int to = 0; to < 3; to++) {
        if ((transform->m[to] != 0) + (transform->m[4 + to] != 0) + (transform->m[8 + to] != 0) > 1) {
            return false;
        }
    }
    return true;
}

static fr_bounds transformed_bounds(const fr_mesh *mesh, const fr_dmat4 *transform) {
    const fr_vec3 corners[] = {mesh->bounds_min, mesh->bounds_max};
    const bool corners_suffice = keeps_boxes(transform);
    const fr_vec3 *points = corners_suffice ? corners : mesh->positions;
    const size_t count = corners_suffice ? FR_COUNT_OF(corners) : mesh->vertex_count;
    fr_bounds bounds = fr_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        bounds = fr_bounds_with_point(bounds, fr_dmat4_transform_point(*transform, fr_dvec3_from(points[i])));
    }
    return bounds;
}

fr_status fr_scene_add_object(fr_scene *scene, const fr_object_desc *desc, fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    FR_TRY(check_object(scene, desc, error));

    const fr_dmat4 transform = fr_dmat4_from(desc->transform ? *desc->transform : fr_mat4_identity());
    fr_bounds bounds = fr_bounds_empty();
    for (uint32_t i = 0; i < desc->mesh_count; i++) {
        bounds = fr_bounds_union(bounds, transformed_bounds(desc->meshes[i], &transform));
    }
    const fr_object object = {
        .name = fr_copy_name(scene->context, desc->name),
        .meshes = fr_alloc_copy(scene->context, desc->meshes, desc->mesh_count, sizeof(const fr_mesh *)),
        .mesh_count = desc->mesh_count,
        .transform = fr_mat4_from(transform),
        .origin = desc->origin,
        .bounds_min = fr_dvec3_add(desc->origin, bounds.min),
        .bounds_max = fr_dvec3_add(desc->origin, bounds.max),
    };
    if (!object.name || !object.meshes || !FR_PUSH(scene->context, scene->objects, object)) {
        fr_free(scene->context, object.name);
        fr_free(scene->context, object.meshes);
        return FR_OUT_OF_MEMORY(error);
    }
    return FR_OK;
}
