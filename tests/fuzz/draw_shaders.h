// Shaders that pass whatever numbers they are given to every output, and through every way of reading a texture.
#ifndef FRUSTA_TESTS_FUZZ_DRAW_SHADERS_H
#define FRUSTA_TESTS_FUZZ_DRAW_SHADERS_H

#include "frusta/raster.h"

typedef enum lookup {
    LOOKUP_SAMPLE,
    LOOKUP_EACH,
    LOOKUP_LEVEL,
    LOOKUP_COMPARE,
    LOOKUP_FETCH,
    LOOKUP_COUNT,
} lookup;

typedef struct draw_uniforms {
    fr_shader shader;
    uint32_t components;    // of all the geometry's attributes
    bool computes_position; // from the first four of them
    fr_mat4 to_clip;
    float point_size, gain;
    const fr_texture *textures[2]; // both or neither; they need three varyings with derivatives
    fr_sampler sampler;
    lookup lookup;
} draw_uniforms;

void shade_vertices(const void *uniforms, fr_vertex_batch *batch);
void shade_pixels(const void *uniforms, fr_pixel_batch *batch);
void halve_colors(const void *uniforms, uint32_t count, float *rgba);

#endif
