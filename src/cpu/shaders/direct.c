// Adds one directional, point or spot light to a batch.
#include "shading/direct.h"

#include "cpu/shaders/pbr.h"

// What one step leaves for the next, at one vector of pixels.
typedef struct light_terms {
    vvec3 L, H;
    vfloat attenuation;
    brdf_angles angles;
    vfloat specular, schlick_weight;
} light_terms;

FR_INLINE void add_to_base(fr_pbr_batch *pbr, const light_terms *terms, fr_vec3 strength, bool plain) {
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        const light_terms *t = &terms[v];
        vvec3 brdf = base_brdf(p->base, t->specular, t->schlick_weight, !plain);
        if (!plain && pbr->has_sheen) {
            brdf = brdf_under_sheen(p->sheen, t->angles, brdf);
        }
        p->light = add_reflection(p->light, brdf, strength, t->attenuation, t->angles.NoL);
    }
}

void fr_add_direct_light(fr_pbr_batch *restrict pbr, const fr_frame_light *restrict light) {
    alignas(64) fr_lanes unshadowed;
    const bool shadowed = light->shadow_number > 0;
    if (shadowed) {
        fr_filter_shadow(pbr->stage, light->shadow_number - 1, pbr->count, pbr->positions, pbr->normals, unshadowed);
    }
    light_terms terms[FR_BATCH / FR_LANES];
    const fr_pbr_point *points = pbr->points;
    const uint32_t count = pbr->vector_count;
    for (uint32_t v = 0; v < count; v++) {
        light_terms *t = &terms[v];
        vvec3 L = v3_splat(light->backward);
        t->attenuation = shadowed ? vf_load(unshadowed + v * FR_LANES) : vf_splat(1);
        if (light->is_local) {
            const incident_light incident = local_light_at(*light, v3_load(pbr->positions, v * FR_LANES));
            L = incident.L;
            t->attenuation *= incident.attenuation;
        }
        t->L = L;
        t->H = half_vector(points[v].to_eye, L);
    }
    for (uint32_t v = 0; v < count; v++) {
        light_terms *t = &terms[v];
        t->angles = angles_between(points[v].normal, t->L, points[v].to_eye, t->H);
        t->schlick_weight = schlick_weight(v3_dot(points[v].to_eye, t->H));
    }
    for (uint32_t v = 0; v < count; v++) {
        terms[v].specular = ggx_specular(terms[v].angles, points[v].base.roughness);
    }
    if (pbr->has_tint || pbr->has_sheen) {
        add_to_base(pbr, terms, light->strength, false);
    } else {
        add_to_base(pbr, terms, light->strength, true);
    }
    for (uint32_t v = 0; pbr->has_coat && v < count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        const light_terms *t = &terms[v];
        p->coat_light = add_coat_reflection(p->coat_light, angles_between(p->coat_normal, t->L, p->to_eye, t->H),
                                            p->coat_roughness, light->strength, t->attenuation);
    }
}
