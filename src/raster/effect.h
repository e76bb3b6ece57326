// The stock effect, restated as what a user would have given: a shader, its uniforms and an instance.
#ifndef FRUSTA_RASTER_EFFECT_H
#define FRUSTA_RASTER_EFFECT_H

#include "base/context.h"
#include "frusta/raster.h"

// A run of a batch's attributes or varyings. It is empty if the effect has no use for it.
typedef struct fr_component_range {
    uint32_t first, count;
} fr_component_range;

// Everything that is the same for a whole draw is multiplied in here.
typedef struct fr_effect_uniforms {
    struct {
        fr_component_range normal, uv, color;
    } attributes;
    struct {
        fr_component_range uv, color, highlight, normal, to_eye, fog;
    } varyings;

    fr_vec3 color; // before the vertex's colour, the texel and the lighting
    float alpha;
    const fr_texture *texture;
    const fr_sampler *sampler;

    bool lit_at_vertices, lit_at_pixels, has_highlights;
    fr_vec3 normal_axes[3]; // where a normal's X, Y and Z go in the world
    float to_eye[3][4];     // for each world axis, a plane that gives the way from a position to the eye
    fr_vec3 ambient_and_emissive;
    struct fr_effect_light_uniforms {
        fr_vec3 to_light, diffuse, specular;
        bool has_highlight;
    } lights[FR_EFFECT_LIGHTS];
    uint32_t light_count;
    float specular_power;

    float fog_plane[4];
    fr_vec3 fog_color;

    // Alpha is less than the reference below the first of these, and greater from the second on.
    float alpha_limits[2];
    float discard_if_less, discard_if_equal, discard_if_greater;
    bool tests_alpha;
} fr_effect_uniforms;

typedef struct fr_effect_shaders {
    void (*vertex)(const void *uniforms, fr_vertex_batch *batch);
    void (*pixel)(const void *uniforms, fr_pixel_batch *batch);
} fr_effect_shaders;

FR_DECLARE_PER_ISA(fr_effect_shaders, fr_effect_shaders);

// `draw` points to the rest, so this must not move.
typedef struct fr_effect_draw {
    fr_draw draw;
    fr_shader shader;
    fr_instance instance;
    fr_effect_uniforms uniforms;
} fr_effect_draw;

// Takes a checked draw with an effect, and returns the same draw with a shader in its place.
const fr_draw *fr_expand_effect(const fr_context *context, fr_convention convention, const fr_draw *draw,
                                fr_effect_draw *expanded);

static inline bool fr_vec3_is_zero(fr_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool fr_effect_light_is_on(const fr_effect_light *light) {
    return !fr_vec3_is_zero(light->diffuse) || !fr_vec3_is_zero(light->specular);
}

#endif
