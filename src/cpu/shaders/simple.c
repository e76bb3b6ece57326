// Unlit and basic shading.
#include "shading/simple.h"

#include "cpu/shaders/stages.h"

static void add_emission(const fr_surface *surface, fr_lanes *texels, fr_pixel_batch *batch) {
    const fr_vec3 emission = surface->batch->material->emission;
    const bool mapped = surface->map_kinds >> FR_MAP_EMISSION & 1;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 texel = mapped ? v3_load(texels, lane) : v3_grey(vf_splat(1));
        v3_store(batch->color, lane, with_emission(v3_load(batch->color, lane), emission, texel));
    }
}

void fr_simple_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_surface *surface = uniforms;
    alignas(64) fr_lanes texels[FR_MAP_KINDS][4];
    fr_read_maps(surface, batch, texels);
    fr_note_hit(surface, batch);
    if (surface->batch->glows) {
        add_emission(surface, texels[FR_MAP_EMISSION], batch);
    }
    for (uint32_t lane = 0; surface->normal != FR_NO_VARYING && lane < batch->count; lane += FR_LANES) {
        const vvec3 normal = v3_load(batch->varyings + surface->normal, lane);
        const vvec3 to_eye = fr_toward_eye(surface->stage, batch, lane);
        const vfloat side = fr_side_seen(surface, batch, lane, normal, to_eye);
        v3_store(batch->color, lane, blinn_phong(v3_load(batch->color, lane), normal, side, to_eye));
    }
    for (uint32_t lane = 0; surface->batch->layer == FR_LAYER_BLENDED && lane < batch->count; lane += FR_LANES) {
        v3_store(batch->color, lane, premultiply(rgba_load(batch->color, lane)).rgb);
    }
}
