#include "scene/placement.h"

#include "base/error.h"
#include "base/limits.h"
#include "scene/framed.h"
#include "scene/ids.h"
#include "scene/rig.h"

#include <float.h>
#include <string.h>

static fr_placement placement_of(const fr_scene *scene, size_t index) {
    const fr_object *object = &scene->objects.items[index];
    return index < scene->placements.count
               ? scene->placements.items[index]
               : (fr_placement){object->transform, object->origin, fr_dmat4_identity, (uint32_t)index, false};
}

// Every translation goes to the origin, where it stays in double. False if a float cannot hold the outcome.
static bool compose(const fr_placement *placement, fr_dmat4 *transform, fr_dvec3 *origin) {
    *transform = fr_dmat4_from(placement->own_transform);
    *origin = placement->own_origin;
    if (fr_dmat4_equal(&placement->given, &fr_dmat4_identity)) {
        return true;
    }
    const double *m = transform->m;
    *origin = fr_dmat4_transform_point(placement->given, fr_dvec3_add(*origin, (fr_dvec3){m[12], m[13], m[14]}));
    *transform = fr_dmat4_then(*transform, placement->given);
    transform->m[12] = transform->m[13] = transform->m[14] = 0;
    return fr_dmat4_fits_float(transform) && fr_dvec3_length(*origin) <= FLT_MAX;
}

static void apply(fr_scene *scene, size_t index) {
    fr_object *object = &scene->objects.items[index];
    fr_dmat4 transform;
    if (!compose(&scene->placements.items[index], &transform, &object->origin)) { // only an animation gets this far
        transform = (fr_dmat4){.m[15] = 1};
        object->origin = (fr_dvec3){0};
    }
    object->transform = fr_mat4_from(transform);
    fr_object_measure(scene->context, object);
}

fr_dmat4 fr_object_own_transform(const fr_scene *scene, uint32_t index) {
    const fr_placement placement = placement_of(scene, index);
    const uint32_t file = scene->objects.items[index].file;
    fr_dmat4 transform = fr_dmat4_from(placement.own_transform);
    transform.m[12] += placement.own_origin.x;
    transform.m[13] += placement.own_origin.y;
    transform.m[14] += placement.own_origin.z;
    for (int i = 0; file && i < 15; i++) {
        transform.m[i] /= scene->files.items[file - 1].scale;
    }
    return transform;
}

// ---- Animation ------------------------------------------------------------------------------------------------------

void fr_object_move(fr_scene *scene, uint32_t index, fr_mat4 transform, fr_dvec3 origin) {
    if (index < scene->placements.count) {
        fr_placement *placement = &scene->placements.items[index];
        placement->own_transform = transform;
        placement->own_origin = origin;
        placement->moved = true;
        apply(scene, index);
    } else {
        fr_object *object = &scene->objects.items[index];
        object->transform = transform;
        object->origin = origin;
        fr_object_measure(scene->context, object);
    }
}

// An instance comes after its original, so going backwards it reads the original's `moved` before that is cleared.
void fr_scene_move_instances(fr_scene *scene) {
    for (size_t i = scene->placements.count; i-- > 0;) {
        const fr_placement *original = &scene->placements.items[scene->placements.items[i].original];
        scene->objects.items[i].node_hidden = scene->objects.items[original->original].node_hidden;
        if (original != &scene->placements.items[i] && original->moved) {
            fr_object_move(scene, (uint32_t)i, original->own_transform, original->own_origin);
        }
        scene->placements.items[i].moved = false;
    }
}

// ---- Lights ---------------------------------------------------------------------------------------------------------

// The first set that has an object from `object` on, or comes after those that have none.
static size_t find_light_set(const fr_scene *scene, size_t object) {
    const fr_light_set *sets = scene->light_sets.items;
    return FR_PARTITION_POINT(i, scene->light_sets.count,
                              (size_t)sets[i].first_object + sets[i].object_count <= object);
}

