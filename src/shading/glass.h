// KHR_materials_transmission, volume and dispersion. What is behind glass has been tone mapped already, or never is, so
// it is multiplied by the glass's transmittance and added to the glass's own mapped light. Clear glass then changes no
// colour, be it lit, unlit or the background's.
#ifndef FRUSTA_SHADING_GLASS_H
#define FRUSTA_SHADING_GLASS_H

#include "shading/color.h"
#include "shading/direct.h"

// ---- The surface ----------------------------------------------------------------------------------------------------

// The colour of what passes through the base, before its Fresnel term.
FR_INLINE vvec3 transmission_color_of(material_sample m) {
    return v3_scale(m.color, m.transmission);
}

// What the base does not reflect. Schlick's term is exact for a smooth surface, where the fit of the albedo is not, and
// would darken a rough one's outline.
FR_INLINE vvec3 base_transmittance(base_layer base, vvec3 color, vfloat NoV) {
    const vfloat smooth_share = fresnel_schlick(v3_greatest(base.f0), base.f90, NoV);
    const vfloat rough_share = v3_greatest(specular_albedo(ggx_albedo_at(base.roughness, NoV), base.f0, base.f90));
    const vfloat reflected = vf_mix(smooth_share, rough_share, vf_smoothstep((base.roughness - LEAST_ROUGHNESS) * 4));
    return v3_scale(color, (1 - reflected) * (1 - base.metallic));
}

// The lobe of a light behind the surface, which is that of its mirror image in front. It multiplies the colour that
// diffuse_btdf is given. It narrows as the index of refraction falls from 1.5 to 1, where facets turn no ray.
FR_INLINE vfloat specular_btdf(vfloat roughness, float ior, vvec3 N, vvec3 L, vvec3 V) {
    const vvec3 mirrored = v3_add_scaled(L, N, -2 * v3_dot(N, L));
    const vfloat narrowed = roughness * vf_sqrt(vf_saturate(vf_splat(2 * ior - 2)));
    return ggx_specular(angles_between(N, mirrored, V, half_vector(V, mirrored)),
                        vf_max(narrowed, vf_splat(LEAST_ROUGHNESS)));
}

// ---- The volume -----------------------------------------------------------------------------------------------------

// Of red, green or blue, as channel 0, 1 or 2. Red and blue lie half of (ior - 1) / Abbe number either side of green.
FR_INLINE vfloat dispersed_ior(float ior, float dispersion, int channel) {
    const vfloat green = vf_min(vf_splat(ior), vf_splat(1e6F));
    const float steps = channel == 0 ? -1.0F : channel == 2 ? 1.0F : 0.0F;
    return vf_max(green + (green - 1) * (steps * dispersion / 40), vf_splat(1));
}

// Snell's law, for the eye's ray going in.
FR_INLINE vvec3 refracted(vvec3 N, vvec3 V, vfloat ior) {
    const vfloat eta = 1 / ior;
    const vfloat NoV = v3_dot(N, V);
    const vfloat cos_inside = vf_sqrt(vf_positive_part(1 - eta * eta * (1 - NoV * NoV)));
    return v3_normalize(v3_add_scaled(v3_scale(V, -eta), N, eta * vf_abs(NoV) - cos_inside));
}

FR_INLINE vfloat along_axis(fr_triple axis, vvec3 v) {
    return v.x * axis.x + v.y * axis.y + v.z * axis.z;
}

// How far a ray goes inside, in the scene's units. A thickness is in the mesh's, which its object may stretch.
FR_INLINE vfloat path_length(fr_frame_item item, vvec3 ray, vfloat thickness) {
    const vvec3 in_mesh = v3_make(along_axis(item.normal_to_view[0], ray), along_axis(item.normal_to_view[1], ray),
                                  along_axis(item.normal_to_view[2], ray));
    return thickness * item.normal_scale * vf_inverse_sqrt(v3_dot(in_mesh, in_mesh));
}

