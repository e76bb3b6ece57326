// The studio's light, as formulas. They are faster than looking up a panorama, and need nothing prepared.
#ifndef FRUSTA_CPU_SHADERS_STUDIO_H
#define FRUSTA_CPU_SHADERS_STUDIO_H

#include "cpu/shaders/stages.h"

// A mirror shows the walls brightest just above a sharp horizon and darkest just below, which is what makes chrome look
// like chrome. At a roughness of 1 that has spread to what a matte surface shows.
FR_INLINE vfloat fr_studio_walls(vvec3 direction, vfloat roughness) {
    const vfloat side =
        vf_clamp(direction.y / vf_mix(vf_splat(0.04F), vf_splat(1), roughness), vf_splat(-1), vf_splat(1));
    const vfloat contrast = vf_fma(vf_abs(direction.y), vf_splat(-1.5F), vf_splat(2));
    const vfloat leaning = vf_fma(direction.x, vf_splat(fr_the_studio.lean), vf_splat(fr_the_studio.walls));
    return vf_fma(side * vf_mix(contrast, vf_splat(1), roughness), vf_splat(fr_the_studio.rise), leaning);
}

// What a white matte surface shows. `key` is the share of the first panel that is not in shadow.
FR_INLINE vfloat fr_studio_diffuse(vvec3 normal, vfloat key) {
    const float setting = FR_STUDIO_SETTING;
    vfloat sum = vf_fma(normal.y, vf_splat(fr_the_studio.rise), vf_splat(fr_the_studio.walls));
    sum = vf_fma(normal.x, vf_splat(fr_the_studio.lean), sum);
    FR_UNROLL
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const fr_studio_panel *panel = &fr_the_studio.panels[i];
        const vfloat cosine = v3_dot(normal, v3_splat(panel->direction));
        const vfloat risen = vf_clamp(cosine + setting, vf_splat(0), vf_splat(2 * setting));
        const vfloat share = vf_max(cosine, risen * risen * (0.25F / setting));
        sum = vf_fma(i == 0 ? share * key : share, vf_splat(panel->strength), sum);
    }
    return sum;
}

// How far a direction is from a panel's middle, as 1 - the cosine, if it is round.
FR_INLINE vfloat fr_off_panel(const fr_studio_panel *panel, vvec3 direction, vfloat squareness) {
    const vfloat round = 1 - v3_dot(direction, v3_splat(panel->direction));
    if (panel->along.y == 0 || !vm_to_bits(vf_less(vf_splat(0), squareness))) {
        return round;
    }
    const vfloat side =
        vf_max(vf_abs(v3_dot(direction, v3_splat(panel->across))), vf_abs(v3_dot(direction, v3_splat(panel->along))));
    // The floor hides the rectangle's twin in the opposite direction.
    return vf_mix(round, vf_max(side * side * (2 / 3.14159265F), round * 0.25F), squareness);
}

// Roughness widens a panel and softens its edge. Solid angle is linear in the cosine, so neither changes its power.
FR_INLINE vfloat fr_studio_specular(vvec3 direction, vfloat roughness, vfloat key) {
    const vfloat alpha = roughness * roughness;
    const vfloat blur =
        vf_min(alpha * vf_mix(vf_fma(alpha, vf_splat(4), vf_splat(0.5F)), vf_splat(1), alpha), vf_splat(1));
    const vfloat inverse_spread = 1 / vf_mix(vf_splat(fr_the_studio.panel_spread), vf_splat(0.5F), blur);
    const vfloat softness = vf_min(vf_fma(alpha, vf_splat(8), vf_splat(0.25F)), vf_splat(1));
    const vfloat sharpness = 0.5F / softness;
    const vfloat squareness = vf_positive_part(vf_fma(alpha, vf_splat(-6), vf_splat(1)));
    vfloat sum = {0};
    FR_UNROLL
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const fr_studio_panel *panel = &fr_the_studio.panels[i];
        const vfloat inside = vf_fma(-fr_off_panel(panel, direction, squareness), inverse_spread, vf_splat(1));
        const vfloat share = vf_smoothstep(vf_fma(inside, sharpness, vf_splat(0.5F)));
        sum = vf_fma(i == 0 ? share * key : share, vf_splat(panel->strength), sum);
    }
    return vf_fma(sum, 0.5F * inverse_spread, fr_studio_walls(direction, roughness));
}

#endif
