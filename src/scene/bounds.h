// Axis-aligned boxes in double.
#ifndef FRUSTA_SCENE_BOUNDS_H
#define FRUSTA_SCENE_BOUNDS_H

#include "math/double.h"
#include "scene/scene.h"

typedef struct fr_bounds {
    fr_dvec3 min, max;
} fr_bounds;

static inline fr_bounds fr_bounds_empty(void) {
    return (fr_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline fr_bounds fr_bounds_union(fr_bounds a, fr_bounds b) {
    return (fr_bounds){fr_dvec3_min(a.min, b.min), fr_dvec3_max(a.max, b.max)};
}

static inline fr_bounds fr_bounds_with_point(fr_bounds bounds, fr_dvec3 point) {
    return fr_bounds_union(bounds, (fr_bounds){point, point});
}

static inline bool fr_bounds_is_empty(fr_bounds bounds) {
    return bounds.min.x > bounds.max.x;
}

// Bits 0, 1 and 2 of `corner` choose the greater x, y and z.
static inline fr_dvec3 fr_bounds_corner(fr_bounds bounds, int corner) {
    return (fr_dvec3){corner & 1 ? bounds.max.x : bounds.min.x, corner & 2 ? bounds.max.y : bounds.min.y,
                      corner & 4 ? bounds.max.z : bounds.min.z};
}

static inline fr_dvec3 fr_bounds_middle(fr_bounds bounds) {
    return fr_dvec3_midpoint(bounds.min, bounds.max);
}

static inline double fr_bounds_diagonal(fr_bounds bounds) {
    return fr_dvec3_length(fr_dvec3_sub(bounds.max, bounds.min));
}

// The point of the box that is nearest to `point`.
static inline fr_dvec3 fr_bounds_nearest(fr_bounds bounds, fr_dvec3 point) {
    return fr_dvec3_min(fr_dvec3_max(point, bounds.min), bounds.max);
}

static inline fr_bounds fr_framed_bounds_of(const fr_scene_summary *summary) {
    return (fr_bounds){summary->framed_min, summary->framed_max};
}

// On the calling thread. The points must be finite.
fr_bounds fr_bounds_of_run(const fr_vec3 *points, size_t count);
// Of those whose byte in `mask` is not 0. `mask` and `transform` may be NULL. None of these allocates.
fr_bounds fr_bounds_of_points(const fr_context *context, const fr_vec3 *points, const uint8_t *mask, size_t count,
                              const fr_dmat4 *transform);
// Sets the mesh's bounds from its positions.
void fr_mesh_measure(const fr_context *context, fr_mesh *mesh);

#endif
