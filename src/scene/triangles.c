// A scene's triangles, for a caller that draws or tests them itself.
#include "math/double.h"
#include "scene/scene.h"

static void copy_mesh(const fr_object *object, const fr_mesh *mesh, uint32_t first, fr_vec3 *positions,
                      uint32_t *indices) {
    const fr_dmat4 transform = fr_dmat4_from(object->transform);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const fr_dvec3 placed = fr_dmat4_transform_point(transform, fr_dvec3_from(mesh->positions[i]));
        positions[first + i] = fr_vec3_from(fr_dvec3_add(placed, object->origin));
    }
    const size_t mirrored = fr_mat4_determinant(object->transform) < 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->primitive_count; i += 3) {
        indices[i] = first + mesh->indices[i];
        indices[i + 1] = first + mesh->indices[i + 1 + mirrored];
        indices[i + 2] = first + mesh->indices[i + 2 - mirrored];
    }
}

uint32_t fr_scene_copy_triangles(const fr_scene *scene, fr_vec3 *positions, uint32_t *indices) {
    uint32_t written = 0;
    for (size_t i = 0; scene && positions && indices && i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        for (uint32_t m = 0; m < fr_object_meshes_shown(object); m++) {
            const fr_mesh *mesh = object->meshes[m];
            if (mesh->primitive == FR_TRIANGLES) {
                copy_mesh(object, mesh, written, positions, indices);
                written += mesh->vertex_count;
                indices += 3 * (size_t)mesh->primitive_count;
            }
        }
    }
    return written;
}
