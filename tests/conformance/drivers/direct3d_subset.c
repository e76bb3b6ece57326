// What Direct3D 11 cannot say, and the nearest thing that it can.
#include "drivers.h"

static bool is_constant_alpha(fr_blend_factor factor) {
    return factor == FR_FACTOR_CONSTANT_ALPHA || factor == FR_FACTOR_ONE_MINUS_CONSTANT_ALPHA;
}

// Its height is never negative, and its depths are in order.
static fr_viewport upright(fr_viewport v) {
    return (fr_viewport){v.x,
                         fminf(v.y, v.y + v.height),
                         v.width,
                         fabsf(v.height),
                         fminf(v.min_depth, v.max_depth),
                         fmaxf(v.min_depth, v.max_depth)};
}

void direct3d_restrict(scene_draw *draw) {
    if (draw->topology == FR_TRIANGLE_FAN) {
        draw->topology = FR_TRIANGLE_STRIP;
    }
    draw->viewport = upright(draw->viewport);
    draw->depth_bias.constant = roundf(draw->depth_bias.constant);

    // The faces share a reference and masks.
    draw->back_stencil.reference = draw->front_stencil.reference;
    draw->back_stencil.ignored_bits = draw->front_stencil.ignored_bits;
    draw->back_stencil.kept_bits = draw->front_stencil.kept_bits;

    // A channel is multiplied only by the same channel of the constant.
    if (is_constant_alpha(draw->blend.color.source) || is_constant_alpha(draw->blend.color.target)) {
        const float alpha = draw->blend.constant.w;
        draw->blend.constant = (fr_vec4){alpha, alpha, alpha, alpha};
    }
}
