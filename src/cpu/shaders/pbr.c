// Reads a material at each pixel, has it lit, and puts its layers together.
//
// Long formulas are several short loops over a batch, because a processor overlaps the turns of a short loop but waits
// for each result in a long one.
#include "cpu/shaders/pbr.h"

#include "shading/diffuse_transmission.h"
#include "shading/glass.h"

typedef struct texels {
    fr_lanes (*of)[4];
    uint32_t kinds;
} texels;

FR_INLINE bool has_map(texels maps, fr_map_kind kind) {
    return maps.kinds >> kind & 1;
}

FR_INLINE vfloat mapped_value(texels maps, fr_map_kind kind, int channel, size_t lane, float factor) {
    return has_map(maps, kind) ? vf_load(maps.of[kind][channel] + lane) * factor : vf_splat(factor);
}

FR_INLINE vvec3 mapped_color(texels maps, fr_map_kind kind, size_t lane, fr_vec3 factor) {
    return has_map(maps, kind) ? v3_mul(v3_load(maps.of[kind], lane), v3_splat(factor)) : v3_splat(factor);
}

enum {
    CHANNEL_r,
    CHANNEL_g,
    CHANNEL_b,
    CHANNEL_a
};

#define FR_EITHER_MAP(own, packed) (has_map(maps, own) ? (own) : (packed))
#define READ_SHARE(name, map, channel, more) .name = mapped_value(maps, map, CHANNEL_##channel, lane, material->name),
#define READ_FADING(name, map, channel, more)                                                                          \
    .name = mapped_value(maps, map, CHANNEL_##channel, lane, 1 - material->name##_fading),
#define READ_COLOR(name, map, channels, more) .name = mapped_color(maps, map, lane, material->name),

// Each step samples the material afresh, and the compiler keeps only the parameters that its formulas use.
FR_INLINE material_sample sample_material(const fr_material_desc *material, texels maps, size_t lane, vvec3 color) {
    const vfloat glossiness = mapped_value(maps, FR_MAP_SPECULAR_COLOR, CHANNEL_a, lane, 1 - material->roughness);
    return (material_sample){
        .color = color, .glossiness = glossiness, FR_MATERIAL_PARAMETERS(READ_SHARE, READ_FADING, READ_COLOR)};
}

static void find_directions(const fr_surface *restrict surface, const fr_pixel_batch *batch,
                            fr_pbr_batch *restrict pbr) {
    const fr_frame_rays rays = surface->stage->frame->rays;
    const bool has_lens = surface->stage->lens;
    const size_t count = batch->count;
    fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < count; lane += FR_LANES, p++) {
        const vvec3 normal = v3_load(batch->varyings + surface->normal, lane);
        const vvec3 to_eye = has_lens ? fr_load_in_view(batch->rays.direction, lane, -1)
                                      : pixel_to_eye(rays, vf_load(batch->x + lane), vf_load(batch->y + lane));
        p->side = fr_side_seen(surface, batch, lane, normal, to_eye);
        p->normal = v3_scale(normal, vf_inverse_sqrt(v3_dot(normal, normal)) * p->side);
        p->to_eye = v3_normalize(to_eye);
        v3_store(pbr->normals, lane, p->normal);
    }
}

// Sets each point's `normal` or `coat_normal`.
FR_INLINE void bend_normals(const fr_surface *surface, const fr_pixel_batch *batch, texels maps, fr_map_kind kind,
                            fr_pbr_batch *restrict pbr) {
    const float fading = surface->batch->material->maps[kind].fading;
    const fr_lanes *tangents = batch->varyings + surface->tangent;
    const size_t count = pbr->vector_count;
    vvec3 bent[FR_BATCH / FR_LANES];
    for (size_t v = 0, lane = 0; v < count; v++, lane += FR_LANES) {
        bent[v] = mapped_normal(v3_load(maps.of[kind], lane), fading, v3_load(pbr->normals, lane),
                                v3_load(tangents, lane), vf_load(tangents[3] + lane), pbr->points[v].side);
    }
    for (size_t v = 0; v < count; v++) {
        *(kind == FR_MAP_NORMAL ? &pbr->points[v].normal : &pbr->points[v].coat_normal) = v3_normalize(bent[v]);
    }
}

#define SPECULAR_MAPS (1U << FR_MAP_SPECULAR | 1U << FR_MAP_SPECULAR_COLOR)

