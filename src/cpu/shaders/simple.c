// Unlit and basic shading.
#include "shading/simple.h"

#include "cpu/shaders/stages.h"
#include "shading/relief.h"

static void add_emission(const fr_surface *surface, fr_lanes *texels, fr_pixel_batch *batch) {
    const fr_vec3 emission = surface->batch->material->emission;
    const bool mapped = surface->map_kinds >> FR_MAP_EMISSION & 1;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 texel = mapped ? v3_load(texels, lane) : v3_grey(vf_splat(1));
        v3_store(batch->color, lane, with_emission(v3_load(batch->color, lane), emission, texel));
    }
}

static void add_headlight(const fr_surface *surface, fr_pixel_batch *batch) {
    const fr_frame_rays rays = surface->stage->frame->rays;
    fr_lanes *normals = batch->varyings + surface->normal;
    const bool faces_eye = surface->batch->faces_eye;
    const size_t count = batch->count;
    blinn_angles angles[FR_BATCH / FR_LANES];
    for (size_t lane = 0; surface->stage->lens && lane < count; lane += FR_LANES) {
        const vvec3 normal = v3_load(normals, lane);
        const vvec3 to_eye = fr_toward_eye(surface->stage, batch, lane);
        angles[lane / FR_LANES] =
            headlight_angles_of_unit(normal, fr_side_seen(surface, batch, lane, normal, to_eye), to_eye);
    }
    for (size_t lane = 0, end = surface->stage->lens ? 0 : count; lane < end; lane += FR_LANES) {
        const vvec3 normal = v3_load(normals, lane);
        const vvec3 to_eye = pixel_to_eye(rays, vf_load(batch->x + lane), vf_load(batch->y + lane));
        const vfloat side = faces_eye ? side_facing_eye(normal, to_eye) : vf_load(batch->facing + lane);
        angles[lane / FR_LANES] = headlight_angles(normal, side, to_eye);
    }
    for (size_t v = 0, lane = 0; lane < count; v++, lane += FR_LANES) {
        v3_store(batch->color, lane, blinn_phong(v3_load(batch->color, lane), angles[v]));
    }
}

static void add_relief(const fr_stage *stage, fr_pixel_batch *batch) {
    const fr_planes relief = *fr_stage_image(stage, FR_TARGET_RELIEF);
    const fr_frame_depths depths = stage->frame->filters.relief;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vfloat share = relief_share(&relief, depths, vf_load(batch->x + lane), vf_load(batch->y + lane),
                                          vf_load(batch->depth + lane));
        v3_store(batch->color, lane, v3_scale(v3_load(batch->color, lane), share));
    }
}

void fr_simple_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_surface *surface = uniforms;
    alignas(64) fr_lanes texels[FR_MAP_KINDS][4];
    fr_read_maps(surface, batch, texels);
    fr_note_hit(surface, batch);
    if (surface->reads_relief) {
        add_relief(surface->stage, batch);
    }
    if (surface->batch->glows) {
        add_emission(surface, texels[FR_MAP_EMISSION], batch);
    }
    if (surface->normal != FR_NO_VARYING) {
        add_headlight(surface, batch);
    }
    const float exposure = surface->stage->frame->exposure;
    for (uint32_t lane = 0; exposure != 1 && lane < batch->count; lane += FR_LANES) {
        v3_store(batch->color, lane, v3_scale(v3_load(batch->color, lane), vf_splat(exposure)));
    }
    for (uint32_t lane = 0; surface->batch->layer == FR_LAYER_BLENDED && lane < batch->count; lane += FR_LANES) {
        v3_store(batch->color, lane, premultiply(rgba_load(batch->color, lane)).rgb);
    }
}
