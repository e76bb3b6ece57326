// Planes, boxes and spheres. The work is in double, where no product of a few floats overflows or vanishes.
#include "math/double.h"

static bool is_empty(fr_aabb box) {
    return !fr_detail_is_ordered(box.min, box.max);
}

// ---- Planes ---------------------------------------------------------------------------------------------------------

static fr_plane plane_through(fr_dvec3 point, fr_dvec3 normal) {
    const fr_vec3 unit = fr_vec3_from(fr_dvec3_normalize(normal));
    // From the rounded normal, so that the plane still passes through a point far from the origin.
    return (fr_plane){unit, (float)(0 - fr_dvec3_dot(fr_dvec3_from(unit), point))};
}

fr_plane fr_plane_from_point_normal(fr_vec3 point, fr_vec3 normal) {
    return plane_through(fr_dvec3_from(point), fr_dvec3_from(normal));
}

fr_plane fr_plane_from_points(fr_vec3 a, fr_vec3 b, fr_vec3 c) {
    const fr_dvec3 corner = fr_dvec3_from(a);
    return plane_through(
        corner, fr_dvec3_cross(fr_dvec3_sub(fr_dvec3_from(b), corner), fr_dvec3_sub(fr_dvec3_from(c), corner)));
}

fr_plane fr_plane_transform(fr_mat4 matrix, fr_plane plane) {
    const float *m = matrix.m;
    const fr_dvec3 x = {m[0], m[1], m[2]};
    const fr_dvec3 y = {m[4], m[5], m[6]};
    const fr_dvec3 z = {m[8], m[9], m[10]};
    const fr_dvec3 normal = fr_dvec3_from(plane.normal);
    // The cofactors times the determinant are a positive multiple of the inverse transpose.
    const fr_basis cofactors = {fr_dvec3_cross(y, z), fr_dvec3_cross(z, x), fr_dvec3_cross(x, y)};
    const double determinant = fr_dvec3_dot(x, cofactors.right);
    const fr_dvec3 point = fr_dmat4_transform_point(fr_dmat4_from(matrix), fr_dvec3_scale(normal, -plane.offset));
    return plane_through(point, fr_dvec3_scale(fr_basis_to_world(cofactors, normal), determinant));
}

static double distance_to(fr_plane plane, fr_vec3 point) {
    return fr_dvec3_dot(fr_dvec3_from(plane.normal), fr_dvec3_from(point)) + plane.offset;
}

float fr_plane_distance(fr_plane plane, fr_vec3 point) {
    return (float)distance_to(plane, point);
}

static fr_plane_side side_of_span(double least_distance, double greatest_distance) {
    return least_distance > 0 ? FR_PLANE_IN_FRONT : greatest_distance < 0 ? FR_PLANE_BEHIND : FR_PLANE_CROSSING;
}

static fr_vec3 choose_by_sign(fr_vec3 signs, fr_vec3 if_negative, fr_vec3 otherwise) {
    return (fr_vec3){signs.x < 0 ? if_negative.x : otherwise.x, signs.y < 0 ? if_negative.y : otherwise.y,
                     signs.z < 0 ? if_negative.z : otherwise.z};
}

fr_plane_side fr_plane_side_of_aabb(fr_plane plane, fr_aabb box) {
    if (is_empty(box)) {
        return FR_PLANE_BEHIND;
    }
    return side_of_span(distance_to(plane, choose_by_sign(plane.normal, box.max, box.min)),
                        distance_to(plane, choose_by_sign(plane.normal, box.min, box.max)));
}

fr_plane_side fr_plane_side_of_sphere(fr_plane plane, fr_sphere sphere) {
    const double distance = distance_to(plane, sphere.center);
    return sphere.radius < 0 ? FR_PLANE_BEHIND : side_of_span(distance - sphere.radius, distance + sphere.radius);
}

// ---- Boxes and spheres ----------------------------------------------------------------------------------------------

fr_aabb fr_aabb_from_points(const fr_vec3 *points, size_t count) {
    fr_dvec3 min = {INFINITY, INFINITY, INFINITY};
    fr_dvec3 max = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        min = fr_dvec3_min(min, fr_dvec3_from(points[i]));
        max = fr_dvec3_max(max, fr_dvec3_from(points[i]));
    }
    return (fr_aabb){fr_vec3_from(min), fr_vec3_from(max)};
}

// Arvo's method: each axis of the box adds its own least and greatest to each coordinate.
fr_aabb fr_detail_aabb_transform(fr_mat4 matrix, fr_aabb box) {
    if (is_empty(box)) {
        return box;
    }
    const float low[3] = {box.min.x, box.min.y, box.min.z};
    const float high[3] = {box.max.x, box.max.y, box.max.z};
    fr_dvec3 min = {matrix.m[12], matrix.m[13], matrix.m[14]};
    fr_dvec3 max = min;
    for (int axis = 0; axis < 3; axis++) {
        const fr_dvec3 image = {matrix.m[4 * axis], matrix.m[4 * axis + 1], matrix.m[4 * axis + 2]};
        const fr_dvec3 from_low = fr_dvec3_scale(image, low[axis]);
        const fr_dvec3 from_high = fr_dvec3_scale(image, high[axis]);
        min = fr_dvec3_add(min, fr_dvec3_min(from_low, from_high));
        max = fr_dvec3_add(max, fr_dvec3_max(from_low, from_high));
    }
    return (fr_aabb){fr_vec3_from(min), fr_vec3_from(max)};
}

bool fr_aabb_contains_point(fr_aabb box, fr_vec3 point) {
    return fr_aabb_intersects_aabb(box, (fr_aabb){point, point});
}

static bool within(fr_dvec3 a, fr_dvec3 b, double distance) {
    const fr_dvec3 apart = fr_dvec3_sub(a, b);
    return distance >= 0 && fr_dvec3_dot(apart, apart) <= distance * distance;
}

bool fr_aabb_intersects_sphere(fr_aabb box, fr_sphere sphere) {
    const fr_dvec3 center = fr_dvec3_from(sphere.center);
    const fr_dvec3 nearest = fr_dvec3_min(fr_dvec3_max(center, fr_dvec3_from(box.min)), fr_dvec3_from(box.max));
    return !is_empty(box) && within(center, nearest, sphere.radius);
}

bool fr_sphere_contains_point(fr_sphere sphere, fr_vec3 point) {
    return within(fr_dvec3_from(sphere.center), fr_dvec3_from(point), sphere.radius);
}
