// The public calls that add meshes and objects, or replace a mesh: each checks its descriptor, and copies what it
// names.
#include "base/error.h"
#include "base/limits.h"
#include "scene/collection.h"
#include "scene/framed.h"
#include "scene/soup.h"
#include "scene/spacing.h"
#include "scene/stand_ins.h"

#include <float.h>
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
    const void *const given[FR_ATTRIBUTE_COUNT] = {desc->positions, desc->normals,    desc->uvs,
                                                   desc->colors,    desc->second_uvs, desc->tangents};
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

// The part's mesh is added to the scene, unless it is loose.
static fr_status make_mesh(fr_scene *scene, const fr_mesh_desc *desc, fr_part *part, fr_error *error) {
    FR_REQUIRE(error, desc);
    FR_TRY(check_mesh(scene, desc, error));
    fr_soup soup;
    if (!copy_geometry(scene->context, desc, &soup)) {
        fr_soup_release(scene->context, &soup);
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    part->material = desc->material;
    size_t left_out = 0;
    FR_TRY(fr_scene_add_soup(scene, &soup, part, 1, &left_out, error));
    if (left_out == corners_of(desc) / fr_corners_each(desc->primitive)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "positions: every primitive has a corner that is not finite");
    }
    if (left_out > 0) {
        fr_warn(scene->context, "positions: left out %zu of the primitives, for a corner that is not finite", left_out);
    }
    return FR_OK;
}

fr_status fr_scene_add_mesh(fr_scene *scene, const fr_mesh_desc *desc, const fr_mesh **added, fr_error *error) {
    FR_REQUIRE(error, added);
    *added = NULL;
    FR_REQUIRE(error, scene);
    fr_part part = {0};
    FR_TRY(make_mesh(scene, desc, &part, error));
    *added = part.mesh;
    return FR_OK;
}

static void measure_users(fr_scene *scene, const fr_mesh *mesh) {
    for (fr_object *object = scene->objects.items; object < scene->objects.items + scene->objects.count; object++) {
        bool uses = false;
        for (uint32_t i = 0; i < object->mesh_count; i++) {
            uses |= object->meshes[i] == mesh || object->meshes[i]->lender == mesh;
        }
        if (uses) {
            fr_object_measure(scene->context, object);
        }
    }
}

fr_status fr_scene_replace_mesh(fr_scene *scene, const fr_mesh *mesh, const fr_mesh_desc *desc, fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, mesh);
    if (!FR_SCENE_HOLDS(scene->meshes, mesh)) {
        return FR_INVALID(error, "mesh", " belongs to another scene");
    }
    fr_mesh made = {0};
    FR_TRY(make_mesh(scene, desc, &(fr_part){.loose = &made}, error));
    if (!fr_mesh_choose_framed(scene->context, &made)) {
        fr_mesh_release(scene->context, &made);
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    made.point_spacing = fr_estimate_point_spacing(&made);
    made.index = mesh->index;
    made.life = mesh->life;
    made.revision = mesh->revision + 1;
    fr_mesh_release(scene->context, scene->meshes.items[made.index]);
    *scene->meshes.items[made.index] = made;
    scene->edition++;
    fr_scene_follow_lenders(scene);
    measure_users(scene, mesh);
    fr_scene_collect(scene);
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
    return fr_dvec3_fits_float(desc->origin)
               ? FR_OK
               : FR_FAIL(error, FR_ERROR_ARGUMENT, "origin is not finite, or is past the range of a float");
}

fr_status fr_scene_add_object(fr_scene *scene, const fr_object_desc *desc, fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    FR_TRY(check_object(scene, desc, error));

    const fr_scene_mark mark = fr_scene_get_mark(scene);
    const fr_object object = {
        .name = fr_scene_keep_name(scene, desc->name),
        .meshes = fr_arena_copy(scene->context, &scene->arena, desc->meshes, desc->mesh_count, sizeof(const fr_mesh *)),
        .mesh_count = desc->mesh_count,
        .transform = desc->transform ? *desc->transform : fr_mat4_identity(),
        .origin = desc->origin,
    };
    if (!object.name || !object.meshes || !fr_scene_append_object(scene, &object)) {
        fr_scene_roll_back(scene, mark);
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    return FR_OK;
}
