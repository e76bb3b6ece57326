// Vertices at one place are one point, whatever else tells them apart, so seams of UVs or colours leave no mark. Each
// point gathers the corners that meet at it, in their own order, so no sum depends on the threads.
#include "scene/normals.h"

#include "base/context.h"
#include "base/parallel.h"
#include "math/double.h"
#include "scene/blocks.h"
#include "scene/corner_groups.h"
#include "scene/facets.h"
#include "scene/fan.h"
#include "scene/vertices.h"

#include <string.h>

// How many of the latest copies of vertices are searched for one to reuse.
#define COPY_LOOK_BACK 16

static bool is_missing(fr_vec3 normal) {
    return normal.x == 0 && normal.y == 0 && normal.z == 0;
}

static bool are_equal(fr_vec3 a, fr_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// ---- Given normals --------------------------------------------------------------------------------------------------

typedef struct given_normals {
    fr_vec3 *normals;
    atomic_bool any_missing, any_usable;
} given_normals;

static void normalize_given(void *user, fr_block block) {
    given_normals *job = user;
    fr_vec3 *normals = job->normals;
    size_t usable = 0;
    for (size_t i = block.begin; i < block.end; i++) {
        const fr_dvec3 normal = fr_dvec3_from(normals[i]);
        const double squared_length = fr_dvec3_dot(normal, normal);
        const bool is_usable = squared_length > 0 && squared_length < INFINITY;
        if (!(fabs(squared_length - 1) < 1e-5)) {
            normals[i] = is_usable ? fr_vec3_from(fr_dvec3_normalize(normal)) : (fr_vec3){0, 0, 0};
        }
        usable += is_usable;
    }
    if (usable > 0) {
        job->any_usable = true;
    }
    if (usable < block.end - block.begin) {
        job->any_missing = true;
    }
}

// ---- The work in hand ---------------------------------------------------------------------------------------------

// A vertex whose corners need a second normal.
typedef struct vertex_copy {
    uint32_t vertex;
    fr_vec3 normal;
} vertex_copy;

typedef struct moved_corner {
    uint32_t corner;
    uint32_t copy; // among its block's
} moved_corner;

// What one block of points asks to have split.
typedef struct splits {
    FR_ARRAY(vertex_copy) copies;
    FR_ARRAY(moved_corner) corners;
    size_t first_vertex; // of the copies, once they are appended
    bool out_of_memory;
} splits;

typedef struct solver {
    const fr_context *context;
    fr_soup *soup;
    bool any_given;
    const uint32_t *points; // each corner's
    uint32_t point_count;
    fr_facet *facets;
    fr_corner_groups groups;
    splits *splits; // each block's
} solver;

// ---- Solving the fans -----------------------------------------------------------------------------------------------

static uint32_t smoothing_at(const solver *self, uint32_t corner) {
    return self->soup->smoothing ? self->soup->smoothing[corner / 3] : FR_SMOOTH_BY_ANGLE;
}

static bool has_one_smoothing(const solver *self, const uint32_t *corners, uint32_t count) {
    for (uint32_t i = 1; self->soup->smoothing && i < count; i++) {
        if (smoothing_at(self, corners[i]) != smoothing_at(self, corners[0])) {
            return false;
        }
    }
    return true;
}

static void set_normal(const solver *self, const uint32_t *corners, uint32_t count, uint32_t point, fr_vec3 normal) {
    const uint32_t *vertices = self->soup->attributes[FR_POSITION].indices;
    fr_vec3 *normals = self->soup->attributes[FR_NORMAL].values;
    const bool is_one_vertex = self->points == vertices;
    for (uint32_t i = 0; i < (is_one_vertex ? 1 : count); i++) {
        fr_vec3 *target = &normals[is_one_vertex ? point : vertices[corners[i]]];
        *target = self->any_given && !is_missing(*target) ? *target : normal;
    }
}

static bool move_to_copy(const fr_context *context, splits *block, uint32_t corner, vertex_copy wanted) {
    const size_t count = block->copies.count;
    for (size_t i = count; i-- > count - FR_MIN(count, COPY_LOOK_BACK);) {
        const vertex_copy *copy = &block->copies.items[i];
        if (copy->vertex == wanted.vertex && are_equal(copy->normal, wanted.normal)) {
            return FR_PUSH(context, block->corners, (moved_corner){corner, (uint32_t)i});
        }
    }
    return FR_PUSH(context, block->copies, wanted) &&
           FR_PUSH(context, block->corners, (moved_corner){corner, (uint32_t)count});
}

static bool solve_in_patches(const solver *self, const uint32_t *corners, uint32_t count, fr_wedge *wedges,
                             splits *block) {
    const uint32_t *vertices = self->soup->attributes[FR_POSITION].indices;
    fr_vec3 *normals = self->soup->attributes[FR_NORMAL].values;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t turn = corners[i] % 3;
        wedges[i].next = self->points[corners[i] - turn + (turn + 1) % 3];
        wedges[i].previous = self->points[corners[i] - turn + (turn + 2) % 3];
        wedges[i].smoothing = smoothing_at(self, corners[i]);
        wedges[i].is_given = !is_missing(normals[vertices[corners[i]]]);
    }
    fr_fan_solve(wedges, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = vertices[corners[i]];
        if (is_missing(normals[vertex])) {
            normals[vertex] = wedges[i].normal;
        } else if (!wedges[i].is_given && !are_equal(normals[vertex], wedges[i].normal) &&
                   !move_to_copy(self->context, block, corners[i], (vertex_copy){vertex, wedges[i].normal})) {
            return false;
        }
    }
    return true;
}

