// The plain structs that the math passes by value.
#ifndef FRUSTA_MATH_TYPES_H
#define FRUSTA_MATH_TYPES_H

#include "frusta/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fr_vec2 {
    float x, y;
} fr_vec2;

typedef struct fr_vec3 {
    float x, y, z;
} fr_vec3;

typedef struct fr_vec4 {
    float x, y, z, w;
} fr_vec4;

// For places in the world, which may be too far from its origin for a float.
typedef struct fr_dvec3 {
    double x, y, z;
} fr_dvec3;

// The translation is at 12..14. These are the sixteen floats of a row-vector matrix stored by rows (XNA) and of a
// column-vector matrix stored by columns (GLM, glTF), so they upload as they are.
typedef struct fr_mat4 {
    float m[16];
} fr_mat4;

// The upper left of an fr_mat4, laid out the same way: m[0..2] is where the X axis goes.
typedef struct fr_mat3 {
    float m[9];
} fr_mat3;

// x i + y j + z k + w. The identity is (0, 0, 0, 1).
typedef struct fr_quat {
    float x, y, z, w;
} fr_quat;

#ifdef __cplusplus
}
#endif

#endif