// Most materials are `plain`, and then a dielectric's reflectance is worked out once, before the loop.
FR_INLINE void read_base(const fr_material_desc *restrict material, const fr_pixel_batch *batch, texels maps,
                         bool plain, fr_pbr_batch *restrict pbr) {
    maps.kinds &= plain ? ~SPECULAR_MAPS : FR_ALL_MAPS;
    const bool uses_glossiness = !plain && material->specular_glossiness;
    const bool transmits = !plain && material->transmission > 0;
    const size_t count = batch->count;
    fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < count; lane += FR_LANES, p++) {
        const material_sample m = sample_material(material, maps, lane, v3_load(batch->color, lane));
        p->base = base_layer_of(m, material->ior, uses_glossiness, transmits);
        p->light = m.emission;
        p->occlusion = has_map(maps, FR_MAP_OCCLUSION)
                           ? mapped_occlusion(vf_load(maps.of[FR_MAP_OCCLUSION][CHANNEL_r] + lane),
                                              material->maps[FR_MAP_OCCLUSION].fading)
                           : vf_splat(1);
    }
}

static void read_layers(const fr_material_desc *restrict material, const fr_pixel_batch *batch, texels maps,
                        fr_pbr_batch *restrict pbr) {
    if (maps.kinds & SPECULAR_MAPS || material->specular_glossiness || material->transmission > 0) {
        read_base(material, batch, maps, false, pbr);
    } else {
        read_base(material, batch, maps, true, pbr);
    }
    for (size_t v = 0; pbr->has_sheen && v < pbr->vector_count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        p->sheen = sheen_layer_of(sample_material(material, maps, v * FR_LANES, p->base.color));
    }
    for (size_t v = 0; pbr->has_coat && v < pbr->vector_count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        p->coat_normal = p->normal;
        p->coat_roughness = coat_roughness_of(sample_material(material, maps, v * FR_LANES, p->base.color));
        p->coat_light = (vvec3){0};
    }
}

static void read_diffuse_transmission(const fr_material_desc *restrict material, texels maps,
                                      fr_pbr_batch *restrict pbr) {
    for (size_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        const material_sample m = sample_material(material, maps, lane, p->base.color);
        p->base.diffuse = diffuse_reflection_of(m, p->base);
        p->transmitted = diffuse_transmission_of(m);
    }
}

// These two come after the normal map.
static void read_film(const fr_material_desc *restrict material, texels maps, fr_pbr_batch *restrict pbr) {
    for (size_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        p->film = film_layer_of(
            sample_material(material, maps, lane, p->base.color), p->base, material->iridescence_ior,
            material->iridescence_thickness_min, material->iridescence_thickness_max,
            mapped_value(maps, FR_MAP_IRIDESCENCE_THICKNESS, CHANNEL_g, lane, 1), vf_abs(v3_dot(p->normal, p->to_eye)));
    }
}

static void read_anisotropy(const fr_surface *surface, const fr_pixel_batch *batch, texels maps,
                            fr_pbr_batch *restrict pbr) {
    const fr_material_desc *material = surface->batch->material;
    const fr_vec2 turn = fr_anisotropy_turn(material);
    const fr_lanes *tangents = batch->varyings + surface->tangent;
    for (size_t v = 0, lane = 0; v < pbr->vector_count; v++, lane += FR_LANES) {
        fr_pbr_point *p = &pbr->points[v];
        const vvec3 texel = has_map(maps, FR_MAP_ANISOTROPY) ? v3_load(maps.of[FR_MAP_ANISOTROPY], lane)
                                                             : v3_splat(unmapped_anisotropy);
        p->grooves = anisotropy_frame_of(sample_material(material, maps, lane, p->base.color), texel, turn, p->normal,
                                         v3_load(pbr->normals, lane), v3_load(tangents, lane),
                                         vf_load(tangents[3] + lane), p->side);
    }
}

static void read_glass(const fr_surface *surface, const fr_pixel_batch *batch, texels maps,
                       fr_pbr_batch *restrict pbr) {
    const fr_material_desc *material = surface->batch->material;
    for (size_t v = 0; v < pbr->vector_count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        const material_sample m = sample_material(material, maps, v * FR_LANES, p->base.color);
        p->glass_color = transmission_color_of(m);
        p->thickness = m.thickness;
    }
    if (material->thickness > 0) {
        fr_attenuate(surface, pbr, batch->instance);
    }
    for (size_t v = 0; v < pbr->vector_count; v++) {
        fr_pbr_point *p = &pbr->points[v];
        const vvec3 bare = base_transmittance(p->base, p->glass_color, vf_abs(v3_dot(p->normal, p->to_eye)));
        const vvec3 passed = fr_through_layers(pbr, p, bare, p->glass_color);
        const material_sample m = sample_material(material, maps, v * FR_LANES, p->base.color);
        p->transmittance = pbr->has_coat ? under_coat(m, passed, (vvec3){0}, p->coat_normal, p->to_eye) : passed;
    }
}

