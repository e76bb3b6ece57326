#include "support/shape.h"

#include "support/test.h"

#include <stdlib.h>

void *must_allocate(void *old, size_t count, size_t item_size) {
    void *memory = realloc(old, count * item_size + 1);
    if (!memory) {
        abort();
    }
    return memory;
}

fr_dvec3 random_point(uint64_t *seed, double reach) {
    const double x = random_between(seed, -reach, reach);
    const double y = random_between(seed, -reach, reach);
    const double z = random_between(seed, -reach, reach);
    return (fr_dvec3){x, y, z};
}

fr_dvec3 random_direction(uint64_t *seed) {
    return fr_dvec3_normalize(random_point(seed, 1));
}

static fr_vec4 random_color(uint64_t *seed) {
    const fr_dvec3 offset = random_point(seed, 0.5);
    return (fr_vec4){(float)(0.5 + offset.x), (float)(0.5 + offset.y), (float)(0.5 + offset.z), 1};
}

void shape_free(shape *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->uvs);
    free(mesh->colors);
    free(mesh->indices);
    *mesh = (shape){0};
}

static uint32_t add_vertex(shape *mesh, fr_dvec3 position, fr_dvec3 normal, fr_vec2 uv) {
    if (mesh->vertex_count == mesh->vertex_capacity) {
        mesh->vertex_capacity = 2 * mesh->vertex_capacity + 4;
        mesh->positions = must_allocate(mesh->positions, mesh->vertex_capacity, sizeof(fr_vec3));
        mesh->normals = must_allocate(mesh->normals, mesh->vertex_capacity, sizeof(fr_vec3));
        mesh->uvs = must_allocate(mesh->uvs, mesh->vertex_capacity, sizeof(fr_vec2));
        mesh->colors = must_allocate(mesh->colors, mesh->vertex_capacity, sizeof(fr_vec4));
    }
    const uint32_t index = mesh->vertex_count++;
    mesh->positions[index] = fr_vec3_from(position);
    mesh->normals[index] = fr_vec3_from(fr_dvec3_normalize(normal));
    mesh->uvs[index] = uv;
    mesh->colors[index] = (fr_vec4){1, 1, 1, 1};
    return index;
}

static void add_face(shape *mesh, uint32_t a, uint32_t b, uint32_t c) {
    if (mesh->index_count == mesh->index_capacity) {
        mesh->index_capacity = 2 * mesh->index_capacity + 6;
        mesh->indices = must_allocate(mesh->indices, mesh->index_capacity, sizeof(uint32_t));
    }
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

void shape_add_triangle(shape *mesh, fr_dvec3 a, fr_dvec3 b, fr_dvec3 c) {
    const fr_dvec3 normal = fr_dvec3_cross(fr_dvec3_sub(b, a), fr_dvec3_sub(c, a));
    const uint32_t first = add_vertex(mesh, a, normal, (fr_vec2){0, 1});
    add_vertex(mesh, b, normal, (fr_vec2){1, 1});
    add_vertex(mesh, c, normal, (fr_vec2){0, 0});
    add_face(mesh, first, first + 1, first + 2);
}

static void add_grid_vertex(shape *mesh, const grid_desc *desc, uint32_t column, uint32_t row) {
    const bool inner = column % desc->cells != 0 && row % desc->cells != 0;
    // Under a quarter of a cell, so that every cell stays convex.
    const fr_dvec3 jitter = desc->seed && inner ? random_point(desc->seed, 0.24) : (fr_dvec3){0};
    const double u = (column + jitter.x) / desc->cells;
    const double v = (row + jitter.y) / desc->cells;
    const fr_dvec3 position = fr_dvec3_add_scaled(fr_dvec3_add_scaled(desc->corner, desc->across, u), desc->upward, v);
    add_vertex(mesh, position, fr_dvec3_cross(desc->across, desc->upward), (fr_vec2){(float)u, (float)(1 - v)});
}

void shape_add_grid(shape *mesh, grid_desc desc) {
    desc.cells = desc.cells ? desc.cells : 1;
    const uint32_t first = mesh->vertex_count;
    const uint32_t stride = desc.cells + 1;
    for (uint32_t i = 0; i < stride * stride; i++) {
        add_grid_vertex(mesh, &desc, i % stride, i / stride);
    }
    for (uint32_t i = 0; i < desc.cells * desc.cells; i++) {
        const uint32_t low = first + i / desc.cells * stride + i % desc.cells;
        const uint32_t ring[] = {low, low + 1, low + stride + 1, low + stride, low};
        const uint32_t *corners = desc.seed ? ring + random_bits(desc.seed) % 2 : ring;
        add_face(mesh, corners[0], corners[1], corners[2]);
        add_face(mesh, corners[0], corners[2], corners[3]);
    }
}

void shape_add_cube_side(shape *mesh, int side, uint32_t cells, uint64_t *seed) {
    static const fr_dvec3 edges[] = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
    const double sign = side < 3 ? 1 : -1;
    const fr_dvec3 across = fr_dvec3_scale(edges[(side + 1) % 3], sign);
    const fr_dvec3 upward = edges[(side + 2) % 3];
    const fr_dvec3 center = fr_dvec3_scale(edges[side % 3], sign / 2);
    shape_add_grid(mesh, (grid_desc){fr_dvec3_add_scaled(center, fr_dvec3_add(across, upward), -0.5), across, upward,
                                     cells, seed});
}

shape shape_cube(uint32_t cells, uint64_t *seed) {
    shape mesh = {0};
    for (int side = 0; side < 6; side++) {
        shape_add_cube_side(&mesh, side, cells, seed);
    }
    return mesh;
}

shape shape_sphere(fr_dvec3 center, double radius, uint32_t cells) {
    shape mesh = shape_cube(cells, NULL);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const fr_dvec3 outward = fr_dvec3_normalize(fr_dvec3_from(mesh.positions[i]));
        mesh.positions[i] = fr_vec3_from(fr_dvec3_add_scaled(center, outward, radius));
        mesh.normals[i] = fr_vec3_from(outward);
    }
    return mesh;
}

shape shape_soup(uint32_t count, double size, uint64_t *seed) {
    shape mesh = {0};
    for (uint32_t i = 0; i < count; i++) {
        const fr_dvec3 center = random_point(seed, 1);
        fr_dvec3 corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = fr_dvec3_add(center, random_point(seed, size));
        }
        shape_add_triangle(&mesh, corners[0], corners[1], corners[2]);
        shape_paint(&mesh, 3 * i, random_color(seed));
    }
    return mesh;
}

void shape_turn_inside_out(shape *mesh) {
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t second = mesh->indices[i + 1];
        mesh->indices[i + 1] = mesh->indices[i + 2];
        mesh->indices[i + 2] = second;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->normals[i] = fr_vec3_from(fr_dvec3_scale(fr_dvec3_from(mesh->normals[i]), -1));
    }
}

void shape_paint(shape *mesh, uint32_t first_vertex, fr_vec4 color) {
    for (uint32_t i = first_vertex; i < mesh->vertex_count; i++) {
        mesh->colors[i] = color;
    }
}

void shape_paint_at_random(shape *mesh, uint64_t *seed) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->colors[i] = random_color(seed);
    }
}
