// Vectors in double: a model may lie too far from the origin for a float to place a camera in it.
#ifndef FRUSTA_VIEWER_VECTOR_H
#define FRUSTA_VIEWER_VECTOR_H

#include "frusta/math.h"

#include <math.h>

static inline fr_dvec3 add_scaled(fr_dvec3 a, fr_dvec3 b, double scale) {
    return (fr_dvec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline fr_dvec3 scaled(fr_dvec3 v, double scale) {
    return add_scaled((fr_dvec3){0}, v, scale);
}

static inline fr_dvec3 difference(fr_dvec3 a, fr_dvec3 b) {
    return add_scaled(a, b, -1);
}

static inline double dot(fr_dvec3 a, fr_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fr_dvec3 cross(fr_dvec3 a, fr_dvec3 b) {
    return (fr_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(fr_dvec3 v) {
    return hypot(hypot(v.x, v.y), v.z);
}

static inline fr_dvec3 unit(fr_dvec3 v) {
    const double size = length(v);
    return (fr_dvec3){v.x / size, v.y / size, v.z / size};
}

#endif
