#include "scene/merging.h"

#include "scene/bounds.h"
#include "scene/mesh_arrays.h"

#include <stdlib.h>
#include <string.h>

// Objects are merged in runs of this many. Moving or hiding one has its whole run drawn unmerged. A file with fewer
// objects is not merged.
#define RUN_OBJECTS 4096

typedef struct member {
    fr_mesh *mesh;
    uint64_t kind;   // equal for meshes that can be joined
    uint32_t object; // within the run
} member;

typedef struct merger {
    fr_scene *scene;
    FR_ARRAY(member) members;
    FR_ARRAY(const fr_mesh *) merged;
} merger;

// ---- Choosing -------------------------------------------------------------------------------------------------------

// Merging would lose the order of blended meshes that coincide.
static bool can_merge(const fr_mesh *mesh) {
    const fr_material_desc *material = mesh->material ? &mesh->material->desc : NULL;
    return fr_mesh_is_small(mesh) &&
           (!material || (material->alpha_mode != FR_ALPHA_BLEND && material->transmission == 0));
}

static uint64_t kind_of(fr_mesh *mesh) {
    uint64_t kind = (mesh->material ? (uint64_t)mesh->material->index + 1 : 0) << 2 | mesh->primitive;
    const fr_mesh_arrays arrays = fr_arrays_of(mesh);
    for (size_t i = 0; i < FR_VERTEX_ARRAYS; i++) {
        kind = kind << 1 | (fr_array_items(arrays.of[i]) != NULL);
    }
    return kind;
}

static double width_of(const fr_mesh *mesh) {
    return fr_dvec3_distance(fr_dvec3_from(mesh->bounds_max), fr_dvec3_from(mesh->bounds_min));
}

static int compare_members(const void *a, const void *b) {
    const member *first = a;
    const member *second = b;
    if (first->kind != second->kind) {
        return first->kind < second->kind ? -1 : 1;
    }
    return (first->mesh->index > second->mesh->index) - (first->mesh->index < second->mesh->index);
}

// One that is far wider than the rest may be a floor, which a shadow map must be able to leave out.
static void spare_widest(merger *self) {
    size_t widest = 0;
    double widths[2] = {0, 0}; // its own, and the next
    for (size_t i = 0; i < self->members.count; i++) {
        const double width = width_of(self->members.items[i].mesh);
        widest = width > widths[0] ? i : widest;
        widths[1] = fmax(widths[1], fmin(width, widths[0]));
        widths[0] = fmax(widths[0], width);
    }
    if (widths[0] > 2 * widths[1]) {
        self->members.items[widest] = self->members.items[--self->members.count];
    }
}

// Those that can be joined end up together, in their own order.
static bool list_members(merger *self, const fr_merged_run *run) {
    const fr_scene *scene = self->scene;
    self->members.count = 0;
    for (uint32_t i = 0; i < run->object_count; i++) {
        const fr_object *object = &scene->objects.items[run->first_object + i];
        for (uint32_t m = 0; m < object->mesh_count; m++) {
            fr_mesh *mesh = scene->meshes.items[object->meshes[m]->index];
            if (can_merge(mesh) && !FR_PUSH(scene->context, self->members, (member){mesh, kind_of(mesh), i})) {
                return false;
            }
        }
    }
    if (self->members.count > 0) {
        spare_widest(self);
        qsort(self->members.items, self->members.count, sizeof(member), compare_members);
    }
    return true;
}

// ---- Joining --------------------------------------------------------------------------------------------------------

// `whole` has its counts, and `example` has the attributes that it needs.
static bool allocate_arrays(const fr_context *context, fr_mesh *whole, fr_mesh *example) {
    const fr_mesh_arrays arrays = fr_arrays_of(whole);
    const fr_mesh_arrays given = fr_arrays_of(example);
    for (size_t i = 0; i < FR_MESH_ARRAYS; i++) {
        if (i >= FR_VERTEX_ARRAYS || fr_array_items(given.of[i])) {
            void *items = fr_alloc(context, arrays.of[i].count, arrays.of[i].item_size);
            if (!items) {
                return false;
            }
            fr_array_point_at(arrays.of[i], items);
        }
    }
    return true;
}

