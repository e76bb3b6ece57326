// Reads a material at each pixel, has it lit, and puts its layers together.
#include "cpu/shaders/pbr.h"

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

static void find_directions(const fr_surface *restrict surface, const fr_pixel_batch *batch,
                            fr_pbr_batch *restrict pbr) {
    const fr_frame_rays rays = surface->stage->frame->rays;
    const size_t count = batch->count;
    fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < count; lane += FR_LANES, p++) {
        const vvec3 normal = v3_load(batch->varyings + surface->normal, lane);
        const vvec3 to_eye = fr_against_ray(&rays, batch, lane);
        p->side = fr_side_seen(surface, batch, lane, normal, to_eye);
        p->normal = v3_scale(normal, vf_inverse_sqrt(v3_dot(normal, normal)) * p->side);
        p->to_eye = v3_normalize(to_eye);
        v3_store(pbr->normals, lane, p->normal);
    }
}

// Sets each point's `normal` or `coat_normal`. On a back face all three axes of the map are turned round.
FR_INLINE void bend_normals(const fr_surface *surface, const fr_pixel_batch *batch, texels maps, fr_map_kind kind,
                            fr_pbr_batch *restrict pbr) {
    const float strength = 1 - surface->batch->material->maps[kind].fading;
    const vvec3 scale = v3_splat((fr_vec3){2 * strength, 2 * strength, 2});
    const vvec3 offset = v3_splat((fr_vec3){-strength, -strength, -1});
    const fr_lanes *tangents = batch->varyings + surface->tangent;
    const size_t count = pbr->vector_count;
    vvec3 bent[FR_BATCH / FR_LANES];
    for (size_t v = 0, lane = 0; v < count; v++, lane += FR_LANES) {
        const vvec3 bend = v3_fma(v3_load(maps.of[kind], lane), scale, offset);
        const vvec3 normal = v3_load(pbr->normals, lane);
        const vvec3 tangent = v3_load(tangents, lane);
        const vfloat to_unit = vf_inverse_sqrt(v3_dot(tangent, tangent));
        const vint left_handed = (vint)vf_load(tangents[3] + lane) & INT32_MIN;
        const vvec3 across = v3_add_scaled(v3_scale(tangent, bend.x * pbr->points[v].side), v3_cross(normal, tangent),
                                           (vfloat)((vint)bend.y ^ left_handed));
        bent[v] = v3_add_scaled(v3_scale(normal, bend.z), across, to_unit);
    }
    for (size_t v = 0; v < count; v++) {
        *(kind == FR_MAP_NORMAL ? &pbr->points[v].normal : &pbr->points[v].coat_normal) = v3_normalize(bent[v]);
    }
}

// Blending can only dim what is behind, by the mean of the base colour. So that tinted glass still shows its tint, a
// little of that is scattered.
FR_INLINE vfloat mean_of(vvec3 color) {
    return (color.x + color.y + color.z) * (1.0F / 3);
}

FR_INLINE vvec3 scattered_by_glass(vvec3 base) {
    return v3_clamp(v3_scale(v3_sub(base, v3_grey(mean_of(base))), vf_splat(FR_GLASS_SCATTER)), 0, 1);
}

FR_INLINE vfloat transmission_at(const fr_material_desc *material, texels maps, size_t lane) {
    return mapped_value(maps, FR_MAP_TRANSMISSION, 0, lane, material->transmission);
}

typedef struct dielectric {
    vvec3 f0;
    vfloat f90;
} dielectric;

FR_INLINE dielectric dielectric_at(const fr_material_desc *material, texels maps, size_t lane) {
    const float ratio = 1 - 2 / (material->ior + 1);
    const vvec3 tint = mapped_color(maps, FR_MAP_SPECULAR_COLOR, lane, material->specular_color);
    const vfloat f90 = mapped_value(maps, FR_MAP_SPECULAR, 3, lane, 1 - material->specular_fading);
    return (dielectric){v3_scale(v3_clamp(v3_scale(tint, vf_splat(ratio * ratio)), 0, 1), f90), f90};
}

static void read_core(const fr_material_desc *restrict material, const fr_pixel_batch *batch, texels maps,
                      fr_pbr_batch *restrict pbr) {
    const dielectric unmapped = dielectric_at(material, (texels){0}, 0);
    const fr_map_kind metallic = has_map(maps, FR_MAP_METALLIC) ? FR_MAP_METALLIC : FR_MAP_METAL_ROUGH;
    const fr_map_kind roughness = has_map(maps, FR_MAP_ROUGHNESS) ? FR_MAP_ROUGHNESS : FR_MAP_METAL_ROUGH;
    const size_t count = batch->count;
    fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < count; lane += FR_LANES, p++) {
        p->base = p->diffuse = v3_load(batch->color, lane);
        p->f0 = unmapped.f0;
        p->f90 = unmapped.f90;
        p->metallic = mapped_value(maps, metallic, 2, lane, material->metallic);
        p->roughness =
            vf_max(mapped_value(maps, roughness, 1, lane, material->roughness), vf_splat(FR_LEAST_ROUGHNESS));
        p->occlusion = has_map(maps, FR_MAP_OCCLUSION)
                           ? vf_mix(vf_load(maps.of[FR_MAP_OCCLUSION][0] + lane), vf_splat(1),
                                    vf_splat(material->maps[FR_MAP_OCCLUSION].fading))
                           : vf_splat(1);
        p->light = mapped_color(maps, FR_MAP_EMISSION, lane, material->emission);
    }
}

