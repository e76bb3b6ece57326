// The build: an object of the scene for each mesh that its items reach through components. Those of one mesh share it.
//
// Components may nest deeper than a stack allows, and a few may stand for billions. So both walks keep a stack of their
// own, and the first counts what the second will make, going through each object once.
#include "base/limits.h"
#include "io/formats/3mf/document.h"
#include "scene/rig.h"

#include <stdio.h>

#define VISIT_COST 32 // in the budget's bytes

// Of an object with all its components.
typedef struct tally {
    uint64_t triangles, meshes, visits, depth;
} tally;

typedef struct survey {
    bool is_started, is_done;
    bool has_mesh;
    tally total;
    fr_3mf_shape shape; // once it is placed
} survey;

typedef struct frame {
    uint32_t object, next_component;
    // For placing.
    uint32_t material;
    const char *name;
    fr_dmat4 to_world;
} frame;

typedef struct walker {
    fr_3mf *document;
    const char *name; // the file's
    uint32_t plate;   // or 0 for everything
    bool shows_others;
    FR_ARRAY(survey) surveys; // for each object
    FR_ARRAY(frame) stack;
    fr_names recolorings;
    FR_ARRAY(const fr_mesh *const *) recolored; // for each of those
} walker;

// Slicers give their helpers the type "other", which is not meant to be built.
static bool is_shown(const walker *self, const fr_3mf_reference *reference) {
    const fr_3mf_object *object = &self->document->objects.items[reference->object];
    const fr_3mf_role role = reference->settings.role ? reference->settings.role : object->settings.role;
    return role == FR_3MF_UNSTATED ? self->shows_others || !object->is_of_type_other : role == FR_3MF_PRINTED;
}

static bool is_on_plate(const walker *self, const fr_3mf_reference *item) {
    return self->plate == 0 || item->plate == self->plate;
}

// The one that is asked for, or else the first with anything on it. A file that puts nothing on any has no plates.
static uint32_t choose_plate(const fr_3mf *document) {
    uint32_t first = 0;
    for (size_t i = 0; i < document->items.count; i++) {
        const uint32_t plate = document->items.items[i].plate;
        first = plate != 0 && (first == 0 || plate < first) ? plate : first;
    }
    const uint32_t asked = document->builder->source->desc.plate;
    return asked > 1 || (asked == 1 && first != 0) ? asked : first;
}

// ---- Counting -------------------------------------------------------------------------------------------------------

// The reference is given by value, since reading its part moves the arrays.
static fr_status look_up(walker *self, fr_3mf_reference reference, uint32_t *object, fr_error *error) {
    fr_3mf *document = self->document;
    *object = reference.object;
    if (*object == FR_NO_INDEX) {
        FR_TRY(fr_3mf_read_model_part(document, reference.part, error));
        *object = fr_3mf_find_resource(document, reference.part, FR_3MF_OBJECT, reference.id);
    }
    if (*object == FR_NO_INDEX) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%.500s: %.200s has no object %u, which the build needs", self->name,
                       fr_zip_member_at(document->package.zip, reference.part).name, reference.id);
    }
    while (self->surveys.count < document->objects.count) {
        const size_t triangles = document->objects.items[self->surveys.count].mesh.triangles.count;
        if (!FR_PUSH(document->context, self->surveys, (survey){.has_mesh = triangles > 0})) {
            return FR_OUT_OF_MEMORY(error);
        }
    }
    return FR_OK;
}

static void add_tally(tally *sum, tally part) {
    *sum = (tally){fr_capped_sum(sum->triangles, part.triangles), fr_capped_sum(sum->meshes, part.meshes),
                   fr_capped_sum(sum->visits, part.visits), FR_MAX(sum->depth, part.depth + 1)};
}

static fr_status start_survey(walker *self, uint32_t index, fr_error *error) {
    const fr_3mf_object *object = &self->document->objects.items[index];
    survey *own = &self->surveys.items[index];
    if (own->is_started) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: object %u is a component of itself", self->name, object->id);
    }
    own->is_started = true;
    own->total = (tally){object->mesh.triangles.count, own->has_mesh, 1 + (uint64_t)object->component_count, 1};
    return FR_PUSH(self->document->context, self->stack, (frame){index}) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

