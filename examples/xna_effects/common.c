#include "xna_effects.h"

static fr_vec4 fog_plane(const fr_effect_fog *fog, fr_mat4 model_to_view) {
    if (!fog || fog->start == fog->end) {
        return fr_vec4_make(0, 0, 0, fog ? 1 : 0);
    }
    const float *m = model_to_view.m;
    return fr_vec4_scale(fr_vec4_make(m[2], m[6], m[10], m[14] + fog->start), 1 / (fog->start - fog->end));
}

xna_common xna_common_from(const fr_effect *effect, fr_error *error) {
    const fr_vec4 color = effect->color ? *effect->color : fr_vec4_make(1, 1, 1, 1);
    const fr_vec3 diffuse = fr_vec3_scale(fr_vec3_make(color.x, color.y, color.z), color.w);
    const fr_vec3 emissive = fr_vec3_scale(effect->emissive, color.w);
    const fr_vec3 specular = effect->specular ? *effect->specular : fr_vec3_make(1, 1, 1);
    const fr_effect_lighting lighting = effect->lighting ? *effect->lighting : (fr_effect_lighting){0};
    const fr_mat4 model_to_view = fr_mat4_then(effect->world, effect->view);
    xna_common common = {
        .instance.model_to_clip = fr_mat4_then(model_to_view, effect->projection),
        .model_to_world = effect->world,
        .normal_to_world = fr_mat4_normal_matrix(effect->world, error),
        .eye = fr_mat4_origin(fr_mat4_inverse(effect->view, error)),
        .unlit_color = fr_vec3_add(diffuse, emissive),
        .glow = fr_vec3_add(fr_vec3_mul(diffuse, lighting.ambient), emissive),
        .alpha = color.w,
        .specular_power = effect->specular_power > 0 ? effect->specular_power : 16,
        .per_pixel_lighting = effect->per_pixel_lighting,
        .texture = effect->texture,
        .sampler = effect->sampler,
        .fog_plane = fog_plane(effect->fog, model_to_view),
        .fog_color = effect->fog ? effect->fog->color : fr_vec3_make(0, 0, 0),
    };
    for (int i = 0; i < FR_EFFECT_LIGHTS; i++) {
        const fr_effect_light *light = &lighting.lights[i];
        common.lamps[i] = (struct xna_lamp){
            .to_light = fr_vec3_normalize(fr_vec3_negate(light->direction)),
            .diffuse = fr_vec3_mul(light->diffuse, diffuse),
            .specular = fr_vec3_mul(light->specular, specular),
        };
    }
    return common;
}
