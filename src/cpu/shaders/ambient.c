// Adds the studio's or an environment's light to a batch.
#include "shading/ambient.h"

#include "cpu/shaders/pbr.h"
#include "scene/environment.h"
#include "shading/studio.h"

typedef enum lobe {
    DIFFUSE,
    SPECULAR,
    COAT,
} lobe;

FR_INLINE void gather_light(const fr_pbr_batch *pbr, lobe which, const float *key, fr_lanes light[4]) {
    const fr_frame_lighting *lighting = &pbr->stage->frame->lighting;
    alignas(64) fr_lanes directions[3];
    alignas(64) fr_lanes levels;
    for (uint32_t lane = 0; lane < pbr->count; lane += FR_LANES) {
        const fr_pbr_point *p = &pbr->points[lane / FR_LANES];
        const vfloat roughness = which == DIFFUSE ? vf_splat(1) : which == COAT ? p->coat_roughness : p->base.roughness;
        const vvec3 normal = which == COAT ? p->coat_normal : p->normal;
        const vvec3 axis = which == DIFFUSE ? normal : dominant_direction(normal, p->to_eye, roughness);
        if (lighting->environment) {
            v3_store(directions, lane, v3_along(axis, lighting->environment_axes));
            vf_store(levels + lane, environment_level(roughness, FR_ENVIRONMENT_LEVELS - 1));
        } else {
            v3_store(directions, lane, which == DIFFUSE ? axis : v3_normalize(axis));
            vf_store(levels + lane, roughness);
        }
    }
    for (uint32_t lane = 0; !lighting->environment && lane < pbr->count; lane += FR_LANES) {
        const vvec3 axis = v3_load(directions, lane);
        const vfloat lit = key ? vf_load(key + lane) : vf_splat(1);
        v3_store(light, lane,
                 v3_grey(which == DIFFUSE ? studio_irradiance(axis, lit)
                                          : studio_radiance(axis, vf_load(levels + lane), lit)));
    }
    if (lighting->environment) {
        fr_texture_sample_level(pbr->stage->blurred, NULL, pbr->count, directions[0], levels, light[0]);
    }
}

void fr_add_ambient_light(fr_pbr_batch *pbr) {
    // The studio's shadow map is the only one that there can be in it.
    const bool shadowed = pbr->stage->frame->lighting.studio_shadow != NULL;
    alignas(64) fr_lanes unshadowed;
    if (shadowed) {
        fr_filter_shadow(pbr->stage, 0, pbr->count, pbr->positions, pbr->normals, unshadowed);
    }
    alignas(64) fr_lanes arriving[COAT + 1][4];
    gather_light(pbr, DIFFUSE, shadowed ? unshadowed : NULL, arriving[DIFFUSE]);
    gather_light(pbr, SPECULAR, shadowed ? unshadowed : NULL, arriving[SPECULAR]);
    if (pbr->has_coat) {
        gather_light(pbr, COAT, shadowed ? unshadowed : NULL, arriving[COAT]);
    }
    ggx_albedo albedos[FR_BATCH / FR_LANES];
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        const fr_pbr_point *p = &pbr->points[v];
        albedos[v] = ggx_albedo_at(p->base.roughness, vf_abs(v3_dot(p->normal, p->to_eye)));
    }
    for (uint32_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        const vvec3 irradiance = v3_load(arriving[DIFFUSE], lane);
        vvec3 light = base_ambient(p->base, albedos[v], irradiance, v3_load(arriving[SPECULAR], lane));
        if (pbr->has_sheen) {
            light = ambient_under_sheen(p->sheen, vf_abs(v3_dot(p->normal, p->to_eye)), irradiance, light);
        }
        p->light = v3_add_scaled(p->light, light, p->occlusion);
        if (pbr->has_coat) {
            p->coat_light = v3_add_scaled(p->coat_light, v3_load(arriving[COAT], lane), p->occlusion);
        }
    }
}
