// Planes, rays, boxes and spheres, and where they meet. Shapes are closed: touching counts as meeting.
#ifndef FRUSTA_MATH_SHAPES_H
#define FRUSTA_MATH_SHAPES_H

#include "frusta/math/matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

// The points p with dot(normal, p) + offset = 0. The normal has unit length and points to the front.
typedef struct fr_plane {
    fr_vec3 normal;
    float offset;
} fr_plane;

// The points origin + t * direction for t >= 0. The direction may have any length; t is a distance if that is 1.
typedef struct fr_ray {
    fr_vec3 origin, direction;
} fr_ray;

// A box along the axes. It is empty, and meets nothing, if min exceeds max on any of them.
typedef struct fr_aabb {
    fr_vec3 min, max;
} fr_aabb;

// It is empty, and meets nothing, if the radius is negative.
typedef struct fr_sphere {
    fr_vec3 center;
    float radius;
} fr_sphere;

// Whether each coordinate of `a` is at most that of `b`.
static inline bool fr_detail_is_ordered(fr_vec3 a, fr_vec3 b) {
    return a.x <= b.x && a.y <= b.y && a.z <= b.z;
}

// ---- Planes ---------------------------------------------------------------------------------------------------------

// Where no plane is defined (a zero normal, points in a line, a singular matrix) these return the zero plane, which no
// ray hits.

// `normal` may have any length.
FR_API fr_plane fr_plane_from_point_normal(fr_vec3 point, fr_vec3 normal);
// The normal lies along cross(b - a, c - a).
FR_API fr_plane fr_plane_from_points(fr_vec3 a, fr_vec3 b, fr_vec3 c);
// By an affine matrix. What was in front stays in front, even in a mirror.
FR_API fr_plane fr_plane_transform(fr_mat4 matrix, fr_plane plane);

// Positive in front, negative behind.
FR_API float fr_plane_distance(fr_plane plane, fr_vec3 point);

typedef enum fr_plane_side {
    FR_PLANE_BEHIND = -1,
    FR_PLANE_CROSSING, // or touching
    FR_PLANE_IN_FRONT,
} fr_plane_side;

// An empty shape is behind every plane.
FR_API fr_plane_side fr_plane_side_of_aabb(fr_plane plane, fr_aabb box);
FR_API fr_plane_side fr_plane_side_of_sphere(fr_plane plane, fr_sphere sphere);

// ---- Boxes and spheres ----------------------------------------------------------------------------------------------

// No points give an empty box.
FR_API fr_aabb fr_aabb_from_points(const fr_vec3 *points, size_t count);

FR_API FR_DETAIL_RARE fr_aabb fr_detail_aabb_transform(fr_mat4 matrix, fr_aabb box);

// The least box around the image of `box` under an affine matrix. An empty box stays empty.
FR_DETAIL_INLINE fr_aabb fr_aabb_transform(fr_mat4 matrix, fr_aabb box) {
#if defined(FR_DETAIL_VECTORS)
    // Arvo's method: each axis of the box adds its own least and greatest to each coordinate.
    const fr_detail_float4x4 m = fr_detail_axes(matrix);
    const fr_detail_float4 low[3] = {m.x * box.min.x, m.y * box.min.y, m.z * box.min.z};
    const fr_detail_float4 high[3] = {m.x * box.max.x, m.y * box.max.y, m.z * box.max.z};
    fr_detail_float4 min = m.w;
    fr_detail_float4 max = m.w;
    for (int i = 0; i < 3; i++) {
        const fr_detail_int4 rises = low[i] < high[i];
        min += fr_detail_select(rises, low[i], high[i]);
        max += fr_detail_select(rises, high[i], low[i]);
    }
    if (FR_DETAIL_LIKELY(fr_detail_is_ordered(box.min, box.max) && fr_detail_all(max - min < INFINITY))) {
        const fr_aabb around = {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
        return around;
    }
#endif
    return fr_detail_aabb_transform(matrix, box);
}

FR_API bool fr_aabb_contains_point(fr_aabb box, fr_vec3 point);
FR_API bool fr_aabb_intersects_sphere(fr_aabb box, fr_sphere sphere);
FR_API bool fr_sphere_contains_point(fr_sphere sphere, fr_vec3 point);

static inline bool fr_aabb_intersects_aabb(fr_aabb a, fr_aabb b) {
    return fr_detail_is_ordered(a.min, b.max) && fr_detail_is_ordered(b.min, a.max) &&
           fr_detail_is_ordered(a.min, a.max) && fr_detail_is_ordered(b.min, b.max);
}

static inline bool fr_sphere_intersects_sphere(fr_sphere a, fr_sphere b) {
    // Most pairs are apart by far more than floats can get wrong.
    const fr_vec3 apart = fr_vec3_sub(a.center, b.center);
    const float reach = a.radius + b.radius;
    if (fr_vec3_dot(apart, apart) > 1.00001F * reach * reach + 1e-30F) {
        return false;
    }
    // In double no square overflows or vanishes.
    const double x = (double)a.center.x - b.center.x;
    const double y = (double)a.center.y - b.center.y;
    const double z = (double)a.center.z - b.center.z;
    const double sum = (double)a.radius + b.radius;
    return a.radius >= 0 && b.radius >= 0 && x * x + y * y + z * z <= sum * sum;
}

// ---- Rays -----------------------------------------------------------------------------------------------------------

FR_API fr_vec3 fr_ray_at(fr_ray ray, float t);

// On a hit these write the least t at which the ray is in the shape, unless `t` is NULL. Boxes and spheres are solid,
// so a ray that starts inside one, or on a plane, hits at 0. A ray that slides along a box's face hits it. A ray with a
// zero direction is its origin alone.
FR_API bool fr_ray_intersects_plane(fr_ray ray, fr_plane plane, float *t);
FR_API bool fr_ray_intersects_aabb(fr_ray ray, fr_aabb box, float *t);
FR_API bool fr_ray_intersects_sphere(fr_ray ray, fr_sphere sphere, float *t);

// Hits either face, and never slips between triangles that share an edge or a vertex. Misses a triangle that has no
// area as the ray sees it. `weights`, which may be NULL, gets the shares of a, b and c in the point hit. It is worked
// in double, to the same bits under any flags.
FR_API bool fr_ray_intersects_triangle(fr_ray ray, fr_vec3 a, fr_vec3 b, fr_vec3 c, float *t, fr_vec3 *weights);

#ifdef __cplusplus
}
#endif

#endif
