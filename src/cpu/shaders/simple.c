// Unlit and basic shading.
#include "cpu/shaders/stages.h"

// In view space, where the light L is +Z.
FR_INLINE vvec3 light_from_camera(const fr_surface *surface, const fr_pixel_batch *batch, uint32_t lane, vvec3 base) {
    const vvec3 normal = v3_load(batch->varyings + surface->normal, lane);
    const vvec3 to_eye = fr_toward_eye(surface->stage, batch, lane);
    const vfloat normal_scale =
        vf_inverse_sqrt(v3_dot(normal, normal)) * fr_side_seen(surface, batch, lane, normal, to_eye);
    const vfloat v_dot_l = vf_inverse_sqrt(v3_dot(to_eye, to_eye));
    const vfloat n_dot_v = v3_dot(normal, to_eye) * normal_scale * v_dot_l;
    const vfloat n_dot_l = normal.z * normal_scale;

    // H is V + L over its length, whose square is 2 + 2 V.L, so (N.H)^2 needs no root.
    const vfloat along_h = vf_positive_part(n_dot_v + n_dot_l);
    vfloat highlight = along_h * along_h / vf_fma(v_dot_l, vf_splat(2), vf_splat(2));
    // The floor stops the power from becoming denormal, which is slow.
    highlight = vf_max(highlight, vf_splat(0x1p-6F));
    FR_UNROLL
    for (int power = 2; power < 32; power *= 2) {
        highlight *= highlight;
    }
    const vfloat diffuse = vf_fma(vf_positive_part(n_dot_l), vf_splat(FR_BASIC_DIFFUSE), vf_splat(FR_BASIC_AMBIENT));
    return v3_add_scaled(v3_grey(highlight * FR_BASIC_SPECULAR), base, diffuse);
}

static void add_emission(const fr_surface *surface, fr_lanes *texels, fr_pixel_batch *batch) {
    const vvec3 factor = v3_splat(surface->batch->material->emission);
    const bool mapped = surface->map_kinds >> FR_MAP_EMISSION & 1;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 texel = mapped ? v3_load(texels, lane) : v3_grey(vf_splat(1));
        v3_store(batch->color, lane, v3_clamp(v3_fma(texel, factor, v3_load(batch->color, lane)), 0, FR_BRIGHTEST));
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
        v3_store(batch->color, lane, light_from_camera(surface, batch, lane, v3_load(batch->color, lane)));
    }
    for (uint32_t lane = 0; surface->batch->layer == FR_LAYER_BLENDED && lane < batch->count; lane += FR_LANES) {
        v3_store(batch->color, lane, v3_scale(v3_load(batch->color, lane), vf_load(batch->color[3] + lane)));
    }
}
