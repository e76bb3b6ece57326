// Taking objects out of a scene, and with them the files that they were the last of. Lists keep their order, so
// whatever numbers their items is renumbered.
#include "base/error.h"
#include "base/limits.h"
#include "scene/collection.h"
#include "scene/placement.h"
#include "scene/rig.h"

#include <string.h>

#define ERASE(list, first, length)                                                                                     \
    do {                                                                                                               \
        if (length) {                                                                                                  \
            (list).count -= (length);                                                                                  \
            memmove((list).items + (first), (list).items + (first) + (length),                                         \
                    ((list).count - (first)) * sizeof(__typeof__(*(list).items)));                                     \
        }                                                                                                              \
    } while (0)

// The run of items that a list is about to lose.
typedef struct gap {
    uint32_t first, count;
} gap;

static bool is_in(gap lost, uint32_t index) {
    return index - lost.first < lost.count;
}

// The index that an item, or the end of a run, will have once the gap is closed.
static uint32_t closed(gap lost, uint32_t index) {
    return index <= lost.first ? index : FR_MAX(index - lost.first, lost.count) - lost.count + lost.first;
}

// ---- Objects --------------------------------------------------------------------------------------------------------

// The first instance of an object that goes becomes the original of the others, and is what its rig moves. `heirs` has
// a place for each that goes.
static void choose_heirs(fr_scene *scene, gap lost, uint32_t *heirs) {
    memset(heirs, 0xff, lost.count * sizeof *heirs);
    for (uint32_t i = lost.first + lost.count; i < scene->placements.count; i++) {
        uint32_t *original = &scene->placements.items[i].original;
        if (is_in(lost, *original)) {
            uint32_t *heir = &heirs[*original - lost.first];
            *original = *heir = FR_MIN(*heir, i);
        }
        *original = closed(lost, *original);
    }
    for (size_t r = 0; r < scene->rigs.count; r++) {
        fr_attachments *attached = &scene->rigs.items[r]->objects;
        size_t kept = 0;
        for (size_t i = 0; i < attached->count; i++) {
            fr_attachment one = attached->items[i];
            one.index = is_in(lost, one.index) ? heirs[one.index - lost.first] : one.index;
            if (one.index != FR_NO_INDEX) {
                one.index = closed(lost, one.index);
                attached->items[kept++] = one;
            }
        }
        attached->count = kept;
    }
}

static void shorten_runs(fr_scene *scene, gap lost) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->light_sets.count; i++) {
        fr_light_set set = scene->light_sets.items[i];
        const uint32_t end = closed(lost, set.first_object + set.object_count);
        set.first_object = closed(lost, set.first_object);
        if (set.object_count == 0 || end > set.first_object) {
            set.object_count = end - set.first_object;
            scene->light_sets.items[kept++] = set;
        }
    }
    scene->light_sets.count = kept;
    kept = 0;
    for (size_t i = 0; i < scene->merged_runs.count; i++) {
        fr_merged_run run = scene->merged_runs.items[i];
        const uint32_t end = closed(lost, run.first_object + run.object_count);
        run.first_object = closed(lost, run.first_object);
        if (end - run.first_object == run.object_count) {
            scene->merged_runs.items[kept++] = run;
        }
    }
    scene->merged_runs.count = kept;
}

// `numbers` has a zero for each group, and one before them. An instance shares its original's runs.
static void drop_unused_groups(fr_scene *scene, uint32_t *numbers) {
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        numbers[object->own_group] = 1;
        for (uint32_t r = 0; r < object->group_run_count; r++) {
            numbers[object->group_runs[r].group] = 1;
        }
    }
    uint32_t kept = numbers[0] = 0;
    for (size_t i = 0; i < scene->group_names.count; i++) {
        scene->group_names.items[kept] = scene->group_names.items[i];
        kept += numbers[1 + i];
        numbers[1 + i] = kept;
    }
    scene->group_names.count = kept;
    for (size_t i = 0; i < scene->objects.count; i++) {
        fr_object *object = &scene->objects.items[i];
        const bool is_original = i >= scene->placements.count || scene->placements.items[i].original == i;
        object->own_group = numbers[object->own_group];
        for (uint32_t r = 0; is_original && r < object->group_run_count; r++) {
            ((fr_group_run *)object->group_runs)[r].group = numbers[object->group_runs[r].group];
        }
    }
}

// ---- Files ----------------------------------------------------------------------------------------------------------

