// From a model to the scene's meshes and objects.
#include "io/soup/model.h"
#include "scene/ids.h"
#include "scene/merging.h"

#define WHY_EMPTY "it has no triangles, lines or points"

typedef struct assembly {
    fr_model *model;
    fr_scene *scene;
    fr_dvec3 origin;
    const fr_material **materials;
    fr_part *parts;           // the model's, once for each kind of primitive
    const fr_mesh **meshes;   // of the object in hand
    uint32_t *group_ids;      // in the scene, for each of the model's groups; 0 until an object has it
    size_t next_run;          // among the model's
    fr_group_run *group_runs; // of the object in hand
} assembly;

// Gives lines or points the attributes that the triangles hold for each position.
static bool share_values(fr_model *model, fr_soup *soup, bool is_last_user) {
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        fr_soup_attribute *from = fr_model_attribute(model, kind);
        fr_soup_attribute *to = &soup->attributes[kind];
        if (!from->values || (kind != FR_POSITION && from->indices)) {
            continue;
        }
        to->count = from->count;
        to->values = is_last_user ? from->values
                                  : fr_alloc_copy(model->context, from->values, from->count, fr_attribute_size(kind));
        from->values = is_last_user ? NULL : from->values;
        if (!to->values) {
            return false;
        }
    }
    return true;
}

static void drop_normals(fr_model *model) {
    fr_soup *triangles = &model->geometries[FR_TRIANGLES];
    fr_free(model->context, triangles->attributes[FR_NORMAL].values);
    fr_free(model->context, triangles->attributes[FR_NORMAL].indices);
    fr_free(model->context, triangles->smoothing);
    triangles->attributes[FR_NORMAL] = (fr_soup_attribute){0};
    triangles->smoothing = NULL;
}

static bool prepare_geometries(fr_model *model, fr_dvec3 *origin) {
    if (model->builder->source->desc.recompute_normals) {
        drop_normals(model);
    }
    if (!fr_model_recenter(model, origin) || !fr_model_align_doubled_polygons(model) || !fr_model_triangulate(model)) {
        return false;
    }
    fr_model_decode_colors(model);
    fr_soup *lines = &model->geometries[FR_LINES];
    fr_soup *points = &model->geometries[FR_POINTS];
    const bool has_triangles = model->geometries[FR_TRIANGLES].corner_count > 0;
    return (lines->corner_count == 0 || share_values(model, lines, !has_triangles && points->corner_count == 0)) &&
           (points->corner_count == 0 || share_values(model, points, !has_triangles));
}

static fr_status add_meshes(assembly *self, fr_primitive primitive, fr_error *error) {
    fr_model *model = self->model;
    fr_part *parts = self->parts + primitive * model->parts.count;
    for (size_t i = 0; i < model->parts.count; i++) {
        const uint32_t material = model->parts.items[i].material;
        const fr_model_object *object = &model->objects.items[model->parts.items[i].object];
        parts[i] = (fr_part){.material = material == FR_NO_INDEX ? NULL : self->materials[material],
                             .face_offset = -(int64_t)object->faces_before[primitive]};
    }
    fr_soup *soup = &model->geometries[primitive];
    return fr_scene_add_soup(self->scene, soup, parts, model->parts.count, &model->builder->left_out, error);
}

// Groups are numbered as they come, and with them the one that stands for the object's faces in none.
static bool add_group_run(assembly *self, const fr_model_group_run *given, fr_object *object) {
    const fr_model *model = self->model;
    const bool is_named = given->group != FR_NO_INDEX;
    uint32_t *id = is_named ? &self->group_ids[given->group] : &object->own_group;
    if (*id == 0) {
        const char *name =
            is_named ? fr_scene_keep_name(self->scene, model->group_names.strings.items[given->group]) : object->name;
        *id = name ? fr_scene_add_group(self->scene, name) : 0;
    }
    fr_group_run *run = &self->group_runs[object->group_run_count++];
    run->group = is_named ? *id : 0;
    for (size_t i = 0; i < FR_PRIMITIVE_KINDS; i++) {
        run->first_faces[i] = given->faces_before[i] - (uint32_t)model->objects.items[given->object].faces_before[i];
    }
    return *id != 0;
}

static bool add_groups(assembly *self, uint32_t index, fr_object *object) {
    const fr_model *model = self->model;
    for (; self->next_run < model->group_runs.count && model->group_runs.items[self->next_run].object <= index;
         self->next_run++) {
        const fr_model_group_run *given = &model->group_runs.items[self->next_run];
        if (given->object == index && !add_group_run(self, given, object)) {
            return false;
        }
    }
    if (object->group_run_count == 0) {
        return true;
    }
    object->group_runs = fr_arena_copy(model->context, &self->scene->arena, self->group_runs, object->group_run_count,
                                       sizeof(fr_group_run));
    return object->group_runs != NULL;
}

static bool add_object(assembly *self, uint32_t index, uint32_t mesh_count) {
    fr_scene *scene = self->scene;
    const float scale = (float)self->model->builder->scale;
    fr_object object = {
        .name = fr_scene_keep_name(scene, self->model->objects.items[index].name),
        .meshes = fr_arena_copy(scene->context, &scene->arena, self->meshes, mesh_count, sizeof(fr_mesh *)),
        .mesh_count = mesh_count,
        .transform = {{[0] = scale, [5] = scale, [10] = scale, [15] = 1}},
        .origin = fr_dvec3_scale(self->origin, self->model->builder->scale),
    };
    return object.name && object.meshes && add_groups(self, index, &object) && fr_scene_append_object(scene, &object);
}

