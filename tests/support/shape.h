// Triangle meshes for tests. Only exactly rounded arithmetic goes into them, so they are the same on every machine.
#ifndef FRUSTA_TESTS_SUPPORT_SHAPE_H
#define FRUSTA_TESTS_SUPPORT_SHAPE_H

#include "math/double.h"

// Zeroed, it is empty. The generators add to it.
typedef struct shape {
    fr_vec3 *positions, *normals;
    fr_vec2 *uvs;
    fr_vec4 *colors;
    uint32_t *indices;
    uint32_t vertex_count, vertex_capacity, index_count, index_capacity;
} shape;

void shape_free(shape *mesh);

// The corners are counter-clockwise seen from the front.
void shape_add_triangle(shape *mesh, fr_dvec3 a, fr_dvec3 b, fr_dvec3 c);

// A parallelogram cut into cells. It faces `across` x `upward`, and its UVs show an image upright from there.
typedef struct grid_desc {
    fr_dvec3 corner, across, upward;
    uint32_t cells; // a side; default 1
    uint64_t *seed; // if given, the inner vertices wander in the plane, and the diagonals are chosen at random
} grid_desc;

void shape_add_grid(shape *mesh, grid_desc desc);

// Side 0..5 of the cube from -1 to 1, facing out. With 2^n cells, neighbouring sides agree on their edges to the bit.
void shape_add_cube_side(shape *mesh, int side, uint32_t cells, uint64_t *seed);
shape shape_cube(uint32_t cells, uint64_t *seed);
shape shape_sphere(fr_dvec3 center, double radius, uint32_t cells);
// Unconnected triangles of one random colour each, with corners up to `size` from a point of that cube.
shape shape_soup(uint32_t count, double size, uint64_t *seed);

void shape_turn_inside_out(shape *mesh);
void shape_paint(shape *mesh, uint32_t first_vertex, fr_vec4 color);
void shape_paint_at_random(shape *mesh, uint64_t *seed);

// In the cube from -`reach` to `reach`.
fr_dvec3 random_point(uint64_t *seed, double reach);
fr_dvec3 random_direction(uint64_t *seed);

// `realloc` that ends the test program when there is no memory.
void *must_allocate(void *old, size_t count, size_t item_size);

#endif
