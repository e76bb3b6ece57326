// The order of drawing: opaque, masked, and then blended from back to front, both the meshes and their primitives.
#include "frame/steps.h"

#include <string.h>

// Sorting more than this in a frame would cost more than drawing them. The meshes nearest the eye go first.
#define MAX_SORTED_PRIMITIVES (1U << 21)

// A number to sort by, above the index that it belongs to.
static uint64_t key_of(float value, uint32_t index) {
    uint32_t bits = 0;
    value += 0.0F; // -0 becomes +0
    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)(bits ^ (bits >> 31 ? UINT32_MAX : 1U << 31)) << 32 | index;
}

// A radix sort by the numbers, in which equals keep their order. `keys` has room for twice `count`.
static void sort_keys(uint64_t *keys, size_t count) {
    if (count < 2) {
        return;
    }
    uint64_t *from = keys;
    uint64_t *to = keys + count;
    for (int shift = 32; shift < 64; shift += 8) {
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(from[i] >> shift & 0xff) + 1]++;
        }
        for (int digit = 0; digit < 256; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[from[i] >> shift & 0xff]++] = from[i];
        }
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
}

// The view's z, which is least at the back.
static float depth_between(const fr_frame_item *item, fr_vec3 a, fr_vec3 b) {
    const fr_dvec3 middle = fr_dvec3_scale(fr_dvec3_add(fr_dvec3_from(a), fr_dvec3_from(b)), 0.5);
    const fr_dvec3 p = fr_dvec3_sub(middle, fr_dvec3_from(item->pivot));
    const float *m = item->model_to_view.m;
    return (float)(p.x * m[2] + p.y * m[6] + p.z * m[10] + m[14]);
}

// At the middle of its longest edge, which the two halves of a quad share. So layers of quads never interleave.
static float primitive_depth(const fr_mesh *mesh, const fr_frame_item *item, size_t primitive) {
    const size_t count = fr_corners_each(mesh->primitive);
    const uint32_t *corners = mesh->indices + count * primitive;
    size_t longest = 0;
    double greatest = 0;
    for (size_t i = 0; i < count; i++) {
        const fr_dvec3 edge = fr_dvec3_sub(fr_dvec3_from(mesh->positions[corners[i]]),
                                           fr_dvec3_from(mesh->positions[corners[(i + 1) % count]]));
        longest = fr_dvec3_dot(edge, edge) > greatest ? i : longest;
        greatest = fmax(greatest, fr_dvec3_dot(edge, edge));
    }
    return depth_between(item, mesh->positions[corners[longest]], mesh->positions[corners[(longest + 1) % count]]);
}

// Writes the mesh's indices from back to front. False if that is the order that they had.
static bool sort_primitives(const fr_frame *frame, const fr_frame_batch *batch, uint32_t *indices) {
    const fr_mesh *mesh = batch->mesh;
    uint64_t *keys = frame->sort_keys.items;
    bool disordered = false;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        keys[i] = key_of(primitive_depth(mesh, &frame->items.items[batch->first_item], i), i);
        disordered |= i > 0 && keys[i] < keys[i - 1];
    }
    if (disordered) {
        sort_keys(keys, mesh->primitive_count);
        const size_t count = fr_corners_each(mesh->primitive);
        for (size_t i = 0; i < mesh->primitive_count; i++) {
            memcpy(indices + count * i, mesh->indices + count * (uint32_t)keys[i], count * sizeof *indices);
        }
    }
    return disordered;
}

static bool sort_blended_primitives(fr_frame *frame) {
    const fr_context *context = frame->scene->context;
    fr_frame_batch *batches = frame->batches.items;
    size_t first = frame->batches.count;
    size_t total = 0;
    size_t largest = 0;
    while (first > 0 && batches[first - 1].layer == FR_LAYER_BLENDED &&
           total + batches[first - 1].mesh->primitive_count <= MAX_SORTED_PRIMITIVES) {
        total += batches[--first].mesh->primitive_count;
        largest = FR_MAX(largest, batches[first].mesh->primitive_count);
    }
    if (!FR_RESERVE(context, frame->sorted_indices, 3 * total) || !FR_RESERVE(context, frame->sort_keys, 2 * largest)) {
        return false;
    }
    uint32_t *indices = frame->sorted_indices.items;
    for (size_t i = first; i < frame->batches.count; i++) {
        batches[i].indices = sort_primitives(frame, &batches[i], indices) ? indices : NULL;
        indices += 3 * (size_t)batches[i].mesh->primitive_count;
    }
    return true;
}

bool fr_frame_sort_batches(fr_frame *frame) {
    const fr_context *context = frame->scene->context;
    const fr_frame_batch *unsorted = frame->unsorted_batches.items;
    const size_t count = frame->unsorted_batches.count;
    frame->batches.count = 0;
    if (!FR_RESERVE(context, frame->batches, count) || !FR_RESERVE(context, frame->sort_keys, 2 * count)) {
        return false;
    }
    uint64_t *keys = frame->sort_keys.items;
    for (fr_frame_layer layer = FR_LAYER_OPAQUE; layer <= FR_LAYER_BLENDED; layer++) {
        // Without colour the nearest wins in every layer.
        const bool by_depth = layer == FR_LAYER_BLENDED && frame->outputs[FR_TARGET_COLOR];
        size_t found = 0;
        for (uint32_t i = 0; i < count; i++) {
            const fr_mesh *mesh = unsorted[i].mesh;
            const fr_frame_item *item = &frame->items.items[unsorted[i].first_item];
            if (unsorted[i].layer == layer) {
                keys[found++] = key_of(by_depth ? depth_between(item, mesh->bounds_min, mesh->bounds_max) : 0, i);
            }
        }
        sort_keys(keys, by_depth ? found : 0);
        for (size_t i = 0; i < found; i++) {
            frame->batches.items[frame->batches.count++] = unsorted[(uint32_t)keys[i]];
        }
    }
    return !frame->outputs[FR_TARGET_COLOR] || sort_blended_primitives(frame);
}
