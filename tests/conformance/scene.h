// One description of some draws. Each driver hands its numbers to its API as they are.
#ifndef FRUSTA_TESTS_CONFORMANCE_SCENE_H
#define FRUSTA_TESTS_CONFORMANCE_SCENE_H

#include "frusta/math.h"
#include "frusta/raster.h"
#include "support/test.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

enum {
    // Powers of two, so that a place on the subpixel grid is exact in NDC.
    WIDTH = 128,
    HEIGHT = 64,
    PIXELS = WIDTH * HEIGHT,
    SUBPIXELS = 256,

    MAX_DRAWS = 16,
    MAX_INSTANCES = 3,
    MAX_VERTICES = 96,

    TEXTURE_SIZE = 16,
    TEXTURE_LEVELS = 5,
    TEXELS = 256 + 64 + 16 + 4 + 1,
};

// As shaders/scene.frag numbers them.
typedef enum shading {
    SHADE_FLAT,
    SHADE_PERSPECTIVE,
    SHADE_SCREEN_LINEAR,
    SHADE_FACING,  // flat, and one minus that on a back face
    SHADE_TEXTURE, // sampled at the colour's red and green
} shading;

typedef struct vertex {
    float position[4], color[4];
    float point_size;
    float shading;
} vertex;

typedef struct scene_draw {
    fr_topology topology;
    uint32_t vertex_count, instance_count;
    vertex vertices[MAX_VERTICES];
    fr_mat4 to_clip[MAX_INSTANCES];

    bool has_viewport; // otherwise each driver fills the target in its own way
    fr_viewport viewport;
    fr_rect scissor;
    fr_cull_mode cull;
    fr_winding front_face; // zero leaves it to the API or the preset
    float line_width;

    fr_compare depth_compare;
    bool keep_depth, clamp_depth;
    fr_depth_bias depth_bias;
    bool has_stencil, has_blend;
    fr_stencil front_stencil, back_stencil;
    fr_blend blend;
    uint32_t kept_channels;
} scene_draw;

typedef struct scene {
    fr_format color_format, depth_format;
    uint32_t samples;
    fr_vec4 clear_color;
    float clear_depth;
    uint8_t clear_stencil;
    bool reversed_depth;
    fr_sampler sampler;
    uint8_t texels[TEXELS][4]; // RGBA8, level after level
    uint32_t draw_count;
    scene_draw draws[MAX_DRAWS];

    // What a comparison may expect.
    bool on_grid; // vertices lie on the subpixel grid with w a power of two, and nothing is clipped
    double color_tolerance;
} scene;

// Row 0 is the top. Depth and stencil are read back only when there is one sample.
typedef struct targets {
    uint32_t color[4 * PIXELS]; // packed in the scene's format
    uint32_t depth[PIXELS];     // a float, or 24 bits under 8 that mean nothing
    uint8_t stencil[PIXELS];
} targets;

static inline size_t color_bytes(const scene *s) {
    return s->color_format == FR_FORMAT_RGBA32F ? 16 : 4;
}

static inline uint32_t level_size(uint32_t level) {
    return TEXTURE_SIZE >> level;
}

static inline uint32_t first_texel(uint32_t level) {
    return 4 * (TEXTURE_SIZE * TEXTURE_SIZE - level_size(level) * level_size(level)) / 3;
}

#endif
