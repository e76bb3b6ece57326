// The arithmetic of XNA 4.0 on the x87, for ports that must get the very same bits. Other code is better served by the
// rest of the library, which is faster and reports bad arguments.
//
// No flag of the caller's changes a result: not fast-math, nor the flushing of subnormals that it turns on, nor fused
// multiply-adds, nor link-time optimization. The rounding mode must be the default.
#ifndef FRUSTA_MATH_XNA_H
#define FRUSTA_MATH_XNA_H

#include "frusta/math/shapes.h"
#include "frusta/math/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// An fr_mat4 holds M11, M12 ... M44 in that order. The product does `a` first.
FR_API fr_mat4 fr_xna_matrix_multiply(fr_mat4 a, fr_mat4 b);
// A singular matrix gives infinities and NaNs. XNA's bits are on record only for scaled rotations about one axis.
FR_API fr_mat4 fr_xna_matrix_invert(fr_mat4 matrix);
FR_API fr_mat4 fr_xna_matrix_create_rotation_x(float radians);
FR_API fr_mat4 fr_xna_matrix_create_rotation_y(float radians);
FR_API fr_mat4 fr_xna_matrix_create_rotation_z(float radians);

// Never reads the fourth column, and so never divides by w.
FR_API fr_vec3 fr_xna_vector3_transform(fr_vec3 position, fr_mat4 matrix);
// Multiplies by the matrix itself, so a normal stays perpendicular only under rotation and uniform scale.
FR_API fr_vec3 fr_xna_vector3_transform_normal(fr_vec3 normal, fr_mat4 matrix);

FR_API float fr_xna_math_helper_to_radians(float degrees);
FR_API float fr_xna_math_helper_to_degrees(float radians);

// Depends on the order of the points, and may miss one by a rounding error. No points at all fills in `error` and gives
// the zero sphere.
FR_API fr_sphere fr_xna_bounding_sphere_create_from_points(const fr_vec3 *points, size_t count, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif
