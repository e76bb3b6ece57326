// What a matrix takes to a given place in NDC. A fixed NDC coordinate is a plane before the matrix, so two make a line
// and three a point. That needs no inverse, and finds a far plane at infinity exactly there.
#ifndef FRUSTA_MATH_PREIMAGE_H
#define FRUSTA_MATH_PREIMAGE_H

#include "math/builder.h"

// dot(normal, p) + offset, of any scale.
typedef struct fr_dplane {
    fr_dvec3 normal;
    double offset;
} fr_dplane;

// The clip coordinate `axis`, as a function of the point.
static inline fr_dplane fr_clip_coordinate(const fr_mat4 *to_clip, int axis) {
    const float *m = to_clip->m + axis;
    return (fr_dplane){{m[0], m[4], m[8]}, m[12]};
}

// Zero where NDC coordinate `axis` is `value`, and positive where it is greater.
static inline fr_dplane fr_preimage_plane(const fr_mat4 *to_clip, int axis, double value) {
    const fr_dplane coordinate = fr_clip_coordinate(to_clip, axis);
    const fr_dplane w = fr_clip_coordinate(to_clip, 3);
    return (fr_dplane){fr_dvec3_add_scaled(coordinate.normal, w.normal, -value), coordinate.offset - value * w.offset};
}

// The unit direction, away from the camera, of the line seen at an NDC x and y.
static inline fr_vec3 fr_preimage_direction(fr_convention convention, const fr_mat4 *to_clip, double x, double y) {
    const fr_dvec3 along =
        fr_dvec3_cross(fr_preimage_plane(to_clip, 0, x).normal, fr_preimage_plane(to_clip, 1, y).normal);
    const double w_rise = fr_dvec3_dot(along, fr_clip_coordinate(to_clip, 3).normal);
    const double z_rise = fr_dvec3_dot(along, fr_clip_coordinate(to_clip, 2).normal);
    // In perspective w grows with distance. Otherwise only depth tells which way is away.
    const double away = w_rise != 0 ? w_rise : convention.reversed_depth ? -z_rise : z_rise;
    return fr_vec3_from(fr_dvec3_normalize(fr_dvec3_scale(along, away < 0 ? -1 : 1)));
}

typedef enum fr_preimage {
    FR_PREIMAGE_NONE, // the matrix is singular, or a number is not finite
    FR_PREIMAGE_FINITE,
    FR_PREIMAGE_INFINITE, // or beyond
} fr_preimage;

// Writes `point` only if it is finite.
static inline fr_preimage fr_preimage_point(const fr_mat4 *to_clip, fr_dvec3 ndc, fr_vec3 *point) {
    const fr_dplane a = fr_preimage_plane(to_clip, 0, ndc.x);
    const fr_dplane b = fr_preimage_plane(to_clip, 1, ndc.y);
    const fr_dplane c = fr_preimage_plane(to_clip, 2, ndc.z);
    // Cramer's rule, which gives the point as numerator / denominator.
    const fr_dvec3 bc = fr_dvec3_cross(b.normal, c.normal);
    const double denominator = fr_dvec3_dot(a.normal, bc);
    fr_dvec3 numerator = fr_dvec3_scale(bc, -a.offset);
    numerator = fr_dvec3_add_scaled(numerator, fr_dvec3_cross(c.normal, a.normal), -b.offset);
    numerator = fr_dvec3_add_scaled(numerator, fr_dvec3_cross(a.normal, b.normal), -c.offset);

    // This is the matrix's determinant, and over the denominator it is the point's clip w.
    const fr_dplane w = fr_clip_coordinate(to_clip, 3);
    const double determinant = fr_dvec3_dot(w.normal, numerator) + w.offset * denominator;
    if (determinant == 0 || !isfinite(determinant)) {
        return FR_PREIMAGE_NONE;
    }
    const double ahead = determinant < 0 ? -denominator : denominator;
    if (!(fabs(numerator.x) + fabs(numerator.y) + fabs(numerator.z) < ahead * FLT_MAX)) {
        return FR_PREIMAGE_INFINITE;
    }
    const fr_dvec3 place = fr_dvec3_scale(numerator, 1 / denominator);
    *point = (fr_vec3){fr_entry(place.x), fr_entry(place.y), fr_entry(place.z)};
    return FR_PREIMAGE_FINITE;
}

#endif
