// Cutting primitives to the depth range and the guard band.
#ifndef FRUSTA_RASTER_CLIP_H
#define FRUSTA_RASTER_CLIP_H

#include "raster/patch.h"

#define FR_FAN_VERTICES 16 // three and one for each plane, with room for a polygon that rounding left not quite convex

// One lane of a derived patch.
typedef struct fr_screen_vertex {
    float position[2], exact[2];
    float depth, inverse_w;
    double weights[3];
} fr_screen_vertex;

// A corner of a packed primitive, where the cluster has it.
static inline fr_screen_vertex fr_cluster_corner(const fr_patch *cluster, int32_t primitive, int corner) {
    const uint32_t i = fr_triangle_corner(primitive, corner);
    return (fr_screen_vertex){
        .position = {cluster->position[0][i], cluster->position[1][i]},
        .exact = {cluster->exact[0][i], cluster->exact[1][i]},
        .depth = cluster->depth[i],
        .inverse_w = cluster->inverse_w[i],
        .weights = {corner == 0, corner == 1, corner == 2},
    };
}

// Both return how many vertices are left: a convex polygon's, or a segment's two, or none.
uint32_t fr_clip_triangle(const fr_draw_plan *draw, fr_patch_name name, const fr_patch *cluster, int32_t primitive,
                          fr_screen_vertex result[FR_FAN_VERTICES]);
// From corner `first` of the primitive to the next.
uint32_t fr_clip_segment(const fr_draw_plan *draw, fr_patch_name name, const fr_patch *cluster, int32_t primitive,
                         int first, fr_screen_vertex result[2]);

#endif
