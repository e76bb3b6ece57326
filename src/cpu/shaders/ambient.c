// Adds the studio's or an environment's light to a batch.
#include "shading/ambient.h"

#include "cpu/shaders/pbr.h"
#include "scene/environment.h"
#include "shading/diffuse_transmission.h"
#include "shading/studio.h"

// Where a batch looks for one lobe's light.
typedef struct lookups {
    alignas(64) fr_lanes directions[3];
    fr_lanes levels; // of the environment; in the studio, the roughness
} lookups;

// For a matte surface `axis` is the unit normal. For any other it may have any length.
FR_INLINE void aim(const fr_frame_lighting *lighting, bool is_matte, vvec3 axis, vfloat roughness, uint32_t lane,
                   lookups *at) {
    if (lighting->environment) {
        v3_store(at->directions, lane, v3_along(axis, lighting->environment_axes));
        vf_store(at->levels + lane, environment_level(roughness, FR_ENVIRONMENT_LEVELS - 1));
    } else {
        v3_store(at->directions, lane, is_matte ? axis : v3_normalize(axis));
        vf_store(at->levels + lane, roughness);
    }
}

FR_INLINE void look_up(const fr_pbr_batch *pbr, bool is_matte, const lookups *at, const float *key, fr_lanes light[4]) {
    if (pbr->stage->frame->lighting.environment) {
        fr_texture_sample_level(pbr->stage->blurred, NULL, pbr->count, at->directions[0], at->levels, light[0]);
        return;
    }
    for (uint32_t lane = 0; lane < pbr->count; lane += FR_LANES) {
        const vvec3 axis = v3_load(at->directions, lane);
        const vfloat lit = key ? vf_load(key + lane) : vf_splat(1);
        v3_store(
            light, lane,
            v3_grey(is_matte ? studio_irradiance(axis, lit) : studio_radiance(axis, vf_load(at->levels + lane), lit)));
    }
}

typedef enum lobe {
    DIFFUSE,
    TRANSMITTED, // diffusely, from behind
    SPECULAR,
    COAT,
} lobe;

FR_INLINE void gather_light(const fr_pbr_batch *pbr, lobe which, const float *key, fr_lanes light[4]) {
    const fr_frame_lighting *lighting = &pbr->stage->frame->lighting;
    const bool is_matte = which == DIFFUSE || which == TRANSMITTED;
    lookups at;
    for (uint32_t lane = 0; lane < pbr->count; lane += FR_LANES) {
        const fr_pbr_point *p = &pbr->points[lane / FR_LANES];
        const vfloat roughness = is_matte ? vf_splat(1) : which == COAT ? p->coat_roughness : p->base.roughness;
        const vvec3 normal = which == TRANSMITTED ? v3_scale(p->normal, vf_splat(-1))
                             : which == COAT      ? p->coat_normal
                                                  : p->normal;
        aim(lighting, is_matte, is_matte ? normal : dominant_direction(normal, p->to_eye, roughness), roughness, lane,
            &at);
    }
    look_up(pbr, is_matte, &at, key, light);
}

static void gather_anisotropic(const fr_pbr_batch *pbr, const float *key, fr_lanes light[4]) {
    vrgba sums[FR_BATCH / FR_LANES] = {0}; // with the weights in alpha
    for (int i = 0; i < ANISOTROPY_TAPS; i++) {
        vfloat weights[FR_BATCH / FR_LANES];
        lookups at;
        for (uint32_t v = 0; v < pbr->vector_count; v++) {
            const fr_pbr_point *p = &pbr->points[v];
            const anisotropy_tap tap = anisotropy_tap_at(p->grooves, p->normal, p->to_eye, p->base.roughness, (float)i);
            aim(&pbr->stage->frame->lighting, false, dominant_direction(tap.normal, p->to_eye, tap.roughness),
                tap.roughness, v * FR_LANES, &at);
            weights[v] = tap.weight;
        }
        look_up(pbr, false, &at, key, light);
        for (uint32_t v = 0; v < pbr->vector_count; v++) {
            sums[v] =
                rgba_make(v3_add_scaled(sums[v].rgb, v3_load(light, v * FR_LANES), weights[v]), sums[v].a + weights[v]);
        }
    }
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        v3_store(light, v * FR_LANES, v3_scale(sums[v].rgb, 1 / sums[v].a));
    }
}