// An object with nothing to draw is left out.
static fr_status add_objects(assembly *self, fr_error *error) {
    const fr_model *model = self->model;
    const size_t part_count = model->parts.count;
    const size_t first = self->scene->objects.count;
    if (!FR_RESERVE(model->context, self->scene->objects, first + model->objects.count)) {
        return FR_OUT_OF_MEMORY(error);
    }
    uint32_t mesh_count = 0;
    for (size_t part = 0; part < part_count; part++) {
        for (size_t primitive = 0; primitive < FR_PRIMITIVE_KINDS; primitive++) {
            self->meshes[mesh_count] = self->parts[primitive * part_count + part].mesh;
            mesh_count += self->meshes[mesh_count] != NULL;
        }
        const uint32_t object = model->parts.items[part].object;
        if (mesh_count > 0 && (part + 1 == part_count || model->parts.items[part + 1].object != object)) {
            if (!add_object(self, object, mesh_count)) {
                return FR_OUT_OF_MEMORY(error);
            }
            mesh_count = 0;
        }
    }
    return fr_scene_merge_objects(self->scene, first) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

// ZBrush exports its paint both on the vertices and baked into a texture, and their product would be too dark.
static void drop_hidden_colors(const assembly *self) {
    fr_model *model = self->model;
    bool are_hidden = model->textures_hide_colors && fr_model_attribute(model, FR_UV)->values;
    for (size_t i = 0; i < model->parts.count && are_hidden; i++) {
        const uint32_t material = model->parts.items[i].material;
        are_hidden = material != FR_NO_INDEX && self->materials[material] &&
                     self->materials[material]->desc.maps[FR_MAP_COLOR].image;
    }
    if (are_hidden) {
        fr_free(model->context, fr_model_attribute(model, FR_COLOR)->values);
        *fr_model_attribute(model, FR_COLOR) = (fr_soup_attribute){0};
    }
}

// A part counts once, whatever kinds of primitive it has. Some readers make parts that stay empty.
static uint64_t count_used_parts(const fr_model *model, bool *is_used) {
    for (const fr_soup *soup = model->geometries; soup < model->geometries + FR_PRIMITIVE_KINDS; soup++) {
        const size_t primitive_count = FR_MIN(fr_primitive_count(soup), soup->parts ? SIZE_MAX : 1);
        for (size_t i = 0; i < primitive_count; i++) {
            is_used[soup->parts ? soup->parts[i] : 0] = true;
        }
    }
    uint64_t count = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        count += is_used[i];
    }
    return count;
}

static fr_status pay_to_draw(const fr_model *model, fr_error *error) {
    bool *is_used = fr_model_table(model, model->parts.count, sizeof(bool));
    if (!is_used) {
        return FR_OUT_OF_MEMORY(error);
    }
    const uint64_t objects = count_used_parts(model, is_used);
    fr_error cause;
    if (fr_budget_draw(&model->builder->budget, fr_model_primitive_count(model), objects, &cause) != FR_OK) {
        return FR_WRAP(error, &cause, "%.700s: ", model->name);
    }
    // Millions of small objects take seconds to make, which a refusal need not wait for.
    const uint64_t records = objects * (sizeof(fr_mesh) + FR_PRIMITIVE_KINDS * (sizeof(fr_part) + sizeof(fr_mesh *))) +
                             model->objects.count * sizeof(fr_object);
    return fr_budget_check_memory(&model->builder->budget, records, error);
}

static fr_status add_to_scene(fr_model *model, fr_error *error) {
    if (fr_model_primitive_count(model) == 0) {
        return fr_builder_check_geometry(model->builder, WHY_EMPTY, error);
    }
    FR_TRY(fr_builder_find_variant(model->builder, &(uint32_t){0}, error)); // these formats have none
    FR_TRY(pay_to_draw(model, error));
    const size_t most_meshes = FR_PRIMITIVE_KINDS * model->parts.count;
    assembly self = {
        .model = model,
        .scene = model->builder->scene,
        .materials = fr_model_table(model, model->materials.count, sizeof(const fr_material *)),
        .parts = fr_model_table(model, most_meshes, sizeof(fr_part)),
        .meshes = fr_model_table(model, most_meshes, sizeof(const fr_mesh *)),
        .group_ids = fr_model_table(model, model->group_names.strings.count, sizeof(uint32_t)),
        .group_runs = fr_model_table(model, model->group_runs.count, sizeof(fr_group_run)),
    };
    if (!self.materials || !self.parts || !self.meshes || !self.group_ids || !self.group_runs ||
        !prepare_geometries(model, &self.origin)) {
        return FR_OUT_OF_MEMORY(error);
    }
    FR_TRY(fr_model_add_materials(model, self.materials, error));
    drop_hidden_colors(&self);
    for (fr_primitive primitive = FR_TRIANGLES; primitive <= FR_POINTS; primitive++) {
        FR_TRY(add_meshes(&self, primitive, error));
    }
    FR_TRY(fr_builder_check_geometry(model->builder, WHY_EMPTY, error));
    if (model->short_faces > 0) {
        fr_warn(model->context, "%s: left out %zu of the faces, for having under three corners", model->name,
                model->short_faces);
    }
    return add_objects(&self, error);
}

fr_status fr_model_read(fr_builder *builder, fr_input_file *file, fr_model_parser *parse, fr_error *error) {
    fr_model model = {
        .context = builder->context,
        .name = builder->name,
        .builder = builder,
        .geometries = {{.primitive = FR_TRIANGLES}, {.primitive = FR_LINES}, {.primitive = FR_POINTS}},
    };
    fr_status status = parse(&model, file, error);
    fr_input_file_close(builder->context, file);
    status = status == FR_OK ? builder->source->refusal.status : status;
    status = status == FR_OK && builder->scene ? add_to_scene(&model, error) : status;
    fr_model_release(&model);
    return status;
}