// Whether all the set's objects have this transform. The search begins at `start` and wraps round, so that when they
// are placed one by one it fails at its first step.
static bool are_all_given(const fr_scene *scene, const fr_light_set *set, size_t start, const fr_dmat4 *given) {
    for (size_t i = 0; i < set->object_count; i++) {
        const size_t object = set->first_object + (start - set->first_object + i) % set->object_count;
        const fr_placement placement = placement_of(scene, object);
        if (!fr_dmat4_equal(&placement.given, given)) {
            return false;
        }
    }
    return true;
}

static void place_lights(fr_scene *scene, size_t first, size_t end, const fr_dmat4 *given) {
    for (size_t i = find_light_set(scene, first); i < scene->light_sets.count; i++) {
        fr_light_set *set = &scene->light_sets.items[i];
        if (set->first_object >= end) {
            break;
        }
        const bool is_there = fr_dmat4_equal(set->is_placed ? &set->placement : &fr_dmat4_identity, given);
        if (set->object_count > 0 && !is_there && are_all_given(scene, set, end, given)) {
            set->is_placed = !fr_dmat4_equal(given, &fr_dmat4_identity);
            set->placement = *given;
        }
    }
}

// The objects from `first` to `end` have been instanced, as the last of the scene.
static bool instance_lights(fr_scene *scene, size_t first, size_t end) {
    for (size_t i = find_light_set(scene, first); i < scene->light_sets.count; i++) {
        fr_light_set set = scene->light_sets.items[i];
        if ((size_t)set.first_object + set.object_count > end) {
            break;
        }
        if (set.object_count > 0 && set.first_object >= first) {
            set.first_object += (uint32_t)(scene->objects.count - end);
            set.is_placed = false;
            if (!FR_PUSH(scene->context, scene->light_sets, set)) {
                return false;
            }
        }
    }
    return true;
}

// ---- The public calls -----------------------------------------------------------------------------------------------

fr_status fr_scene_check_run(const fr_scene *scene, uint32_t first, uint32_t count, fr_error *error) {
    FR_REQUIRE(error, scene);
    if ((size_t)first + count > scene->objects.count) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "first is %u and count is %u, but the scene has %zu objects", first,
                       count, scene->objects.count);
    }
    return FR_OK;
}

static fr_status check_transform(const fr_scene *scene, uint32_t first, uint32_t count, const fr_dmat4 *given,
                                 fr_error *error) {
    if (!fr_dmat4_fits_float(given)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "transform is not finite, or is past the range of a float");
    }
    if (given->m[3] != 0 || given->m[7] != 0 || given->m[11] != 0 || given->m[15] != 1) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "transform is not affine (is it transposed?)");
    }
    for (uint32_t i = first; i < first + count; i++) {
        fr_placement placement = placement_of(scene, i);
        placement.given = *given;
        if (!compose(&placement, &(fr_dmat4){0}, &(fr_dvec3){0})) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "transform takes object %u past the range of a float", i);
        }
    }
    return FR_OK;
}

// Gives a placement to each of the first `count` objects, and makes room for `spare` more.
static bool list_placements(fr_scene *scene, size_t count, size_t spare) {
    if (!FR_RESERVE(scene->context, scene->placements, count + spare)) {
        return false;
    }
    for (; scene->placements.count < count; scene->placements.count++) {
        scene->placements.items[scene->placements.count] = placement_of(scene, scene->placements.count);
    }
    return true;
}

