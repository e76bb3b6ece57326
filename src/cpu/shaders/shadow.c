// Looks points up in a shadow map. Four filtered comparisons, a texel apart, make a tent three texels wide.
#include "cpu/shaders/stages.h"

#define TAPS 4

// Each of a cube's faces sees these as the corners of a square.
static const fr_vec3 taps[TAPS] = {
    {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, -0.5F}, {-0.5F, 0.5F, -0.5F}, {-0.5F, -0.5F, 0.5F}};

// Moved off its surface and towards the light, by just more than the map's texels can bury it.
FR_INLINE vvec3 lifted_point(const fr_frame_shadow *shadow, vvec3 position, vvec3 normal) {
    vvec3 to_light = v3_splat(shadow->source);
    vfloat texel = vf_splat(shadow->texel);
    if (shadow->perspective) {
        const vvec3 offset = v3_sub(to_light, position);
        to_light = v3_normalize(offset);
        texel *= v3_dot(offset, to_light);
    }
    const vfloat cosine = vf_max(v3_dot(normal, to_light), vf_splat(0.125F));
    const vfloat bias = vf_min(texel * shadow->bias_texels / cosine, vf_splat(shadow->bias));
    return v3_add_scaled(v3_add_scaled(position, normal, texel * shadow->normal_offset), to_light, bias);
}

typedef struct lookups {
    alignas(64) fr_lanes places[TAPS][3];
    fr_lanes reference;
} lookups;

FR_INLINE void place_on_cube(const fr_frame_shadow *shadow, vvec3 point, uint32_t lane, lookups *l) {
    const vvec3 ray = v3_sub(point, v3_splat(shadow->source));
    const vfloat texel = v3_greatest((vvec3){vf_abs(ray.x), vf_abs(ray.y), vf_abs(ray.z)}) * shadow->texel;
    FR_UNROLL
    for (int i = 0; i < TAPS; i++) {
        v3_store(l->places[i], lane, v3_add_scaled(ray, v3_splat(taps[i]), texel));
    }
    vf_store(l->reference + lane, vf_sqrt(v3_dot(ray, ray)) * (1 / shadow->range));
}

FR_INLINE void place_on_map(const fr_frame_shadow *shadow, vvec3 point, uint32_t lane, lookups *l) {
    const float *m = shadow->view_to_clip[0].m;
    const vfloat w = v3_dot(point, v3_splat((fr_vec3){m[3], m[7], m[11]})) + m[15];
    const vvec3 ndc = v3_scale(v3_transform_point(&shadow->view_to_clip[0], point), 1 / w);
    const float texel = 1 / (float)shadow->size;
    // Outside the map a point reads its margin, where there is nothing or nothing that the camera sees.
    const vvec3 place = v3_clamp(v3_add_scaled(v3_grey(vf_splat(0.5F)), ndc, vf_splat(0.5F)), texel, 1 - texel);
    FR_UNROLL
    for (int i = 0; i < TAPS; i++) {
        vf_store(l->places[i][0] + lane, place.x + taps[i].x * texel);
        vf_store(l->places[i][1] + lane, place.y + taps[i].y * texel);
    }
    // Nothing shadows what is behind the light.
    vf_store(l->reference + lane, vf_select(vf_less(vf_splat(0), w), vf_saturate(ndc.z), vf_splat(0)));
}

void fr_find_light_share(const fr_stage *stage, const fr_frame_shadow *shadow, uint32_t count, const void *positions,
                         const void *normals, fr_lanes share) {
    lookups l;
    for (uint32_t lane = 0; lane < count; lane += FR_LANES) {
        const vvec3 point = lifted_point(shadow, v3_load(positions, lane), v3_load(normals, lane));
        if (shadow->face_count == 6) {
            place_on_cube(shadow, point, lane, &l);
        } else {
            place_on_map(shadow, point, lane, &l);
        }
    }
    const fr_texture *map = stage->shadow_maps[shadow - stage->frame->lighting.shadows];
    alignas(64) fr_lanes shares[TAPS];
    for (int i = 0; i < TAPS; i++) {
        fr_texture_compare(map, NULL, count, l.places[i][0], l.reference, shares[i]);
    }
    for (uint32_t lane = 0; lane < count; lane += FR_LANES) {
        const vfloat sum = (vf_load(shares[0] + lane) + vf_load(shares[1] + lane)) +
                           (vf_load(shares[2] + lane) + vf_load(shares[3] + lane));
        vf_store(share + lane, sum * (1.0F / TAPS));
    }
}
