// The ground's grid and shadow, and the overlay. Lines are anti-aliased by the share of each pixel that they cover.
#ifndef FRUSTA_SHADING_SCENERY_H
#define FRUSTA_SHADING_SCENERY_H

#include "shading/color.h"
#include "shading/image.h"

// ---- The ground -----------------------------------------------------------------------------------------------------

// Browsers and image viewers blend a transparent picture in sRGB, and a frame blends in linear light. This changes a
// premultiplied grey's alpha so that, over white, blending in sRGB gives what linear blending would have.
FR_INLINE vrgba with_srgb_alpha(vrgba grey) {
    const vvec3 straight = unpremultiply(grey);
    const vfloat alpha = (1 - srgb_of(grey.rgb.x + (1 - grey.a))) / (1 - srgb_of(straight.x));
    return premultiply(rgba_make(straight, vf_select(vf_less(vf_splat(0), grey.a), vf_saturate(alpha), vf_splat(0))));
}

// Premultiplied. It fades to nothing on the circle inside its square, whose last texels are never read.
FR_INLINE vrgba ground_color(fr_frame_grid ground, vimage shadow, float texel_width, vvec3 point) {
    const vfloat inside = vf_splat(1 - texel_width);
    const vfloat x = (vf_clamp(point.x, -inside, inside) + 1) * (1 / texel_width) - 0.5F;
    const vfloat y = (vf_clamp(point.y, -inside, inside) + 1) * (1 / texel_width) - 0.5F;
    const vfloat lost = quad_dot(bilinear_weights(x - vf_floor(x), y - vf_floor(y)),
                                 image_quad(shadow, 0, image_corner(shadow, vf_floor(x), vf_floor(y))));
    const vfloat presence = vf_smoothstep((1 - vf_sqrt(vf_fma(point.y, point.y, point.x * point.x))) * 2.5F);
    const vrgba color = rgba_make(v3_grey(vf_splat(0)), lost * presence * ground.shadow_alpha);
    return ground.is_blended_in_srgb != 0 ? with_srgb_alpha(color) : color;
}

// Of lines one pixel wide, at whole numbers of `place`. They fade before they crowd.
FR_INLINE vfloat line_coverage(vfloat place, vfloat per_pixel) {
    const vfloat nearness = vf_saturate(1 - vf_abs(place - vf_round(place)) / vf_max(per_pixel, vf_splat(1e-30F)));
    return nearness * vf_smoothstep(vf_fma(per_pixel, vf_splat(-4), vf_splat(1.25F)));
}

// The alpha of the fine and bold lines that cross one axis, given a coordinate on the square and its derivatives.
FR_INLINE vfloat grid_lines(fr_frame_grid grid, float middle, vfloat coordinate, vfloat ddx, vfloat ddy) {
    const float per_bold = 1 / grid.cells_between_bold;
    const vfloat place = vf_fma(coordinate, vf_splat(grid.cells), vf_splat(middle));
    const vfloat per_pixel = vf_sqrt(vf_fma(ddx, ddx, ddy * ddy)) * grid.cells;
    return vf_max(line_coverage(place, per_pixel) * grid.fine_alpha,
                  line_coverage(place * per_bold, per_pixel * per_bold) * grid.bold_alpha);
}

// Premultiplied: the lines, under a shadow that leaves `lit` of the light. Both fade out towards the square's edges.
// The point and its derivatives are on the square, and their z is not read.
FR_INLINE vrgba grid_color(fr_frame_grid grid, vvec3 point, vvec3 ddx, vvec3 ddy, vfloat lit) {
    const vfloat presence = vf_smoothstep(1.25F - 1.25F * vf_sqrt(vf_fma(point.y, point.y, point.x * point.x)));
    const vfloat lines = vf_max(grid_lines(grid, grid.middle.x, point.x, ddx.x, ddy.x),
                                grid_lines(grid, grid.middle.y, point.y, ddx.y, ddy.y)) *
                         (presence * presence);
    const vfloat shade = vf_saturate(1 - lit) * grid.shadow_alpha * presence;
    const vrgba color =
        rgba_make(v3_scale(v3_splat(grid.color), lines * (1 - shade)), vf_mix(lines, vf_splat(1), shade));
    return grid.is_blended_in_srgb != 0 ? with_srgb_alpha(color) : color;
}

// ---- The overlay ----------------------------------------------------------------------------------------------------

// Of a band whose middle is `offset` from the pixel's.
FR_INLINE vfloat band_coverage(vfloat offset, float half_width) {
    return vf_min(vf_saturate(half_width + 0.5F - vf_abs(offset)), vf_splat(2 * half_width));
}

// Of an fr_frame_mark, at a pixel whose centre is (x, y) from the mark's.
FR_INLINE vfloat mark_coverage(vfloat x, vfloat y, fr_vec2 axis, fr_vec2 half_size, bool is_round) {
    return is_round ? band_coverage(vf_sqrt(x * x + y * y), half_size.x)
                    : band_coverage(x * axis.x + y * axis.y, half_size.x) *
                          band_coverage(y * axis.x - x * axis.y, half_size.y);
}

#endif