FR_INLINE vfloat attenuated(float left, vfloat distances) {
    return vf_exp2(vf_clamp(vf_log2(vf_max(vf_splat(left), vf_splat(1e-30F))) * distances, vf_splat(-60), vf_splat(0)));
}

// Beer's law: `color` is what is left of white after each `distance`.
FR_INLINE vvec3 volume_transmittance(fr_vec3 color, float distance, vfloat path) {
    const vfloat distances = vf_min(path / distance, vf_splat(1e30F));
    return v3_make(attenuated(color.x, distances), attenuated(color.y, distances), attenuated(color.z, distances));
}

// ---- Looking up the backdrop ----------------------------------------------------------------------------------------

// A place in the backdrop is a vvec3: u and v from its top left corner, and a level.

// Of a pixel's centre, at the largest level.
FR_INLINE vvec3 backdrop_place(fr_frame_backdrop backdrop, vfloat column, vfloat row) {
    return v3_make((column + 0.5F) / backdrop.size.x, (row + 0.5F) / backdrop.size.y, vf_splat(0));
}

FR_INLINE vvec3 projected(fr_mat4 view_to_clip, vvec3 point) {
    return v3_scale(v3_transform_point(view_to_clip, point),
                    1 / vf_max(v3_transformed_w(view_to_clip, point), vf_splat(1e-30F)));
}

// Moves a place to where the ray that enters at `position` is seen to leave the volume.
FR_INLINE vvec3 bent_place(fr_frame_backdrop backdrop, vvec3 place, vvec3 position, vvec3 ray, vfloat path) {
    const vvec3 shift = v3_sub(projected(backdrop.view_to_clip, v3_add_scaled(position, ray, path)),
                               projected(backdrop.view_to_clip, position));
    return v3_make(vf_saturate(place.x + shift.x * 0.5F), vf_saturate(place.y - shift.y * 0.5F), place.z);
}

// A facet whose slope is GGX's alpha turns a ray by alpha (1 - 1 / ior). Read through a cubic B-spline, level L blurs
// with a variance of 5/12 x 4^L pixels. The largest level is read bilinearly, and does not blur.
FR_INLINE vfloat blur_level(fr_frame_backdrop backdrop, vfloat roughness, float ior) {
    const vfloat deviation = roughness * roughness * ((1 - 1 / ior) * backdrop.blur_reach);
    const vfloat share = deviation * deviation * (3.0F / 5); // of the second level's variance
    return vf_select(vf_less(share, vf_splat(1)), share, 1 + vf_log2(vf_max(share, vf_splat(1))) * 0.5F);
}

FR_STRUCT(spline_tap) {
    vfloat place, weight;
};

// Along one axis, two bilinear taps stand for the spline's four texels (Sigg and Hadwiger, "Fast Third-Order Texture
// Filtering", 2005).
FR_INLINE spline_tap spline_tap_at(vfloat place, float size, vfloat level, bool is_second) {
    const vfloat texels = vf_max(vf_round((size + 0.5F) * vf_exp2(-level) - 0.5F), vf_splat(1));
    const vfloat from_centers = place * texels - 0.5F;
    const vfloat before = vf_round(from_centers - 0.5F);
    const vfloat near = is_second ? from_centers - before : 1 - (from_centers - before);
    const vfloat outer = near * near * near * (1.0F / 6);
    const vfloat weight = outer + (1.0F / 6 + near * (1 + near * (1 - near)) * 0.5F);
    const vfloat texel = is_second ? before + 1 + outer / weight : before - outer / weight;
    const spline_tap tap = {vf_select(vf_less(level, vf_splat(0.5F)), place, (texel + 0.5F) / texels), weight};
    return tap;
}

#define BLUR_TAPS 8

FR_STRUCT(blur_tap) {
    vvec3 place;
    vfloat weight;
};

