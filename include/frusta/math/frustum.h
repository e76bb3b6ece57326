// What a camera can see: the frustum as planes and corners, and polygons cut to fit it.
#ifndef FRUSTA_MATH_FRUSTUM_H
#define FRUSTA_MATH_FRUSTUM_H

#include "frusta/math/convention.h"
#include "frusta/math/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

// As seen in the picture, whichever way NDC y and depth run.
typedef enum fr_frustum_side {
    FR_FRUSTUM_LEFT,
    FR_FRUSTUM_RIGHT,
    FR_FRUSTUM_BOTTOM,
    FR_FRUSTUM_TOP,
    FR_FRUSTUM_NEAR,
    FR_FRUSTUM_FAR,
} fr_frustum_side;

// The normals point inward. A far plane at infinity has a zero normal and the offset FLT_MAX: all is in front of it.
typedef struct fr_frustum {
    fr_plane planes[6]; // by fr_frustum_side
} fr_frustum;

#if defined(FR_DETAIL_VECTORS)
// Clears `*moderate` if floats cannot hold the squared length of the normal.
FR_DETAIL_INLINE fr_plane fr_detail_unit_plane(fr_detail_float4 plane, bool *moderate) {
    const fr_detail_float4 squares = plane * plane;
    const float squared_length = squares[0] + squares[1] + squares[2];
    *moderate = *moderate && fr_detail_is_moderate(squared_length);
    plane /= sqrtf(squared_length);
    const fr_plane unit = {{plane[0], plane[1], plane[2]}, plane[3]};
    return unit;
}
#endif

FR_API fr_frustum fr_detail_frustum_from_matrix(fr_convention convention, fr_mat4 to_clip);

// The frustum, in the space that `to_clip` starts from: view space for a projection, the world for view then
// projection. The zero matrix of a failed builder gives a frustum that holds nothing.
FR_DETAIL_INLINE fr_frustum fr_frustum_from_matrix(fr_convention convention, fr_mat4 to_clip) {
#if defined(FR_DETAIL_VECTORS)
    // Gribb and Hartmann's planes: w plus and minus each other clip coordinate.
    const fr_detail_float4x4 m = fr_detail_axes(to_clip);
    const fr_detail_float4x4 clip = fr_detail_transpose(m.x, m.y, m.z, m.w);
    const fr_detail_float4 upward = convention.ndc_y == FR_Y_UP ? clip.y : -clip.y;
    const fr_detail_float4 least_z = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? clip.w + clip.z : clip.z;
    const fr_detail_float4 greatest_z = clip.w - clip.z;
    bool moderate = true;
    const fr_frustum frustum = {{
        fr_detail_unit_plane(clip.w + clip.x, &moderate),
        fr_detail_unit_plane(clip.w - clip.x, &moderate),
        fr_detail_unit_plane(clip.w + upward, &moderate),
        fr_detail_unit_plane(clip.w - upward, &moderate),
        fr_detail_unit_plane(convention.reversed_depth ? greatest_z : least_z, &moderate),
        fr_detail_unit_plane(convention.reversed_depth ? least_z : greatest_z, &moderate),
    }};
    if (FR_DETAIL_LIKELY(moderate)) {
        return frustum;
    }
#endif
    return fr_detail_frustum_from_matrix(convention, to_clip);
}

// Corner i is on the right if i & 1, at the top if i & 2 and on the far plane if i & 4. Corners have w = 1, but those
// at infinity are unit directions with w = 0. If `to_clip` is singular they are all zero and the result is false.
FR_API bool fr_frustum_corners(fr_convention convention, fr_mat4 to_clip, fr_vec4 corners[8]);

// For culling: false if the shape is empty or wholly behind one plane, so one just outside an edge of the frustum may
// pass.

static inline bool fr_frustum_intersects_aabb(const fr_frustum *frustum, fr_aabb box) {
    for (int i = 0; i < 6; i++) {
        const fr_vec3 n = frustum->planes[i].normal;
        const fr_vec3 reach = fr_vec3_max(fr_vec3_mul(n, box.max), fr_vec3_mul(n, box.min));
        if (reach.x + reach.y + reach.z < -frustum->planes[i].offset) {
            return false;
        }
    }
    return fr_detail_is_ordered(box.min, box.max);
}

static inline bool fr_frustum_intersects_sphere(const fr_frustum *frustum, fr_sphere sphere) {
    const fr_vec3 c = sphere.center;
    for (int i = 0; i < 6; i++) {
        const fr_vec3 n = frustum->planes[i].normal;
        if (!(frustum->planes[i].offset + n.x * c.x + n.y * c.y + n.z * c.z >= -sphere.radius)) {
            return false;
        }
    }
    return sphere.radius >= 0;
}

static inline bool fr_frustum_contains_point(const fr_frustum *frustum, fr_vec3 point) {
    const fr_sphere dot = {point, 0};
    return fr_frustum_intersects_sphere(frustum, dot);
}

#define FR_CLIP_POLYGON_MAX 32   // vertices in
#define FR_CLIP_POLYGON_GROWTH 6 // a vertex for each plane

// Cuts a flat, convex polygon in clip space down to the clip volume, keeping its winding, and returns how many vertices
// are left: 0, or 3 and more. `clipped` has room for count + FR_CLIP_POLYGON_GROWTH and may be `polygon` itself.
// Polygons that share an edge cut it at the very same point. Nothing is left of a polygon that is not finite, or has
// over FR_CLIP_POLYGON_MAX vertices.
FR_API size_t fr_clip_polygon(fr_convention convention, const fr_vec4 *polygon, size_t count, fr_vec4 *clipped);

#ifdef __cplusplus
}
#endif

#endif