static bool uses_extensions(const fr_material_desc *material, texels maps, const fr_pbr_batch *pbr) {
    return has_map(maps, FR_MAP_SPECULAR) || has_map(maps, FR_MAP_SPECULAR_COLOR) || material->specular_glossiness ||
           material->transmission > 0 || pbr->has_sheen || pbr->has_coat;
}

static void read_extensions(const fr_material_desc *restrict material, texels maps, fr_pbr_batch *restrict pbr) {
    fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < pbr->count; lane += FR_LANES, p++) {
        if (has_map(maps, FR_MAP_SPECULAR) || has_map(maps, FR_MAP_SPECULAR_COLOR)) {
            const dielectric mapped = dielectric_at(material, maps, lane);
            p->f0 = mapped.f0;
            p->f90 = mapped.f90;
        }
        if (material->specular_glossiness) {
            p->roughness = vf_max(1 - mapped_value(maps, FR_MAP_SPECULAR_COLOR, 3, lane, 1 - material->roughness),
                                  vf_splat(FR_LEAST_ROUGHNESS));
        }
        if (material->transmission > 0) {
            p->diffuse = v3_mix(p->base, scattered_by_glass(p->base), transmission_at(material, maps, lane));
        }
        if (pbr->has_sheen) {
            p->sheen = mapped_color(maps, FR_MAP_SHEEN_COLOR, lane, material->sheen_color);
            p->sheen_roughness = vf_max(mapped_value(maps, FR_MAP_SHEEN_ROUGHNESS, 3, lane, material->sheen_roughness),
                                        vf_splat(FR_LEAST_SHEEN_ROUGHNESS));
        }
        if (pbr->has_coat) {
            p->coat_normal = v3_load(pbr->normals, lane);
            p->coat_roughness =
                vf_max(mapped_value(maps, FR_MAP_CLEARCOAT_ROUGHNESS, 1, lane, material->clearcoat_roughness),
                       vf_splat(FR_LEAST_ROUGHNESS));
            p->coat_light = (vvec3){0};
        }
    }
}

static void add_coat(const fr_material_desc *restrict material, texels maps, fr_pbr_batch *restrict pbr) {
    fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < pbr->count; lane += FR_LANES, p++) {
        const vfloat fresnel =
            vf_mix(vf_splat(FR_COAT_F0), vf_splat(1), fr_grazing_share(vf_abs(v3_dot(p->coat_normal, p->to_eye))));
        p->light = v3_mix(p->light, p->coat_light,
                          fresnel * mapped_value(maps, FR_MAP_CLEARCOAT, 0, lane, material->clearcoat));
    }
}

static void write_colors(const fr_pbr_batch *restrict pbr, fr_pixel_batch *batch) {
    const fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < pbr->count; lane += FR_LANES, p++) {
        v3_store(batch->color, lane, v3_clamp(p->light, 0, FR_BRIGHTEST));
    }
}

// Premultiplies the colours that were written.
static void let_light_through(const fr_material_desc *material, texels maps, const fr_pbr_batch *pbr,
                              fr_pixel_batch *batch) {
    const fr_pbr_point *p = pbr->points;
    for (size_t lane = 0; lane < pbr->count; lane += FR_LANES, p++) {
        const vvec3 light = v3_load(batch->color, lane);
        const vfloat reflected =
            vf_mix(v3_greatest(p->f0), p->f90, fr_grazing_share(vf_abs(v3_dot(p->normal, p->to_eye))));
        // A highlight hides what is behind it, or no picture with straight alpha could show it.
        const vfloat passing =
            vf_min(transmission_at(material, maps, lane) * mean_of(p->base) * (1 - p->metallic) * (1 - reflected),
                   vf_positive_part(1 - v3_greatest(light)));
        const vfloat alpha = vf_load(batch->color[3] + lane);
        v3_store(batch->color, lane, v3_scale(light, alpha));
        vf_store(batch->color[3] + lane, alpha * (1 - passing));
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
    pbr.has_tint = has_map(maps, FR_MAP_SPECULAR_COLOR) || material->specular_color.x != material->specular_color.y ||
                   material->specular_color.x != material->specular_color.z;
    find_directions(surface, batch, &pbr);
    read_core(material, batch, maps, &pbr);
    if (uses_extensions(material, maps, &pbr)) {
        read_extensions(material, maps, &pbr);
    }
    if (has_map(maps, FR_MAP_NORMAL)) {
        bend_normals(surface, batch, maps, FR_MAP_NORMAL, &pbr);
    }
    if (pbr.has_coat && has_map(maps, FR_MAP_CLEARCOAT_NORMAL)) {
        bend_normals(surface, batch, maps, FR_MAP_CLEARCOAT_NORMAL, &pbr);
    }
    for (size_t i = 0; i < lighting->lights.count; i++) {
        fr_add_direct_light(&pbr, &lighting->lights.items[i]);
    }
    if (lighting->in_studio || lighting->environment) {
        fr_add_ambient_light(&pbr);
    }
    if (pbr.has_coat) {
        add_coat(material, maps, &pbr);
    }
    write_colors(&pbr, batch);
    if (surface->batch->layer == FR_LAYER_BLENDED) {
        let_light_through(material, maps, &pbr, batch);
    }
}
