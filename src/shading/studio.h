// The studio's light, as formulas of our own. They are faster than looking up a panorama, and need nothing prepared.
// All of it is white. `key` is the share of the first panel that is not in shadow.
#ifndef FRUSTA_SHADING_STUDIO_H
#define FRUSTA_SHADING_STUDIO_H

#include "shading/vocabulary.h"

#define STUDIO_WALLS 0.35F   // their mean brightness, which leaves a mirror no black to reflect
#define STUDIO_RISE 0.12F    // what a matte surface gains by facing up
#define STUDIO_LEAN (-0.03F) // and by facing right
#define PANEL_SPREAD 0.07F   // 1 - the cosine of a panel's angular radius
#define PANEL_SETTING 0.35F  // a panel sets behind a surface over this range of cosines each side of 0

// A mirror shows the walls brightest just above a sharp horizon and darkest just below, which is what makes chrome look
// like chrome. At a roughness of 1 that has spread to what a matte surface shows.
FR_INLINE vfloat studio_walls(vvec3 direction, vfloat roughness) {
    const vfloat side =
        vf_clamp(direction.y / vf_mix(vf_splat(0.04F), vf_splat(1), roughness), vf_splat(-1), vf_splat(1));
    const vfloat contrast = vf_fma(vf_abs(direction.y), vf_splat(-1.5F), vf_splat(2));
    const vfloat leaning = vf_fma(direction.x, vf_splat(STUDIO_LEAN), vf_splat(STUDIO_WALLS));
    return vf_fma(side * vf_mix(contrast, vf_splat(1), roughness), vf_splat(STUDIO_RISE), leaning);
}

// The sky, if there is no environment. The ray has any length.
FR_INLINE vvec3 studio_backdrop(vvec3 ray) {
    return v3_grey(studio_walls(v3_normalize(ray), vf_splat(1)));
}

// What a white matte surface shows.
FR_INLINE vfloat studio_irradiance(vvec3 N, vfloat key) {
    vfloat sum = vf_fma(N.x, vf_splat(STUDIO_LEAN), vf_fma(N.y, vf_splat(STUDIO_RISE), vf_splat(STUDIO_WALLS)));
    FR_UNROLL
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const vfloat cosine = v3_dot(N, v3_splat(fr_studio_panels[i].direction));
        const vfloat risen = vf_clamp(cosine + PANEL_SETTING, vf_splat(0), vf_splat(2 * PANEL_SETTING));
        const vfloat share = vf_max(cosine, risen * risen * (0.25F / PANEL_SETTING));
        sum = vf_fma(i == 0 ? share * key : share, vf_splat(fr_studio_panels[i].strength), sum);
    }
    return sum;
}

// How far a direction is from a panel's middle: 1 - the cosine, if it is round.
FR_INLINE vfloat distance_from_panel(fr_studio_panel panel, vvec3 direction, vfloat squareness) {
    const vfloat if_round = 1 - v3_dot(direction, v3_splat(panel.direction));
    if (panel.along.y == 0 || !vm_any(vf_less(vf_splat(0), squareness))) {
        return if_round;
    }
    const vfloat side =
        vf_max(vf_abs(v3_dot(direction, v3_splat(panel.across))), vf_abs(v3_dot(direction, v3_splat(panel.along))));
    // The floor hides the rectangle's twin in the opposite direction.
    return vf_mix(if_round, vf_max(side * side * (2 / 3.14159265F), if_round * 0.25F), squareness);
}

// What a white metal shows, from a direction of unit length. Roughness widens a panel and softens its edge. Solid angle
// is linear in the cosine, so neither changes its power.
FR_INLINE vfloat studio_radiance(vvec3 direction, vfloat roughness, vfloat key) {
    const vfloat alpha = roughness * roughness;
    const vfloat blur =
        vf_min(alpha * vf_mix(vf_fma(alpha, vf_splat(4), vf_splat(0.5F)), vf_splat(1), alpha), vf_splat(1));
    const vfloat inverse_spread = 1 / vf_mix(vf_splat(PANEL_SPREAD), vf_splat(0.5F), blur);
    const vfloat softness = vf_min(vf_fma(alpha, vf_splat(8), vf_splat(0.25F)), vf_splat(1));
    const vfloat sharpness = 0.5F / softness;
    const vfloat squareness = vf_positive_part(vf_fma(alpha, vf_splat(-6), vf_splat(1)));
    vfloat sum = vf_splat(0);
    FR_UNROLL
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const vfloat away = distance_from_panel(fr_studio_panels[i], direction, squareness);
        const vfloat inside = vf_fma(-away, inverse_spread, vf_splat(1));
        const vfloat share = vf_smoothstep(vf_fma(inside, sharpness, vf_splat(0.5F)));
        sum = vf_fma(i == 0 ? share * key : share, vf_splat(fr_studio_panels[i].strength), sum);
    }
    return vf_fma(sum, 0.5F * inverse_spread, studio_walls(direction, roughness));
}

#endif
