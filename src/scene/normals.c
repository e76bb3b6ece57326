// Vertices at one place are one point, whatever else tells them apart, so seams of UVs or colours leave no mark. Each
// point gathers the corners that meet at it, in their own order, so no sum depends on the threads.
#include "scene/normals.h"

#include "base/context.h"
#include "base/parallel.h"
#include "math/double.h"
#include "scene/blocks.h"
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

// ---- The corners round each point -----------------------------------------------------------------------------------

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
    uint32_t share_count;
    fr_facet *facets;
    uint32_t *fan_starts; // each point's, in `fans`, and one for the end
    uint32_t *fans;       // the corners, sorted by point
    splits *splits;       // each block's
} solver;

// A counting sort without atomics: each thread reads all the corners, and handles those of its own share of the points.
// The result is the same for any number of shares.
typedef struct share {
    uint32_t first, size;
} share;

static share share_of(const solver *self, size_t index) {
    const uint32_t first = (uint32_t)(self->point_count * index / self->share_count);
    return (share){first, (uint32_t)(self->point_count * (index + 1) / self->share_count) - first};
}

static void count_corners(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const solver self = *(const solver *)user;
    const share own = share_of(&self, index);
    const size_t corner_count = self.soup->corner_count;
    memset(self.fan_starts + own.first, 0, own.size * sizeof(uint32_t));
    for (size_t corner = 0; corner < corner_count; corner++) {
        if (self.points[corner] - own.first < own.size) {
            self.fan_starts[self.points[corner]]++;
        }
    }
}

// Each fan is filled from its end, which leaves `fan_starts` at its start.
static void place_corners(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const solver self = *(const solver *)user;
    const share own = share_of(&self, index);
    for (size_t corner = self.soup->corner_count; corner-- > 0;) {
        if (self.points[corner] - own.first < own.size) {
            self.fans[--self.fan_starts[self.points[corner]]] = (uint32_t)corner;
        }
    }
}

static void sort_corners(solver *self) {
    self->share_count = (uint32_t)FR_MIN(self->context->thread_count, fr_block_count(self->point_count));
    fr_parallel_for(self->context, self->share_count, count_corners, self);
    uint32_t end = 0;
    for (size_t point = 0; point < self->point_count; point++) {
        end += self->fan_starts[point];
        self->fan_starts[point] = end;
    }
    self->fan_starts[self->point_count] = end;
    fr_parallel_for(self->context, self->share_count, place_corners, self);
}

// ---- Solving the fans -----------------------------------------------------------------------------------------------

static uint32_t smoothing_at(const solver *self, uint32_t corner) {
    return self->soup->smoothing ? self->soup->smoothing[corner / 3] : FR_SMOOTH_BY_ANGLE;
}

static bool try_one_normal(const solver *self, const uint32_t *corners, uint32_t count, const fr_wedge *wedges) {
    const uint32_t smoothing = smoothing_at(self, corners[0]);
    for (uint32_t i = 1; self->soup->smoothing && i < count; i++) {
        if (smoothing_at(self, corners[i]) != smoothing) {
            return false;
        }
    }
    fr_vec3 normal;
    if (!fr_fan_try_one_normal(wedges, count, smoothing, &normal)) {
        return false;
    }
    const uint32_t *vertices = self->soup->attributes[FR_POSITION].indices;
    fr_vec3 *normals = self->soup->attributes[FR_NORMAL].values;
    const bool is_one_vertex = self->points == vertices;
    for (uint32_t i = 0; i < (is_one_vertex ? 1 : count); i++) {
        fr_vec3 *target = &normals[vertices[corners[i]]];
        *target = self->any_given && !is_missing(*target) ? *target : normal;
    }
    return true;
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

static bool solve_fan(const solver *self, const uint32_t *corners, uint32_t count, fr_wedge *wedges, splits *block) {
    for (uint32_t i = 0; i < count; i++) {
        const fr_facet *facet = &self->facets[corners[i] / 3];
        wedges[i].facing = facet->facing;
        wedges[i].weight = facet->weights[corners[i] % 3];
    }
    return try_one_normal(self, corners, count, wedges) || solve_in_patches(self, corners, count, wedges, block);
}

static void solve_block(void *user, fr_block block) {
    const solver self = *(const solver *)user;
    splits found = {0};
    FR_ARRAY(fr_wedge) wedges = {0};
    for (size_t point = block.begin; point < block.end && !found.out_of_memory; point++) {
        const uint32_t count = self.fan_starts[point + 1] - self.fan_starts[point];
        if (count > 0) {
            found.out_of_memory = !FR_RESERVE(self.context, wedges, count) ||
                                  !solve_fan(&self, self.fans + self.fan_starts[point], count, wedges.items, &found);
        }
    }
    fr_free(self.context, wedges.items);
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
    self->fan_starts = fr_alloc(context, self->point_count + 1, sizeof(uint32_t));
    self->fans = fr_alloc(context, self->soup->corner_count, sizeof(uint32_t));
    self->splits = fr_alloc_zeroed(context, block_count, sizeof(splits));
    self->facets = fr_measure_facets(context, self->soup);
    const bool has_room = normals->values && self->facets && self->fan_starts && self->fans && self->splits;
    if (has_room) {
        sort_corners(self);
        fr_for_blocks(context, self->point_count, solve_block, self);
    }
    fr_free(context, self->fan_starts);
    fr_free(context, self->fans);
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
