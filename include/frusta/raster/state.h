// Fixed-function state: culling, the depth and stencil tests, and blending.
#ifndef FRUSTA_PUBLIC_RASTER_STATE_H
#define FRUSTA_PUBLIC_RASTER_STATE_H

#include "frusta/math/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// How a new value must stand to the stored one.
typedef enum fr_compare {
    FR_COMPARE_DEFAULT = 0,
    FR_COMPARE_NEVER,
    FR_COMPARE_LESS,
    FR_COMPARE_EQUAL,
    FR_COMPARE_LESS_EQUAL,
    FR_COMPARE_GREATER,
    FR_COMPARE_NOT_EQUAL,
    FR_COMPARE_GREATER_EQUAL,
    FR_COMPARE_ALWAYS,
} fr_compare;

typedef enum fr_cull_mode {
    FR_CULL_NONE = 0,
    FR_CULL_BACK,
    FR_CULL_FRONT,
} fr_cull_mode;

// Whole pixels, in the convention's own window coordinates.
typedef struct fr_rect {
    int32_t x, y;
    uint32_t width, height;
} fr_rect;

// Adds `constant` of the depth format's smallest steps, and `slope` times the depth's greater change over one pixel.
typedef struct fr_depth_bias {
    float constant, slope;
    float clamp; // the most that is added, or if negative the least; default: no limit
} fr_depth_bias;

typedef enum fr_stencil_op {
    FR_STENCIL_KEEP = 0,
    FR_STENCIL_ZERO,
    FR_STENCIL_REPLACE,
    FR_STENCIL_INCREMENT, // up to 255
    FR_STENCIL_DECREMENT, // down to 0
    FR_STENCIL_INVERT,
    FR_STENCIL_INCREMENT_WRAP,
    FR_STENCIL_DECREMENT_WRAP,
} fr_stencil_op;

typedef struct fr_stencil {
    fr_compare compare; // of `reference` with the stored value; default: always
    fr_stencil_op on_fail, on_depth_fail, on_pass;
    uint8_t reference;
    uint8_t ignored_bits; // the inverse of a compare mask
    uint8_t kept_bits;    // the inverse of a write mask
} fr_stencil;

typedef enum fr_blend_factor {
    FR_FACTOR_DEFAULT = 0, // one for the source, and zero for the target
    FR_FACTOR_ZERO,
    FR_FACTOR_ONE,
    FR_FACTOR_SOURCE_COLOR,
    FR_FACTOR_ONE_MINUS_SOURCE_COLOR,
    FR_FACTOR_SOURCE_ALPHA,
    FR_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    FR_FACTOR_TARGET_COLOR,
    FR_FACTOR_ONE_MINUS_TARGET_COLOR,
    FR_FACTOR_TARGET_ALPHA,
    FR_FACTOR_ONE_MINUS_TARGET_ALPHA,
    FR_FACTOR_CONSTANT_COLOR,
    FR_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    FR_FACTOR_CONSTANT_ALPHA,
    FR_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    FR_FACTOR_SOURCE_ALPHA_SATURATED,
} fr_blend_factor;

typedef enum fr_blend_op {
    FR_BLEND_ADD = 0,
    FR_BLEND_SUBTRACT,         // source - target
    FR_BLEND_REVERSE_SUBTRACT, // target - source
    FR_BLEND_MIN,              // these two ignore the factors
    FR_BLEND_MAX,
} fr_blend_op;

typedef struct fr_blend_equation {
    fr_blend_factor source, target;
    fr_blend_op op;
} fr_blend_equation;

// In linear light. For a target of bytes, with no tone map, the source and the constant are first clamped to 0..1.
typedef struct fr_blend {
    fr_blend_equation color, alpha;
    fr_vec4 constant;
} fr_blend;

// The source over the target, with straight or with premultiplied alpha; and their sum.
static const fr_blend fr_blend_over = {
    {FR_FACTOR_SOURCE_ALPHA, FR_FACTOR_ONE_MINUS_SOURCE_ALPHA, FR_BLEND_ADD},
    {FR_FACTOR_ONE, FR_FACTOR_ONE_MINUS_SOURCE_ALPHA, FR_BLEND_ADD},
    {0, 0, 0, 0},
};
static const fr_blend fr_blend_premultiplied_over = {
    {FR_FACTOR_ONE, FR_FACTOR_ONE_MINUS_SOURCE_ALPHA, FR_BLEND_ADD},
    {FR_FACTOR_ONE, FR_FACTOR_ONE_MINUS_SOURCE_ALPHA, FR_BLEND_ADD},
    {0, 0, 0, 0},
};
static const fr_blend fr_blend_add = {
    {FR_FACTOR_ONE, FR_FACTOR_ONE, FR_BLEND_ADD},
    {FR_FACTOR_ONE, FR_FACTOR_ONE, FR_BLEND_ADD},
    {0, 0, 0, 0},
};

typedef enum fr_channels {
    FR_CHANNEL_R = 1,
    FR_CHANNEL_G = 2,
    FR_CHANNEL_B = 4,
    FR_CHANNEL_A = 8,
    FR_ALL_CHANNELS = 15,
} fr_channels;

#ifdef __cplusplus
}
#endif

#endif
