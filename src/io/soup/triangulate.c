// Readers write each polygon as a fan, before its positions are known. Any cutting has as many triangles, so those that
// a fan does not suit are cut again where they lie.
#include "io/soup/ear_clipping.h"
#include "io/soup/model.h"
#include "math/double.h"
#include "scene/blocks.h"

#include <stdatomic.h>

typedef struct cutter {
    const fr_model *model;
    atomic_bool out_of_memory, gave_up;
} cutter;

typedef struct workspace {
    FR_ARRAY(fr_ring_corner) ring;
    FR_ARRAY(uint32_t) triangles;
    FR_ARRAY(uint32_t) outline;
} workspace;

typedef struct fan {
    const fr_vec3 *positions;
    const uint32_t *indices; // its own
    size_t first_triangle, triangle_count;
} fan;

static fr_dvec3 position_at(const fan *polygon, size_t place) {
    return fr_dvec3_from(polygon->positions[polygon->indices[place]]);
}

static fr_dvec3 area_vector(const fan *polygon, size_t triangle) {
    return fr_dvec3_triangle_normal(position_at(polygon, 0), position_at(polygon, 3 * triangle + 1),
                                    position_at(polygon, 3 * triangle + 2));
}

// A fan covers a simple polygon exactly when none of its triangles is turned over.
static bool fan_suits(const fan *polygon, fr_dvec3 *normal) {
    *normal = (fr_dvec3){0, 0, 0};
    for (size_t i = 0; i < polygon->triangle_count; i++) {
        *normal = fr_dvec3_add(*normal, area_vector(polygon, i));
    }
    for (size_t i = 0; i < polygon->triangle_count; i++) {
        if (fr_dvec3_dot(area_vector(polygon, i), *normal) < 0) {
            return !fr_dvec3_is_finite(*normal);
        }
    }
    return true;
}

// Drops the axis nearest the normal, which rounds nothing, and mirrors the rest if they run clockwise.
static fr_ring_corner project(fr_dvec3 p, fr_dvec3 normal) {
    if (fabs(normal.z) >= fabs(normal.x) && fabs(normal.z) >= fabs(normal.y)) {
        return (fr_ring_corner){.x = p.x, .y = normal.z > 0 ? p.y : -p.y};
    }
    if (fabs(normal.y) >= fabs(normal.x)) {
        return (fr_ring_corner){.x = p.z, .y = normal.y > 0 ? p.x : -p.x};
    }
    return (fr_ring_corner){.x = p.y, .y = normal.x > 0 ? p.z : -p.z};
}

static void cut_again(cutter *self, const fan *polygon, fr_dvec3 normal, workspace *room) {
    const fr_context *context = self->model->context;
    const size_t corner_count = polygon->triangle_count + 2;
    if (!FR_RESERVE(context, room->ring, corner_count) || !FR_RESERVE(context, room->outline, corner_count) ||
        !FR_RESERVE(context, room->triangles, 3 * polygon->triangle_count)) {
        self->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < corner_count; i++) {
        room->ring.items[i] = project(position_at(polygon, fr_place_in_fan(i)), normal);
    }
    if (!fr_clip_ears(room->ring.items, (uint32_t)corner_count, room->triangles.items)) {
        self->gave_up = true;
    }
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        uint32_t *indices = self->model->geometries[FR_TRIANGLES].attributes[kind].indices;
        if (!indices) {
            continue;
        }
        indices += 3 * polygon->first_triangle;
        for (size_t i = 0; i < corner_count; i++) {
            room->outline.items[i] = indices[fr_place_in_fan(i)];
        }
        for (size_t i = 0; i < 3 * polygon->triangle_count; i++) {
            indices[i] = room->outline.items[room->triangles.items[i]];
        }
    }
}

// Takes the polygons that start in the block.
static void cut_block(void *user, fr_block block) {
    cutter *self = user;
    const fr_soup *soup = &self->model->geometries[FR_TRIANGLES];
    const fr_soup_attribute *positions = &soup->attributes[FR_POSITION];
    const uint32_t *faces = soup->faces;
    workspace room = {0};
    for (size_t first = block.begin; first < block.end; first++) {
        if (first > 0 && faces[first] == faces[first - 1]) {
            continue;
        }
        const fan polygon = {positions->values, positions->indices + 3 * first, first, fr_fan_length(soup, first)};
        fr_dvec3 normal;
        if (polygon.triangle_count > 1 && !fan_suits(&polygon, &normal)) {
            cut_again(self, &polygon, normal, &room);
        }
    }
    fr_free(self->model->context, room.ring.items);
    fr_free(self->model->context, room.triangles.items);
    fr_free(self->model->context, room.outline.items);
}

bool fr_model_triangulate(fr_model *model) {
    cutter self = {.model = model};
    if (model->geometries[FR_TRIANGLES].faces) {
        fr_for_blocks(model->context, fr_primitive_count(&model->geometries[FR_TRIANGLES]), cut_block, &self);
    }
    if (self.gave_up) {
        fr_warn(model->context, "%s: a polygon is too tangled to cut exactly, and may spill past its outline",
                model->name);
    }
    return !self.out_of_memory;
}
