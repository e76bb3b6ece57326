// Animations: each channel gets its own copy of its sampler's keys.
#include "io/gltf/accessors.h"

static bool read_times(fr_gltf *gltf, const json_t *sampler, fr_channel *channel) {
    fr_accessor input;
    if (!fr_gltf_accessor(gltf, sampler, "input", 1, 1, &input)) {
        return false;
    }
    if (input.count == 0) {
        return FR_GLTF_DAMAGED(gltf, sampler, "input", "has no keys");
    }
    channel->key_count = input.count;
    channel->times = fr_gltf_read_finite(gltf, &input);
    for (size_t i = 1; channel->times && i < input.count; i++) {
        if (channel->times[i] < channel->times[i - 1]) {
            return FR_GLTF_DAMAGED(gltf, sampler, "input", "key %zu comes earlier than the one before it", i);
        }
    }
    return channel->times != NULL;
}

static bool read_values(fr_gltf *gltf, const json_t *sampler, fr_channel *channel) {
    const uint32_t width = channel->path == FR_PATH_WEIGHTS ? 1 : (uint32_t)channel->width;
    const size_t needed =
        channel->key_count * (channel->width / width) * (channel->interpolation == FR_INTERPOLATE_CUBIC ? 3 : 1);
    fr_accessor output;
    if (!fr_gltf_accessor(gltf, sampler, "output", width, width, &output)) {
        return false;
    }
    if (output.count != needed) {
        return FR_GLTF_DAMAGED(gltf, sampler, "output", "has a count of %u, but %zu keys need %zu", output.count,
                               channel->key_count, needed);
    }
    channel->values = fr_gltf_read_finite(gltf, &output);
    return channel->values != NULL;
}

// Whether the channel moves something that can be moved.
static bool read_target(fr_gltf *gltf, const json_t *json, fr_channel *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    const json_t *target = fr_gltf_object(gltf, json, "target");
    channel->node = fr_gltf_index(gltf, target, "node", gltf->nodes);
    if (!fr_gltf_require(gltf, json, "target") || !fr_gltf_require(gltf, target, "path")) {
        return false;
    }
    if (fr_gltf_extension(gltf, target, "KHR_animation_pointer")) {
        fr_gltf_warn(gltf, "KHR_animation_pointer", target, "KHR_animation_pointer is not played");
        return false;
    }
    if (channel->node == FR_NO_INDEX) {
        return false;
    }
    const fr_node *node = &gltf->rig.nodes.items[channel->node];
    channel->path = (fr_channel_path)fr_gltf_choice(gltf, target, "path", paths);
    channel->width = channel->path == FR_PATH_WEIGHTS ? node->weight_count : channel->path == FR_PATH_ROTATION ? 4 : 3;
    if (node->has_matrix && channel->path != FR_PATH_WEIGHTS) {
        fr_gltf_warn(gltf, "matrix", target, "nodes[%u] has a matrix, which glTF does not let an animation move",
                     channel->node);
        return false;
    }
    return channel->width > 0;
}

static bool read_channel(fr_gltf *gltf, const json_t *json, const json_t *samplers, fr_animation *animation) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    const json_t *sampler = fr_gltf_follow(gltf, json, "sampler", samplers);
    fr_channel aimed = {.interpolation =
                            (fr_interpolation)fr_gltf_choice(gltf, sampler, "interpolation", interpolations)};
    if (!fr_gltf_require(gltf, json, "sampler") || !read_target(gltf, json, &aimed) ||
        !FR_GLTF_PUSH(gltf, animation->channels, aimed)) {
        return fr_gltf_ok(gltf);
    }
    fr_channel *channel = &animation->channels.items[animation->channels.count - 1];
    if (!read_times(gltf, sampler, channel) || !read_values(gltf, sampler, channel)) {
        return false;
    }
    gltf->is_morphed[channel->node] |= channel->path == FR_PATH_WEIGHTS;
    animation->duration = fmax(animation->duration, channel->times[channel->key_count - 1]);
    return true;
}

static bool read_animation(fr_gltf *gltf, const json_t *json, fr_animation *animation) {
    animation->name = fr_copy_name(gltf->context, fr_gltf_string(gltf, json, "name"));
    const json_t *channels = fr_gltf_array_of_objects(gltf, json, "channels");
    const json_t *samplers = fr_gltf_array_of_objects(gltf, json, "samplers");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        if (!read_channel(gltf, json_array_get(channels, i), samplers, animation)) {
            return false;
        }
    }
    return animation->name ? fr_gltf_ok(gltf) : FR_GLTF_OUT_OF_MEMORY(gltf);
}

bool fr_gltf_read_animations(fr_gltf *gltf) {
    for (size_t i = 0; i < json_array_size(gltf->animations); i++) {
        if (!FR_GLTF_PUSH(gltf, gltf->rig.animations, (fr_animation){0}) ||
            !read_animation(gltf, json_array_get(gltf->animations, i), &gltf->rig.animations.items[i])) {
            return false;
        }
    }
    return true;
}
