// The light of one directional, point or spot light, by the formulas of glTF's specification and its extensions. Every
// BRDF here is times pi, which a light's strength has been divided by.
#include "cpu/shaders/pbr.h"

#define LOG2_E 1.44269504F

typedef struct angles {
    vfloat n_dot_l, n_dot_v; // neither is negative
    vfloat off_h;            // the square of the sine between N and H
} angles;

// A sharp highlight lies where N.H is all but 1, so the sine comes from the chord between them, which keeps its digits.
FR_INLINE angles angles_at(vvec3 normal, vvec3 to_light, vvec3 to_eye, vvec3 halfway) {
    const vvec3 chord = v3_sub(normal, halfway);
    const vfloat squared = vf_min(v3_dot(chord, chord), vf_splat(2));
    return (angles){vf_positive_part(v3_dot(normal, to_light)), vf_abs(v3_dot(normal, to_eye)),
                    vf_fma(squared * -0.25F, squared, squared)};
}

// The GGX distribution, with Smith's masking and shadowing.
FR_INLINE vfloat specular_lobe(angles a, vfloat roughness) {
    const vfloat alpha_squared = roughness * roughness * (roughness * roughness);
    const vfloat d = vf_mix(alpha_squared, vf_splat(1), a.off_h);
    const vfloat shadowing = a.n_dot_l + vf_sqrt(vf_mix(a.n_dot_l * a.n_dot_l, vf_splat(1), alpha_squared));
    const vfloat masking = a.n_dot_v + vf_sqrt(vf_mix(a.n_dot_v * a.n_dot_v, vf_splat(1), alpha_squared));
    return alpha_squared / (d * d * (shadowing * masking));
}

// `grazing` is Schlick's share.
FR_INLINE vvec3 base_brdf(const fr_pbr_point *p, vfloat lobe, vfloat grazing, bool tinted) {
    const vvec3 f90 = v3_grey(vf_mix(p->f90, vf_splat(1), p->metallic));
    const vvec3 reflected = v3_mix(v3_mix(p->f0, p->base, p->metallic), f90, grazing);
    // A tinted reflection leaves a grey remainder.
    const vvec3 kept_out =
        tinted ? v3_mix(v3_mix(v3_grey(v3_greatest(p->f0)), p->base, p->metallic), f90, grazing) : reflected;
    const vvec3 diffuse = v3_scale(p->diffuse, 1 - p->metallic);
    return v3_add_scaled(v3_fma(diffuse, v3_scale(kept_out, vf_splat(-1)), diffuse), reflected, lobe);
}

// ---- Sheen: Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017 ------------------------------------

FR_INLINE vfloat power_of(vfloat base, vfloat exponent) {
    return vf_exp2(vf_max(vf_log2(vf_max(base, vf_splat(0x1p-24F))) * exponent, vf_splat(-40)));
}

FR_INLINE vfloat sheen_curve(vfloat x, vfloat alpha) {
    const vfloat t = (1 - alpha) * (1 - alpha);
    static const float rough[] = {FR_ROUGH_SHEEN_CURVE};
    static const float smooth[] = {FR_SMOOTH_SHEEN_CURVE};
    const vfloat a = vf_mix(vf_splat(rough[0]), vf_splat(smooth[0]), t);
    const vfloat b = vf_mix(vf_splat(rough[1]), vf_splat(smooth[1]), t);
    const vfloat c = vf_mix(vf_splat(rough[2]), vf_splat(smooth[2]), t);
    const vfloat d = vf_mix(vf_splat(rough[3]), vf_splat(smooth[3]), t);
    const vfloat e = vf_mix(vf_splat(rough[4]), vf_splat(smooth[4]), t);
    return a / vf_fma(b, power_of(x, c), vf_splat(1)) + vf_fma(d, x, e);
}

FR_INLINE vfloat sheen_lambda(vfloat cosine, vfloat alpha, vfloat curve_at_half) {
    const vfloat curve = sheen_curve(vf_min(cosine, 1 - cosine), alpha);
    return vf_exp2(vf_select(vf_less(cosine, vf_splat(0.5F)), curve, 2 * curve_at_half - curve) * LOG2_E);
}

