// A mesh's arrays as a list, for what treats them all alike.
#ifndef FRUSTA_SCENE_MESH_ARRAYS_H
#define FRUSTA_SCENE_MESH_ARRAYS_H

#include "scene/scene.h"

#include <string.h>

#define FR_VERTEX_ARRAYS 7 // these come first, and the rest have an item for each primitive
#define FR_MESH_ARRAYS 10

typedef struct fr_mesh_array {
    void *field; // the mesh's pointer, which is of its items' type and so is moved as bytes
    size_t count, item_size;
} fr_mesh_array;

typedef struct fr_mesh_arrays {
    fr_mesh_array of[FR_MESH_ARRAYS];
} fr_mesh_arrays;

static inline fr_mesh_arrays fr_arrays_of(fr_mesh *mesh) {
    return (fr_mesh_arrays){{
        {&mesh->positions, mesh->vertex_count, sizeof *mesh->positions},
        {&mesh->normals, mesh->vertex_count, sizeof *mesh->normals},
        {&mesh->uvs, mesh->vertex_count, sizeof *mesh->uvs},
        {&mesh->second_uvs, mesh->vertex_count, sizeof *mesh->second_uvs},
        {&mesh->tangents, mesh->vertex_count, sizeof *mesh->tangents},
        {&mesh->colors, mesh->vertex_count, sizeof *mesh->colors},
        {&mesh->sources, mesh->vertex_count, sizeof *mesh->sources},
        {&mesh->indices, mesh->primitive_count, fr_corners_each(mesh->primitive) * sizeof *mesh->indices},
        {&mesh->faces, mesh->primitive_count, sizeof *mesh->faces},
        {&mesh->owners, mesh->primitive_count, sizeof *mesh->owners},
    }};
}

// NULL if the mesh has no such array.
static inline void *fr_array_items(fr_mesh_array array) {
    void *items = NULL;
    memcpy(&items, array.field, sizeof items);
    return items;
}

static inline void fr_array_point_at(fr_mesh_array array, void *items) {
    memcpy(array.field, &items, sizeof items);
}

// Whether the mesh is so small that a block for each array, or a draw of its own, would cost more than its data.
static inline bool fr_mesh_is_small(const fr_mesh *mesh) {
    return mesh->vertex_count <= 48 && mesh->primitive_count <= 64;
}

#endif
