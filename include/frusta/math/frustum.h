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

// The frustum, in the space that `to_clip` starts from: view space for a projection, the world for view then
// projection. The zero matrix of a failed builder gives a frustum that holds nothing.
FR_API fr_frustum fr_frustum_from_matrix(fr_convention convention, fr_mat4 to_clip);

// Corner i is on the right if i & 1, at the top if i & 2 and on the far plane if i & 4. Corners have w = 1, but those
// at infinity are unit directions with w = 0. If `to_clip` is singular they are all zero and the result is false.
FR_API bool fr_frustum_corners(fr_convention convention, fr_mat4 to_clip, fr_vec4 corners[8]);

FR_API bool fr_frustum_contains_point(const fr_frustum *frustum, fr_vec3 point);
// For culling: false if the shape is empty or wholly behind one plane, so one just outside an edge of the frustum may
// pass.
FR_API bool fr_frustum_intersects_aabb(const fr_frustum *frustum, fr_aabb box);
FR_API bool fr_frustum_intersects_sphere(const fr_frustum *frustum, fr_sphere sphere);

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
