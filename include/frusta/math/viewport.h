// From clip space to the window, and back.
#ifndef FRUSTA_MATH_VIEWPORT_H
#define FRUSTA_MATH_VIEWPORT_H

#include "frusta/math/convention.h"
#include "frusta/math/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

// Window coordinates are the convention's own. They start at its window origin, and pixel i is sampled at i + 0.5 under
// FR_PIXEL_CENTER_HALF and at i otherwise. Their z is what the depth buffer holds.

// In window coordinates. The height may be negative.
typedef struct fr_viewport {
    float x, y, width, height;
    float min_depth, max_depth;
} fr_viewport;

// The viewport that fills a target the right way up, with depths 0..1.
FR_API fr_viewport fr_viewport_full(fr_convention convention, uint32_t width, uint32_t height);

// Where the rasterizer would draw `point`. Nothing is clipped: the place may be outside the viewport and its depths.
// In a perspective, a point level with the eye or behind it (clip w below FLT_MIN) has no place, and gives false and
// zeros. So does one whose place is too far out for floats.
FR_API bool fr_project(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec3 point, fr_vec3 *window);

// The point that fr_project takes to `window`. False and zeros if there is none: the depth is at or beyond infinity,
// the viewport has no extent, or `to_clip` is singular.
FR_API bool fr_unproject(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec3 window,
                         fr_vec3 *point);

// The ray of all that is seen at `window`. It starts on the near plane and has a unit direction, whatever the far plane
// and the order of depth. False and zeros if the viewport has no area or `to_clip` is singular.
FR_API bool fr_picking_ray(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec2 window,
                           fr_ray *ray);

// How far ahead of the eye, along the camera's axis, a depth in 0..1 lies: at most INFINITY, and 0 for the zero matrix.
// `projection` is perspective or orthographic, without the view.
FR_API float fr_depth_to_distance(fr_convention convention, fr_mat4 projection, float depth);

#ifdef __cplusplus
}
#endif

#endif