// Fills and returns `lit`: the share of the studio's key light that reaches the side with these normals. NULL if that
// light casts no shadow. A frame in the studio has no other shadow map, so it is map 0.
static const float *find_key(const fr_pbr_batch *pbr, const void *normals, fr_lanes lit) {
    if (!pbr->stage->frame->lighting.studio_shadow) {
        return NULL;
    }
    fr_filter_shadow(pbr->stage, 0, pbr->count, pbr->positions, normals, lit);
    return lit;
}

static void add_from_behind(fr_pbr_batch *restrict pbr, const ggx_albedo *albedos) {
    alignas(64) fr_lanes lit;
    alignas(64) fr_lanes arriving[4];
    gather_light(pbr, TRANSMITTED, find_key(pbr, pbr->back_normals, lit), arriving);
    for (uint32_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        const vvec3 irradiance = v3_load(arriving, lane);
        const vvec3 bare = base_ambient(backlit_base(p->base, p->transmitted), albedos[v], irradiance, (vvec3){0});
        const vvec3 light = fr_through_layers(pbr, p, bare, v3_mul(p->transmitted, irradiance));
        p->light = v3_add_scaled(p->light, light, p->occlusion);
    }
}

static void find_visibility(const fr_pbr_batch *pbr, const fr_pixel_batch *batch, visibility *restrict seen) {
    const fr_frame *frame = pbr->stage->frame;
    const fr_planes occlusion = *fr_stage_image(pbr->stage, FR_TARGET_OCCLUSION);
    const fr_frame_depths depths = frame->filters.occlusion;
    surface_lookup found[FR_BATCH / FR_LANES];
    for (uint32_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        const vfloat column = vf_load(batch->x + lane);
        const vfloat row = vf_load(batch->y + lane);
        const sight_line sight = pbr->stage->lens
                                     ? fr_lens_sight(&batch->rays, lane, depths.per_pixel)
                                     : pinhole_sight(depths.places, pixel_to_eye(frame->rays, column, row));
        found[v] = look_up_occlusion(&occlusion, depths, column, row, vf_load(batch->depth + lane),
                                     v3_load(pbr->normals, lane), sight);
    }
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        seen[v] = with_occlusion_map(
            visibility_at(&occlusion, found[v], frame->filters.is_sampled, frame->lighting.environment),
            pbr->points[v].occlusion);
    }
}

void fr_add_ambient_light(fr_pbr_batch *pbr, const fr_pixel_batch *occluded) {
    visibility seen[FR_BATCH / FR_LANES];
    if (occluded) {
        find_visibility(pbr, occluded, seen);
    }
    alignas(64) fr_lanes lit;
    const float *key = find_key(pbr, pbr->normals, lit);
    alignas(64) fr_lanes diffuse[4];
    alignas(64) fr_lanes specular[4];
    alignas(64) fr_lanes coat[4];
    gather_light(pbr, DIFFUSE, key, diffuse);
    if (pbr->is_anisotropic) {
        gather_anisotropic(pbr, key, specular);
    } else {
        gather_light(pbr, SPECULAR, key, specular);
    }
    if (pbr->has_coat) {
        gather_light(pbr, COAT, key, coat);
    }
    ggx_albedo albedos[FR_BATCH / FR_LANES];
    for (uint32_t v = 0; v < pbr->vector_count; v++) {
        const fr_pbr_point *p = &pbr->points[v];
        albedos[v] = ggx_albedo_at(p->base.roughness, vf_abs(v3_dot(p->normal, p->to_eye)));
    }
    for (uint32_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        const visibility arriving = occluded ? seen[v] : (visibility){v3_grey(p->occlusion), p->occlusion};
        const vvec3 irradiance = v3_mul(v3_load(diffuse, lane), arriving.diffuse);
        const vvec3 radiance = v3_scale(v3_load(specular, lane), arriving.specular);
        vvec3 light = base_ambient(p->base, albedos[v], irradiance, radiance);
        if (pbr->has_film) {
            light = under_film(p->film, light, v3_mul(p->base.diffuse, irradiance), radiance);
        }
        if (pbr->has_sheen) {
            light = ambient_under_sheen(p->sheen, vf_abs(v3_dot(p->normal, p->to_eye)), irradiance, light);
        }
        p->light = v3_add(p->light, light);
        if (pbr->has_coat) {
            p->coat_light = v3_add_scaled(p->coat_light, v3_load(coat, lane), arriving.specular);
        }
    }
    if (pbr->is_translucent) {
        add_from_behind(pbr, albedos);
    }
}