// The counts of `whole` are of what it holds so far.
static void append(fr_mesh *whole, const member *next) {
    fr_mesh *part = next->mesh;
    const fr_mesh_arrays to = fr_arrays_of(whole);
    const fr_mesh_arrays from = fr_arrays_of(part);
    for (size_t i = 0; i < FR_VERTEX_ARRAYS; i++) {
        const size_t size = from.of[i].item_size;
        if (fr_array_items(from.of[i])) {
            memcpy((char *)fr_array_items(to.of[i]) + whole->vertex_count * size, fr_array_items(from.of[i]),
                   part->vertex_count * size);
        }
    }
    const size_t each = fr_corners_each(part->primitive);
    for (size_t i = 0; i < each * part->primitive_count; i++) {
        whole->indices[each * whole->primitive_count + i] = whole->vertex_count + part->indices[i];
    }
    for (uint32_t i = 0; i < part->primitive_count; i++) {
        whole->faces[whole->primitive_count + i] = fr_mesh_face(part, i);
        whole->owners[whole->primitive_count + i] = next->object;
    }
    whole->vertex_count += part->vertex_count;
    whole->primitive_count += part->primitive_count;
    part->is_merged = true;
}

static bool join(merger *self, const member *members, size_t count) {
    fr_scene *scene = self->scene;
    fr_mesh whole = {.primitive = members->mesh->primitive, .material = members->mesh->material};
    for (size_t i = 0; i < count; i++) {
        whole.vertex_count += members[i].mesh->vertex_count;
        whole.primitive_count += members[i].mesh->primitive_count;
    }
    if (!allocate_arrays(scene->context, &whole, members->mesh)) {
        fr_mesh_release(scene->context, &whole);
        return false;
    }
    whole.vertex_count = whole.primitive_count = 0;
    for (size_t i = 0; i < count; i++) {
        append(&whole, &members[i]);
    }
    fr_mesh_measure(scene->context, &whole);
    const fr_mesh *added = NULL;
    return fr_scene_adopt_mesh(scene, &whole, &added) && FR_PUSH(scene->context, self->merged, added);
}

static bool merge_run(merger *self, fr_merged_run run) {
    fr_scene *scene = self->scene;
    self->merged.count = 0;
    if (!list_members(self, &run)) {
        return false;
    }
    const member *members = self->members.items;
    for (size_t first = 0, end = 0; first < self->members.count; first = end) {
        while (end < self->members.count && members[end].kind == members[first].kind) {
            end++;
        }
        if (end - first > 1 && !join(self, members + first, end - first)) {
            return false;
        }
    }
    if (self->merged.count == 0) {
        return true;
    }
    run.mesh_count = (uint32_t)self->merged.count;
    run.meshes = fr_arena_copy(scene->context, &scene->arena, self->merged.items, run.mesh_count, sizeof(fr_mesh *));
    return run.meshes && FR_PUSH(scene->context, scene->merged_runs, run);
}

bool fr_scene_merge_objects(fr_scene *scene, size_t first) {
    const size_t end = scene->objects.count;
    if (end - first < RUN_OBJECTS) {
        return true;
    }
    merger self = {.scene = scene};
    bool merged = true;
    for (; merged && first < end; first += RUN_OBJECTS) {
        merged = merge_run(&self, (fr_merged_run){(uint32_t)first, (uint32_t)FR_MIN(end - first, RUN_OBJECTS)});
    }
    fr_free(scene->context, self.members.items);
    fr_free(scene->context, self.merged.items);
    return merged;
}

bool fr_merged_run_holds(const fr_scene *scene, const fr_merged_run *run) {
    const fr_object *first = &scene->objects.items[run->first_object];
    bool holds = true;
    for (const fr_object *object = first; holds && object < first + run->object_count; object++) {
        holds = fr_object_meshes_shown(object) > 0 && !object->own_meshes &&
                fr_dvec3_is_zero(fr_dvec3_sub(object->origin, first->origin));
        for (size_t i = 0; i < FR_COUNT_OF(first->transform.m); i++) {
            holds &= object->transform.m[i] == first->transform.m[i];
        }
    }
    return holds;
}
