// A rasterizer under test, and a shader that paints each triangle with a number of its own.
#ifndef FRUSTA_TESTS_RASTER_RIG_H
#define FRUSTA_TESTS_RASTER_RIG_H

#include "frusta/raster.h"
#include "support/test.h"

typedef struct rig {
    fr_context *context;
    fr_rasterizer *rasterizer;
} rig;

// False if the CPU lacks the instruction set.
bool rig_open(rig *r, const char *isa);
void rig_close(rig *r);
// Runs a test once on each instruction set that the CPU has.
void on_each_isa(void (*test)(const rig *r));

typedef struct tagged_vertex {
    float x, y, z, tag;
} tagged_vertex;

// Three vertices a triangle.
fr_geometry *tagged_geometry(const rig *r, const tagged_vertex *vertices, uint32_t vertex_count);
// Writes the tag, plus 1000 for each instance.
extern const fr_shader tag_shader;

// Takes x and y in pixels from the picture's top left corner, and z as depth, to the clip space of `webgpu`. It is
// exact when the sides are powers of two.
fr_instance pixel_instance(uint32_t width, uint32_t height);

// Runs the pass into a new float target, which the caller frees.
float *rig_draw(const rig *r, fr_pass pass, uint32_t width, uint32_t height);

#endif
