// Ambient occlusion from depths alone. Along each of a few azimuths it finds the horizon, and integrates the cosine
// between that and the tangent plane (Jimenez and others, "Practical Realtime Strategies for Accurate Indirect
// Occlusion", 2016). A horizon is kept as a slope, which costs a step no root or division.
#ifndef FRUSTA_SHADING_HORIZONS_H
#define FRUSTA_SHADING_HORIZONS_H

#include "shading/depths.h"

// The surface's slope, taken on the side where it bends less, so that neither a crease nor a silhouette tilts it.
FR_INLINE vfloat slope_along(vimage depths, vtexel texel, tangent_plane plane, int dx, int dy) {
    const vfloat before = rise_to(plane, image_near(depths, FR_PLANE_DEPTH, texel, -dx, -dy));
    const vfloat after = rise_to(plane, image_near(depths, FR_PLANE_DEPTH, texel, dx, dy));
    const vfloat bend_before = rise_to(plane, image_near(depths, FR_PLANE_DEPTH, texel, -2 * dx, -2 * dy)) - 2 * before;
    const vfloat bend_after = rise_to(plane, image_near(depths, FR_PLANE_DEPTH, texel, 2 * dx, 2 * dy)) - 2 * after;
    // A side with only one texel of the surface is still better than one with none.
    const vfloat most = vf_splat(FARTHEST_RISE);
    const vfloat doubt_before = vf_fma(vf_abs(before), vf_splat(0.01F), vf_min(vf_abs(bend_before), most));
    const vfloat doubt_after = vf_fma(vf_abs(after), vf_splat(0.01F), vf_min(vf_abs(bend_after), most));
    const vfloat slope = vf_select(vf_less(doubt_before, doubt_after), -before, after);
    return vf_select(vf_less(vf_abs(slope), most), slope, vf_splat(0));
}

// Where nothing is seen it is level, and nothing that is worked out from it overflows.
FR_INLINE tangent_plane plane_in_depths(vimage image, fr_frame_depths depths, vtexel texel) {
    const vfloat found = image_at(image, FR_PLANE_DEPTH, texel);
    tangent_plane plane;
    plane.depth = vf_select(is_seen(found), found, vf_splat(1));
    plane.rise_per_depth = vf_select(is_seen(found), rise_per_depth(depths, plane.depth), vf_splat(0));
    plane.slope_x = plane.slope_y = vf_splat(0);
    return plane;
}

FR_INLINE tangent_plane tilted_by_neighbours(vimage image, vtexel texel, tangent_plane plane) {
    plane.slope_x = slope_along(image, texel, plane, 1, 0);
    plane.slope_y = slope_along(image, texel, plane, 0, 1);
    return plane;
}

// `horizon` is a slope above the plane's, and `depth` is the step's. An occluder that is nearer by more than the
// assumed thickness fades out, since light passes behind it. That prevents halos round silhouettes.
FR_INLINE vfloat raise_horizon(vfloat horizon, vfloat depth, vtexel texel, tangent_plane plane, fr_horizon_step step) {
    const vfloat rise = rise_to(plane, depth);
    const vfloat passed =
        vf_fma(plane.slope_y, vf_by_column(step.y, texel), vf_fma(plane.slope_x, vf_by_column(step.x, texel), horizon));
    const vfloat gain = vf_positive_part(vf_fma(rise, vf_by_column(step.inverse_length, texel), -passed));
    const vfloat solidity = vf_saturate(vf_fma(-rise, vf_by_column(step.inverse_thickness, texel), vf_splat(2)));
    return vf_fma(gain, solidity, horizon);
}

// atan2(y, x) for a positive `y`, within 2e-4.
FR_INLINE vfloat angle_of(vfloat y, vfloat x) {
    const vfloat u = (y - vf_abs(x)) / vf_max(y + vf_abs(x), vf_splat(1e-30F));
    const vfloat square = u * u;
    const vfloat series =
        vf_fma(vf_fma(vf_fma(square, vf_splat(-0.0389929F), vf_splat(0.1462766F)), square, vf_splat(-0.3211819F)),
               square, vf_splat(0.999215F));
    const vfloat acute = vf_fma(u, series, vf_splat(0.7853168F)); // which is 0 where `y` is
    return vf_select(vf_less(x, vf_splat(0)), 3.1415927F - acute, acute);
}

// The integral, about the line of sight, of the cosine between slopes `tangent` and `tangent + horizon`. It still needs
// the normal's z as a factor.
FR_INLINE vfloat hidden_by_horizon(tangent_plane plane, vtexel texel, fr_vec2 azimuth_x, fr_vec2 azimuth_y,
                                   vfloat horizon) {
    const vfloat tangent =
        vf_fma(plane.slope_y, vf_by_column(azimuth_y, texel), plane.slope_x * vf_by_column(azimuth_x, texel));
    const vfloat slope = tangent + horizon;
    const vfloat angle = angle_of(horizon, vf_fma(tangent, slope, vf_splat(1)));
    return vf_fma(-tangent, angle, slope * horizon / vf_fma(slope, slope, vf_splat(1)));
}

// The occlusion, from the sum of hidden_by_horizon over the azimuths. It may be below 0 or above 1, until it is
// blurred.
FR_INLINE vfloat hidden_share(fr_frame_depths depths, tangent_plane plane, vfloat sum) {
    // The slopes along view space's x and y, which are the texels' own only if those are square.
    const vfloat x = plane.slope_x * (depths.texel / depths.places.per_column);
    const vfloat y = vf_fma(x, vf_splat(-depths.places.per_row.x / depths.texel), plane.slope_y) *
                     (depths.texel / depths.places.per_row.y);
    const vfloat secant2 = vf_fma(y, y, vf_fma(x, x, vf_splat(1)));
    return sum * vf_inverse_sqrt(secant2) * (1.0F / FR_AZIMUTHS);
}

// A square with half weights along its border weighs the four sets of azimuths alike. It stays on the texel's own
// plane.
FR_INLINE vfloat blurred_horizons(vimage depths, vimage horizons, vtexel texel, tangent_plane plane, int radius) {
    plane.slope_x = image_at(horizons, 1, texel);
    plane.slope_y = image_at(horizons, 2, texel);
    const vfloat strictness = 1 / vf_fma(vf_abs(plane.slope_x) + vf_abs(plane.slope_y), vf_splat(0.1F), vf_splat(0.6F));
    vfloat sum = vf_splat(0);
    vfloat weights = vf_splat(0);
    FR_UNROLL
    for (int dy = -radius; dy <= radius; dy++) {
        FR_UNROLL
        for (int dx = -radius; dx <= radius; dx++) {
            const vfloat depth = image_near(depths, FR_PLANE_DEPTH, texel, dx, dy);
            const vfloat off = vf_abs(height_over(plane, depth, vf_whole(dx), vf_whole(dy)));
            const float border = (dx * dx == radius * radius ? 0.5F : 1) * (dy * dy == radius * radius ? 0.5F : 1);
            const vfloat weight = vf_positive_part(vf_fma(-off, strictness, vf_splat(1))) * border;
            sum = vf_fma(weight, image_near(horizons, 0, texel, dx, dy), sum);
            weights += weight;
        }
    }
    // Snapping its vertices gives even a flat surface a trace of occlusion, which this takes off.
    return vf_saturate(vf_fma(sum / weights, vf_splat(1.002F), vf_splat(-0.002F)));
}

#endif
