#include "scene/collection.h"

#include "scene/mesh_arrays.h"

#define UNREACHED UINT32_MAX // in place of an index, while they are collected

#define RELEASE(list, item)                                                                                            \
    if (scene && (item) && FR_SCENE_HOLDS(scene->list, item)) {                                                        \
        scene->list.items[(item)->index]->life.is_released = true;                                                     \
    }

void fr_scene_release_image(fr_scene *scene, const fr_scene_image *image) {
    RELEASE(images, image)
}

void fr_scene_release_material(fr_scene *scene, const fr_material *material) {
    RELEASE(materials, material)
}

void fr_scene_release_mesh(fr_scene *scene, const fr_mesh *mesh) {
    RELEASE(meshes, mesh)
}

// ---- What is reached ------------------------------------------------------------------------------------------------

// Marks an item as reached. Casting away const is safe, since the scene owns all that it points at.
static void reach(const uint32_t *index) {
    *(uint32_t *)index = 0;
}

static void reach_meshes(const fr_mesh *const *meshes, uint32_t count) {
    for (uint32_t i = 0; meshes && i < count; i++) {
        reach(&meshes[i]->index);
    }
}

#define FORGET_RELEASED(list)                                                                                          \
    for (size_t i = 0; i < scene->list.count; i++) {                                                                   \
        scene->list.items[i]->index = scene->list.items[i]->life.is_released ? UNREACHED : 0;                          \
    }

// A lender comes before its borrowers, so going backwards finds it in time.
static void find_reached(const fr_scene *scene) {
    FORGET_RELEASED(images)
    FORGET_RELEASED(materials)
    FORGET_RELEASED(meshes)
    for (size_t i = 0; i < scene->objects.count; i++) {
        reach_meshes(scene->objects.items[i].meshes, scene->objects.items[i].mesh_count);
        reach_meshes(scene->objects.items[i].own_meshes, scene->objects.items[i].mesh_count);
    }
    for (size_t i = scene->meshes.count; i-- > 0;) {
        const fr_mesh *mesh = scene->meshes.items[i];
        reach_meshes(&mesh->lender, mesh->index != UNREACHED && mesh->lender);
        if (mesh->index != UNREACHED && mesh->material) {
            reach(&mesh->material->index);
        }
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        const fr_material *material = scene->materials.items[i];
        for (int kind = 0; material->index != UNREACHED && kind < FR_MAP_KINDS; kind++) {
            if (material->desc.maps[kind].image) {
                reach(&material->desc.maps[kind].image->index);
            }
        }
    }
}

// ---- The arena ------------------------------------------------------------------------------------------------------

// Only the caller's things are in the scene's own arena: no cameras, rigs or merged runs.
static void mark_all(fr_arena_marks *marks, const void *user) {
    const fr_scene *scene = user;
    for (size_t i = 0; i < scene->images.count; i++) {
        fr_arena_mark(marks, scene->images.items[i]);
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        fr_arena_mark(marks, scene->materials.items[i]);
        fr_arena_mark(marks, scene->materials.items[i]->name);
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        fr_arena_mark(marks, scene->meshes.items[i]);
        const fr_mesh_arrays arrays = fr_arrays_of(scene->meshes.items[i]);
        for (size_t j = 0; j < FR_MESH_ARRAYS; j++) {
            fr_arena_mark(marks, fr_array_items(arrays.of[j]));
        }
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        fr_arena_mark(marks, scene->objects.items[i].name); // which its group has too
        fr_arena_mark(marks, scene->objects.items[i].meshes);
        fr_arena_mark(marks, scene->objects.items[i].own_meshes);
    }
}

// ---- Collecting -----------------------------------------------------------------------------------------------------

#define KEEP_REACHED(list, release)                                                                                    \
    do {                                                                                                               \
        uint32_t kept = 0;                                                                                             \
        for (size_t i = 0; i < scene->list.count; i++) {                                                               \
            if (scene->list.items[i]->index == UNREACHED) {                                                            \
                release(scene->context, scene->list.items[i]);                                                         \
            } else {                                                                                                   \
                scene->list.items[i]->index = kept;                                                                    \
                scene->list.items[kept++] = scene->list.items[i];                                                      \
            }                                                                                                          \
        }                                                                                                              \
        scene->edition += kept < scene->list.count;                                                                    \
        scene->list.count = kept;                                                                                      \
    } while (0)

#define RELEASE_NOTHING(context, material)

void fr_scene_collect(fr_scene *scene) {
    find_reached(scene);
    KEEP_REACHED(meshes, fr_mesh_release);
    KEEP_REACHED(materials, RELEASE_NOTHING);
    KEEP_REACHED(images, fr_scene_image_release);
    // The arena is swept only once it has doubled, so that a sweep costs each change little.
    if (fr_arena_block_count(&scene->arena) > 2 * scene->swept_blocks + 1) {
        scene->swept_blocks = fr_arena_sweep(scene->context, &scene->arena, mark_all, scene);
    }
}
