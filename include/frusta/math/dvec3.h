// Vectors of three doubles, for places that may be too far from the world's origin for a float. Their operations mean
// what vector.h says of floats.
#ifndef FRUSTA_MATH_DVEC3_H
#define FRUSTA_MATH_DVEC3_H

#include "frusta/math/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

static inline fr_dvec3 fr_dvec3_make(double x, double y, double z) {
    const fr_dvec3 result = {x, y, z};
    return result;
}

// Exact.
static inline fr_dvec3 fr_dvec3_from(fr_vec3 v) {
    return fr_dvec3_make(v.x, v.y, v.z);
}

// Rounds each component.
static inline fr_vec3 fr_vec3_from(fr_dvec3 v) {
    return fr_vec3_make((float)v.x, (float)v.y, (float)v.z);
}

static inline bool fr_dvec3_is_zero(fr_dvec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool fr_dvec3_is_finite(fr_dvec3 v) {
    // MinGW's isfinite warns of a double under -Wconversion.
    return fabs(v.x) <= DBL_MAX && fabs(v.y) <= DBL_MAX && fabs(v.z) <= DBL_MAX;
}

static inline fr_dvec3 fr_dvec3_add(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline fr_dvec3 fr_dvec3_sub(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline fr_dvec3 fr_dvec3_scale(fr_dvec3 v, double factor) {
    return fr_dvec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static inline fr_dvec3 fr_dvec3_add_scaled(fr_dvec3 start, fr_dvec3 direction, double factor) {
    return fr_dvec3_add(start, fr_dvec3_scale(direction, factor));
}

static inline fr_dvec3 fr_dvec3_divide(fr_dvec3 v, double divisor) {
    return fr_dvec3_make(v.x / divisor, v.y / divisor, v.z / divisor);
}

static inline fr_dvec3 fr_dvec3_min(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_make(b.x < a.x ? b.x : a.x, b.y < a.y ? b.y : a.y, b.z < a.z ? b.z : a.z);
}

static inline fr_dvec3 fr_dvec3_max(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_make(b.x > a.x ? b.x : a.x, b.y > a.y ? b.y : a.y, b.z > a.z ? b.z : a.z);
}

static inline double fr_dvec3_dot(fr_dvec3 a, fr_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fr_dvec3 fr_dvec3_cross(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// 1, unless a sum of squares may have left the range of a double: then the power of two that brings its vector back.
static inline double fr_detail_rescaling(double squared) {
    return FR_DETAIL_LIKELY(squared > 1e-240 && squared < 1e240) ? 1 : squared < 1 ? ldexp(1, 600) : ldexp(1, -600);
}

static inline double fr_dvec3_length(fr_dvec3 v) {
    const double factor = fr_detail_rescaling(fr_dvec3_dot(v, v));
    if (factor == 1) {
        return sqrt(fr_dvec3_dot(v, v));
    }
    v = fr_dvec3_scale(v, factor);
    return sqrt(fr_dvec3_dot(v, v)) / factor;
}

static inline double fr_dvec3_distance(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_length(fr_dvec3_sub(a, b));
}

// Zero stays zero, and a vector along an axis becomes exactly that axis.
static inline fr_dvec3 fr_dvec3_normalize(fr_dvec3 v) {
    const double factor = fr_detail_rescaling(fr_dvec3_dot(v, v));
    if (factor != 1) {
        v = fr_dvec3_scale(v, factor);
    }
    return fr_dvec3_is_zero(v) ? v : fr_dvec3_divide(v, sqrt(fr_dvec3_dot(v, v)));
}

#ifdef __cplusplus
}
#endif

#endif
