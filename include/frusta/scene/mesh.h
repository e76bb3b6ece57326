// Meshes, and the objects that place them in the world.
#ifndef FRUSTA_PUBLIC_SCENE_MESH_H
#define FRUSTA_PUBLIC_SCENE_MESH_H

#include "frusta/scene/material.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fr_mesh fr_mesh;

typedef enum fr_primitive {
    FR_TRIANGLES = 0, // counter-clockwise seen from the front
    FR_LINES,
    FR_POINTS,
} fr_primitive;

typedef struct fr_mesh_desc {
    fr_primitive primitive;
    uint32_t vertex_count;
    const fr_vec3 *positions;    // primitives with a corner that is not finite are left out, with a warning
    const fr_vec3 *normals;      // default, for triangles: computed, smooth but for sharp edges
    const fr_vec2 *uvs;          // optional
    const fr_vec2 *second_uvs;   // optional
    const fr_vec4 *tangents;     // the bitangent is w times cross(normal, xyz); default: computed, for a normal map
    const fr_vec4 *colors;       // optional; linear RGBA
    size_t index_count;          // 3 a triangle, 2 a line, 1 a point
    const uint32_t *indices;     // default: the vertices in order
    const fr_material *material; // default: the vertex colours, or without them the renderer's default colour
} fr_mesh_desc;

FR_API fr_status fr_scene_add_mesh(fr_scene *scene, const fr_mesh_desc *desc, const fr_mesh **added, fr_error *error);

// Meshes placed in the world. A mesh may stand in any number of objects.
typedef struct fr_object_desc {
    const char *name;
    const fr_mesh *const *meshes;
    uint32_t mesh_count;
    const fr_mat4 *transform; // affine; default: identity
    fr_dvec3 origin;          // added after `transform`, in double, so that a distant model keeps its detail
} fr_object_desc;

FR_API fr_status fr_scene_add_object(fr_scene *scene, const fr_object_desc *desc, fr_error *error);

// Copies out the triangles of all the objects that are not hidden as one mesh in the world, each counter-clockwise from
// its front. The arrays need room for the summary's `vertices`, and for three times its `triangles`. Returns the number
// of positions written.
FR_API uint32_t fr_scene_copy_triangles(const fr_scene *scene, fr_vec3 *positions, uint32_t *indices);

#ifdef __cplusplus
}
#endif

#endif
