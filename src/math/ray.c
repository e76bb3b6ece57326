// Where rays meet shapes.
#include "math/double.h"

#include <float.h>

fr_vec3 fr_ray_at(fr_ray ray, float t) {
    return fr_vec3_from(fr_dvec3_add_scaled(fr_dvec3_from(ray.origin), fr_dvec3_from(ray.direction), t));
}

// It is a hit if `found` is on the ray, and a float can hold it.
static bool report(double found, float *t) {
    if (!(found >= 0 && found <= FLT_MAX)) {
        return false;
    }
    if (t) {
        *t = fabsf((float)found); // never -0
    }
    return true;
}

bool fr_ray_intersects_plane(fr_ray ray, fr_plane plane, float *t) {
    const fr_dvec3 normal = fr_dvec3_from(plane.normal);
    const double height = fr_dvec3_dot(normal, fr_dvec3_from(ray.origin)) + plane.offset;
    const double climb = fr_dvec3_dot(normal, fr_dvec3_from(ray.direction));
    if (height == 0) {
        return !fr_dvec3_is_zero(normal) && report(0, t);
    }
    return climb != 0 && report(-height / climb, t);
}

typedef struct interval {
    double enter, leave;
} interval;

// Narrows `inside` to where one coordinate is in low..high, and tells whether anything is left.
static bool cross_slab(double origin, double direction, double low, double high, interval *inside) {
    if (direction == 0) {
        return low <= origin && origin <= high;
    }
    const double enter = ((direction > 0 ? low : high) - origin) / direction;
    const double leave = ((direction > 0 ? high : low) - origin) / direction;
    inside->enter = enter < inside->enter ? inside->enter : enter;
    inside->leave = leave > inside->leave ? inside->leave : leave;
    return low <= high && inside->enter <= inside->leave;
}

bool fr_ray_intersects_aabb(fr_ray ray, fr_aabb box, float *t) {
    interval inside = {0, INFINITY};
    return cross_slab(ray.origin.x, ray.direction.x, box.min.x, box.max.x, &inside) &&
           cross_slab(ray.origin.y, ray.direction.y, box.min.y, box.max.y, &inside) &&
           cross_slab(ray.origin.z, ray.direction.z, box.min.z, box.max.z, &inside) && report(inside.enter, t);
}

bool fr_ray_intersects_sphere(fr_ray ray, fr_sphere sphere, float *t) {
    if (sphere.radius < 0) {
        return false;
    }
    const fr_dvec3 direction = fr_dvec3_from(ray.direction);
    const fr_dvec3 to_center = fr_dvec3_sub(fr_dvec3_from(sphere.center), fr_dvec3_from(ray.origin));
    const double radius_squared = (double)sphere.radius * sphere.radius;
    const double outside = fr_dvec3_dot(to_center, to_center) - radius_squared;
    if (outside <= 0) {
        return report(0, t);
    }
    // Taken from the distance by which the line misses the centre, the discriminant holds for a small, distant sphere.
    const fr_dvec3 miss = fr_dvec3_cross(to_center, direction);
    const double discriminant = radius_squared * fr_dvec3_dot(direction, direction) - fr_dvec3_dot(miss, miss);
    const double approach = fr_dvec3_dot(to_center, direction);
    return approach > 0 && discriminant >= 0 && report(outside / (approach + sqrt(discriminant)), t);
}

// ---- Triangles: Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013 --------------------------------

static int longest_axis(fr_vec3 v) {
    return fabsf(v.x) > fabsf(v.y) && fabsf(v.x) > fabsf(v.z) ? 0 : fabsf(v.y) > fabsf(v.z) ? 1 : 2;
}

static inline fr_dvec3 with_axis_last(fr_vec3 v, int axis) {
    return axis == 0 ? (fr_dvec3){v.y, v.z, v.x} : axis == 1 ? (fr_dvec3){v.z, v.x, v.y} : fr_dvec3_from(v);
}

// The point in a sheared space where the ray runs along z. A vertex gets the same place in each of its triangles.
static inline fr_dvec3 as_ray_sees(fr_dvec3 origin, fr_dvec3 direction, fr_dvec3 point) {
    const fr_dvec3 p = fr_dvec3_sub(point, origin);
    return (fr_dvec3){p.x * direction.z - p.z * direction.x, p.y * direction.z - p.z * direction.y, p.z};
}

bool fr_ray_intersects_triangle(fr_ray ray, fr_vec3 a, fr_vec3 b, fr_vec3 c, float *t, fr_vec3 *weights) {
    const int axis = longest_axis(ray.direction);
    const fr_dvec3 origin = with_axis_last(ray.origin, axis);
    const fr_dvec3 direction = with_axis_last(ray.direction, axis);
    const fr_dvec3 p = as_ray_sees(origin, direction, with_axis_last(a, axis));
    const fr_dvec3 q = as_ray_sees(origin, direction, with_axis_last(b, axis));
    const fr_dvec3 r = as_ray_sees(origin, direction, with_axis_last(c, axis));
    const fr_dvec3 areas = fr_dvec3_cross((fr_dvec3){p.x, q.x, r.x}, (fr_dvec3){p.y, q.y, r.y});
    const bool some_negative = areas.x < 0 || areas.y < 0 || areas.z < 0;
    const bool some_positive = areas.x > 0 || areas.y > 0 || areas.z > 0;
    if (some_negative == some_positive) {
        return false;
    }
    const double area = areas.x + areas.y + areas.z;
    if (!report(fr_dvec3_dot(areas, (fr_dvec3){p.z, q.z, r.z}) / (area * direction.z), t)) {
        return false;
    }
    if (weights) {
        *weights = fr_vec3_from(fr_dvec3_divide(areas, area));
    }
    return true;
}
