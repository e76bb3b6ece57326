// The light of one directional, point or spot light.
#ifndef FRUSTA_SHADING_DIRECT_H
#define FRUSTA_SHADING_DIRECT_H

#include "shading/material.h"

FR_STRUCT(incident_light) {
    vvec3 L;
    vfloat attenuation; // the share of its strength that arrives
};

// The inverse square, the range's window and the spot's cone, as KHR_lights_punctual recommends them.
FR_INLINE incident_light local_light_at(fr_frame_light light, vvec3 position) {
    const vvec3 offset = v3_sub(v3_splat(light.position), position);
    const vfloat distance2 = v3_dot(offset, offset);
    const vfloat inverse_distance = vf_inverse_sqrt(distance2);
    const vvec3 L = v3_scale(offset, inverse_distance);
    const vfloat reach = distance2 * light.inverse_range_squared;
    const vfloat cone = vf_saturate(
        vf_fma(v3_dot(L, v3_splat(light.backward)), vf_splat(light.cone_scale), vf_splat(light.cone_offset)));
    const incident_light incident = {L, vf_saturate(1 - reach * reach) * (cone * inverse_distance) *
                                            (cone * inverse_distance)};
    return incident;
}

FR_INLINE vvec3 half_vector(vvec3 V, vvec3 L) {
    return v3_normalize(v3_add(V, L));
}

// Appendix B of glTF's specification, given ggx_specular and the schlick_weight of VoH. A tinted reflection leaves a
// grey remainder to be scattered (KHR_materials_specular); where `f0` is sure to be grey, that step can be left out.
FR_INLINE vvec3 base_brdf(base_layer base, vfloat specular, vfloat weight, bool tinted) {
    const vvec3 f90 = v3_grey(vf_mix(base.f90, vf_splat(1), base.metallic));
    const vvec3 fresnel = v3_mix(v3_mix(base.f0, base.color, base.metallic), f90, weight);
    const vvec3 kept_out =
        tinted ? v3_mix(v3_mix(v3_grey(v3_greatest(base.f0)), base.color, base.metallic), f90, weight) : fresnel;
    const vvec3 diffuse = v3_scale(base.diffuse, 1 - base.metallic);
    return v3_add_scaled(v3_fma(diffuse, v3_scale(kept_out, vf_splat(-1)), diffuse), fresnel, specular);
}

// The albedo scaling of KHR_materials_sheen.
FR_INLINE vvec3 brdf_under_sheen(sheen_layer sheen, brdf_angles a, vvec3 brdf) {
    const vfloat albedo = vf_max(sheen_albedo(sheen.roughness, a.NoV), sheen_albedo(sheen.roughness, a.NoL));
    return v3_add_scaled(v3_scale(brdf, vf_positive_part(1 - v3_greatest(sheen.color) * albedo)), sheen.color,
                         charlie_sheen(a, sheen.roughness));
}

FR_INLINE vvec3 add_reflection(vvec3 sum, vvec3 brdf, fr_vec3 strength, vfloat attenuation, vfloat NoL) {
    return v3_fma(brdf, v3_scale(v3_splat(strength), attenuation * NoL), sum);
}

// With no Fresnel term, which under_coat applies to the whole sum.
FR_INLINE vvec3 add_coat_reflection(vvec3 sum, brdf_angles a, vfloat roughness, fr_vec3 strength, vfloat attenuation) {
    return v3_add_scaled(sum, v3_splat(strength), ggx_specular(a, roughness) * a.NoL * attenuation);
}

#endif