static fr_status survey_object(walker *self, uint32_t root, fr_error *error) {
    fr_3mf *document = self->document;
    FR_TRY(self->surveys.items[root].is_done ? FR_OK : start_survey(self, root, error));
    while (self->stack.count > 0) {
        frame *top = &self->stack.items[self->stack.count - 1];
        const fr_3mf_object *object = &document->objects.items[top->object];
        if (top->next_component == object->component_count) {
            self->surveys.items[top->object].is_done = true;
            self->stack.count--;
            continue;
        }
        const size_t index = object->first_component + top->next_component;
        uint32_t child = 0;
        FR_TRY(look_up(self, document->components.items[index], &child, error));
        document->components.items[index].object = child;
        if (!self->surveys.items[child].is_done) {
            FR_TRY(start_survey(self, child, error));
            continue;
        }
        if (is_shown(self, &document->components.items[index])) {
            add_tally(&self->surveys.items[top->object].total, self->surveys.items[child].total);
        }
        top->next_component++;
    }
    return FR_OK;
}

static fr_status survey_build(walker *self, tally *total, fr_error *error) {
    self->surveys.count = 0;
    *total = (tally){0};
    for (size_t i = 0; i < self->document->items.count; i++) {
        fr_3mf_reference *item = &self->document->items.items[i]; // only the root part has any, so they stay
        if (is_on_plate(self, item)) {
            FR_TRY(look_up(self, *item, &item->object, error));
            FR_TRY(survey_object(self, item->object, error));
            add_tally(total, is_shown(self, item) ? self->surveys.items[item->object].total : (tally){0});
        }
    }
    return FR_OK;
}

// A triangle that is drawn counts as a byte unpacked, so that a tiny file cannot ask for a billion.
static fr_status check_tally(const walker *self, tally total, fr_error *error) {
    const fr_3mf *document = self->document;
    fr_error cause;
    if (fr_budget_try_draw(&document->builder->budget, total.triangles, total.meshes, &cause) != FR_OK ||
        fr_check_limit(document->context, FR_LIMIT_NESTING, FR_MAX(total.depth, 1) - 1, NULL, &cause) != FR_OK) {
        return FR_WRAP(error, &cause, "%.700s: ", self->name);
    }
    const uint64_t bytes = fr_capped_sum(fr_capped_product(total.visits, VISIT_COST),
                                         fr_capped_sum(total.triangles, total.meshes * sizeof(fr_object)));
    return fr_3mf_spend(document, FR_FOR_GEOMETRY, bytes, error);
}

// ---- Placing --------------------------------------------------------------------------------------------------------

// The shape's meshes, with another material for its bare triangles. The arrays are lent, not copied.
static fr_status recolor(walker *self, const frame *at, const fr_3mf_shape *shape, const fr_mesh *const **meshes,
                         fr_error *error) {
    fr_3mf *document = self->document;
    fr_scene *scene = document->builder->scene;
    char key[24];
    (void)snprintf(key, sizeof key, "%u %u", at->object, at->material);
    const uint32_t number = fr_names_add(document->context, &self->recolorings, fr_span_of(key));
    if (number < self->recolored.count) {
        *meshes = self->recolored.items[number];
        return FR_OK;
    }
    const fr_mesh *bare = shape->meshes[0];
    const fr_material *material = NULL;
    // A back end may prepare each mesh by itself.
    FR_TRY(fr_3mf_spend(document, FR_FOR_GEOMETRY, (uint64_t)bare->primitive_count * sizeof(fr_3mf_triangle), error));
    FR_TRY(fr_3mf_add_material(document, at->material, &material, error));
    const fr_mesh **list =
        fr_arena_copy(document->context, &scene->arena, shape->meshes, shape->mesh_count, sizeof(fr_mesh *));
    *meshes = list;
    return number != FR_NO_INDEX && list && fr_scene_lend_mesh(scene, bare, material, bare->first_face, list) &&
                   FR_PUSH(document->context, self->recolored, list)
               ? FR_OK
               : FR_OUT_OF_MEMORY(error);
}