// Four in each of two levels. A level past the last reads the last, which has one texel.
FR_INLINE blur_tap blur_tap_at(fr_frame_backdrop backdrop, vvec3 place, int i) {
    const vfloat larger = vf_round(place.z - 0.5F);
    const vfloat level = i < 4 ? larger : larger + 1;
    const spline_tap x = spline_tap_at(place.x, backdrop.size.x, level, (i & 1) != 0);
    const spline_tap y = spline_tap_at(place.y, backdrop.size.y, level, (i & 2) != 0);
    const blur_tap tap = {v3_make(x.place, y.place, level), x.weight * y.weight * (1 - vf_abs(place.z - level))};
    return tap;
}

// Joins three lookups of the backdrop, one for each channel.
FR_INLINE vrgba dispersed_color(vrgba red, vrgba green, vrgba blue) {
    return rgba_make(v3_make(red.rgb.x, green.rgb.y, blue.rgb.z), vf_max(green.a, vf_max(red.a, blue.a)));
}

// ---- What a fragment of glass shows ---------------------------------------------------------------------------------

// It makes `color` + `transmittance` x what is drawn behind it.
FR_STRUCT(glass_fragment) {
    vrgba color, transmittance;
};

// The share of the background that one alpha lets through. A highlight hides it, or straight alpha could not show that.
FR_INLINE vfloat clear_share(vfloat brightest_own, vfloat least_passed) {
    return vf_saturate(vf_min(least_passed, 1 - brightest_own));
}

// `own` is its tone mapped light, and its alpha is the share of the pixel that it covers.
FR_INLINE glass_fragment tinting_fragment(vrgba own, vvec3 transmittance) {
    const vfloat opacity = own.a * (1 - clear_share(v3_greatest(own.rgb), v3_least(transmittance)));
    const glass_fragment fragment = {rgba_make(v3_scale(own.rgb, own.a), opacity),
                                     rgba_make(v3_mix(v3_grey(vf_splat(1)), transmittance, own.a), 1 - opacity)};
    return fragment;
}

// The premultiplied colour that gives `on_white` when it is laid over white. Programs do that to a picture of bytes in
// sRGB, and not in linear light.
FR_INLINE vrgba lifted_off_white(vvec3 on_white, vfloat brightest_own, vfloat least_passed, bool is_for_bytes) {
    if (!is_for_bytes) {
        const vfloat clear = clear_share(brightest_own, least_passed);
        return rgba_make(clamp_light(v3_sub(on_white, v3_grey(clear))), 1 - clear);
    }
    const vfloat clear = clear_share(srgb_of(brightest_own), srgb_of(least_passed));
    const vvec3 encoded = v3_make(srgb_of(on_white.x), srgb_of(on_white.y), srgb_of(on_white.z));
    const vvec3 straight = unpremultiply(rgba_make(v3_sub(encoded, v3_grey(clear)), 1 - clear));
    return premultiply(
        rgba_make(v3_make(linear_of(straight.x), linear_of(straight.y), linear_of(straight.z)), 1 - clear));
}

// It shows `behind`, from the backdrop, in place of what is drawn behind it.
FR_INLINE glass_fragment refracting_fragment(fr_frame_backdrop backdrop, vrgba own, vvec3 transmittance, vrgba behind) {
    vrgba whole = rgba_make(v3_fma(transmittance, clamp_light(behind.rgb), own.rgb), vf_splat(1));
    if (backdrop.is_on_white != 0) {
        whole = lifted_off_white(whole.rgb, v3_greatest(own.rgb), v3_least(transmittance) * (1 - behind.a),
                                 backdrop.is_for_bytes != 0);
    }
    const glass_fragment fragment = {rgba_make(v3_scale(whole.rgb, own.a), whole.a * own.a),
                                     rgba_make(v3_grey(1 - own.a), 1 - own.a)};
    return fragment;
}

#endif
