// The stock effect's two shaders. They see the rasterizer as a user's do.
#include "raster/effect.h"

#include "raster/kernels/power.h"

typedef struct vec3 {
    vfloat v[3];
} vec3;

FR_INLINE vec3 load3(fr_lanes *rows, uint32_t lane) {
    return (vec3){{vf_load(rows[0] + lane), vf_load(rows[1] + lane), vf_load(rows[2] + lane)}};
}

FR_INLINE void store3(fr_lanes *rows, uint32_t lane, vec3 a) {
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        vf_store(rows[i] + lane, a.v[i]);
    }
}

FR_INLINE vec3 splat3(const float a[3]) {
    return (vec3){{vf_splat(a[0]), vf_splat(a[1]), vf_splat(a[2])}};
}

FR_INLINE vec3 multiply3(vec3 a, vec3 b) {
    return (vec3){{a.v[0] * b.v[0], a.v[1] * b.v[1], a.v[2] * b.v[2]}};
}

FR_INLINE vec3 add_scaled3(vec3 a, vec3 b, vfloat scale) {
    return (vec3){{vf_fma(b.v[0], scale, a.v[0]), vf_fma(b.v[1], scale, a.v[1]), vf_fma(b.v[2], scale, a.v[2])}};
}

FR_INLINE vec3 scale3(vec3 a, vfloat scale) {
    return multiply3(a, (vec3){{scale, scale, scale}});
}

FR_INLINE vec3 saturate3(vec3 a) {
    return (vec3){{vf_saturate(a.v[0]), vf_saturate(a.v[1]), vf_saturate(a.v[2])}};
}

FR_INLINE vfloat dot3(vec3 a, vec3 b) {
    return vf_dot3(a.v, b.v);
}

FR_INLINE vfloat inverse_length(vec3 a) {
    return vf_inverse_sqrt(dot3(a, a));
}

FR_INLINE vfloat at_plane(const float plane[4], vec3 position) {
    return dot3(splat3(plane), position) + plane[3];
}

// ---- Lighting -------------------------------------------------------------------------------------------------------

typedef struct lighting {
    vec3 diffuse, highlight;
} lighting;

// In world space. Neither vector need have unit length.
FR_INLINE lighting apply_lights(const fr_effect_uniforms *effect, vec3 normal, vec3 to_eye) {
    normal = scale3(normal, inverse_length(normal));
    const vfloat to_eye_scale = effect->has_highlights ? inverse_length(to_eye) : vf_splat(0);
    lighting sum = {.diffuse = splat3(effect->ambient_and_emissive)};
    for (uint32_t i = 0; i < effect->light_count; i++) {
        const struct fr_effect_light_uniforms *light = &effect->lights[i];
        const vfloat n_dot_l = dot3(normal, splat3(light->to_light));
        sum.diffuse = add_scaled3(sum.diffuse, splat3(light->diffuse), vf_max(n_dot_l, vf_splat(0)));
        if (light->has_highlight) {
            const vmask faces_light = vf_less_equal(vf_splat(0), n_dot_l);
            const vec3 halfway = add_scaled3(splat3(light->to_light), to_eye, to_eye_scale);
            const vfloat n_dot_h = vf_select(faces_light, dot3(normal, halfway) * inverse_length(halfway), vf_splat(0));
            sum.highlight = add_scaled3(sum.highlight, splat3(light->specular),
                                        fr_fraction_to_power(n_dot_h, effect->specular_power));
        }
    }
    return sum;
}

// ---- Vertices -------------------------------------------------------------------------------------------------------

FR_INLINE vec3 world_normal(const fr_effect_uniforms *effect, fr_vertex_batch *batch, uint32_t lane) {
    const vec3 normal = load3(batch->attributes + effect->attributes.normal.first, lane);
    const vec3 from_x = scale3(splat3(effect->normal_axes[0]), normal.v[0]);
    const vec3 from_xy = add_scaled3(from_x, splat3(effect->normal_axes[1]), normal.v[1]);
    return add_scaled3(from_xy, splat3(effect->normal_axes[2]), normal.v[2]);
}

FR_INLINE vec3 vector_to_eye(const fr_effect_uniforms *effect, vec3 position) {
    const float(*rows)[4] = effect->to_eye;
    return (vec3){{at_plane(rows[0], position), at_plane(rows[1], position), at_plane(rows[2], position)}};
}

