// Primitives in clusters: small enough that a cluster's vertices fit in a few registers, and compact enough that whole
// clusters can be culled.
#ifndef FRUSTA_RASTER_GEOMETRY_H
#define FRUSTA_RASTER_GEOMETRY_H

#include "frusta/raster.h"

#define FR_CLUSTER_VERTICES FR_BATCH
#define FR_CLUSTER_TRIANGLES 128
#define FR_WIDEST_VECTOR 16 // lanes; arrays that kernels read or write past their end have this many to spare

// Kernels load its fields four at a time.
typedef struct fr_cluster {
    fr_vec3 center; // of a sphere around the vertices
    float radius;
    fr_vec3 cone_axis; // of a cone around the triangles' normals
    float cone_cosine; // not above zero if there is no useful cone
    // About the centre, in radii: the vertices also lie in a slab, and in a box along the model's axes.
    fr_vec3 slab_normal; // its largest component is 1
    float slab_reach;
    fr_vec3 box_reach;
    float longest_edge;
    uint32_t triangle_count, vertex_count, first_triangle;
} fr_cluster;

// A triangle in one word: its three corners and then its own number, a byte each, all counted within the cluster.
// A line repeats its second corner, and a point its only one.
#define FR_PACK_TRIANGLE(a, b, c, number) ((int32_t)((a) | (b) << 8 | (c) << 16 | (number) << 24))

static inline uint32_t fr_triangle_corner(int32_t triangle, int corner) {
    return (uint32_t)triangle >> 8 * corner & (FR_CLUSTER_VERTICES - 1);
}

// A spare bit of a packed triangle. The vertex that came first in the caller's list is always corner 0. The last is
// corner 1 if this is set, and otherwise corner 2.
#define FR_MIDDLE_CORNER_CAME_LAST (1 << 15)

static inline uint32_t fr_provoking_vertex(int32_t triangle, bool last) {
    return fr_triangle_corner(triangle, !last ? 0 : triangle & FR_MIDDLE_CORNER_CAME_LAST ? 1 : 2);
}

struct fr_geometry {
    fr_context *context;
    uint32_t corner_count; // of a primitive
    bool has_positions;    // in the first three components; without them, clusters have no bounds
    struct {
        uint32_t first, count; // components; the count is 0 if no attribute has the role
    } roles[FR_ROLE_COLOR + 1];
    uint32_t cluster_count;
    uint32_t component_count; // floats a vertex
    fr_cluster *clusters;
    int32_t *triangles;      // packed, cluster after cluster
    uint32_t *primitive_ids; // for each of those, its place in the caller's list
    fr_lanes *vertices;      // for each cluster, an array for each component; spare lanes repeat the first vertex
};

static inline const fr_lanes *fr_cluster_vertices(const fr_geometry *geometry, size_t cluster) {
    return (const fr_lanes *)geometry->vertices + cluster * geometry->component_count;
}

static inline void fr_prefetch(const void *memory, size_t size) {
#pragma GCC unroll 12
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch((const char *)memory + offset);
        __asm__ volatile(""); // or GCC finds that the loop has no effect, and drops it
    }
}

// Starts fetching what projecting a cluster will read.
static inline void fr_cluster_prefetch(const fr_geometry *geometry, size_t index) {
    if (geometry->has_positions) {
        fr_prefetch(fr_cluster_vertices(geometry, index), 3 * sizeof(fr_lanes));
    }
    fr_prefetch(geometry->triangles + geometry->clusters[index].first_triangle,
                FR_CLUSTER_TRIANGLES * 3 / 4 * sizeof(int32_t));
}

#endif