static void write_colors(const fr_surface *surface, texels maps, fr_pbr_batch *restrict pbr, fr_pixel_batch *batch) {
    const fr_material_desc *material = surface->batch->material;
    const size_t count = pbr->vector_count;
    fr_pbr_point *p = pbr->points;
    for (size_t v = 0; pbr->has_coat && v < count; v++) {
        const material_sample m = sample_material(material, maps, v * FR_LANES, p[v].base.color);
        p[v].light = under_coat(m, p[v].light, p[v].coat_light, p[v].coat_normal, p[v].to_eye);
    }
    for (size_t v = 0; v < count; v++) {
        v3_store(batch->color, v * FR_LANES, clamp_light(p[v].light));
    }
    fr_apply_tone_map(surface->stage->frame, batch);
    if (pbr->is_glass) {
        fr_finish_glass(surface, pbr, batch);
        return;
    }
    for (size_t lane = 0; surface->batch->layer == FR_LAYER_BLENDED && lane < batch->count; lane += FR_LANES) {
        v3_store(batch->color, lane, premultiply(rgba_load(batch->color, lane)).rgb);
    }
}

void fr_pbr_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_surface *surface = uniforms;
    const fr_material_desc *material = surface->batch->material;
    const fr_frame_lighting *lighting = &surface->stage->frame->lighting;
    alignas(64) fr_lanes samples[FR_MAP_KINDS][4]; // these two are too large to clear for each batch
    fr_pbr_batch pbr;
    const texels maps = {samples, surface->map_kinds};
    fr_read_maps(surface, batch, maps.of);
    fr_note_hit(surface, batch);
    pbr.stage = surface->stage;
    pbr.positions = surface->position == FR_NO_VARYING ? NULL : batch->varyings + surface->position;
    pbr.count = batch->count;
    pbr.vector_count = (uint32_t)fr_divide_up(batch->count, FR_LANES);
    pbr.has_sheen = material->sheen_color.x + material->sheen_color.y + material->sheen_color.z > 0;
    pbr.has_coat = material->clearcoat > 0;
    pbr.has_film = material->iridescence > 0;
    pbr.is_anisotropic = fr_is_anisotropic(surface->batch->mesh);
    pbr.is_translucent = material->diffuse_transmission > 0;
    pbr.is_glass = surface->batch->glass != FR_NOT_GLASS;
    pbr.ior = material->ior;
    pbr.has_tint = has_map(maps, FR_MAP_SPECULAR_COLOR) || material->specular_color.x != material->specular_color.y ||
                   material->specular_color.x != material->specular_color.z;
    find_directions(surface, batch, &pbr);
    read_layers(material, batch, maps, &pbr);
    if (has_map(maps, FR_MAP_NORMAL)) {
        bend_normals(surface, batch, maps, FR_MAP_NORMAL, &pbr);
    }
    if (pbr.has_coat && has_map(maps, FR_MAP_CLEARCOAT_NORMAL)) {
        bend_normals(surface, batch, maps, FR_MAP_CLEARCOAT_NORMAL, &pbr);
    }
    for (size_t lane = 0; (pbr.is_translucent || pbr.is_glass) && lane < pbr.count; lane += FR_LANES) {
        v3_store(pbr.back_normals, lane, v3_scale(v3_load(pbr.normals, lane), vf_splat(-1)));
    }
    if (pbr.is_translucent) {
        read_diffuse_transmission(material, maps, &pbr);
    }
    if (pbr.has_film) {
        read_film(material, maps, &pbr);
    }
    if (pbr.is_anisotropic) {
        read_anisotropy(surface, batch, maps, &pbr);
    }
    if (pbr.is_glass) {
        read_glass(surface, batch, maps, &pbr);
    }
    for (size_t i = 0; i < lighting->lights.count; i++) {
        fr_add_direct_light(&pbr, &lighting->lights.items[i]);
    }
    if (lighting->in_studio || lighting->environment) {
        fr_add_ambient_light(&pbr, surface->reads_occlusion ? batch : NULL);
    }
    write_colors(surface, maps, &pbr, batch);
}
