// An image of window depths as a height field. A plane's depth is linear across the picture under any projection, and
// over a few texels through a lens, so heights and slopes are taken from it directly, in texels.
#ifndef FRUSTA_SHADING_DEPTHS_H
#define FRUSTA_SHADING_DEPTHS_H

#include "shading/camera.h"
#include "shading/image.h"

#define FARTHEST_RISE 1e6F // texels; it keeps a miss's square finite

FR_INLINE vmask is_seen(vfloat depth) {
    return vf_less(vf_abs(depth), vf_splat(1e17F));
}

// How many texels' widths a unit of depth comes towards the eye.
FR_INLINE vfloat rise_per_depth(fr_frame_depths depths, vfloat depth) {
    if (depths.orthographic != 0) {
        return vf_splat(-depths.scale / depths.texel);
    }
    return (1 / depths.texel) / (depth + depths.offset / depths.scale);
}

// As pixel_to_eye. For an orthographic camera, x and y are instead minus those of the ray's origin.
FR_INLINE vvec3 texel_to_eye(fr_frame_depths depths, vtexel texel) {
    return pixel_to_eye(depths.places, texel_column(texel), texel_row(texel));
}

// In view space. `back` is against the texel's ray.
FR_INLINE vvec3 position_at(fr_frame_depths depths, vvec3 back, vfloat depth) {
    const vfloat mapped = vf_fma(depth, vf_splat(depths.scale), vf_splat(depths.offset));
    if (depths.orthographic != 0) {
        return v3_make(-back.x, -back.y, -mapped);
    }
    return v3_scale(back, -1 / mapped);
}

// A point of a surface, and the plane that it lies in.
FR_STRUCT(tangent_plane) {
    vfloat depth, rise_per_depth;
    vfloat slope_x, slope_y; // rightwards and down
};

// Texels may be oblong or skewed, so each slope is along the step from one to the next.
FR_INLINE tangent_plane plane_with_normal(fr_frame_depths depths, vfloat depth, vvec3 N, sight_line sight) {
    const vfloat steepness = (-1 / depths.texel) / vf_max(v3_dot(N, sight.to_eye), vf_splat(0.05F));
    const vfloat along_column = vf_fma(N.z, sight.per_row.z, vf_fma(N.x, sight.per_row.x, N.y * sight.per_row.y));
    const tangent_plane plane = {depth, rise_per_depth(depths, depth), v3_dot(N, sight.per_column) * steepness,
                                 along_column * steepness};
    return plane;
}

FR_INLINE vfloat rise_to(tangent_plane plane, vfloat depth) {
    return (depth - plane.depth) * plane.rise_per_depth;
}

// How far another texel's surface is above the plane.
FR_INLINE vfloat height_over(tangent_plane plane, vfloat depth, vfloat dx, vfloat dy) {
    return vf_fma(-plane.slope_y, dy, vf_fma(-plane.slope_x, dx, rise_to(plane, depth)));
}

// Where a pixel finds its own surface in an image that may be coarser, and how much each of four texels counts.
FR_STRUCT(surface_lookup) {
    vcorner corner;
    vquad weights;
};

// Joint bilateral upsampling (Kopf and others, 2007). A texel counts for half at `tolerance` texels off the plane, so
// neither a silhouette nor a crease takes the other side's value.
FR_INLINE surface_lookup look_up_surface(vimage image, fr_frame_depths depths, tangent_plane plane, vfloat column,
                                         vfloat row, float tolerance) {
    const vfloat x = vf_fma(column, vf_splat(depths.per_pixel.x), vf_splat(depths.first.x));
    const vfloat y = vf_fma(row, vf_splat(depths.per_pixel.y), vf_splat(depths.first.y));
    const vfloat across = x - vf_floor(x);
    const vfloat down = y - vf_floor(y);
    surface_lookup lookup;
    lookup.corner = image_corner(image, vf_floor(x), vf_floor(y));
    lookup.weights = bilinear_weights(across, down);
    const vquad found = image_quad(image, FR_PLANE_DEPTH, lookup.corner);
    // If the image has missed the surface, and all four are far off it, the weights add up to nothing.
    vfloat sum = vf_splat(1.0F / (32 * 32));
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        const vfloat height =
            height_over(plane, found.at[i], i % 2 == 0 ? -across : 1 - across, i < 2 ? -down : 1 - down);
        const vfloat off = vf_min(vf_abs(height), vf_splat(FARTHEST_RISE));
        lookup.weights.at[i] = (lookup.weights.at[i] + 0.02F) / vf_fma(off, off, vf_splat(tolerance * tolerance));
        sum += lookup.weights.at[i];
    }
    const vfloat scale = 1 / sum;
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        lookup.weights.at[i] *= scale;
    }
    return lookup;
}

// The share of light that is left. Images hold the share that is lost, so a texel of zeros leaves exactly 1.
FR_INLINE vfloat share_left(vimage image, int plane, surface_lookup lookup) {
    return 1 - quad_dot(lookup.weights, image_quad(image, plane, lookup.corner));
}

#endif
