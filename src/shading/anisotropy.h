// KHR_materials_anisotropy: grooves, as in brushed metal, which make the base rougher across them than along them.
#ifndef FRUSTA_SHADING_ANISOTROPY_H
#define FRUSTA_SHADING_ANISOTROPY_H

#include "shading/material.h"

// The extension stretches highlights along T. Only B, which the grooves follow, is kept: the square of a direction's
// part along T is what N and B leave of 1. So where a map or a tangent gives no direction, B is 0 and no harm is done.
FR_STRUCT(anisotropy_frame) {
    vvec3 B;
    vfloat strength;
};

// What stands for a missing map: along the tangent.
FR_CONSTANT fr_vec3 unmapped_anisotropy = {1, 0.5F, 1};

// `turn` is the cosine and the sine of the rotation. The last four are as for along_surface. B is at right angles to N,
// which a normal map may have bent, or that map would not show in the highlights.
FR_INLINE anisotropy_frame anisotropy_frame_of(material_sample m, vvec3 texel, fr_vec2 turn, vvec3 N,
                                               vvec3 smooth_normal, vvec3 tangent, vfloat handedness, vfloat side) {
    const vfloat x = texel.x - 0.5F;
    const vfloat y = texel.y - 0.5F;
    const vvec3 T =
        along_surface(x * turn.x - y * turn.y, x * turn.y + y * turn.x, smooth_normal, tangent, handedness, side);
    const anisotropy_frame grooves = {v3_normalize(v3_cross(N, T)), m.anisotropy};
    return grooves;
}

// Alpha is the roughness squared.
FR_INLINE vfloat alpha_across(anisotropy_frame grooves, vfloat alpha_along) {
    return vf_mix(alpha_along, vf_splat(1), grooves.strength * grooves.strength);
}

// ---- One light ------------------------------------------------------------------------------------------------------

// The sum of the squares of a direction's parts along T, B and N, the first two weighted. `sin2` is 1 minus the last.
FR_INLINE vfloat weighted_square(vfloat sin2, vfloat along_b, vfloat of_t, vfloat of_b) {
    const vfloat b2 = along_b * along_b;
    return vf_fma(vf_positive_part(sin2 - b2), of_t, vf_fma(b2, of_b, 1 - sin2));
}

// D V, in the place of ggx_specular: Burley's distribution, and Heitz's height-correlated visibility, capped at 1.
FR_INLINE vfloat anisotropic_ggx_specular(anisotropy_frame grooves, brdf_angles a, vfloat roughness, vvec3 L, vvec3 V,
                                          vvec3 H) {
    const vfloat alpha_b = roughness * roughness;
    const vfloat alpha_t = alpha_across(grooves, alpha_b);
    const vfloat t2 = alpha_t * alpha_t;
    const vfloat b2 = alpha_b * alpha_b;
    const vfloat spread = weighted_square(a.sin2_nh, v3_dot(grooves.B, H), 1 / t2, 1 / b2);
    const vfloat masking = vf_sqrt(weighted_square(1 - a.NoV * a.NoV, v3_dot(grooves.B, V), t2, b2));
    const vfloat shadowing = vf_sqrt(weighted_square(1 - a.NoL * a.NoL, v3_dot(grooves.B, L), t2, b2));
    const vfloat inverse_visibility = vf_max(2 * vf_fma(a.NoL, masking, a.NoV * shadowing), vf_splat(1));
    return 1 / (alpha_t * alpha_b * spread * spread * inverse_visibility);
}

// ---- Light from all round -------------------------------------------------------------------------------------------

// One lookup along a bent normal would miss any light that is not on its line, and brushed metal would have no streaks.
// So the lobe is a weighted mean of round ones, whose normals are bent to each side across the grooves.
#define ANISOTROPY_TAPS 12

FR_STRUCT(anisotropy_tap) {
    vvec3 normal;
    vfloat roughness; // enough to blend it with its neighbours
    vfloat weight;    // never 0
};

FR_INLINE anisotropy_tap anisotropy_tap_at(anisotropy_frame grooves, vvec3 N, vvec3 V, vfloat roughness, float tap) {
    const vfloat alpha_b = roughness * roughness;
    const vfloat alpha_t = alpha_across(grooves, alpha_b);
    const vfloat excess2 = vf_positive_part((alpha_t - alpha_b) * (alpha_t + alpha_b));
    // Equal shares of GGX's slopes along one axis, but for the steepest, which mostly face other facets.
    const vfloat share = vf_splat((2 * tap + 1 - ANISOTROPY_TAPS) * (0.9F / ANISOTROPY_TAPS));
    const vfloat slope = share * vf_sqrt(excess2 / (1 - share * share));
    const vvec3 facet = v3_add_scaled(N, v3_cross(grooves.B, N), slope);
    const vfloat seen = v3_dot(facet, V); // its area as the eye sees it
    const vfloat NoL = 2 * seen / v3_dot(facet, facet) - v3_dot(N, V);
    const anisotropy_tap result = {
        v3_normalize(facet), vf_min(vf_sqrt(vf_sqrt(vf_fma(excess2, vf_splat(0.01F), alpha_b * alpha_b))), vf_splat(1)),
        vf_fma(vf_positive_part(seen), vf_saturate(NoL * 2), vf_splat(1e-6F))};
    return result;
}

#endif
