// The studio's light, as formulas of our own. They are faster than looking up a panorama, and need nothing prepared.
// All of it is white. `key` is the share of the first panel that is not in shadow.
#ifndef FRUSTA_SHADING_STUDIO_H
#define FRUSTA_SHADING_STUDIO_H

#include "shading/vocabulary.h"

// The walls, floor and ceiling, as a matte surface shows them.
#define STUDIO_LEAN (-0.075F) // what they gain by facing right, away from the key
#define STUDIO_RISE (-0.04F)  // and by facing up: the floor is white, since from above that is what metal reflects
// What only gloss shows.
#define STUDIO_HORIZON 0.1F // gained just above the horizon, and lost just below
#define STUDIO_BANDS 7.0F   // which makes the darkest band a third as bright as the wall behind it

// A rough lobe's tail is stopped down by this. At full strength, the lit half of a rough white metal would lie above
// the tone map's knee, and look flat.
#define STUDIO_TAIL 0.78F

#define PANEL_BLURRED 0.2F  // the alpha at which a panel has lost its corners
#define PANEL_SETTING 0.35F // a panel sets behind a surface over this range of cosines each side of 0

// ---- What a matte surface shows -------------------------------------------------------------------------------------

FR_INLINE vfloat walls_irradiance(vvec3 N) {
    return vf_fma(N.x, vf_splat(STUDIO_LEAN), vf_fma(N.y, vf_splat(STUDIO_RISE), vf_splat(FR_STUDIO_WALLS)));
}

// What a white matte surface shows.
FR_INLINE vfloat studio_irradiance(vvec3 N, vfloat key) {
    vfloat sum = walls_irradiance(N);
    FR_UNROLL
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const vfloat cosine = v3_dot(N, v3_splat(fr_studio_panels[i].direction));
        const vfloat risen = vf_clamp(cosine + PANEL_SETTING, vf_splat(0), vf_splat(2 * PANEL_SETTING));
        const vfloat share = vf_max(cosine, risen * risen * (0.25F / PANEL_SETTING));
        sum = vf_fma(i == 0 ? share * key : share, vf_splat(fr_studio_panels[i].strength), sum);
    }
    return sum;
}

// The sky, if there is no environment. The ray has any length.
FR_INLINE vvec3 studio_backdrop(vvec3 ray) {
    return v3_grey(walls_irradiance(v3_normalize(ray)));
}

// ---- What gloss shows -----------------------------------------------------------------------------------------------

// Metal looks like metal only if it has light and dark to reflect, wherever it faces. So white and black cards stand in
// turn from left to right. This curve is odd and has no linear part, so its cosine integral is 0 about any normal.
FR_INLINE vfloat studio_bands(vvec3 direction) {
    const vfloat across = vf_fma(direction.x, vf_splat(0.98F), direction.z * -0.19F);
    const vfloat square = across * across;
    return across * vf_fma(square, vf_splat(-STUDIO_BANDS), vf_splat(STUDIO_BANDS)) * (square - 3.0F / 7);
}

// The walls are brightest just above a sharp horizon and darkest just below, which is what makes chrome look like
// chrome. A cosine integral keeps two thirds of a slope, hence the 1.5s. `gloss` is what is left of the bands.
FR_INLINE vfloat walls_radiance(vvec3 direction, vfloat roughness, vfloat gloss) {
    const vfloat side = vf_clamp(direction.y / vf_max(roughness, vf_splat(0.04F)), vf_splat(-1), vf_splat(1));
    const vfloat contrast =
        vf_fma(vf_abs(direction.y), vf_splat(1.5F * (STUDIO_RISE - STUDIO_HORIZON)), vf_splat(STUDIO_HORIZON));
    const vfloat plain =
        vf_fma(side, contrast, vf_fma(direction.x, vf_splat(1.5F * STUDIO_LEAN), vf_splat(FR_STUDIO_WALLS)));
    return vf_fma(plain, studio_bands(direction) * gloss, plain);
}

// How far a direction is from a panel's middle: 1 - the cosine, if it is round.
FR_INLINE vfloat distance_from_panel(fr_studio_panel panel, vvec3 direction, vfloat squareness, bool all_round) {
    const vfloat if_round = 1 - v3_dot(direction, v3_splat(panel.direction));
    if (all_round || panel.along.y == 0) {
        return if_round;
    }
    const vfloat side =
        vf_max(vf_abs(v3_dot(direction, v3_splat(panel.across))), vf_abs(v3_dot(direction, v3_splat(panel.along))));
    // The floor hides the rectangle's twin in the opposite direction.
    return vf_mix(if_round, vf_max(side * side * (2 / 3.14159265F), if_round * 0.25F), squareness);
}

// Roughness widens a panel and softens its edge. Solid angle is linear in the cosine, so neither changes its power.
// From an alpha of PANEL_BLURRED, panels are `blurred`: round, and as soft as they get.
FR_INLINE vfloat panels_radiance(vvec3 direction, vfloat alpha, vfloat key, bool blurred) {
    const vfloat inverse_spread = 1 / vf_min(vf_fma(alpha, alpha * 1.25F, vf_splat(FR_PANEL_SPREAD)), vf_splat(0.5F));
    const vfloat sharpness =
        blurred ? vf_splat(0.5F) : 0.5F / vf_min(vf_fma(alpha, vf_splat(8), vf_splat(0.25F)), vf_splat(1));
    const vfloat squareness = vf_positive_part((PANEL_BLURRED - alpha) * (1 / PANEL_BLURRED));
    const vfloat slope = -inverse_spread * sharpness;
    vfloat sum = vf_splat(0);
    FR_UNROLL
    for (int i = 0; i < FR_STUDIO_PANELS; i++) {
        const vfloat away = distance_from_panel(fr_studio_panels[i], direction, squareness, blurred);
        const vfloat share = vf_smoothstep(vf_fma(away, slope, sharpness + 0.5F));
        sum = vf_fma(i == 0 ? share * key : share, vf_splat(fr_studio_panels[i].strength), sum);
    }
    return sum * (0.5F * inverse_spread);
}

// What a white metal shows, from a direction of unit length. GGX has a core and a long tail. The tail is taken to be
// as wide as a matte surface's lobe, and at a roughness of 1 it is all there is.
FR_INLINE vfloat studio_radiance(vvec3 direction, vfloat roughness, vfloat key) {
    const vfloat alpha = roughness * roughness;
    const vfloat tail = studio_irradiance(direction, key) * STUDIO_TAIL;
    if (!vm_any(vf_less(alpha, vf_splat(1)))) {
        return tail;
    }
    const vfloat gloss = (1 - alpha) * (1 - alpha);
    const vfloat panels = vm_any(vf_less(alpha, vf_splat(PANEL_BLURRED)))
                              ? panels_radiance(direction, alpha, key, false)
                              : panels_radiance(direction, alpha, key, true);
    const vfloat in_core = gloss * vf_fma(alpha, vf_splat(2), vf_splat(1));
    return vf_mix(tail, panels + walls_radiance(direction, roughness, gloss), in_core);
}

#endif
