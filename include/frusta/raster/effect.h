// The stock effect: a draw's shaders as a descriptor, with the formulas of XNA's BasicEffect and AlphaTestEffect.
//
//     lit   = color * (ambient + the lights' diffuse) + emissive, or without lighting color + emissive
//     pixel = texel * vertex colour * (lit * color's alpha, color's alpha)
//
// The highlights are added to that, and it is mixed towards the fog's colour, both times the pixel's alpha. So alpha is
// premultiplied, for fr_blend_premultiplied_over. Colours are linear, and those computed at a vertex stop at 0 and 1.
#ifndef FRUSTA_PUBLIC_RASTER_EFFECT_H
#define FRUSTA_PUBLIC_RASTER_EFFECT_H

#include "frusta/raster/texture.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FR_EFFECT_LIGHTS 3

// Infinitely far away. It is off while both colours are black.
typedef struct fr_effect_light {
    fr_vec3 direction; // in which it shines, in world space and of any length
    fr_vec3 diffuse, specular;
} fr_effect_light;

// Blinn-Phong, on the side that the normals point to.
typedef struct fr_effect_lighting {
    fr_vec3 ambient;
    fr_effect_light lights[FR_EFFECT_LIGHTS];
} fr_effect_lighting;

// The key, fill and back lights of XNA's EnableDefaultLighting, for a world with +Y up seen from +Z.
static const fr_effect_lighting fr_effect_default_lighting = {
    {0.05333332F, 0.09882354F, 0.1819608F},
    {
        {{-0.5265408F, -0.5735765F, -0.6275069F}, {1, 0.9607844F, 0.8078432F}, {1, 0.9607844F, 0.8078432F}},
        {{0.7198464F, 0.3420201F, 0.6040227F}, {0.9647059F, 0.7607844F, 0.4078432F}, {0, 0, 0}},
        {{0.4545195F, -0.7660444F, 0.4545195F},
         {0.3231373F, 0.3607844F, 0.3937255F},
         {0.3231373F, 0.3607844F, 0.3937255F}},
    },
};

// Measured at the vertices. It grows evenly between two distances ahead of the eye, and is total if they are equal.
typedef struct fr_effect_fog {
    fr_vec3 color;
    float start, end;
} fr_effect_fog;

// The geometry's first attribute is the position. The others are found by their `role`.
typedef struct fr_effect {
    fr_mat4 world, view, projection; // default: the identity

    const fr_vec4 *color; // diffuse, with straight alpha; default: opaque white
    fr_vec3 emissive;
    bool ignore_vertex_color; // default: FR_ROLE_COLOR is used if the geometry has it

    const fr_texture *texture; // needs FR_ROLE_UV
    const fr_sampler *sampler; // default: trilinear, repeating

    const fr_effect_lighting *lighting; // needs FR_ROLE_NORMAL; default: unlit
    bool per_pixel_lighting;            // default: at the vertices
    const fr_vec3 *specular;            // default: white
    float specular_power;               // default 16

    const fr_effect_fog *fog;

    // A pixel is kept if its alpha, rounded to a byte, stands so to the reference. Default: always.
    fr_compare alpha_compare;
    uint8_t reference_alpha;
} fr_effect;

#ifdef __cplusplus
}
#endif

#endif