typedef FR_ARRAY(fr_wedge) wedge_list;

// `patch` is that of all the corners, or NULL if it has yet to be surveyed.
static bool solve_fan(const solver *self, const uint32_t *corners, uint32_t count, uint32_t point,
                      const fr_fan_patch *patch, wedge_list *wedges, splits *block) {
    const bool is_uniform = has_one_smoothing(self, corners, count);
    if (patch && is_uniform && fr_fan_is_one_patch(*patch, smoothing_at(self, corners[0]))) {
        set_normal(self, corners, count, point, patch->normal);
        return true;
    }
    if (!FR_RESERVE(self->context, *wedges, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const fr_facet *facet = &self->facets[corners[i] / 3];
        wedges->items[i].facing = facet->facing;
        wedges->items[i].weight = facet->weights[corners[i] % 3];
    }
    if (!patch && is_uniform) {
        const fr_fan_patch all = fr_fan_survey(wedges->items, count);
        if (fr_fan_is_one_patch(all, smoothing_at(self, corners[0]))) {
            set_normal(self, corners, count, point, all.normal);
            return true;
        }
    }
    return solve_in_patches(self, corners, count, wedges->items, block);
}

static bool solve_fans(const solver *self, const fr_fans *fans, fr_block block, splits *found) {
    wedge_list wedges = {0};
    bool ok = true;
    for (size_t first = 0; first < block.end - block.begin && ok; first += FR_FANS_AT_ONCE) {
        const uint32_t *starts = fans->starts + first;
        for (uint32_t i = starts[FR_SPARE_FANS - FR_FANS_AT_ONCE]; i < starts[FR_SPARE_FANS]; i++) {
            const fr_facet *soon = &self->facets[fans->corners[i] / 3]; // which a scan's order may put anywhere
            __builtin_prefetch(soon);
            __builtin_prefetch(&soon->weights[2]);
            __builtin_prefetch(&self->points[fans->corners[i]]);
            __asm__ volatile(""); // or GCC finds that the loop has no effect, and drops it
        }
        fr_fan_patch patches[FR_FANS_AT_ONCE];
        fr_fan_survey_small(self->facets, fans->corners, starts, patches);
        for (size_t i = 0; i < FR_FANS_AT_ONCE && ok; i++) {
            const uint32_t count = starts[i + 1] - starts[i];
            ok = count == 0 || solve_fan(self, fans->corners + starts[i], count, (uint32_t)(block.begin + first + i),
                                         count <= FR_SMALL_FAN ? &patches[i] : NULL, &wedges, found);
        }
    }
    fr_free(self->context, wedges.items);
    return ok;
}

static void solve_block(void *user, fr_block block) {
    const solver self = *(const solver *)user;
    splits found = {0};
    fr_fans fans;
    found.out_of_memory =
        !fr_sort_group(self.context, &self.groups, block, &fans) || !solve_fans(&self, &fans, block, &found);
    fr_free(self.context, fans.starts);
    self.splits[block.index] = found;
}

// ---- Splitting vertices ---------------------------------------------------------------------------------------------

static void append_copies(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const solver *self = user;
    const splits *block = &self->splits[index];
    const fr_soup_attribute *attributes = self->soup->attributes;
    for (size_t i = 0; i < block->copies.count; i++) {
        const vertex_copy *copy = &block->copies.items[i];
        for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
            char *values = attributes[kind].values;
            const size_t size = fr_attribute_size(kind);
            if (values) {
                const void *value = kind == FR_NORMAL ? (const void *)&copy->normal : values + copy->vertex * size;
                memcpy(values + (block->first_vertex + i) * size, value, size);
            }
        }
    }
    for (size_t i = 0; i < block->corners.count; i++) {
        const moved_corner moved = block->corners.items[i];
        attributes[FR_POSITION].indices[moved.corner] = (uint32_t)(block->first_vertex + moved.copy);
    }
}

