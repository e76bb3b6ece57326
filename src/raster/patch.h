// Triangles on the screen, which is all that binning, covering and shading see.
//
// A patch is a projected cluster, or the fan that the clipper made of one of a cluster's triangles. Patches are never
// stored: projecting one again in each tile is cheaper than the round trip through memory.
#ifndef FRUSTA_RASTER_PATCH_H
#define FRUSTA_RASTER_PATCH_H

#include "raster/geometry.h"
#include "raster/plan.h"

#include <stdalign.h>

#define FR_UNCLIPPED 0xff
#define FR_FAN_VERTICES 16 // three and one for each plane, with room for a polygon that rounding left not quite convex

// Enough to make the patch again.
typedef struct fr_patch_name {
    uint32_t draw; // in the plan
    uint32_t instance, cluster;
    uint32_t clipped; // the triangle's number in the cluster, or FR_UNCLIPPED
} fr_patch_name;

typedef struct fr_patch {
    alignas(64) fr_lanes position[2];   // snapped to whole subpixels; x is NaN at a vertex that needs the clipper
    fr_lanes exact[2];                  // before snapping
    fr_lanes depth, inverse_w;          // the depth is infinite at such a vertex
    fr_lanes clip[4];                   // of a cluster
    double weights[FR_FAN_VERTICES][3]; // of a fan: each vertex as a blend of the triangle's corners
    const int32_t *triangles;
    uint32_t triangle_count, vertex_count;
} fr_patch;

// Some of a patch's triangles.
typedef struct fr_triangle_set {
    uint64_t words[FR_CLUSTER_TRIANGLES / 64];
} fr_triangle_set;

static inline bool fr_set_is_empty(fr_triangle_set set) {
    return !(set.words[0] | set.words[1]);
}

static inline uint32_t fr_set_count(fr_triangle_set set) {
    return (uint32_t)(__builtin_popcountll(set.words[0]) + __builtin_popcountll(set.words[1]));
}

static inline fr_triangle_set fr_set_overlap(fr_triangle_set a, fr_triangle_set b) {
    return (fr_triangle_set){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

// Bit i of `bits` is triangle `first + i`. A vector's worth never straddles two words.
static inline fr_triangle_set fr_set_toggle(fr_triangle_set set, uint32_t first, uint32_t bits) {
    const uint64_t shifted = (uint64_t)bits << first % 64;
    return (fr_triangle_set){{set.words[0] ^ (first < 64 ? shifted : 0), set.words[1] ^ (first < 64 ? 0 : shifted)}};
}

static inline uint32_t fr_set_bits_from(fr_triangle_set set, uint32_t first) {
    return (uint32_t)((first < 64 ? set.words[0] : set.words[1]) >> first % 64);
}

// Removes and returns the lowest member. The set must not be empty.
static inline uint32_t fr_set_take(fr_triangle_set *set) {
    const uint32_t first =
        (uint32_t)(set->words[0] ? __builtin_ctzll(set->words[0]) : 64 + __builtin_ctzll(set->words[1]));
    *set = fr_set_toggle(*set, first, 1);
    return first;
}

// Cuts triangle `name.clipped` of a projected cluster to the depth range and the guard band. The fan may be empty.
void fr_clip_triangle(const fr_pass_plan *plan, fr_patch_name name, const fr_patch *cluster, fr_patch *fan);

#endif
