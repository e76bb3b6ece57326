// Planes, rays, boxes and spheres, and where they meet. Shapes are closed: touching counts as meeting.
#ifndef FRUSTA_MATH_SHAPES_H
#define FRUSTA_MATH_SHAPES_H

#include "frusta/math/types.h"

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
// The least box around the image of a finite `box` under an affine matrix. An empty box stays empty.
FR_API fr_aabb fr_aabb_transform(fr_mat4 matrix, fr_aabb box);

FR_API bool fr_aabb_contains_point(fr_aabb box, fr_vec3 point);
FR_API bool fr_aabb_intersects_aabb(fr_aabb a, fr_aabb b);
FR_API bool fr_aabb_intersects_sphere(fr_aabb box, fr_sphere sphere);
FR_API bool fr_sphere_contains_point(fr_sphere sphere, fr_vec3 point);
FR_API bool fr_sphere_intersects_sphere(fr_sphere a, fr_sphere b);

// ---- Rays -----------------------------------------------------------------------------------------------------------

FR_API fr_vec3 fr_ray_at(fr_ray ray, float t);

// On a hit these write the least t at which the ray is in the shape, unless `t` is NULL. Boxes and spheres are solid,
// so a ray that starts inside one, or on a plane, hits at 0. A ray that slides along a box's face hits it. A ray with a
// zero direction is its origin alone.
FR_API bool fr_ray_intersects_plane(fr_ray ray, fr_plane plane, float *t);
FR_API bool fr_ray_intersects_aabb(fr_ray ray, fr_aabb box, float *t);
FR_API bool fr_ray_intersects_sphere(fr_ray ray, fr_sphere sphere, float *t);

// Hits either face, and never slips between triangles that share an edge or a vertex. Misses a triangle that has no
// area as the ray sees it. `weights`, which may be NULL, gets the shares of a, b and c in the point hit.
FR_API bool fr_ray_intersects_triangle(fr_ray ray, fr_vec3 a, fr_vec3 b, fr_vec3 c, float *t, fr_vec3 *weights);

#ifdef __cplusplus
}
#endif

#endif
