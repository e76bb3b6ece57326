// The public calls that add to a scene: each checks its descriptor, and copies what it names.
#include "base/error.h"
#include "base/image.h"
#include "scene/bounds.h"
#include "scene/soup.h"

#include <string.h>

static fr_status check_finite(const float *values, size_t count, const char *field, fr_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is not finite", field);
        }
    }
    return FR_OK;
}

static char *copy_name(const fr_context *context, const char *name) {
    name = name ? name : "";
    return fr_alloc_copy(context, name, strlen(name) + 1, 1);
}

// ---- Images and materials -------------------------------------------------------------------------------------------

fr_status fr_scene_add_image(fr_scene *scene, const fr_image *image, const fr_scene_image **added, fr_error *error) {
    FR_REQUIRE(error, added);
    *added = NULL;
    FR_REQUIRE(error, scene);
    FR_TRY(fr_image_check(image, "image", error));
    if (image->format != FR_FORMAT_RGBA8_SRGB && image->format != FR_FORMAT_RGBA8) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "image.format must be FR_FORMAT_RGBA8_SRGB or FR_FORMAT_RGBA8");
    }
    fr_image copy;
    FR_TRY(fr_image_create(scene->context, image->width, image->height, image->format, &copy, error));
    for (size_t y = 0; y < copy.height; y++) {
        memcpy(fr_image_row(&copy, y), fr_image_row(image, y), copy.row_bytes);
    }
    return fr_scene_adopt_image(scene, &copy, added, error);
}

static fr_status check_material(const fr_scene *scene, const fr_material_desc *desc, fr_error *error) {
    const fr_vec3 color = desc->color;
    if (desc->has_color) {
        FR_TRY(check_finite((const float[]){color.x, color.y, color.z}, 3, "color", error));
        if (color.x < 0 || color.y < 0 || color.z < 0) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "color is negative");
        }
    } else if (color.x != 0 || color.y != 0 || color.z != 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "color is set, but has_color is false");
    }
    if (!(desc->transparency >= 0 && desc->transparency <= 1)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "transparency must be from 0 to 1");
    }
    const fr_material_map *map = &desc->color_map;
    if (map->image && !FR_SCENE_HOLDS(scene->images, map->image)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "color_map.image belongs to another scene");
    }
    FR_TRY(check_finite((const float[]){map->uv_scale.x, map->uv_scale.y}, 2, "color_map.uv_scale", error));
    return check_finite((const float[]){map->uv_offset.x, map->uv_offset.y}, 2, "color_map.uv_offset", error);
}

fr_status fr_scene_add_material(fr_scene *scene, const fr_material_desc *desc, const fr_material **added,
                                fr_error *error) {
    FR_REQUIRE(error, added);
    *added = NULL;
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    FR_TRY(check_material(scene, desc, error));

    fr_material material = {
        .index = (uint32_t)scene->materials.count,
        .name = copy_name(scene->context, desc->name),
        .color = desc->has_color ? desc->color : (fr_vec3){1, 1, 1},
        .alpha = 1 - desc->transparency,
        .color_map = desc->color_map,
    };
    if (material.color_map.uv_scale.x == 0 && material.color_map.uv_scale.y == 0) {
        material.color_map.uv_scale = (fr_vec2){1, 1};
    }
    fr_material *kept = fr_alloc_copy(scene->context, &material, 1, sizeof material);
    if (!material.name || !kept || !FR_PUSH(scene->context, scene->materials, kept)) {
        fr_free(scene->context, material.name);
        fr_free(scene->context, kept);
        return FR_OUT_OF_MEMORY(error);
    }
    *added = kept;
    return FR_OK;
}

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
        FR_TRY(check_finite(m, 16, "transform", error));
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
        .name = copy_name(scene->context, desc->name),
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
