// Light from all round: the studio's or an environment's. It is blurred as a surface would blur it, and then multiplied
// by all that the surface reflects (Karis, "Real Shading in Unreal Engine 4", 2013).
#include "cpu/shaders/pbr.h"
#include "cpu/shaders/studio.h"
#include "scene/environment.h"

// ---- What arrives ---------------------------------------------------------------------------------------------------

typedef enum lobe {
    DIFFUSE,
    SPECULAR,
    COAT,
} lobe;

// A rough lobe leans from the mirror's direction towards the normal.
FR_INLINE vvec3 lobe_axis(vvec3 normal, vvec3 to_eye, vfloat roughness) {
    const vvec3 mirrored = v3_sub(v3_scale(normal, 2 * v3_dot(normal, to_eye)), to_eye);
    return v3_mix(mirrored, normal, roughness * roughness * roughness);
}

// The least roughness reads the first level alone: any share of the second would put a halo round a mirror's sun.
FR_INLINE vfloat level_of(vfloat roughness) {
    const float second = 1.0F / (FR_ENVIRONMENT_LEVELS - 1);
    return vf_min(roughness * (FR_ENVIRONMENT_LEVELS - 1),
                  (roughness - FR_LEAST_ROUGHNESS) * (1 / (second - FR_LEAST_ROUGHNESS)));
}

FR_INLINE void gather_light(const fr_pbr_batch *pbr, lobe which, const float *key, fr_lanes light[4]) {
    const fr_frame_lighting *lighting = &pbr->stage->frame->lighting;
    alignas(64) fr_lanes directions[3];
    alignas(64) fr_lanes levels;
    for (uint32_t lane = 0; lane < pbr->count; lane += FR_LANES) {
        const fr_pbr_point *p = &pbr->points[lane / FR_LANES];
        const vfloat roughness = which == DIFFUSE ? vf_splat(1) : which == COAT ? p->coat_roughness : p->roughness;
        const vvec3 axis =
            which == DIFFUSE ? p->normal : lobe_axis(which == COAT ? p->coat_normal : p->normal, p->to_eye, roughness);
        if (lighting->environment) {
            v3_store(directions, lane, v3_along(axis, lighting->environment_axes));
            vf_store(levels + lane, level_of(roughness));
        } else {
            v3_store(directions, lane, which == DIFFUSE ? axis : v3_normalize(axis));
            vf_store(levels + lane, roughness);
        }
    }
    for (uint32_t lane = 0; !lighting->environment && lane < pbr->count; lane += FR_LANES) {
        const vvec3 axis = v3_load(directions, lane);
        const vfloat lit = key ? vf_load(key + lane) : vf_splat(1);
        v3_store(light, lane,
                 v3_grey(which == DIFFUSE ? fr_studio_diffuse(axis, lit)
                                          : fr_studio_specular(axis, vf_load(levels + lane), lit)));
    }
    if (lighting->environment) {
        fr_texture_sample_level(pbr->stage->blurred, NULL, pbr->count, directions[0], levels, light[0]);
    }
}

// ---- What is reflected ----------------------------------------------------------------------------------------------

// Of light that bounces once off microfacets that reflect everything; and the part of that at grazing angles.
typedef struct albedo {
    vfloat single, grazing;
    vfloat lost; // over `single`: what meets another microfacet instead
} albedo;

FR_INLINE albedo albedo_of(vfloat roughness, vfloat n_dot_v) {
    static const float single[] = {FR_SINGLE_ALBEDO_FIT};
    static const float grazing[] = {FR_GRAZING_ALBEDO_FIT};
    const vfloat x = vf_max(1 - n_dot_v, vf_splat(0x1p-12F));
    albedo a = {.single = vf_min(fr_fitted(single, 5, 3, roughness, x), vf_splat(1))};
    a.grazing = vf_clamp(fr_fitted(grazing, 5, 3, roughness, x * x * x), vf_splat(0), a.single);
    a.lost = 1 / a.single - 1;
    return a;
}

// With the light of further bounces (Turquin, "Practical multiple scattering compensation for microfacet models",
// 2019).
FR_INLINE vvec3 reflected_by(albedo a, vvec3 f0, vfloat f90) {
    const vvec3 once = v3_add_scaled(v3_grey(f90 * a.grazing), f0, a.single - a.grazing);
    return v3_fma(once, v3_scale(f0, a.lost), once);
}

void fr_add_ambient_light(fr_pbr_batch *pbr) {
    const fr_frame_shadow *shadow = pbr->stage->frame->lighting.studio_shadow;
    alignas(64) fr_lanes unshadowed;
    if (shadow) {
        fr_find_light_share(pbr->stage, shadow, pbr->count, pbr->positions, pbr->normals, unshadowed);
    }
    alignas(64) fr_lanes arriving[COAT + 1][4];
    gather_light(pbr, DIFFUSE, shadow ? unshadowed : NULL, arriving[DIFFUSE]);
    gather_light(pbr, SPECULAR, shadow ? unshadowed : NULL, arriving[SPECULAR]);
    if (pbr->has_coat) {
        gather_light(pbr, COAT, shadow ? unshadowed : NULL, arriving[COAT]);
    }
    albedo albedos[FR_BATCH / FR_LANES];
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        const fr_pbr_point *p = &pbr->points[v];
        albedos[v] = albedo_of(p->roughness, vf_abs(v3_dot(p->normal, p->to_eye)));
    }
    for (uint32_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        const albedo a = albedos[v];
        const vvec3 by_the_rest = reflected_by(a, p->f0, p->f90);
        const vvec3 specular = v3_mix(by_the_rest, reflected_by(a, p->base, vf_splat(1)), p->metallic);
        const vvec3 diffuse = v3_scale(p->diffuse, (1 - v3_greatest(by_the_rest)) * (1 - p->metallic));
        const vvec3 all_round = v3_load(arriving[DIFFUSE], lane);
        vvec3 light = v3_fma(diffuse, all_round, v3_mul(specular, v3_load(arriving[SPECULAR], lane)));
        if (pbr->has_sheen) {
            const vfloat n_dot_v = vf_abs(v3_dot(p->normal, p->to_eye));
            const vvec3 sheen = v3_scale(p->sheen, fr_sheen_albedo(p->sheen_roughness, n_dot_v));
            light = v3_fma(sheen, all_round, v3_scale(light, vf_positive_part(1 - v3_greatest(sheen))));
        }
        p->light = v3_add_scaled(p->light, light, p->occlusion);
        if (pbr->has_coat) {
            p->coat_light = v3_add_scaled(p->coat_light, v3_load(arriving[COAT], lane), p->occlusion);
        }
    }
}
