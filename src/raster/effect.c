// From an fr_effect to a shader and its uniforms. Products are taken in double and narrowed once.
#include "raster/effect.h"

#include "math/double.h"
#include "raster/geometry.h"
#include "raster/plan.h"

#define DEFAULT_SPECULAR_POWER 16

static fr_dmat4 matrix_or_identity(fr_mat4 given) {
    for (int i = 0; i < 16; i++) {
        if (given.m[i] != 0) {
            return fr_dmat4_from(given);
        }
    }
    return fr_dmat4_identity;
}

// The rows of the upper left's inverse, times whatever positive number makes the longest a unit vector. They serve
// directions that are normalized later, and exist even for a matrix that flattens the model.
static void scaled_inverse(const fr_dmat4 *matrix, fr_dvec3 rows[3]) {
    double longest = 0;
    for (size_t i = 0; i < 3; i++) {
        rows[i] = fr_dvec3_cross(fr_dmat4_axis(matrix, (i + 1) % 3), fr_dmat4_axis(matrix, (i + 2) % 3));
        longest = fmax(longest, fr_dvec3_length(rows[i]));
    }
    const double divisor = fr_dvec3_dot(rows[0], fr_dmat4_axis(matrix, 0)) < 0 ? -longest : longest;
    for (size_t i = 0; i < 3 && longest > 0; i++) {
        rows[i] = fr_dvec3_divide(rows[i], divisor);
    }
}

static void plan_spaces(const fr_dmat4 *world, const fr_dmat4 *view, const fr_dmat4 *model_to_view,
                        fr_effect_uniforms *uniforms) {
    fr_dvec3 world_to_model[3];
    fr_dvec3 view_to_world[3];
    scaled_inverse(world, world_to_model);
    scaled_inverse(view, view_to_world);
    for (size_t i = 0; i < 3; i++) {
        uniforms->normal_axes[i] = fr_vec3_from(world_to_model[i]);
        // The eye is the origin of view space.
        for (size_t j = 0; j < 4; j++) {
            uniforms->to_eye[i][j] = (float)-fr_dvec3_dot(view_to_world[i], fr_dmat4_axis(model_to_view, j));
        }
    }
}

static fr_dvec3 product(fr_vec3 a, fr_vec3 b) {
    return (fr_dvec3){(double)a.x * b.x, (double)a.y * b.y, (double)a.z * b.z};
}

static void plan_colors(const fr_effect *effect, fr_effect_uniforms *uniforms) {
    const fr_vec3 white = {1, 1, 1};
    const fr_vec4 color = effect->color ? *effect->color : (fr_vec4){1, 1, 1, 1};
    const fr_vec3 diffuse = {color.x, color.y, color.z};
    const fr_effect_lighting *lighting = effect->lighting;
    const fr_dvec3 ambient_and_emissive = fr_dvec3_scale(
        fr_dvec3_add(product(diffuse, lighting ? lighting->ambient : white), fr_dvec3_from(effect->emissive)), color.w);
    uniforms->color = fr_vec3_from(lighting ? fr_dvec3_from(white) : ambient_and_emissive);
    uniforms->alpha = color.w;
    if (!lighting) {
        return;
    }
    uniforms->ambient_and_emissive = fr_vec3_from(ambient_and_emissive);
    uniforms->lit_at_pixels = effect->per_pixel_lighting;
    uniforms->lit_at_vertices = !effect->per_pixel_lighting;
    uniforms->specular_power = effect->specular_power > 0 ? effect->specular_power : DEFAULT_SPECULAR_POWER;
    for (const fr_effect_light *light = lighting->lights; light < lighting->lights + FR_EFFECT_LIGHTS; light++) {
        if (fr_effect_light_is_on(light)) {
            struct fr_effect_light_uniforms *uniform = &uniforms->lights[uniforms->light_count++];
            const fr_dvec3 specular = product(light->specular, effect->specular ? *effect->specular : white);
            uniform->to_light = fr_vec3_from(fr_dvec3_normalize(fr_dvec3_from(fr_vec3_negate(light->direction))));
            uniform->diffuse = fr_vec3_from(fr_dvec3_scale(product(light->diffuse, diffuse), color.w));
            uniform->specular = fr_vec3_from(specular);
            uniform->has_highlight = !fr_dvec3_is_zero(specular);
            uniforms->has_highlights |= uniform->has_highlight;
        }
    }
}

