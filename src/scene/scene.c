// A scene's lifetime, what it owns, and the questions that it answers.
#include "scene/scene.h"

#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "scene/bounds.h"
#include "scene/framed.h"
#include "scene/ids.h"
#include "scene/mesh_arrays.h"
#include "scene/rig.h"

#include <string.h>

fr_status fr_scene_create(fr_context *context, fr_scene **scene, fr_error *error) {
    FR_REQUIRE(error, scene);
    *scene = NULL;
    FR_REQUIRE(error, context);
    const fr_scene empty = {.context = context,
                            .serial = fr_context_next_serial(context),
                            .up = {0, 1, 0},
                            .posed_animation = FR_REST_POSE};
    *scene = fr_alloc_copy(context, &empty, 1, sizeof empty);
    return *scene ? FR_OK : FR_OUT_OF_MEMORY_IN(context, error);
}

void fr_scene_destroy(fr_scene *scene) {
    if (!scene) {
        return;
    }
    fr_scene_roll_back(scene, (fr_scene_mark){0});
    for (size_t i = 0; i < scene->files.count; i++) {
        fr_free(scene->context, scene->files.items[i]);
    }
    fr_free(scene->context, scene->files.items);
    fr_free(scene->context, scene->images.items);
    fr_free(scene->context, scene->materials.items);
    fr_free(scene->context, scene->meshes.items);
    fr_free(scene->context, scene->objects.items);
    fr_free(scene->context, scene->merged_runs.items);
    fr_free(scene->context, scene->group_names.items);
    fr_free(scene->context, scene->placements.items);
    fr_free(scene->context, scene->lights.items);
    fr_free(scene->context, scene->light_sets.items);
    fr_free(scene->context, scene->cameras.items);
    fr_free(scene->context, scene->rigs.items);
    fr_free(scene->context, scene);
}

// ---- Ownership ------------------------------------------------------------------------------------------------------

char *fr_copy_name(const fr_context *context, const char *name) {
    name = name ? name : "";
    return fr_alloc_copy(context, name, strlen(name) + 1, 1);
}

const char *fr_scene_keep_name(fr_scene *scene, const char *name) {
    return name && *name ? fr_arena_copy(scene->context, &scene->arena, name, strlen(name) + 1, 1) : "";
}

fr_scene_mark fr_scene_get_mark(const fr_scene *scene) {
    return (fr_scene_mark){
        .images = scene->images.count,
        .materials = scene->materials.count,
        .meshes = scene->meshes.count,
        .objects = scene->objects.count,
        .merged_runs = scene->merged_runs.count,
        .groups = scene->group_names.count,
        .lights = scene->lights.count,
        .light_sets = scene->light_sets.count,
        .cameras = scene->cameras.count,
        .rigs = scene->rigs.count,
        .arena = scene->arena,
    };
}

void fr_scene_roll_back(fr_scene *scene, fr_scene_mark mark) {
    fr_context *context = scene->context;
    while (scene->rigs.count > mark.rigs) {
        fr_rig *rig = scene->rigs.items[--scene->rigs.count];
        fr_rig_release(context, rig);
        fr_free(context, rig);
    }
    scene->cameras.count = mark.cameras;
    scene->lights.count = mark.lights;
    scene->light_sets.count = mark.light_sets;
    scene->placements.count = FR_MIN(scene->placements.count, mark.objects);
    scene->objects.count = mark.objects;
    scene->merged_runs.count = mark.merged_runs;
    scene->group_names.count = mark.groups;
    while (scene->meshes.count > mark.meshes) {
        fr_mesh_release(context, scene->meshes.items[--scene->meshes.count]);
    }
    while (scene->materials.count > mark.materials) {
        fr_material *material = scene->materials.items[--scene->materials.count];
        fr_free(context, material->name);
        fr_free(context, material);
    }
    while (scene->images.count > mark.images) {
        fr_scene_image *image = scene->images.items[--scene->images.count];
        fr_image_destroy(context, &image->image);
        fr_image_destroy(context, &image->premultiplied);
        fr_free(context, image);
    }
    fr_arena_roll_back(context, &scene->arena, mark.arena);
}

static uint8_t find_most_alpha(const fr_image *image) {
    const uint8_t *bytes = image->pixels;
    uint8_t most = 0;
    for (size_t i = 0; most < UINT8_MAX && i < (size_t)image->width * image->height; i++) {
        most = FR_MAX(most, bytes[4 * i + 3]);
    }
    return most;
}

fr_status fr_scene_adopt_image(fr_scene *scene, fr_image *image, const fr_scene_image **added, fr_error *error) {
    const fr_scene_image entry = {
        .index = (uint32_t)scene->images.count, .image = *image, .most_alpha = find_most_alpha(image)};
    fr_scene_image *kept = fr_alloc_copy(scene->context, &entry, 1, sizeof entry);
    if (!kept || !FR_PUSH(scene->context, scene->images, kept)) {
        fr_free(scene->context, kept);
        fr_image_destroy(scene->context, image);
        return FR_OUT_OF_MEMORY(error);
    }
    *image = (fr_image){0};
    *added = kept;
    return FR_OK;
}

static void free_arrays(const fr_context *context, fr_mesh *mesh) {
    const fr_mesh_arrays arrays = fr_arrays_of(mesh);
    for (size_t i = 0; !mesh->lender && !mesh->is_in_arena && i < FR_MESH_ARRAYS; i++) {
        fr_free(context, fr_array_items(arrays.of[i]));
    }
}

