// Compiled for each instruction set. A batch's arrays hold whole vectors, so the loops have no tails.
#include "cpu/shaders.h"

#include "base/simd.h"

#define AMBIENT 0.15F
#define DIFFUSE 0.85F
#define SPECULAR 0.2F

static void surface_vertex(const void *uniforms, fr_vertex_batch *batch) {
    const fr_surface_uniforms *surface = uniforms;
    fr_lanes *in = batch->attributes;
    for (uint32_t i = 0; surface->map && i < batch->count; i += FR_LANES) {
        const vfloat u = vf_load(in[surface->uv_component] + i);
        const vfloat v = vf_load(in[surface->uv_component + 1] + i);
        vf_store(batch->varyings[0] + i, u * surface->uv_scale.x + surface->uv_offset.x);
        vf_store(batch->varyings[1] + i, v * surface->uv_scale.y + surface->uv_offset.y);
    }
    if (surface->color_component) {
        memcpy(batch->varyings + fr_color_varying(surface), in + surface->color_component, 3 * sizeof(fr_lanes));
    }
    fr_lanes *out = batch->varyings + fr_normal_varying(surface);
    const fr_vec3 *m = surface->normal_to_view;
    for (uint32_t i = 0; surface->lit && i < batch->count; i += FR_LANES) {
        const vfloat normal[3] = {vf_load(in[FR_NORMAL_COMPONENT] + i), vf_load(in[FR_NORMAL_COMPONENT + 1] + i),
                                  vf_load(in[FR_NORMAL_COMPONENT + 2] + i)};
        vf_store(out[0] + i, vf_dot3(normal, (vfloat[]){vf_splat(m[0].x), vf_splat(m[1].x), vf_splat(m[2].x)}));
        vf_store(out[1] + i, vf_dot3(normal, (vfloat[]){vf_splat(m[0].y), vf_splat(m[1].y), vf_splat(m[2].y)}));
        vf_store(out[2] + i, vf_dot3(normal, (vfloat[]){vf_splat(m[0].z), vf_splat(m[1].z), vf_splat(m[2].z)}));
    }
}

typedef struct lighting {
    vfloat diffuse, specular;
} lighting;

// In view space, where the light L is +Z. A back face is lit as its other side would be.
FR_INLINE lighting light_from_camera(const fr_surface_uniforms *surface, const fr_pixel_batch *batch, uint32_t i) {
    const fr_lanes *varyings = batch->varyings + fr_normal_varying(surface);
    const vfloat normal[3] = {vf_load(varyings[0] + i), vf_load(varyings[1] + i), vf_load(varyings[2] + i)};
    const vfloat to_eye[3] = {
        vf_fma(vf_load(batch->x + i), vf_splat(surface->to_eye_scale.x), vf_splat(surface->to_eye_offset.x)),
        vf_fma(vf_load(batch->y + i), vf_splat(surface->to_eye_scale.y), vf_splat(surface->to_eye_offset.y)),
        vf_splat(1),
    };
    const vfloat side = surface->faces_eye ? vf_dot3(normal, to_eye) : vf_load(batch->facing + i);
    const vfloat inverse_length = vf_inverse_sqrt(vf_dot3(normal, normal));
    const vfloat normal_scale = vf_select(vf_less(side, vf_splat(0)), -inverse_length, inverse_length);
    const vfloat v_dot_l = vf_inverse_sqrt(vf_dot3(to_eye, to_eye));
    const vfloat n_dot_v = vf_dot3(normal, to_eye) * normal_scale * v_dot_l;
    const vfloat n_dot_l = normal[2] * normal_scale;

    // H is V + L over its length, whose square is 2 + 2 V.L, so (N.H)^2 needs no root.
    const vfloat along_h = vf_max(n_dot_v + n_dot_l, vf_splat(0));
    vfloat highlight = along_h * along_h / vf_fma(v_dot_l, vf_splat(2), vf_splat(2));
    // The floor stops the power from becoming denormal, which is slow.
    highlight = vf_max(highlight, vf_splat(0x1p-6F));
    FR_UNROLL
    for (int power = 2; power < 32; power *= 2) {
        highlight *= highlight;
    }
    return (lighting){vf_fma(vf_max(n_dot_l, vf_splat(0)), vf_splat(DIFFUSE), vf_splat(AMBIENT)), highlight * SPECULAR};
}

static void surface_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_surface_uniforms *surface = uniforms;
    if (surface->map) {
        fr_texture_sample(surface->map, &surface->sampler, batch->count, batch->varyings[0], batch->ddx[0],
                          batch->ddy[0], batch->color[0]);
    }
    const float factor[3] = {surface->color.x, surface->color.y, surface->color.z};
    for (uint32_t i = 0; i < batch->count; i += FR_LANES) {
        const lighting light = surface->lit ? light_from_camera(surface, batch, i) : (lighting){vf_splat(1), {0}};
        FR_UNROLL
        for (int channel = 0; channel < 3; channel++) {
            vfloat base = vf_splat(factor[channel]);
            if (surface->map) {
                base *= vf_load(batch->color[channel] + i);
            }
            if (surface->color_component) {
                base *= vf_load(batch->varyings[fr_color_varying(surface) + channel] + i);
            }
            vf_store(batch->color[channel] + i, vf_fma(base, light.diffuse, light.specular));
        }
        vf_store(batch->color[3] + i, vf_splat(1));
    }
}

static void distance_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_distance_uniforms *distance = uniforms;
    for (uint32_t i = 0; i < batch->count; i += FR_LANES) {
        const vfloat from_depth =
            vf_fma(vf_load(batch->depth + i), vf_splat(distance->per_depth), vf_splat(distance->offset));
        vf_store(batch->color[0] + i, vf_fma(vf_load(batch->w + i), vf_splat(distance->per_w), from_depth));
    }
}

static void id_pixel(const void *uniforms, fr_pixel_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += FR_LANES) {
        vf_store(batch->color[0] + i, (vfloat)vi_splat(*(const int32_t *)uniforms));
    }
}

const fr_cpu_shaders FR_PER_ISA(fr_cpu_shaders) = {surface_vertex, surface_pixel, distance_pixel, id_pixel};