static fr_status give_transform(fr_scene *scene, uint32_t first, uint32_t count, const double *numbers,
                                fr_error *error) {
    fr_dmat4 given;
    memcpy(given.m, numbers, sizeof given.m);
    FR_TRY(check_transform(scene, first, count, &given, error));
    if (!list_placements(scene, (size_t)first + count, 0)) {
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    for (uint32_t i = first; i < first + count; i++) {
        if (!fr_dmat4_equal(&scene->placements.items[i].given, &given)) {
            scene->placements.items[i].given = given;
            apply(scene, i);
        }
    }
    place_lights(scene, first, (size_t)first + count, &given);
    return FR_OK;
}

fr_status fr_scene_place_objects(fr_scene *scene, uint32_t first, uint32_t count, const fr_placement_desc *desc,
                                 fr_error *error) {
    FR_TRY(fr_scene_check_run(scene, first, count, error));
    const fr_placement_desc wanted = desc ? *desc : (fr_placement_desc){0};
    if (wanted.id > FR_MAX_ID) { // ids cross the rasterizer as a float's bits, and must not spell a NaN
        return FR_FAIL(error, FR_ERROR_LIMIT, "id is %u, past the limit of %u", wanted.id, FR_MAX_ID);
    }
    FR_TRY(give_transform(scene, first, count, wanted.transform ? wanted.transform : fr_dmat4_identity.m, error));
    for (uint32_t i = first; i < first + count; i++) {
        scene->objects.items[i].id = wanted.id;
        scene->objects.items[i].hidden = wanted.hidden;
    }
    return FR_OK;
}

// Keeps the copy's memory for a list, and fills it from the scene's.
#define COPY_LIST(list)                                                                                                \
    (copy->list = kept.list, copy->list.count = 0,                                                                     \
     FR_RESERVE(scene->context, copy->list, scene->list.count) &&                                                      \
         (!scene->list.count || memcpy(copy->list.items, scene->list.items,                                            \
                                       (copy->list.count = scene->list.count) * sizeof *scene->list.items)))

fr_status fr_scene_move_copy(fr_scene *copy, const fr_scene *scene, const fr_move *moves, uint32_t count,
                             fr_error *error) {
    const fr_scene kept = *copy;
    *copy = *scene;
    const bool copied[] = {COPY_LIST(objects), COPY_LIST(placements), COPY_LIST(light_sets)};
    if (!copied[0] || !copied[1] || !copied[2]) {
        return FR_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const fr_move *move = &moves[i];
        fr_error cause;
        if (fr_scene_check_run(copy, move->first, move->count, &cause) != FR_OK ||
            give_transform(copy, move->first, move->count, move->transform, &cause) != FR_OK) {
            return cause.status == FR_ERROR_ARGUMENT ? FR_INVALID(error, "moves", "[%u].%s", i, cause.message)
                                                     : fr_forward(error, &cause);
        }
    }
    return FR_OK;
}

void fr_scene_release_copy(const fr_context *context, fr_scene *copy) {
    fr_free(context, copy->objects.items);
    fr_free(context, copy->placements.items);
    fr_free(context, copy->light_sets.items);
}

static bool add_instance(fr_scene *scene, size_t of) {
    fr_object object = scene->objects.items[of];
    object.id = 0;
    object.hidden = false;
    const bool has_own_group = object.own_group != 0;
    object.own_group = has_own_group ? fr_scene_add_group(scene, object.name) : 0;
    if ((has_own_group && !object.own_group) || !FR_PUSH(scene->context, scene->objects, object)) {
        return false;
    }
    const size_t index = scene->placements.count++;
    scene->placements.items[index] = scene->placements.items[of];
    if (!fr_dmat4_equal(&scene->placements.items[index].given, &fr_dmat4_identity)) {
        scene->placements.items[index].given = fr_dmat4_identity;
        apply(scene, index);
    }
    return true;
}

fr_status fr_scene_instance_objects(fr_scene *scene, uint32_t first, uint32_t count, fr_error *error) {
    FR_TRY(fr_scene_check_run(scene, first, count, error));
    if (scene->objects.count + count >= UINT32_MAX) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "count takes the scene past the limit of %u objects", UINT32_MAX - 1);
    }
    const fr_scene_mark mark = fr_scene_get_mark(scene);
    bool added = list_placements(scene, scene->objects.count, count);
    for (uint32_t i = first; added && i < first + count; i++) {
        added = add_instance(scene, i);
    }
    if (!added || !instance_lights(scene, first, (size_t)first + count)) {
        fr_scene_roll_back(scene, mark);
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    return FR_OK;
}