static bool split_vertices(solver *self) {
    const size_t block_count = fr_block_count(self->point_count);
    const size_t old_count = self->soup->attributes[FR_POSITION].count;
    size_t new_count = old_count;
    for (size_t i = 0; i < block_count; i++) {
        if (self->splits[i].out_of_memory) {
            return false;
        }
        self->splits[i].first_vertex = new_count;
        new_count += self->splits[i].copies.count;
    }
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT && new_count > old_count; kind++) {
        fr_soup_attribute *attribute = &self->soup->attributes[kind];
        size_t capacity = 0;
        if (attribute->values &&
            !fr_grow(self->context, &attribute->values, old_count, &capacity, new_count, fr_attribute_size(kind))) {
            return false;
        }
        attribute->count = (uint32_t)new_count;
    }
    fr_parallel_for(self->context, block_count, append_copies, self);
    return true;
}

// ---- The whole ------------------------------------------------------------------------------------------------------

static bool solve(solver *self) {
    const fr_context *context = self->context;
    const size_t block_count = fr_block_count(self->point_count);
    fr_soup_attribute *normals = &self->soup->attributes[FR_NORMAL];
    if (!normals->values) {
        normals->count = self->soup->attributes[FR_POSITION].count;
        normals->values = fr_alloc_zeroed(context, normals->count, sizeof(fr_vec3));
    }
    self->splits = fr_alloc_zeroed(context, block_count, sizeof(splits));
    self->facets = fr_measure_facets(context, self->soup);
    const bool has_room =
        normals->values && self->facets && self->splits &&
        fr_group_corners(context, self->points, self->soup->corner_count, self->point_count, &self->groups);
    if (has_room) {
        fr_for_blocks(context, self->point_count, solve_block, self);
    }
    fr_corner_groups_release(context, &self->groups);
    fr_free(context, self->facets);

    const bool solved = has_room && split_vertices(self);
    for (size_t i = 0; has_room && i < block_count; i++) {
        fr_free(context, self->splits[i].copies.items);
        fr_free(context, self->splits[i].corners.items);
    }
    fr_free(context, self->splits);
    return solved;
}

static bool compute_missing(const fr_context *context, fr_soup *soup) {
    fr_soup_attribute *positions = &soup->attributes[FR_POSITION];
    const bool any_given = soup->attributes[FR_NORMAL].values != NULL;
    bool has_only_positions = true;
    for (fr_attribute_kind kind = FR_POSITION + 1; kind < FR_ATTRIBUTE_COUNT; kind++) {
        has_only_positions &= !soup->attributes[kind].values;
    }
    const fr_keys keys = fr_keys_of_values(positions->values, sizeof(fr_vec3), positions->count);
    fr_welding places;
    bool ready = fr_weld(context, &keys, &places);
    solver self = {context, soup, any_given, .points = positions->indices, .point_count = places.class_count};

    uint32_t *own_points = NULL;
    if (ready && has_only_positions) {
        ready = fr_merge_values(context, positions, sizeof(fr_vec3), soup->corner_count, &places);
    } else if (ready && places.class_count < positions->count) {
        own_points = fr_gather(context, places.class_of, sizeof(uint32_t), positions->indices, soup->corner_count);
        self.points = own_points;
        ready = own_points != NULL;
    }
    fr_welding_release(context, &places);
    const bool solved = ready && solve(&self);
    fr_free(context, own_points);
    return solved;
}

bool fr_complete_normals(const fr_context *context, fr_soup *soup) {
    fr_soup_attribute *normals = &soup->attributes[FR_NORMAL];
    const bool are_triangles = soup->primitive == FR_TRIANGLES;
    if (normals->values) {
        given_normals given = {.normals = normals->values};
        fr_for_blocks(context, normals->count, normalize_given, &given);
        if (!given.any_missing) {
            return true;
        }
        if (!given.any_usable || !are_triangles) {
            fr_free(context, normals->values);
            *normals = (fr_soup_attribute){0};
        }
    }
    return !are_triangles || compute_missing(context, soup);
}
