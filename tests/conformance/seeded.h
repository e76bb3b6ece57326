// The parts that seeded scenes are made of.
#ifndef FRUSTA_TESTS_CONFORMANCE_SEEDED_H
#define FRUSTA_TESTS_CONFORMANCE_SEEDED_H

#include "api.h"

typedef struct author {
    const api *api;
    scene *scene;
    uint32_t number; // of the scene in its test, for the choices that take turns
    uint64_t seed;
} author;

author begin_scene(const api *a, scene *s, uint32_t number);

uint32_t pick(author *by, uint32_t count);
float between(author *by, double low, double high);
fr_vec3 point_in_cube(author *by, float reach);
fr_rect random_scissor(author *by);
// May hang over the target's edges, have its depths in either order, and in Vulkan have either sign of height.
void randomize_viewport(author *by, scene_draw *draw);

// One instance over the whole target, in clip space, whose every sample passes.
scene_draw *add_draw(author *by, fr_topology topology);
// In a random colour.
vertex *add_vertex(author *by, scene_draw *draw, shading kind, fr_vec4 position);
// Clip coordinates for a place in the window, in pixels from the corner where NDC is -1, at a depth in 0..1.
fr_vec4 in_window(const author *by, float x, float y, float depth, float w);
// Inside the target, at multiples of `step` subpixels, with w a power of two.
fr_vec4 on_grid(author *by, uint32_t step, float depth);
// Triangles on the grid, each level at one of a few depths, so that comparisons meet exact ties.
void add_level_triangles(author *by, scene_draw *draw, shading kind, uint32_t count);

// Our own model, view and projection matrices, for each instance. Points within 3 of the origin fall on every side of
// every plane of the frustum, and behind the eye.
void aim_camera(author *by, scene_draw *draw);
// Vertices for such a camera.
void add_model(author *by, scene_draw *draw, shading kind, uint32_t vertex_count);

#endif