static fr_status add_instance(walker *self, const frame *at, fr_error *error) {
    fr_builder *builder = self->document->builder;
    survey *own = &self->surveys.items[at->object];
    const fr_3mf_shape *shape = &own->shape;
    FR_TRY(shape->meshes ? FR_OK : fr_3mf_make_shape(self->document, at->object, at->material, &own->shape, error));
    if (shape->mesh_count == 0) {
        return FR_OK;
    }
    fr_error cause;
    if (fr_budget_draw(&builder->budget, shape->triangle_count, shape->mesh_count, &cause) != FR_OK) {
        return FR_WRAP(error, &cause, "%.700s: ", self->name);
    }
    // Beyond the tally: what paint has added, and the name.
    const uint64_t added = shape->triangle_count - FR_MIN(shape->triangle_count, own->total.triangles);
    FR_TRY(fr_3mf_spend(self->document, FR_FOR_GEOMETRY, added + (at->name ? strlen(at->name) : 0), error));
    fr_object object = {.name = fr_scene_keep_name(builder->scene, at->name),
                        .meshes = shape->meshes,
                        .mesh_count = shape->mesh_count,
                        .origin = fr_dmat4_transform_point(at->to_world, shape->origin)};
    fr_dmat4 linear = at->to_world;
    memcpy(&linear.m[12], &object.origin, sizeof object.origin);
    if (!fr_dmat4_fits_float(&linear)) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: the transform of object %u is NaN, or past the range of a float",
                       self->name, self->document->objects.items[at->object].id);
    }
    linear.m[12] = linear.m[13] = linear.m[14] = 0;
    object.transform = fr_mat4_from(linear);
    if (shape->first_is_bare && shape->material != at->material) {
        FR_TRY(recolor(self, at, shape, &object.meshes, error));
    }
    return object.name && fr_scene_append_object(builder->scene, &object) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

// An object's own colour comes first, then its filament, and then what it is a component of.
static uint32_t material_of(fr_3mf *document, const fr_3mf_reference *reference, uint32_t inherited) {
    const fr_3mf_object *object = &document->objects.items[reference->object];
    const fr_3mf_surface surface = fr_3mf_surface_of(document, object, &FR_3MF_NO_FINISH);
    if (surface.group && fr_3mf_is_flat(surface.group)) {
        return fr_3mf_flat_material(document, surface.group, surface.corners[0]);
    }
    const uint32_t filament = reference->settings.filament ? reference->settings.filament : object->settings.filament;
    return filament ? fr_3mf_filament_material(document, filament) : inherited;
}

static fr_status enter(walker *self, const fr_3mf_reference *reference, frame parent, fr_error *error) {
    const survey *own = &self->surveys.items[reference->object];
    if (!is_shown(self, reference) || own->total.meshes == 0) {
        return FR_OK;
    }
    const char *name = reference->settings.name;
    name = name ? name : self->document->objects.items[reference->object].settings.name;
    const frame at = {.object = reference->object,
                      .material = material_of(self->document, reference, parent.material),
                      .name = name ? name : parent.name,
                      .to_world = fr_dmat4_then(reference->transform, parent.to_world)};
    if (at.material == FR_NO_INDEX || !FR_PUSH(self->document->context, self->stack, at)) {
        return FR_OUT_OF_MEMORY(error);
    }
    return own->has_mesh ? add_instance(self, &at, error) : FR_OK;
}

static fr_status place_items(walker *self, fr_error *error) {
    fr_3mf *document = self->document;
    const double scale = document->builder->scale;
    const frame world = {.material = fr_3mf_filament_material(document, 1),
                         .to_world = {{[0] = scale, [5] = scale, [10] = scale, [15] = 1}}};
    if (world.material == FR_NO_INDEX) {
        return FR_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < document->items.count; i++) {
        const fr_3mf_reference *item = &document->items.items[i];
        FR_TRY(is_on_plate(self, item) ? enter(self, item, world, error) : FR_OK);
        while (self->stack.count > 0) {
            frame *top = &self->stack.items[self->stack.count - 1];
            const fr_3mf_object *object = &document->objects.items[top->object];
            if (top->next_component == object->component_count) {
                self->stack.count--;
            } else {
                const size_t index = object->first_component + top->next_component++;
                FR_TRY(enter(self, &document->components.items[index], *top, error));
            }
        }
    }
    return FR_OK;
}

static fr_status walk(walker *self, fr_error *error) {
    if (!FR_RESERVE(self->document->context, self->surveys, FR_MAX(self->document->objects.count, 1))) {
        return FR_OUT_OF_MEMORY(error);
    }
    tally total;
    FR_TRY(survey_build(self, &total, error));
    if (total.meshes == 0) {
        self->shows_others = true; // rather than nothing
        FR_TRY(survey_build(self, &total, error));
    }
    FR_TRY(check_tally(self, total, error));
    FR_TRY(fr_3mf_read_textures(self->document, error));
    return place_items(self, error);
}

fr_status fr_3mf_add_build(fr_3mf *document, fr_error *error) {
    walker self = {document, document->builder->name, choose_plate(document)};
    const fr_status status = walk(&self, error);
    fr_free(document->context, self.surveys.items);
    fr_free(document->context, self.stack.items);
    fr_free(document->context, (void *)self.recolored.items);
    fr_names_release(document->context, &self.recolorings);
    return status;
}
