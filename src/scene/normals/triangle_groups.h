// Finding the triangles that touch each group of consecutive points, by a counting sort.
#ifndef FRUSTA_SCENE_NORMALS_TRIANGLE_GROUPS_H
#define FRUSTA_SCENE_NORMALS_TRIANGLE_GROUPS_H

#include "base/memory.h"
#include "frusta/math.h"

// Few enough that all that meets at them stays in the cache.
#define FR_GROUP_POINTS 4096

#define FR_SPARE_TRIANGLES 32 // zeros after the last group, so that a reader can look ahead

// Triangles over points. A point is one place, where there may be several vertices.
typedef struct fr_welded_triangles {
    const fr_vec3 *positions;
    const uint32_t *indices;
    size_t triangle_count;
    const uint32_t *point_of; // each vertex; or NULL if each is its own point
    uint32_t point_count;
} fr_welded_triangles;

static inline uint32_t fr_point_of(const fr_welded_triangles *surface, uint32_t vertex) {
    return surface->point_of ? surface->point_of[vertex] : vertex;
}

// A triangle is in up to three groups, but in a mesh of any usual order nearly always in one.
typedef struct fr_triangle_groups {
    size_t count;
    uint32_t *triangles; // group after group, and in order within each
    uint32_t *starts;    // each group's, and one for the end
} fr_triangle_groups;

// False when there is no memory. Release the groups either way.
bool fr_group_triangles(const fr_context *context, const fr_welded_triangles *surface, fr_triangle_groups *groups);
void fr_triangle_groups_release(const fr_context *context, fr_triangle_groups *groups);

#endif