void fr_mesh_release(const fr_context *context, fr_mesh *mesh) {
    fr_free(context, mesh->framed.mask);
    free_arrays(context, mesh);
    *mesh = (fr_mesh){0};
}

// A block of its own would cost each of a small mesh's arrays more than it holds.
static bool move_to_arena(fr_scene *scene, fr_mesh *mesh) {
    fr_mesh moved = *mesh;
    const fr_mesh_arrays arrays = fr_arrays_of(&moved);
    for (const fr_mesh_array *array = arrays.of; array < arrays.of + FR_MESH_ARRAYS; array++) {
        const void *items = fr_array_items(*array);
        void *copy = items ? fr_arena_copy(scene->context, &scene->arena, items, array->count, array->item_size) : NULL;
        if (items && !copy) {
            return false;
        }
        fr_array_point_at(*array, copy);
    }
    free_arrays(scene->context, mesh);
    *mesh = moved;
    mesh->is_in_arena = true;
    return true;
}

fr_status fr_scene_adopt_mesh(fr_scene *scene, fr_mesh *mesh, const fr_mesh **added, fr_error *error) {
    const fr_arena mark = scene->arena;
    mesh->index = (uint32_t)scene->meshes.count;
    const bool is_ready = fr_mesh_choose_framed(scene->context, mesh) &&
                          (mesh->lender || !fr_mesh_is_small(mesh) || move_to_arena(scene, mesh));
    fr_mesh *kept = is_ready ? fr_arena_copy(scene->context, &scene->arena, mesh, 1, sizeof *mesh) : NULL;
    if (!kept || !FR_PUSH(scene->context, scene->meshes, kept)) {
        fr_mesh_release(scene->context, mesh);
        fr_arena_roll_back(scene->context, &scene->arena, mark);
        return FR_OUT_OF_MEMORY(error);
    }
    *mesh = (fr_mesh){0};
    *added = kept;
    return FR_OK;
}

bool fr_scene_lend_mesh(fr_scene *scene, const fr_mesh *lender, const fr_material *material, uint32_t first_face,
                        const fr_mesh **added) {
    fr_mesh mesh = *lender;
    mesh.lender = lender;
    mesh.material = material;
    mesh.first_face = first_face;
    return fr_scene_adopt_mesh(scene, &mesh, added, NULL) == FR_OK;
}

bool fr_scene_append_object(fr_scene *scene, const fr_object *object) {
    if (!FR_PUSH(scene->context, scene->objects, *object)) {
        return false;
    }
    fr_object *added = &scene->objects.items[scene->objects.count - 1];
    fr_object_measure(scene->context, added);
    if (added->group_run_count > 0) {
        return true;
    }
    added->own_group = fr_scene_add_group(scene, added->name);
    return added->own_group != 0;
}

// ---- Asking ---------------------------------------------------------------------------------------------------------

static void count_mesh(fr_scene_summary *summary, const fr_mesh *mesh) {
    summary->triangles += mesh->primitive == FR_TRIANGLES ? mesh->primitive_count : 0;
    summary->lines += mesh->primitive == FR_LINES ? mesh->primitive_count : 0;
    summary->points += mesh->primitive == FR_POINTS ? mesh->primitive_count : 0;
    summary->vertices += mesh->vertex_count;
}

fr_scene_summary fr_scene_summarize(const fr_scene *scene) {
    if (!scene) {
        return (fr_scene_summary){0};
    }
    fr_scene_summary summary = {
        .objects = (uint32_t)scene->objects.count,
        .meshes = (uint32_t)scene->meshes.count,
        .materials = (uint32_t)scene->materials.count,
        .images = (uint32_t)scene->images.count,
        .up = scene->up,
        .files = (uint32_t)scene->files.count,
    };
    for (size_t i = 0; i < scene->merged_runs.count; i++) {
        summary.meshes -= scene->merged_runs.items[i].mesh_count;
    }
    fr_bounds bounds = fr_bounds_empty();
    fr_bounds framed = fr_bounds_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        if (fr_object_meshes_shown(object) == 0) {
            continue;
        }
        bounds = fr_bounds_union(bounds, (fr_bounds){object->bounds_min, object->bounds_max});
        framed = fr_bounds_union(framed, (fr_bounds){object->framed_min, object->framed_max});
        for (uint32_t m = 0; m < object->mesh_count; m++) {
            count_mesh(&summary, object->meshes[m]);
        }
    }
    if (summary.vertices > 0) {
        summary.bounds_min = bounds.min;
        summary.bounds_max = bounds.max;
        summary.framed_min = fr_bounds_is_empty(framed) ? bounds.min : framed.min;
        summary.framed_max = fr_bounds_is_empty(framed) ? bounds.max : framed.max;
    }
    return summary;
}

const char *fr_scene_object_name(const fr_scene *scene, uint32_t index) {
    return scene && index < scene->objects.count ? scene->objects.items[index].name : NULL;
}

const char *fr_scene_material_name(const fr_scene *scene, uint32_t index) {
    return scene && index < scene->materials.count ? scene->materials.items[index]->name : NULL;
}

const char *fr_scene_file_name(const fr_scene *scene, uint32_t index) {
    return scene && index < scene->files.count ? scene->files.items[index] : NULL;
}
