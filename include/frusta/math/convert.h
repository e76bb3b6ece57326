// The same scene in another convention, or in another tool's world axes.
#ifndef FRUSTA_MATH_CONVERT_H
#define FRUSTA_MATH_CONVERT_H

#include "frusta/math/convention.h"

#ifdef __cplusplus
extern "C" {
#endif

// Given an invalid convention, space or set of axes, these fill in `error` and return zeros.

// ---- Between conventions --------------------------------------------------------------------------------------------

// Conversion keeps every point's place in NDC as the picture shows it, and its place between the near and far planes.
// Worlds of opposite hands differ by the sign of z. Triangles keep their winding in the picture, so reverse them if the
// two conventions differ in front_face.
typedef enum fr_space {
    FR_SPACE_WORLD = 1, // and a model's own space
    FR_SPACE_VIEW,
    FR_SPACE_CLIP, // and NDC
} fr_space;

// `matrix` takes `source` to `target`: world to world for a model matrix, world to view for a view, view to clip for a
// projection, and view to world for a camera's pose.
FR_API fr_mat4 fr_convert_matrix(fr_convention from, fr_convention to, fr_space source, fr_space target, fr_mat4 matrix,
                                 fr_error *error);
// In FR_SPACE_CLIP the point is in NDC. Directions and normals in the other spaces convert as points do.
FR_API fr_vec3 fr_convert_point(fr_convention from, fr_convention to, fr_space space, fr_vec3 point, fr_error *error);
FR_API fr_vec4 fr_convert_clip_point(fr_convention from, fr_convention to, fr_vec4 clip, fr_error *error);
// From what fr_project gives under `from` to what it gives under `to`, each with its fr_viewport_full.
FR_API fr_vec3 fr_convert_window_point(fr_convention from, fr_convention to, uint32_t width, uint32_t height,
                                       fr_vec3 window, fr_error *error);
// A model's orientation in the world.
FR_API fr_quat fr_convert_rotation(fr_convention from, fr_convention to, fr_quat rotation, fr_error *error);

// ---- Between world axes ---------------------------------------------------------------------------------------------

typedef enum fr_signed_axis {
    FR_NEGATIVE_Z = -3,
    FR_NEGATIVE_Y,
    FR_NEGATIVE_X,
    FR_POSITIVE_X = 1,
    FR_POSITIVE_Y,
    FR_POSITIVE_Z,
} fr_signed_axis;

// Where a character's own right hand, head and face point: each axis once, in either hand. Units are not converted.
typedef struct fr_world_axes {
    fr_signed_axis right, up, forward;
} fr_world_axes;

FR_API fr_world_axes fr_world_axes_gltf(void);
FR_API fr_world_axes fr_world_axes_blender(void); // facing -Y, towards its front view
FR_API fr_world_axes fr_world_axes_unity(void);
FR_API fr_world_axes fr_world_axes_unreal(void);
FR_API fr_world_axes fr_world_axes_ros(void);

// These only move numbers and change signs, so they are exact. Directions and normals convert as points do.
FR_API fr_vec3 fr_world_axes_convert_point(fr_world_axes from, fr_world_axes to, fr_vec3 point, fr_error *error);
FR_API fr_quat fr_world_axes_convert_rotation(fr_world_axes from, fr_world_axes to, fr_quat rotation, fr_error *error);
// A model matrix, for a model whose vertices are converted too.
FR_API fr_mat4 fr_world_axes_convert_matrix(fr_world_axes from, fr_world_axes to, fr_mat4 matrix, fr_error *error);
// The matrix that converts points. It is a mirror if the hands differ.
FR_API fr_mat4 fr_world_axes_change(fr_world_axes from, fr_world_axes to, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif
