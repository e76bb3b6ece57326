// Vertex normals, weighted by area and angle and split at creases.
//
// Vertices at one place are one point, whatever else tells them apart, so seams of UVs or colours leave no mark. Each
// point gathers the corners that meet at it, in their own order, so no sum depends on the threads.
#include "base/context.h"
#include "base/parallel.h"
#include "math/double.h"
#include "scene/blocks.h"
#include "scene/normals/adjacency.h"
#include "scene/normals/creases.h"
#include "scene/soup.h"

#include <stdalign.h>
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
    uint32_t copy; // among its group's
} moved_corner;

// What one group of points asks to have split.
typedef struct splits {
    FR_ARRAY(vertex_copy) copies;
    FR_ARRAY(moved_corner) corners;
    size_t first_vertex; // of the copies, once they are appended
    bool has_unused_points, out_of_memory;
} splits;

typedef struct workspace {
    alignas(FR_ALIGNMENT) fr_fans fans;
    FR_ARRAY(fr_wedge) wedges;
} workspace;

typedef struct solver {
    const fr_context *context;
    fr_soup *soup;
    bool any_given;
    fr_welded_triangles surface;
    fr_triangle_groups groups;
    splits *splits;        // each group's
    workspace *workspaces; // each worker's
} solver;

// ---- Solving the fans -----------------------------------------------------------------------------------------------

static uint32_t smoothing_at(const solver *self, const fr_fans *fans, uint32_t wedge) {
    return self->soup->smoothing ? self->soup->smoothing[fr_corner_of_wedge(fans, wedge) / 3] : FR_SMOOTH_BY_ANGLE;
}

// Whether all the fan's wedges share one normal, as they do at nearly every point of a scan.
static bool is_one_patch(const solver *self, const fr_fans *fans, uint32_t fan) {
    const uint32_t smoothing = smoothing_at(self, fans, fans->first[fan]);
    for (uint32_t wedge = fans->first[fan]; self->soup->smoothing && wedge != FR_NO_WEDGE; wedge = fans->next[wedge]) {
        if (smoothing_at(self, fans, wedge) != smoothing) {
            return false;
        }
    }
    return fans->means[fan].least_cosine > fr_joining_cosine(smoothing);
}

static void share_one_normal(const solver *self, const fr_fans *fans, uint32_t fan) {
    fr_vec3 *normals = self->soup->attributes[FR_NORMAL].values;
    if (!self->surface.point_of && !self->any_given) {
        normals[fans->first_point + fan] = fans->means[fan].normal;
        return;
    }
    for (uint32_t wedge = fans->first[fan]; wedge != FR_NO_WEDGE; wedge = fans->next[wedge]) {
        fr_vec3 *normal = &normals[fans->vertices[wedge]];
        *normal = is_missing(*normal) ? fans->means[fan].normal : *normal;
    }
}

static bool move_to_copy(const fr_context *context, splits *group, uint32_t corner, vertex_copy wanted) {
    const size_t count = group->copies.count;
    for (size_t i = count; i-- > count - FR_MIN(count, COPY_LOOK_BACK);) {
        const vertex_copy *copy = &group->copies.items[i];
        if (copy->vertex == wanted.vertex && are_equal(copy->normal, wanted.normal)) {
            return FR_PUSH(context, group->corners, (moved_corner){corner, (uint32_t)i});
        }
    }
    return FR_PUSH(context, group->copies, wanted) &&
           FR_PUSH(context, group->corners, (moved_corner){corner, (uint32_t)count});
}

static bool list_wedges(const solver *self, workspace *own, uint32_t fan) {
    const fr_fans *fans = &own->fans;
    const fr_vec3 *normals = self->soup->attributes[FR_NORMAL].values;
    own->wedges.count = 0;
    for (uint32_t wedge = fans->first[fan]; wedge != FR_NO_WEDGE; wedge = fans->next[wedge]) {
        const uint32_t turn = fr_row_of_wedge(fans, wedge);
        const uint32_t *column = &fans->vertices[wedge - turn * fans->row_size]; // which is still in the cache
        if (!FR_RESERVE(self->context, own->wedges, own->wedges.count + 1) || !own->wedges.items) {
            return false;
        }
        own->wedges.items[own->wedges.count++] = (fr_wedge){
            .facing = fans->faces[wedge].facing,
            .weight = fans->faces[wedge].weight,
            .smoothing = smoothing_at(self, fans, wedge),
            .next = fr_point_of(&self->surface, column[(turn + 1) % 3 * fans->row_size]),
            .previous = fr_point_of(&self->surface, column[(turn + 2) % 3 * fans->row_size]),
            .corner = fr_corner_of_wedge(fans, wedge),
            .vertex = fans->vertices[wedge],
            .is_given = self->any_given && !is_missing(normals[fans->vertices[wedge]]),
        };
    }
    return true;
}

static bool solve_in_patches(const solver *self, workspace *own, uint32_t fan, splits *found) {
    if (!list_wedges(self, own, fan)) {
        return false;
    }
    fr_split_at_creases(own->wedges.items, (uint32_t)own->wedges.count);
    fr_vec3 *normals = self->soup->attributes[FR_NORMAL].values;
    for (const fr_wedge *wedge = own->wedges.items; wedge < own->wedges.items + own->wedges.count; wedge++) {
        const uint32_t vertex = wedge->vertex;
        if (is_missing(normals[vertex])) {
            normals[vertex] = wedge->normal;
        } else if (!wedge->is_given && !are_equal(normals[vertex], wedge->normal) &&
                   !move_to_copy(self->context, found, wedge->corner, (vertex_copy){vertex, wedge->normal})) {
            return false;
        }
    }
    return true;
}

