// A rig's lifetime, and the public calls on a scene's animations.
#include "scene/rig.h"

#include "base/error.h"

void fr_rig_release(const fr_context *context, fr_rig *rig) {
    for (size_t i = 0; i < rig->skins.count; i++) {
        fr_free(context, rig->skins.items[i].joints);
    }
    for (size_t i = 0; i < rig->deformers.count; i++) {
        const fr_deformer *deformer = &rig->deformers.items[i];
        fr_free(context, deformer->targets.items);
        fr_free(context, deformer->influences.items);
        fr_free(context, deformer->rest_positions);
        fr_free(context, deformer->rest_normals);
        fr_free(context, deformer->rest_facings);
        fr_free(context, deformer->rest_tangents);
    }
    for (size_t i = 0; i < rig->animations.count; i++) {
        fr_free(context, rig->animations.items[i].channels.items);
    }
    for (size_t i = 0; i < rig->arrays.count; i++) {
        fr_free(context, rig->arrays.items[i]);
    }
    void *const arrays[] = {rig->nodes.items,     rig->order.items,      rig->weights.items, rig->skins.items,
                            rig->instances.items, rig->deformers.items,  rig->objects.items, rig->lights.items,
                            rig->cameras.items,   rig->animations.items, rig->arrays.items};
    for (size_t i = 0; i < FR_COUNT_OF(arrays); i++) {
        fr_free(context, arrays[i]);
    }
    *rig = (fr_rig){0};
}

// ---- Animations -----------------------------------------------------------------------------------------------------

uint32_t fr_scene_animation_count(const fr_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; scene && i < scene->rigs.count; i++) {
        count += scene->rigs.items[i]->animations.count;
    }
    return (uint32_t)count;
}

// NULL past the last.
static const fr_animation *find_animation(const fr_scene *scene, size_t index, const fr_rig **owner) {
    for (size_t i = 0; scene && i < scene->rigs.count; i++) {
        *owner = scene->rigs.items[i];
        if (index < (*owner)->animations.count) {
            return &(*owner)->animations.items[index];
        }
        index -= (*owner)->animations.count;
    }
    return NULL;
}

fr_animation_info fr_scene_animation(const fr_scene *scene, uint32_t index) {
    const fr_rig *owner = NULL;
    const fr_animation *animation = find_animation(scene, index, &owner);
    return animation ? (fr_animation_info){animation->name, animation->duration} : (fr_animation_info){0};
}

fr_status fr_scene_pose(fr_scene *scene, uint32_t animation, double seconds, fr_error *error) {
    FR_REQUIRE(error, scene);
    const fr_rig *owner = NULL;
    const fr_animation *found = find_animation(scene, animation, &owner);
    if (!found && animation != FR_REST_POSE) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "animation is %u, but the scene has %u", animation,
                       fr_scene_animation_count(scene));
    }
    if (isnan(seconds)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "seconds is NaN");
    }
    for (size_t i = 0; i < scene->rigs.count; i++) {
        fr_rig_pose(scene, scene->rigs.items[i], scene->rigs.items[i] == owner ? found : NULL, seconds);
    }
    fr_scene_focus_cameras(scene);
    scene->posed_animation = animation;
    scene->posed_seconds = seconds;
    return FR_OK;
}
