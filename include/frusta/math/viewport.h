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

FR_API bool fr_detail_project(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec3 point,
                              fr_vec3 *window);

// Where the rasterizer would draw `point`. Nothing is clipped: the place may be outside the viewport and its depths.
// In a perspective, a point level with the eye or behind it (clip w below FLT_MIN) has no place, and gives false and
// zeros. So does one whose place is too far out for floats.
FR_DETAIL_INLINE bool fr_project(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec3 point,
                                 fr_vec3 *window) {
#if defined(FR_DETAIL_VECTORS)
    const fr_detail_float4x4 m = fr_detail_axes(to_clip);
    const fr_detail_float4 clip = point.x * m.x + point.y * m.y + point.z * m.z + m.w;
    const fr_detail_float4 w = FR_DETAIL_SWIZZLE(clip, 3, 3, 3, 3);
    const fr_detail_float4 area = fr_detail_load(&viewport); // x, y, width and height
    const float least = viewport.min_depth;
    const float depths = viewport.max_depth - least;
    const fr_detail_float4 origin =
        __builtin_shufflevector(area, fr_detail_make(least, least, least, least), 0, 1, 4, 4);
    const fr_detail_float4 size =
        __builtin_shufflevector(area, fr_detail_make(depths, depths, depths, depths), 2, 3, 4, 4);
    // A program keeps to one convention, so branches cost less than tables.
    fr_detail_float4 scale = size * 0.5F;
    fr_detail_float4 offset = origin + scale;
    if (convention.clip_depth != FR_CLIP_MINUS_W_TO_W) {
        scale = __builtin_shufflevector(scale, size, 0, 1, 6, 3);
        offset = __builtin_shufflevector(offset, origin, 0, 1, 6, 3);
    }
    if (!FR_DETAIL_LIKELY(convention.pixel_center != FR_PIXEL_CENTER_ENDS)) {
        scale -= fr_detail_make(0.5F, copysignf(0.5F, scale[1]), 0, 0);
        offset -= fr_detail_make(0.5F, 0.5F, 0, 0);
    }
    if (convention.viewport_y != convention.window_y) {
        scale *= fr_detail_make(1, -1, 1, 1);
    }
    // The last lane has w / w in it, which is NaN if w is infinite.
    const fr_detail_float4 place = clip / w * scale + offset;
    if (!FR_DETAIL_LIKELY(fr_detail_all(w >= FLT_MIN) && fr_detail_all(fr_detail_abs(place) <= FLT_MAX))) {
        *window = fr_vec3_make(0, 0, 0);
        return false;
    }
    *window = fr_vec3_make(place[0], place[1], place[2]);
    return true;
#else
    return fr_detail_project(convention, viewport, to_clip, point, window);
#endif
}

// The point that fr_project takes to `window`, worked in double, to the same bits under any flags. False and zeros if
// there is none: the depth is at or beyond infinity, the viewport has no extent, or `to_clip` is singular.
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