static void plan_fog(const fr_effect_fog *fog, fr_convention convention, const fr_dmat4 *model_to_view,
                     fr_effect_uniforms *uniforms) {
    uniforms->fog_color = fog->color;
    if (fog->start == fog->end) {
        uniforms->fog_plane[3] = 1;
        return;
    }
    const double ahead = convention.view_axes == FR_VIEW_AXES_MINUS_Z_Y_UP ? -1 : 1;
    for (size_t i = 0; i < 4; i++) {
        const double distance = ahead * fr_dmat4_axis(model_to_view, i).z - (i == 3 ? fog->start : 0);
        uniforms->fog_plane[i] = (float)(distance / ((double)fog->end - fog->start));
    }
}

static void plan_alpha_test(const fr_effect *effect, fr_effect_uniforms *uniforms) {
    const uint32_t accepted = fr_accepted_by(effect->alpha_compare, FR_COMPARE_ALWAYS);
    uniforms->tests_alpha = accepted != (FR_ACCEPT_LESS | FR_ACCEPT_EQUAL | FR_ACCEPT_GREATER);
    uniforms->alpha_limits[0] = ((float)effect->reference_alpha - 0.5F) / 255;
    uniforms->alpha_limits[1] = ((float)effect->reference_alpha + 0.5F) / 255;
    uniforms->discard_if_less = accepted & FR_ACCEPT_LESS ? 0 : 1;
    uniforms->discard_if_equal = accepted & FR_ACCEPT_EQUAL ? 0 : 1;
    uniforms->discard_if_greater = accepted & FR_ACCEPT_GREATER ? 0 : 1;
}

static fr_component_range attribute_of(const fr_geometry *geometry, fr_attribute_role role, bool wanted) {
    return (fr_component_range){geometry->roles[role].first, wanted ? geometry->roles[role].count : 0};
}

static fr_component_range add_varyings(fr_shader *shader, uint32_t count) {
    shader->varying_count += count;
    return (fr_component_range){shader->varying_count - count, count};
}

// Only what changes from vertex to vertex is interpolated.
static void lay_out(const fr_effect *effect, const fr_geometry *geometry, fr_shader *shader, fr_effect_uniforms *u) {
    u->attributes.normal = attribute_of(geometry, FR_ROLE_NORMAL, effect->lighting);
    u->attributes.uv = attribute_of(geometry, FR_ROLE_UV, effect->texture);
    u->attributes.color = attribute_of(geometry, FR_ROLE_COLOR, !effect->ignore_vertex_color);

    u->varyings.uv = add_varyings(shader, u->attributes.uv.count);
    shader->derivative_count = shader->varying_count;
    u->varyings.color = add_varyings(shader, FR_MAX(u->attributes.color.count, u->lit_at_vertices ? 3U : 0));
    u->varyings.highlight = add_varyings(shader, u->lit_at_vertices && u->has_highlights ? 3 : 0);
    u->varyings.normal = add_varyings(shader, u->lit_at_pixels ? 3 : 0);
    u->varyings.to_eye = add_varyings(shader, u->lit_at_pixels && u->has_highlights ? 3 : 0);
    u->varyings.fog = add_varyings(shader, effect->fog ? 1 : 0);
}

const fr_draw *fr_expand_effect(const fr_context *context, fr_convention convention, const fr_draw *draw,
                                fr_effect_draw *expanded) {
    const fr_effect *effect = draw->effect;
    const fr_dmat4 world = matrix_or_identity(effect->world);
    const fr_dmat4 view = matrix_or_identity(effect->view);
    const fr_dmat4 model_to_view = fr_dmat4_then(world, view);
    expanded->instance = (fr_instance){
        .model_to_clip = fr_mat4_from(fr_dmat4_then(model_to_view, matrix_or_identity(effect->projection))),
    };

    fr_effect_uniforms *uniforms = &expanded->uniforms;
    *uniforms = (fr_effect_uniforms){.texture = effect->texture, .sampler = effect->sampler};
    plan_colors(effect, uniforms);
    plan_alpha_test(effect, uniforms);
    if (effect->lighting) {
        plan_spaces(&world, &view, &model_to_view, uniforms);
    }
    if (effect->fog) {
        plan_fog(effect->fog, convention, &model_to_view, uniforms);
    }

    const fr_effect_shaders *shaders = FR_PICK_ISA(fr_effect_shaders, context->isa);
    expanded->shader =
        (fr_shader){.vertex = shaders->vertex, .pixel = shaders->pixel, .discards = uniforms->tests_alpha};
    lay_out(effect, draw->geometry, &expanded->shader, uniforms);

    expanded->draw = *draw;
    expanded->draw.effect = NULL;
    expanded->draw.instances = &expanded->instance;
    expanded->draw.shader = &expanded->shader;
    expanded->draw.uniforms = uniforms;
    for (int slot = 0; slot < FR_MAX_TARGETS; slot++) {
        expanded->draw.targets[slot].kept_channels = FR_ALL_CHANNELS;
    }
    return &expanded->draw;
}
