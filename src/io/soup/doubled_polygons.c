// Some programs give a polygon a back by writing it again in reverse. Unless both fans start at one corner they have
// different diagonals, and where the polygon is not quite flat the back pokes through the front.
#include "io/soup/model.h"
#include "scene/blocks.h"
#include "scene/weld.h"

typedef struct polygon {
    uint64_t key; // of its corners' places, in any order
    uint32_t first_triangle, corner_count;
} polygon;

typedef struct matcher {
    fr_soup *soup;
    polygon *polygons; // all but the triangles
} matcher;

static fr_vec3 corner_of(const matcher *self, const polygon *shape, size_t corner) {
    const fr_soup_attribute *positions = &self->soup->attributes[FR_POSITION];
    const uint32_t *fan = positions->indices + 3 * (size_t)shape->first_triangle;
    return ((const fr_vec3 *)positions->values)[fan[fr_place_in_fan(corner)]];
}

// ---- Finding them ---------------------------------------------------------------------------------------------------

static size_t list_polygons(const matcher *self) {
    const size_t triangle_count = fr_primitive_count(self->soup);
    size_t count = 0;
    for (size_t first = 0, length = 0; first < triangle_count; first += length) {
        length = fr_fan_length(self->soup, first);
        if (length > 1) {
            self->polygons[count++] = (polygon){0, (uint32_t)first, (uint32_t)length + 2};
        }
    }
    return count;
}

static uint64_t hash_of_place(fr_vec3 place) {
    const float coordinates[3] = {place.x + 0, place.y + 0, place.z + 0}; // -0 becomes 0
    uint32_t bits[3];
    memcpy(bits, coordinates, sizeof bits);
    uint64_t hash = 0;
    for (size_t i = 0; i < 3; i++) {
        hash = (hash + bits[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static void make_keys(void *user, fr_block block) {
    const matcher *self = user;
    for (polygon *shape = self->polygons + block.begin; shape != self->polygons + block.end; shape++) {
        uint64_t key = 0;
        for (size_t i = 0; i < shape->corner_count; i++) {
            key += hash_of_place(corner_of(self, shape, i));
        }
        shape->key = key;
    }
}

// ---- Turning them ---------------------------------------------------------------------------------------------------

static void reverse_outline(uint32_t *fan, size_t begin, size_t end) {
    for (; begin + 1 < end; begin++, end--) {
        const uint32_t first = fan[fr_place_in_fan(begin)];
        fan[fr_place_in_fan(begin)] = fan[fr_place_in_fan(end - 1)];
        fan[fr_place_in_fan(end - 1)] = first;
    }
}

static void move_hub(uint32_t *fan, size_t corner_count, size_t hub) {
    reverse_outline(fan, 0, hub);
    reverse_outline(fan, hub, corner_count);
    reverse_outline(fan, 0, corner_count);
    for (size_t triangle = 1; triangle < corner_count - 2; triangle++) {
        fan[3 * triangle] = fan[0];
        fan[3 * triangle + 1] = fan[3 * triangle - 1];
    }
}

// A polygon may start at any corner, so keys that are equal by chance do no harm.
static void start_at(const matcher *self, const polygon *shape, fr_vec3 place) {
    for (size_t hub = 0; hub < shape->corner_count; hub++) {
        const fr_vec3 corner = corner_of(self, shape, hub);
        if (corner.x != place.x || corner.y != place.y || corner.z != place.z) {
            continue;
        }
        for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
            uint32_t *indices = self->soup->attributes[kind].indices;
            if (indices) {
                move_hub(indices + 3 * (size_t)shape->first_triangle, shape->corner_count, hub);
            }
        }
        return;
    }
}

bool fr_model_align_doubled_polygons(fr_model *model) {
    fr_soup *soup = &model->geometries[FR_TRIANGLES];
    if (!soup->faces) {
        return true;
    }
    matcher self = {soup, fr_alloc(model->context, fr_primitive_count(soup) / 2, sizeof(polygon))};
    if (!self.polygons) {
        return false;
    }
    fr_keys keys = fr_keys_of_values(self.polygons, sizeof(uint64_t), list_polygons(&self));
    keys.stride = sizeof(polygon);
    fr_for_blocks(model->context, keys.count, make_keys, &self);
    fr_welding alike;
    const bool welded = fr_weld(model->context, &keys, &alike);
    for (size_t i = 0; welded && alike.class_count < keys.count && i < keys.count; i++) {
        const uint32_t first = alike.first_of[alike.class_of[i]];
        if (first != i) {
            start_at(&self, &self.polygons[i], corner_of(&self, &self.polygons[first], 0));
        }
    }
    fr_welding_release(model->context, &alike);
    fr_free(model->context, self.polygons);
    return welded;
}
