// What a pixel looks along.
#ifndef FRUSTA_SHADING_CAMERA_H
#define FRUSTA_SHADING_CAMERA_H

#include "shading/vocabulary.h"

// The direction to the eye along the ray through a pixel's centre, with a z of 1.
FR_INLINE vvec3 pixel_to_eye(fr_frame_rays rays, vfloat column, vfloat row) {
    const vfloat row_start = vf_fma(row, vf_splat(-rays.per_row.x), vf_splat(-rays.first.x));
    return v3_make(vf_fma(column, vf_splat(-rays.per_column), row_start),
                   vf_fma(row, vf_splat(-rays.per_row.y), vf_splat(-rays.first.y)), vf_splat(1));
}

// Back along a ray, and how the ray changes from one texel of some image to the next.
FR_STRUCT(sight_line) {
    vvec3 to_eye; // with a z of 1, or through a lens of unit length
    vvec3 per_column, per_row;
};

// `places` are the rays of that image's texels.
FR_INLINE sight_line pinhole_sight(fr_frame_rays places, vvec3 to_eye) {
    const sight_line sight = {to_eye, v3_make(vf_splat(places.per_column), vf_splat(0), vf_splat(0)),
                              v3_make(vf_splat(places.per_row.x), vf_splat(places.per_row.y), vf_splat(0))};
    return sight;
}

// Lines and points have no back. This is -1 where the normal of one must be turned towards the eye, and otherwise 1.
FR_INLINE vfloat side_facing_eye(vvec3 normal, vvec3 to_eye) {
    return vf_select(vf_less(v3_dot(normal, to_eye), vf_splat(0)), vf_splat(-1), vf_splat(1));
}

#endif
