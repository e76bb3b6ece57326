// What casts shadows, where a light sees it, and the key that says when a map can be kept.
#include "frame/steps.h"
#include "scene/environment.h"
#include "scene/scramble.h"

#include <string.h>

// A shadow map is all or nothing, so whatever lets most light through casts none.
float fr_least_alpha_casting(const fr_frame_batch *batch) {
    const fr_material_desc *material = batch->material;
    if (batch->faces_eye || material->transmission * (1 - material->metallic) > 0.5F) {
        return INFINITY;
    }
    return material->alpha_mode == FR_ALPHA_BLEND ? 0.5F : fr_material_least_alpha(material);
}

fr_frame_item fr_frame_place_caster(const fr_frame *frame, uint32_t shadow, size_t item) {
    const fr_shadow_view *light = &frame->shadow_views[shadow];
    fr_frame_item caster = frame->items.items[item];
    fr_place_item(&light->view, &frame->scene->objects.items[caster.object], light->anchor, &caster);
    return caster;
}

// ---- Keys -----------------------------------------------------------------------------------------------------------

// Each word goes through SplitMix64's finalizer, so that no pattern of changes, such as two signs, cancels out.
static uint64_t hashed(uint64_t hash, const void *words, size_t size) {
    for (size_t i = 0; i < size; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)words + i, sizeof word);
        hash = fr_scramble((hash ^ word) + 0x9e3779b97f4a7c15);
    }
    return hash;
}

// Of a value that has no padding, and is a whole number of words.
#define HASHED(hash, value) hashed(hash, &(value), sizeof(value))

// A scene's materials and images never change, so a mesh's serial stands for them.
static uint64_t hash_casters(const fr_frame *frame) {
    uint64_t hash = HASHED(0, frame->scene->serial);
    for (size_t i = 0; i < frame->unsorted_batches.count; i++) {
        const fr_frame_batch *batch = &frame->unsorted_batches.items[i];
        const float least_alpha = fr_least_alpha_casting(batch);
        if (least_alpha > 1) {
            continue;
        }
        const double state[] = {(double)batch->mesh->life.serial,
                                batch->mesh->revision,
                                batch->first_item,
                                batch->item_count,
                                batch->layer,
                                batch->culls_back,
                                least_alpha,
                                batch->material->transparency};
        hash = HASHED(hash, state);
        for (size_t item = batch->first_item; item < batch->first_item + batch->item_count; item++) {
            const fr_object *object = &frame->scene->objects.items[frame->items.items[item].object];
            hash = HASHED(HASHED(hash, object->transform), object->origin);
        }
    }
    return hash;
}

void fr_frame_key_shadows(fr_frame *frame) {
    const uint64_t casters = frame->lighting.shadow_count ? hash_casters(frame) : 0;
    for (uint32_t i = 0; i < frame->lighting.shadow_count; i++) {
        const fr_frame_shadow *shadow = &frame->lighting.shadows[i];
        fr_shadow_view *light = &frame->shadow_views[i];
        const double state[] = {shadow->size,       shadow->face_count, shadow->range,          shadow->constant_bias,
                                shadow->slope_bias, light->floor,       light->casts_both_sides};
        const uint64_t placed = HASHED(HASHED(HASHED(casters, light->view.eye), light->view.axes), light->anchor);
        const uint64_t projected = HASHED(HASHED(placed, light->view.view_to_clip), shadow->map_to_clip[0]);
        light->key = HASHED(projected, state) | 1;
    }
}

// The ground's maps are fitted to the scene's bounds, which also hold what casts no shadow, so those are hashed too.
uint64_t fr_frame_key_ground(const fr_frame *frame, const fr_scene_summary *scene, const fr_surroundings *sky) {
    const uint64_t state[] = {sky->environment ? sky->environment->serial : 0, sky->panel_count, frame->ground_size,
                              frame->rounds.of_ground};
    uint64_t hash = HASHED(HASHED(HASHED(hash_casters(frame), frame->ground_place), sky->axes), state);
    hash = HASHED(HASHED(HASHED(hash, scene->framed_min), scene->framed_max), scene->up);
    for (uint32_t i = 0; i < sky->panel_count; i++) {
        const fr_dvec3 direction = fr_dvec3_from(sky->panels[i].direction);
        hash = HASHED(hash, direction);
    }
    return hash | 1;
}
