// How surfaces reflect. N is the normal, V and L point to the eye and to the light, and H is halfway between those two.
// NoL is the dot product of N and L. Every BRDF here is times pi, which a light's strength has been divided by.
#ifndef FRUSTA_SHADING_BRDF_H
#define FRUSTA_SHADING_BRDF_H

#include "shading/vocabulary.h"

FR_STRUCT(brdf_angles) {
    vfloat NoL, NoV; // neither is negative
    vfloat sin2_nh;  // 1 - NoH^2
};

// A sharp highlight lies where NoH is all but 1, so the sine comes from the chord between them, which keeps its digits.
FR_INLINE brdf_angles angles_between(vvec3 N, vvec3 L, vvec3 V, vvec3 H) {
    const vvec3 chord = v3_sub(N, H);
    const vfloat chord2 = vf_min(v3_dot(chord, chord), vf_splat(2));
    const brdf_angles angles = {vf_positive_part(v3_dot(N, L)), vf_abs(v3_dot(N, V)),
                                vf_fma(chord2 * -0.25F, chord2, chord2)};
    return angles;
}

// 1 - cosine, with a floor that stops its powers from becoming denormal, which is slow.
FR_INLINE vfloat versine(vfloat cosine) {
    return vf_max(1 - cosine, vf_splat(1.0F / 4096));
}

// ---- Fresnel: Schlick, "An Inexpensive BRDF Model for Physically-based Rendering", 1994 -----------------------------

// How far the reflectance has gone from f0, head on, to f90, at a grazing angle.
FR_INLINE vfloat schlick_weight(vfloat cosine) {
    const vfloat x = versine(cosine);
    return x * x * (x * x) * x;
}

FR_INLINE vfloat fresnel_schlick(vfloat f0, vfloat f90, vfloat cosine) {
    return vf_mix(f0, f90, schlick_weight(cosine));
}

// ---- GGX: Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007 ----------------------------

// The distribution of microfacets is alpha^2 over this.
FR_INLINE vfloat ggx_distribution_divisor(vfloat sin2_nh, vfloat alpha2) {
    const vfloat root = vf_mix(alpha2, vf_splat(1), sin2_nh);
    return root * root;
}

// Smith's masking function is twice the cosine over this.
FR_INLINE vfloat smith_ggx_divisor(vfloat cosine, vfloat alpha2) {
    return cosine + vf_sqrt(vf_mix(cosine * cosine, vf_splat(1), alpha2));
}

// D G / (4 NoL NoV) in one division, as in appendix B of glTF's specification. Alpha is the roughness squared.
FR_INLINE vfloat ggx_specular(brdf_angles a, vfloat roughness) {
    const vfloat alpha2 = roughness * roughness * (roughness * roughness);
    return alpha2 / (ggx_distribution_divisor(a.sin2_nh, alpha2) *
                     (smith_ggx_divisor(a.NoL, alpha2) * smith_ggx_divisor(a.NoV, alpha2)));
}

// ---- Directional albedos: our own fits of these BRDFs' integrals over a hemisphere ----------------------------------

// A row for each power of the roughness, and a column for each power of x.
#define FIT_SIZE 16
// clang-format off
FR_CONSTANT float ggx_albedo_fit[FIT_SIZE] = { // x = 1 - NoV
     1.01230F,  -0.08507F,  0.09509F,
    -0.44875F,   2.57971F, -2.53443F,
     2.93744F, -11.73977F,  7.93638F,
    -6.48752F,  16.10750F, -6.95712F,
     3.29660F,  -6.71345F,  1.57171F, 0};
FR_CONSTANT float ggx_grazing_albedo_fit[FIT_SIZE] = { // x = (1 - NoV)^3
    -0.00110F,  0.13950F,  0.95212F,
    -0.04268F,  1.73980F, -2.38368F,
     0.17197F, -4.99331F, -3.11162F,
    -0.21317F,  4.00699F, 11.02208F,
     0.08522F, -0.85839F, -6.53604F, 0};
FR_CONSTANT float sheen_albedo_fit[FIT_SIZE] = { // x = 1 - the cosine
    -0.03195F,  0.90233F,  -3.58953F,  3.41963F,
    -0.02003F, -3.66989F,  12.85481F, -8.62480F,
     0.35038F,  6.40447F, -15.17391F,  6.97505F,
    -0.12739F, -3.36818F,   5.89583F, -1.35128F};
// clang-format on

