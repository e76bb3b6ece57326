// Percentage-closer filtering (Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987). The
// mean of four bilinear comparisons, a texel apart, is a tent three texels wide.
#ifndef FRUSTA_SHADING_SHADOW_H
#define FRUSTA_SHADING_SHADOW_H

#include "shading/vocabulary.h"

// Each of a cube's faces sees these as the corners of a square.
#define SHADOW_TAPS 4
FR_CONSTANT fr_vec3 shadow_taps[SHADOW_TAPS] = {
    {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, -0.5F}, {-0.5F, 0.5F, -0.5F}, {-0.5F, -0.5F, 0.5F}};

// The point moved along its normal and towards the light, by just enough to prevent shadow acne.
FR_INLINE vvec3 shadow_biased_point(fr_frame_shadow shadow, vvec3 position, vvec3 N) {
    vvec3 L = v3_splat(shadow.source);
    vfloat texel = vf_splat(shadow.texel);
    if (shadow.perspective != 0) {
        const vvec3 offset = v3_sub(L, position);
        L = v3_normalize(offset);
        texel *= v3_dot(offset, L);
    }
    const vfloat NoL = vf_max(v3_dot(N, L), vf_splat(0.125F));
    const vfloat bias = vf_min(texel * shadow.bias_texels / NoL, vf_splat(shadow.bias));
    return v3_add_scaled(v3_add_scaled(position, N, texel * shadow.normal_offset), L, bias);
}

FR_STRUCT(shadow_lookup) {
    vvec3 center;     // a cube's direction, or a flat map's coordinates in x and y
    vfloat texel;     // in those units
    vfloat reference; // the point is lit where the map holds no less
};

FR_INLINE shadow_lookup cube_shadow_lookup(fr_frame_shadow shadow, vvec3 point) {
    const vvec3 ray = v3_transform_point(shadow.view_to_map, point);
    const shadow_lookup lookup = {ray, v3_greatest(v3_make(vf_abs(ray.x), vf_abs(ray.y), vf_abs(ray.z))) * shadow.texel,
                                  vf_sqrt(v3_dot(ray, ray)) * (1 / shadow.range)};
    return lookup;
}

FR_INLINE shadow_lookup flat_shadow_lookup(fr_mat4 view_to_clip, float texel, vvec3 point) {
    const vfloat w = v3_transformed_w(view_to_clip, point);
    const vvec3 ndc = v3_scale(v3_transform_point(view_to_clip, point), 1 / w);
    // Outside the map a point reads its margin, where there is nothing or nothing that the camera sees.
    const vvec3 center = v3_clamp(v3_add_scaled(v3_grey(vf_splat(0.5F)), ndc, vf_splat(0.5F)), texel, 1 - texel);
    // Nothing shadows what is behind the light.
    const shadow_lookup lookup = {center, vf_splat(texel),
                                  vf_select(vf_less(vf_splat(0), w), vf_saturate(ndc.z), vf_splat(0))};
    return lookup;
}

// A tap's offset is exact, so fusing this would change nothing.
FR_INLINE vvec3 shadow_tap(shadow_lookup lookup, int tap) {
    return v3_add(lookup.center, v3_scale(v3_splat(shadow_taps[tap]), lookup.texel));
}

FR_INLINE vfloat shadow_filter(const vfloat taps[SHADOW_TAPS]) {
    return ((taps[0] + taps[1]) + (taps[2] + taps[3])) * (1.0F / SHADOW_TAPS);
}

#endif