FR_INLINE vvec3 under_sheen(const fr_pbr_point *p, angles a, vvec3 brdf) {
    const vfloat alpha = p->sheen_roughness * p->sheen_roughness;
    const vfloat distribution = (1 + 0.5F / alpha) * power_of(a.off_h, 0.5F / alpha);
    const vfloat at_half = sheen_curve(vf_splat(0.5F), alpha);
    const vfloat hidden = 1 + sheen_lambda(a.n_dot_v, alpha, at_half) + sheen_lambda(a.n_dot_l, alpha, at_half);
    const vfloat lobe = distribution / vf_max(hidden * 4 * a.n_dot_v * a.n_dot_l, vf_splat(1));
    const vfloat albedo =
        vf_max(fr_sheen_albedo(p->sheen_roughness, a.n_dot_v), fr_sheen_albedo(p->sheen_roughness, a.n_dot_l));
    return v3_add_scaled(v3_scale(brdf, vf_positive_part(1 - v3_greatest(p->sheen) * albedo)), p->sheen, lobe);
}

// ---- The light ------------------------------------------------------------------------------------------------------

// Returns the share of a point or spot light's strength that arrives.
FR_INLINE vfloat fall_off(const fr_frame_light *light, vvec3 position, vvec3 *to_light) {
    const vvec3 offset = v3_sub(v3_splat(light->position), position);
    const vfloat distance_squared = v3_dot(offset, offset);
    const vfloat inverse_distance = vf_inverse_sqrt(distance_squared);
    *to_light = v3_scale(offset, inverse_distance);
    const vfloat reach = distance_squared * light->inverse_range_squared;
    const vfloat cone = vf_saturate(vf_fma(v3_dot(*to_light, v3_splat(light->backward)), vf_splat(light->cone_scale),
                                           vf_splat(light->cone_offset)));
    return vf_saturate(1 - reach * reach) * (cone * inverse_distance) * (cone * inverse_distance);
}

// One light at one vector of pixels.
typedef struct meeting {
    vvec3 to_light, halfway;
    vfloat share; // of its strength that arrives
    angles angles;
    vfloat lobe, grazing;
} meeting;

FR_INLINE void add_to_base(fr_pbr_batch *pbr, const meeting *meetings, fr_vec3 strength, bool plain) {
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        const meeting *m = &meetings[v];
        vvec3 brdf = base_brdf(p, m->lobe, m->grazing, !plain);
        if (!plain && pbr->has_sheen) {
            brdf = under_sheen(p, m->angles, brdf);
        }
        p->light = v3_fma(brdf, v3_scale(v3_splat(strength), m->share * m->angles.n_dot_l), p->light);
    }
}

void fr_add_direct_light(fr_pbr_batch *restrict pbr, const fr_frame_light *restrict light) {
    alignas(64) fr_lanes unshadowed;
    if (light->shadow) {
        fr_find_light_share(pbr->stage, light->shadow, pbr->count, pbr->positions, pbr->normals, unshadowed);
    }
    meeting meetings[FR_BATCH / FR_LANES];
    const fr_pbr_point *points = pbr->points;
    const uint32_t count = pbr->vector_count;
    for (uint32_t v = 0; v < count; v++) {
        meeting *m = &meetings[v];
        vvec3 to_light = v3_splat(light->backward);
        m->share = light->shadow ? vf_load(unshadowed + v * FR_LANES) : vf_splat(1);
        if (light->kind != FR_LIGHT_DIRECTIONAL) {
            m->share *= fall_off(light, v3_load(pbr->positions, v * FR_LANES), &to_light);
        }
        m->to_light = to_light;
        m->halfway = v3_normalize(v3_add(points[v].to_eye, to_light));
    }
    for (uint32_t v = 0; v < count; v++) {
        meeting *m = &meetings[v];
        m->angles = angles_at(points[v].normal, m->to_light, points[v].to_eye, m->halfway);
        m->grazing = fr_grazing_share(v3_dot(points[v].to_eye, m->halfway));
    }
    for (uint32_t v = 0; v < count; v++) {
        meetings[v].lobe = specular_lobe(meetings[v].angles, points[v].roughness);
    }
    if (pbr->has_tint || pbr->has_sheen) {
        add_to_base(pbr, meetings, light->strength, false);
    } else {
        add_to_base(pbr, meetings, light->strength, true);
    }
    for (uint32_t v = 0; pbr->has_coat && v < count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        const meeting *m = &meetings[v];
        const angles coat = angles_at(p->coat_normal, m->to_light, p->to_eye, m->halfway);
        p->coat_light = v3_add_scaled(p->coat_light, v3_splat(light->strength),
                                      specular_lobe(coat, p->coat_roughness) * coat.n_dot_l * m->share);
    }
}