// By Horner's rule, both ways.
FR_INLINE vfloat evaluate_fit(const float fit[FIT_SIZE], int rows, int columns, vfloat roughness, vfloat x) {
    vfloat sum = vf_splat(0);
    FR_UNROLL
    for (int row = rows - 1; row >= 0; row--) {
        vfloat in_row = vf_splat(fit[row * columns + columns - 1]);
        FR_UNROLL
        for (int column = columns - 2; column >= 0; column--) {
            in_row = vf_fma(in_row, x, vf_splat(fit[row * columns + column]));
        }
        sum = row == rows - 1 ? in_row : vf_fma(sum, roughness, in_row);
    }
    return sum;
}

// Of microfacets that reflect everything.
FR_STRUCT(ggx_albedo) {
    vfloat single;   // what leaves after one bounce
    vfloat grazing;  // the part of that which Schlick's weight gives to f90
    vfloat multiple; // what meets another microfacet instead, over `single`
};

FR_INLINE ggx_albedo ggx_albedo_at(vfloat roughness, vfloat NoV) {
    const vfloat x = versine(NoV);
    const vfloat single = vf_min(evaluate_fit(ggx_albedo_fit, 5, 3, roughness, x), vf_splat(1));
    const vfloat grazing = evaluate_fit(ggx_grazing_albedo_fit, 5, 3, roughness, x * x * x);
    const ggx_albedo albedo = {single, vf_clamp(grazing, vf_splat(0), single), 1 / single - 1};
    return albedo;
}

// With the light of further bounces (Turquin, "Practical multiple scattering compensation for microfacet models",
// 2019).
FR_INLINE vvec3 specular_albedo(ggx_albedo albedo, vvec3 f0, vfloat f90) {
    const vvec3 once = v3_add_scaled(v3_grey(f90 * albedo.grazing), f0, albedo.single - albedo.grazing);
    return v3_fma(once, v3_scale(f0, albedo.multiple), once);
}

// The share of light that white sheen reflects, and so keeps from what is under it.
FR_INLINE vfloat sheen_albedo(vfloat roughness, vfloat cosine) {
    return vf_saturate(evaluate_fit(sheen_albedo_fit, 4, 4, roughness, 1 - cosine));
}

// ---- Sheen: Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017 ------------------------------------

// For a base from 0 to 1. The floors keep it finite, and its products from becoming denormal.
FR_INLINE vfloat floored_pow(vfloat base, vfloat exponent) {
    return vf_exp2(vf_max(vf_log2(vf_max(base, vf_splat(1.0F / (1 << 24)))) * exponent, vf_splat(-40)));
}

// The paper's L(x), whose constants run from those for an alpha of 1 to those for 0.
FR_INLINE vfloat charlie_curve(vfloat x, vfloat alpha) {
    const vfloat t = (1 - alpha) * (1 - alpha);
    const vfloat a = vf_mix(vf_splat(21.5473F), vf_splat(25.3245F), t);
    const vfloat b = vf_mix(vf_splat(3.82987F), vf_splat(3.32435F), t);
    const vfloat c = vf_mix(vf_splat(0.19823F), vf_splat(0.16801F), t);
    const vfloat d = vf_mix(vf_splat(-1.97760F), vf_splat(-1.27393F), t);
    const vfloat e = vf_mix(vf_splat(-4.32054F), vf_splat(-4.85967F), t);
    return a / vf_fma(b, floored_pow(x, c), vf_splat(1)) + vf_fma(d, x, e);
}

FR_INLINE vfloat charlie_lambda(vfloat cosine, vfloat alpha, vfloat curve_at_half) {
    const float log2_e = 1.44269504F;
    const vfloat curve = charlie_curve(vf_min(cosine, 1 - cosine), alpha);
    return vf_exp2(vf_select(vf_less(cosine, vf_splat(0.5F)), curve, 2 * curve_at_half - curve) * log2_e);
}

// D G / (4 NoL NoV), as KHR_materials_sheen has it.
FR_INLINE vfloat charlie_sheen(brdf_angles a, vfloat roughness) {
    const vfloat alpha = roughness * roughness;
    const vfloat distribution = (1 + 0.5F / alpha) * floored_pow(a.sin2_nh, 0.5F / alpha);
    const vfloat at_half = charlie_curve(vf_splat(0.5F), alpha);
    const vfloat inverse_g = 1 + charlie_lambda(a.NoV, alpha, at_half) + charlie_lambda(a.NoL, alpha, at_half);
    return distribution / vf_max(inverse_g * 4 * a.NoV * a.NoL, vf_splat(1));
}

#endif
