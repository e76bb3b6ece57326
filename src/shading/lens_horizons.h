// The search for horizons through a lens, under which a plane's depth is not linear across the picture. It takes the
// same steps as shading/horizons.h, but finds points there, and keeps a horizon as the squared sine of its height above
// the tangent plane. That is the share of the cosine which it hides.
#ifndef FRUSTA_SHADING_LENS_HORIZONS_H
#define FRUSTA_SHADING_LENS_HORIZONS_H

#include "shading/depths.h"

// Points are in units of the near distance. A miss is so far off that it hides nothing.
FR_INLINE vvec3 point_behind(fr_frame_depths depths, vvec3 to_eye, vfloat depth) {
    return v3_select(is_seen(depth), v3_scale(to_eye, -1 / depth),
                     v3_make(vf_splat(depths.miss), vf_splat(0), vf_splat(0)));
}

FR_STRUCT(horizon_origin) {
    vvec3 point, N;
    vvec3 rising;   // a step's product with this is how far it comes towards the eye, in texels
    vfloat highest; // caps a point's height above the plane, so that a miss hides nothing
};

FR_INLINE horizon_origin horizon_origin_on(fr_frame_depths depths, tangent_plane plane, sight_line sight) {
    const vvec3 rightwards = v3_add_scaled(sight.per_column, sight.to_eye, plane.slope_x * depths.texel);
    const vvec3 downwards = v3_add_scaled(sight.per_row, sight.to_eye, plane.slope_y * depths.texel);
    const horizon_origin origin = {point_behind(depths, sight.to_eye, plane.depth),
                                   v3_normalize(v3_cross(downwards, rightwards)),
                                   v3_scale(sight.to_eye, plane.depth * (1 / depths.texel)), 4 / plane.depth};
    return origin;
}

FR_INLINE vfloat raise_lens_horizon(vfloat horizon, vvec3 point, vtexel texel, horizon_origin origin,
                                    fr_horizon_step step) {
    const vvec3 apart = v3_sub(point, origin.point);
    const vfloat height = vf_clamp(v3_dot(apart, origin.N), vf_splat(0), origin.highest);
    const vfloat gain = vf_positive_part(height * height / v3_dot(apart, apart) - horizon);
    const vfloat rise = v3_dot(apart, origin.rising);
    const vfloat solidity = vf_saturate(vf_fma(-rise, vf_by_column(step.inverse_thickness, texel), vf_splat(2)));
    return vf_fma(gain, solidity, horizon);
}

#endif