FR_INLINE void shade_vertices(const fr_effect_uniforms *effect, fr_vertex_batch *batch, uint32_t lane) {
    fr_lanes *out = batch->varyings;
    const vec3 position = load3(batch->attributes, lane);
    vec3 color = splat3(effect->color);
    if (effect->lit_at_vertices) {
        const lighting lit = apply_lights(effect, world_normal(effect, batch, lane), vector_to_eye(effect, position));
        color = lit.diffuse;
        if (effect->has_highlights) {
            store3(out + effect->varyings.highlight.first, lane, saturate3(lit.highlight));
        }
    } else if (effect->lit_at_pixels) {
        const vec3 normal = world_normal(effect, batch, lane);
        store3(out + effect->varyings.normal.first, lane, scale3(normal, inverse_length(normal)));
        if (effect->has_highlights) {
            store3(out + effect->varyings.to_eye.first, lane, vector_to_eye(effect, position));
        }
    }

    const fr_component_range vertex_color = effect->attributes.color;
    if (vertex_color.count) {
        color = multiply3(color, load3(batch->attributes + vertex_color.first, lane));
    }
    if (effect->varyings.color.count) {
        store3(out + effect->varyings.color.first, lane, saturate3(color));
    }
    if (vertex_color.count == 4) {
        const vfloat alpha = vf_load(batch->attributes[vertex_color.first + 3] + lane) * effect->color[3];
        vf_store(out[effect->varyings.color.first + 3] + lane, vf_saturate(alpha));
    }
    if (effect->varyings.fog.count) {
        vf_store(out[effect->varyings.fog.first] + lane, vf_saturate(at_plane(effect->fog_plane, position)));
    }
}

static void effect_vertex(const void *uniforms, fr_vertex_batch *batch) {
    const fr_effect_uniforms *effect = uniforms;
    if (effect->texture) {
        memcpy(batch->varyings + effect->varyings.uv.first, batch->attributes + effect->attributes.uv.first,
               2 * sizeof(fr_lanes));
    }
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        shade_vertices(effect, batch, lane);
    }
}

// ---- Pixels ---------------------------------------------------------------------------------------------------------

FR_INLINE vfloat alpha_test(const fr_effect_uniforms *effect, vfloat alpha) {
    const vfloat if_not_less = vf_select(vf_less(alpha, vf_splat(effect->alpha_limits[1])),
                                         vf_splat(effect->discard_if_equal), vf_splat(effect->discard_if_greater));
    return vf_select(vf_less(alpha, vf_splat(effect->alpha_limits[0])), vf_splat(effect->discard_if_less), if_not_less);
}

// The texels, if there are any, are in the batch's `color`.
FR_INLINE void shade_pixels(const fr_effect_uniforms *effect, fr_pixel_batch *batch, uint32_t lane) {
    fr_lanes *in = batch->varyings;
    const fr_component_range varying = effect->varyings.color;
    vec3 color = varying.count ? load3(in + varying.first, lane) : saturate3(splat3(effect->color));
    vfloat alpha = varying.count == 4 ? vf_load(in[varying.first + 3] + lane) : vf_saturate(vf_splat(effect->color[3]));
    if (effect->texture) {
        color = multiply3(color, load3(batch->color, lane));
        alpha *= vf_load(batch->color[3] + lane);
    }
    if (effect->lit_at_pixels) {
        const vec3 to_eye = effect->has_highlights ? load3(in + effect->varyings.to_eye.first, lane) : (vec3){0};
        const lighting lit = apply_lights(effect, load3(in + effect->varyings.normal.first, lane), to_eye);
        color = add_scaled3(multiply3(color, lit.diffuse), lit.highlight, alpha);
    } else if (effect->has_highlights) {
        color = add_scaled3(color, load3(in + effect->varyings.highlight.first, lane), alpha);
    }
    if (effect->varyings.fog.count) {
        const vfloat fog = vf_load(in[effect->varyings.fog.first] + lane);
        color = add_scaled3(scale3(color, 1 - fog), splat3(effect->fog_color), fog * alpha);
    }
    store3(batch->color, lane, color);
    vf_store(batch->color[3] + lane, alpha);
    if (effect->tests_alpha) {
        vf_store(batch->discard + lane, alpha_test(effect, alpha));
    }
}

static void effect_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_effect_uniforms *effect = uniforms;
    if (effect->texture) {
        const uint32_t uv = effect->varyings.uv.first;
        fr_texture_sample(effect->texture, effect->sampler, batch->count, batch->varyings[uv], batch->ddx[uv],
                          batch->ddy[uv], batch->color[0]);
    }
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        shade_pixels(effect, batch, lane);
    }
}

const fr_effect_shaders FR_PER_ISA(fr_effect_shaders) = {effect_vertex, effect_pixel};
