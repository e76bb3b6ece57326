// Lets what is behind a batch of glass through it.
#include "shading/glass.h"

#include "batch/rays.h"
#include "cpu/shaders/pbr.h"

static const fr_sampler one_level = {FR_ADDRESS_CLAMP, FR_ADDRESS_CLAMP, .mip = FR_MIP_NEAREST};

static void read_blurred(const fr_stage *stage, uint32_t count, fr_lanes places[3], fr_lanes seen[4]) {
    const fr_frame_backdrop backdrop = stage->frame->backdrop;
    alignas(64) fr_lanes taps[BLUR_TAPS][4]; // a place and a weight
    alignas(64) fr_lanes texels[BLUR_TAPS][4];
    for (size_t lane = 0; lane < count; lane += FR_LANES) {
        const vvec3 place = v3_load(places, lane);
        FR_UNROLL
        for (int i = 0; i < BLUR_TAPS; i++) {
            const blur_tap tap = blur_tap_at(backdrop, place, i);
            rgba_store(taps[i], lane, rgba_make(tap.place, tap.weight));
        }
    }
    for (int i = 0; i < BLUR_TAPS; i++) {
        fr_texture_sample_level(stage->backdrop, &one_level, count, taps[i][0], taps[i][2], texels[i][0]);
    }
    for (size_t lane = 0; lane < count; lane += FR_LANES) {
        for (int channel = 0; channel < 4; channel++) {
            vfloat sum = vf_splat(0);
            FR_UNROLL
            for (int i = 0; i < BLUR_TAPS; i++) {
                sum += vf_load(texels[i][channel] + lane) * vf_load(taps[i][3] + lane);
            }
            vf_store(seen[channel] + lane, sum);
        }
    }
}

// As bent_place, by the pinhole that agrees with the lens at each pixel.
FR_INLINE vvec3 bent_through_lens(fr_frame_backdrop backdrop, vvec3 place, const fr_pixel_batch *batch, size_t lane,
                                  vvec3 leaving) {
    const vray ray = {fr_load_in_view(batch->rays.direction, lane, 1), fr_load_in_view(batch->rays.ddx, lane, 1),
                      fr_load_in_view(batch->rays.ddy, lane, 1)};
    const vvec3 seen = pinhole_project(pinhole_about(ray), leaving);
    const vfloat w = vf_max(seen.z, vf_splat(1e-30F));
    return v3_make(vf_saturate(place.x + seen.x / (w * backdrop.size.x)),
                   vf_saturate(place.y + seen.y / (w * backdrop.size.y)), place.z);
}

// Reads the backdrop along the ray that one channel's index of refraction gives.
static void read_backdrop(const fr_surface *surface, const fr_pbr_batch *pbr, const fr_pixel_batch *batch, int channel,
                          fr_lanes seen[4]) {
    const fr_material_desc *material = surface->batch->material;
    const fr_frame_backdrop backdrop = surface->stage->frame->backdrop;
    const vfloat ior = dispersed_ior(material->ior, material->dispersion, channel);
    const bool blurs = surface->batch->glass == FR_GLASS_BLURS;
    alignas(64) fr_lanes places[3];
    for (size_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const fr_pbr_point *p = &pbr->points[lane / FR_LANES];
        vvec3 place = backdrop_place(backdrop, vf_load(batch->x + lane), vf_load(batch->y + lane));
        if (material->thickness > 0) {
            const vvec3 ray = refracted(p->normal, p->to_eye, ior);
            const vvec3 position = v3_load(pbr->positions, lane);
            const vfloat path = path_length(surface->items[batch->instance], ray, p->thickness);
            place = surface->stage->lens
                        ? bent_through_lens(backdrop, place, batch, lane, v3_add_scaled(position, ray, path))
                        : bent_place(backdrop, place, position, ray, path);
        }
        place.z = blurs ? blur_level(backdrop, p->base.roughness, material->ior) : place.z;
        v3_store(places, lane, place);
    }
    if (blurs) {
        read_blurred(surface->stage, batch->count, places, seen);
    } else {
        fr_texture_sample_level(surface->stage->backdrop, &one_level, batch->count, places[0], NULL, seen[0]);
    }
}

void fr_attenuate(const fr_surface *surface, fr_pbr_batch *pbr, uint32_t instance) {
    const fr_material_desc *material = surface->batch->material;
    for (fr_pbr_point *p = pbr->points; p < pbr->points + pbr->vector_count; p++) {
        const vvec3 ray = refracted(p->normal, p->to_eye, dispersed_ior(material->ior, 0, 1));
        const vfloat path = path_length(surface->items[instance], ray, p->thickness);
        p->glass_color = v3_mul(
            p->glass_color, volume_transmittance(material->attenuation_color, material->attenuation_distance, path));
    }
}

void fr_finish_glass(const fr_surface *surface, const fr_pbr_batch *pbr, fr_pixel_batch *batch) {
    const fr_material_desc *material = surface->batch->material;
    const bool reads = surface->reads_backdrop;
    const bool disperses = material->thickness > 0 && material->dispersion > 0;
    alignas(64) fr_lanes seen[3][4];
    for (int channel = 0; reads && channel < 3; channel++) {
        if (disperses || channel == 1) {
            read_backdrop(surface, pbr, batch, channel, seen[channel]);
        }
    }
    for (size_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vrgba own = rgba_load(batch->color, lane);
        const vvec3 transmittance = pbr->points[lane / FR_LANES].transmittance;
        glass_fragment fragment = tinting_fragment(own, transmittance);
        if (reads) {
            const vrgba green = rgba_load(seen[1], lane);
            const vrgba behind =
                disperses ? dispersed_color(rgba_load(seen[0], lane), green, rgba_load(seen[2], lane)) : green;
            fragment = refracting_fragment(surface->stage->frame->backdrop, own, transmittance, behind);
        }
        rgba_store(batch->color, lane, fragment.color);
        rgba_store(batch->transmittance, lane, fragment.transmittance);
    }
}