static void renumber(fr_attachments *attached, gap lost) {
    for (size_t i = 0; i < attached->count; i++) {
        attached->items[i].index = closed(lost, attached->items[i].index);
    }
}

static void drop_rigs(fr_scene *scene, gap rigs, gap lights, gap cameras) {
    gap animations = {0};
    for (uint32_t i = 0; i < scene->rigs.count; i++) {
        fr_rig *rig = scene->rigs.items[i];
        animations.first += i < rigs.first ? (uint32_t)rig->animations.count : 0;
        renumber(&rig->lights, lights);
        renumber(&rig->cameras, cameras);
        if (is_in(rigs, i)) {
            animations.count += (uint32_t)rig->animations.count;
            fr_rig_release(scene->context, rig);
        }
    }
    ERASE(scene->rigs, rigs.first, rigs.count);
    const uint32_t posed = scene->posed_animation;
    scene->posed_animation =
        posed == FR_REST_POSE || is_in(animations, posed) ? FR_REST_POSE : closed(animations, posed);
}

static void drop_lights(fr_scene *scene, gap lights) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->light_sets.count; i++) {
        fr_light_set set = scene->light_sets.items[i];
        if (!is_in(lights, set.first_light)) {
            set.first_light = closed(lights, set.first_light);
            scene->light_sets.items[kept++] = set;
        }
    }
    scene->light_sets.count = kept;
    for (size_t i = 0; i < scene->files.count; i++) {
        scene->files.items[i].first_light = closed(lights, scene->files.items[i].first_light);
    }
    ERASE(scene->lights, lights.first, lights.count);
}

static void leave_file(fr_lifetime *life, uint32_t number) {
    life->is_released |= life->file == number;
    life->file -= life->file > number;
}

#define LEAVE_FILE(list)                                                                                               \
    for (size_t i = 0; i < scene->list.count; i++) {                                                                   \
        leave_file(&scene->list.items[i]->life, index + 1);                                                            \
    }

static void drop_file(fr_scene *scene, uint32_t index) {
    fr_scene_file file = scene->files.items[index];
    gap cameras = {0, file.camera_count};
    gap variants = {0, file.variant_count};
    gap rigs = {0, file.rig_count};
    for (const fr_scene_file *earlier = scene->files.items; earlier < scene->files.items + index; earlier++) {
        cameras.first += earlier->camera_count;
        variants.first += earlier->variant_count;
        rigs.first += earlier->rig_count;
    }
    const gap lights = {file.first_light, file.light_count};
    drop_rigs(scene, rigs, lights, cameras);
    drop_lights(scene, lights);
    ERASE(scene->cameras, cameras.first, cameras.count);
    ERASE(scene->variant_names, variants.first, variants.count);
    ERASE(scene->files, index, 1);
    for (size_t i = 0; i < scene->objects.count; i++) {
        scene->objects.items[i].file -= scene->objects.items[i].file > index;
    }
    LEAVE_FILE(images)
    LEAVE_FILE(materials)
    LEAVE_FILE(meshes)
    scene->loaded_primitives -= file.primitives;
    scene->loaded_objects -= file.objects;
    fr_scene_collect(scene);
    fr_arena_roll_back(scene->context, &file.arena, (fr_arena){0});
}

// ---- The call -------------------------------------------------------------------------------------------------------

fr_status fr_scene_remove_objects(fr_scene *scene, uint32_t first, uint32_t count, fr_error *error) {
    FR_TRY(fr_scene_check_run(scene, first, count, error));
    const size_t group_count = 1 + scene->group_names.count;
    uint32_t *heirs = fr_alloc_zeroed(scene->context, count + group_count + 1 + scene->files.count, sizeof *heirs);
    if (!heirs) {
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    uint32_t *groups = heirs + count;
    uint32_t *file_uses = groups + group_count;
    const gap lost = {first, count};
    choose_heirs(scene, lost, heirs);
    shorten_runs(scene, lost);
    const size_t placed = scene->placements.count - closed(lost, (uint32_t)scene->placements.count);
    ERASE(scene->placements, first, placed);
    ERASE(scene->objects, first, count);
    drop_unused_groups(scene, groups);
    for (size_t i = 0; i < scene->objects.count; i++) {
        file_uses[scene->objects.items[i].file]++;
    }
    for (uint32_t i = (uint32_t)scene->files.count; i > 0; i--) {
        if (file_uses[i] == 0) {
            drop_file(scene, i - 1);
        }
    }
    fr_free(scene->context, heirs);
    fr_scene_collect(scene);
    return FR_OK;
}
