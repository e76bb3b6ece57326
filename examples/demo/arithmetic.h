// The few functions that a shading language would bring.
#ifndef FRUSTA_EXAMPLES_DEMO_ARITHMETIC_H
#define FRUSTA_EXAMPLES_DEMO_ARITHMETIC_H

#include "frusta/math.h"

#include <math.h>

#define TURN 6.2831853f

static inline float saturate(float x) {
    return x < 0 ? 0 : x > 1 ? 1 : x;
}

static inline float lerp(float from, float to, float t) {
    return from + (to - from) * t;
}

// From 0 at `start` to 1 at `end`, which may be the lesser.
static inline float smoothstep(float start, float end, float x) {
    const float t = saturate((x - start) / (end - start));
    return t * t * (3 - 2 * t);
}

// Signed, from -0.5 to 0.5.
static inline float from_nearest_whole(float x) {
    return x - rintf(x);
}

static inline fr_vec3 add(fr_vec3 a, fr_vec3 b) {
    return (fr_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline fr_vec3 subtract(fr_vec3 a, fr_vec3 b) {
    return (fr_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline fr_vec3 scale(fr_vec3 v, float factor) {
    return (fr_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline fr_vec3 mix(fr_vec3 from, fr_vec3 to, float t) {
    return add(from, scale(subtract(to, from), t));
}

static inline float dot(fr_vec3 a, fr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fr_vec3 cross(fr_vec3 a, fr_vec3 b) {
    return (fr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline fr_vec3 normalize(fr_vec3 v) {
    return scale(v, 1 / sqrtf(dot(v, v)));
}

// From -1 to 1.
static inline float lattice_value(int32_t x, int32_t y) {
    uint32_t bits = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
    bits = (bits ^ (bits >> 12)) * 0x297a2d39U;
    return (float)(bits >> 8) * 0x1p-23f - 1;
}

// Smooth value noise from -1 to 1, with features about 1 apart.
static inline float noise(float x, float y) {
    const int32_t i = (int32_t)floorf(x);
    const int32_t j = (int32_t)floorf(y);
    const float s = smoothstep(0, 1, x - (float)i);
    const float t = smoothstep(0, 1, y - (float)j);
    return lerp(lerp(lattice_value(i, j), lattice_value(i + 1, j), s),
                lerp(lattice_value(i, j + 1), lattice_value(i + 1, j + 1), s), t);
}

#endif
