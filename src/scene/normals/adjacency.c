#include "scene/normals/adjacency.h"

#include "base/context.h"

#include <string.h>

static size_t in_whole_vectors(size_t count) {
    return fr_divide_up(count, FR_FAN_LANES) * FR_FAN_LANES;
}

static bool make_room(const fr_context *context, fr_fans *fans) {
    const size_t wedge_count = 3 * fans->row_size;
    const size_t point_count = in_whole_vectors(fans->point_count + 1);
    const size_t size = wedge_count * (sizeof(fr_face_normal) + 2 * sizeof(uint32_t)) +
                        point_count * (sizeof(fr_vertex_normal) + sizeof(uint32_t));
    if (!FR_RESERVE(context, fans->room, size) || !fans->room.items) {
        return false;
    }
    fans->faces = (fr_face_normal *)fans->room.items;
    fans->means = (fr_vertex_normal *)(fans->faces + wedge_count);
    fans->vertices = (uint32_t *)(fans->means + point_count);
    fans->next = fans->vertices + wedge_count;
    fans->first = fans->next + wedge_count;
    memset(fans->first, FR_NO_WEDGE, point_count * sizeof *fans->first);
    return true;
}

static void list_vertices(fr_fans fans, const uint32_t *indices, size_t triangle_count) {
    for (size_t i = 0; i < triangle_count; i++) {
        __builtin_prefetch(&indices[(size_t)3 * fans.triangles[i + FR_SPARE_TRIANGLES] + 1]);
        const uint32_t *vertices = &indices[(size_t)3 * fans.triangles[i]];
        for (size_t row = 0; row < 3; row++) {
            fans.vertices[row * fans.row_size + 1 + i] = vertices[row];
        }
    }
    for (uint32_t *row = fans.vertices; row < fans.vertices + 3 * fans.row_size; row += fans.row_size) {
        row[0] = 0;
        memset(row + 1 + triangle_count, 0, (fans.row_size - 1 - triangle_count) * sizeof *row);
    }
}

// Each wedge goes to the front of its fan, so they are taken last first. Those of other groups go to a fan past the
// end.
static void link_wedges(fr_fans fans, fr_welded_triangles surface, size_t triangle_count) {
    uint32_t *fan_of = fans.next;
    for (size_t wedge = 0; wedge < 3 * fans.row_size; wedge++) {
        fan_of[wedge] = FR_MIN(fr_point_of(&surface, fans.vertices[wedge]) - fans.first_point, fans.point_count);
    }
    for (size_t column = triangle_count; column > 0; column--) {
        for (size_t row = 3; row-- > 0;) {
            const size_t wedge = row * fans.row_size + column;
            uint32_t *first = &fans.first[fan_of[wedge]];
            fans.next[wedge] = *first;
            *first = (uint32_t)wedge;
        }
    }
    fans.first[fans.point_count] = fans.next[FR_NO_WEDGE] = FR_NO_WEDGE;
}

bool fr_find_fans(const fr_context *context, const fr_welded_triangles *surface, const fr_triangle_groups *groups,
                  size_t group, fr_fans *fans) {
    const size_t triangle_count = groups->starts[group + 1] - groups->starts[group];
    fans->first_point = (uint32_t)(group * FR_GROUP_POINTS);
    fans->point_count = FR_MIN(surface->point_count - fans->first_point, FR_GROUP_POINTS);
    fans->triangles = groups->triangles + groups->starts[group];
    fans->row_size = in_whole_vectors(1 + triangle_count);
    if (!make_room(context, fans)) {
        return false;
    }
    list_vertices(*fans, surface->indices, triangle_count);
    link_wedges(*fans, *surface, triangle_count);
    const fr_normal_kernels *kernels = FR_PICK_ISA(fr_normal_kernels, context->isa);
    kernels->face_normals(fans, surface->positions);
    fans->faces[FR_NO_WEDGE] = (fr_face_normal){0}; // its vertex may be one that nothing uses, and NaN
    kernels->vertex_normals(fans);
    return true;
}
