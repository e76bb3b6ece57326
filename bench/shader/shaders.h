// What the stock effect does for a textured cube, written as a user would: tinted, or lit at each pixel.
#ifndef BENCH_SHADER_SHADERS_H
#define BENCH_SHADER_SHADERS_H

#include "frusta/raster.h"

// The attributes are a position, a normal and a UV. The model is in world space.
typedef struct cube_uniforms {
    const fr_texture *texture;
    fr_vec3 tint, eye;
    fr_effect_lighting lighting; // with unit directions
    float specular_power;
} cube_uniforms;

enum {
    TINTED,
    LIT,
    LOOK_COUNT
};

// The same loops, inside FR_PIXEL_SHADER and inside a function with nothing special about it.
typedef struct cube_shaders {
    fr_shader with_macro[LOOK_COUNT], as_function[LOOK_COUNT];
} cube_shaders;

// The second is compiled with the vectorizer off.
extern const cube_shaders vector_shaders, scalar_shaders;

#endif