static void solve_group(void *user, size_t group, uint32_t worker) {
    const solver *shared = user;
    const solver self = *shared; // which no store to the normals can change
    workspace *own = &self.workspaces[worker];
    splits found = {0};
    bool ok = fr_find_fans(shared->context, &shared->surface, &shared->groups, group, &own->fans);
    const fr_fans fans = own->fans;
    for (uint32_t fan = 0; ok && fan < fans.point_count; fan++) {
        if (fans.first[fan] == FR_NO_WEDGE) {
            found.has_unused_points = true;
        } else if (is_one_patch(&self, &fans, fan)) {
            share_one_normal(&self, &fans, fan);
        } else {
            ok = solve_in_patches(shared, own, fan, &found);
        }
    }
    found.out_of_memory = !ok;
    self.splits[group] = found;
}

// ---- Splitting vertices ---------------------------------------------------------------------------------------------

static void append_copies(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const solver *self = user;
    const splits *group = &self->splits[index];
    const fr_soup_attribute *attributes = self->soup->attributes;
    for (size_t i = 0; i < group->copies.count; i++) {
        const vertex_copy *copy = &group->copies.items[i];
        for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
            char *values = attributes[kind].values;
            const size_t size = fr_attribute_size(kind);
            if (values) {
                const void *value = kind == FR_NORMAL ? (const void *)&copy->normal : values + copy->vertex * size;
                memcpy(values + (group->first_vertex + i) * size, value, size);
            }
        }
    }
    for (size_t i = 0; i < group->corners.count; i++) {
        const moved_corner moved = group->corners.items[i];
        attributes[FR_POSITION].indices[moved.corner] = (uint32_t)(group->first_vertex + moved.copy);
    }
}

static bool split_vertices(solver *self) {
    const size_t old_count = self->soup->attributes[FR_POSITION].count;
    size_t new_count = old_count;
    self->soup->uses_all = !self->surface.point_of;
    for (size_t i = 0; i < self->groups.count; i++) {
        if (self->splits[i].out_of_memory) {
            return false;
        }
        self->soup->uses_all &= !self->splits[i].has_unused_points;
        self->splits[i].first_vertex = new_count;
        new_count += self->splits[i].copies.count;
    }
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT && new_count > old_count; kind++) {
        fr_soup_attribute *attribute = &self->soup->attributes[kind];
        const size_t size = fr_attribute_size(kind);
        size_t capacity = 0;
        if (attribute->values && fr_size_of_block(attribute->values) < new_count * size &&
            !fr_grow(self->context, &attribute->values, old_count, &capacity, new_count, size)) {
            return false;
        }
        attribute->count = (uint32_t)new_count;
    }
    fr_parallel_for(self->context, self->groups.count, append_copies, self);
    return true;
}

// ---- The whole ------------------------------------------------------------------------------------------------------

static bool solve_groups(solver *self) {
    const fr_context *context = self->context;
    self->workspaces = fr_alloc_zeroed(context, context->thread_count, sizeof(workspace));
    if (!self->workspaces) {
        return false;
    }
    fr_parallel_for(context, self->groups.count, solve_group, self);
    for (uint32_t i = 0; i < context->thread_count; i++) {
        fr_free(context, self->workspaces[i].fans.room.items);
        fr_free(context, self->workspaces[i].wedges.items);
    }
    fr_free(context, self->workspaces);
    return true;
}

static bool solve(solver *self) {
    const fr_context *context = self->context;
    fr_soup_attribute *normals = &self->soup->attributes[FR_NORMAL];
    if (!normals->values) {
        normals->count = self->soup->attributes[FR_POSITION].count;
        normals->values = fr_alloc_zeroed(context, fr_with_room_to_split(normals->count), sizeof(fr_vec3));
    }
    if (normals->values && fr_group_triangles(context, &self->surface, &self->groups)) {
        self->splits = fr_alloc_zeroed(context, self->groups.count, sizeof(splits));
    }
    const bool solved = self->splits && solve_groups(self) && split_vertices(self);
    for (size_t i = 0; self->splits && i < self->groups.count; i++) {
        fr_free(context, self->splits[i].copies.items);
        fr_free(context, self->splits[i].corners.items);
    }
    fr_free(context, self->splits);
    fr_triangle_groups_release(context, &self->groups);
    return solved;
}

static bool compute_missing(const fr_context *context, fr_soup *soup) {
    fr_soup_attribute *positions = &soup->attributes[FR_POSITION];
    bool has_only_positions = true;
    for (fr_attribute_kind kind = FR_POSITION + 1; kind < FR_ATTRIBUTE_COUNT; kind++) {
        has_only_positions &= !soup->attributes[kind].values;
    }
    const fr_keys keys = fr_keys_of_values(positions->values, sizeof(fr_vec3), positions->count);
    fr_welding places;
    const bool ready = fr_weld(context, &keys, &places) &&
                       (!has_only_positions || fr_merge_values(context, soup, FR_POSITION, &places));
    solver self = {
        .context = context,
        .soup = soup,
        .any_given = soup->attributes[FR_NORMAL].values != NULL,
        .surface = {positions->values, positions->indices, fr_primitive_count(soup), NULL, places.class_count},
    };
    if (places.class_count == positions->count) {
        fr_welding_release(context, &places);
    }
    self.surface.point_of = places.class_of;
    const bool solved = ready && solve(&self);
    fr_welding_release(context, &places);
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
        if (!given.any_usable) {
            fr_free(context, normals->values);
            *normals = (fr_soup_attribute){0};
        }
    }
    return !are_triangles || compute_missing(context, soup);
}
