#include "io/formats/gltf/accessors.h"

#include "scene/blocks.h"

#include <stdio.h>
#include <stdlib.h>

#define SPARSE_WORK 8 // each use of an accessor goes through all its replacements, however few elements it needs

// ---- Components -----------------------------------------------------------------------------------------------------

static size_t size_of(fr_gltf_component type) {
    return type <= FR_UINT8 ? 1 : type <= FR_UINT16 ? 2 : 4;
}

static bool is_unsigned(fr_gltf_component type) {
    return type == FR_UINT8 || type == FR_UINT16 || type == FR_UINT32;
}

// The bits of component i, which need not be aligned.
static inline uint32_t bits_at(const uint8_t *components, fr_gltf_component type, size_t i) {
    if (size_of(type) == 1) {
        return components[i];
    }
    if (size_of(type) == 2) {
        uint16_t half = 0;
        memcpy(&half, components + 2 * i, sizeof half);
        return half;
    }
    uint32_t word = 0;
    memcpy(&word, components + 4 * i, sizeof word);
    return word;
}

static inline float float_at(const fr_accessor *accessor, const uint8_t *element, size_t i) {
    const uint32_t bits = bits_at(element, accessor->type, i);
    float value = 0;
    if (accessor->type == FR_FLOAT32) {
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const uint32_t all_ones = UINT32_MAX >> (32 - 8 * size_of(accessor->type));
    const uint32_t largest = is_unsigned(accessor->type) ? all_ones : all_ones / 2;
    value = bits > largest ? -(float)(all_ones - bits + 1) : (float)bits;
    value = accessor->normalized ? value / (float)largest : value;
    return accessor->normalized && value < -1 ? -1 : value;
}

// ---- Checking -------------------------------------------------------------------------------------------------------

static bool read_type(fr_gltf *gltf, const json_t *parent, fr_gltf_component *type) {
    const uint64_t code = fr_gltf_whole(gltf, parent, "componentType", 0);
    if (!fr_gltf_require(gltf, parent, "componentType")) {
        return false;
    }
    if (code < FR_INT8 || code > FR_FLOAT32 || code == FR_UINT32 - 1) {
        return FR_GLTF_DAMAGED(gltf, parent, "componentType", "is %llu, which glTF does not define",
                               (unsigned long long)code);
    }
    *type = (fr_gltf_component)code;
    return true;
}

static bool read_count(fr_gltf *gltf, const json_t *parent, uint32_t most, uint32_t *count) {
    const uint64_t given = fr_gltf_whole(gltf, parent, "count", 0);
    *count = (uint32_t)given;
    return fr_gltf_require(gltf, parent, "count") &&
           (given <= most ||
            FR_GLTF_DAMAGED(gltf, parent, "count", "is %llu, but can be at most %u", (unsigned long long)given, most));
}

// Finds `count` elements by the "bufferView" and "byteOffset" of `parent`. With no `stride` they are tightly packed.
static const uint8_t *locate(fr_gltf *gltf, const json_t *parent, uint64_t count, size_t size, size_t *stride) {
    const uint64_t offset = fr_gltf_whole(gltf, parent, "byteOffset", 0);
    fr_bytes view;
    size_t step = 0;
    if (!fr_gltf_view(gltf, parent, &view, stride ? &step : NULL)) {
        return NULL;
    }
    step = step ? step : size;
    const uint64_t end = offset + (count ? (count - 1) * step + size : 0);
    if (step < size) {
        (void)FR_GLTF_DAMAGED(gltf, parent, NULL, "its elements have %zu bytes, but its view's byteStride is %zu", size,
                              step);
    } else if (end > view.size) {
        (void)FR_GLTF_DAMAGED(gltf, parent, NULL, "a count of %llu ends at byte %llu, but its view has %zu",
                              (unsigned long long)count, (unsigned long long)end, view.size);
    }
    if (stride) {
        *stride = step;
    }
    return fr_gltf_ok(gltf) ? view.data + offset : NULL;
}

static bool open_sparse(fr_gltf *gltf, const json_t *sparse, fr_accessor *self) {
    const json_t *places = fr_gltf_object(gltf, sparse, "indices");
    const json_t *values = fr_gltf_object(gltf, sparse, "values");
    if (!fr_gltf_require(gltf, sparse, "indices") || !fr_gltf_require(gltf, sparse, "values") ||
        !read_count(gltf, sparse, self->count, &self->sparse_count) || !read_type(gltf, places, &self->place_type)) {
        return false;
    }
    if (!is_unsigned(self->place_type)) {
        return FR_GLTF_DAMAGED(gltf, places, "componentType", "must be an unsigned integer type");
    }
    self->sparse_places = locate(gltf, places, self->sparse_count, size_of(self->place_type), NULL);
    self->sparse_elements = locate(gltf, values, self->sparse_count, self->width * size_of(self->type), NULL);
    if (!fr_gltf_spend(gltf, self->json, self->sparse_count, SPARSE_WORK)) {
        return false;
    }
    for (uint32_t i = 0, least = 0; self->sparse_places && i < self->sparse_count; i++) {
        const uint32_t place = bits_at(self->sparse_places, self->place_type, i);
        if (place < least || place >= self->count) {
            return FR_GLTF_DAMAGED(gltf, places, NULL, "element %u is %u, but they must rise and stay below %u", i,
                                   place, self->count);
        }
        least = place + 1;
    }
    return fr_gltf_ok(gltf);
}

bool fr_gltf_accessor(fr_gltf *gltf, const json_t *parent, const char *key, uint32_t least_width, uint32_t most_width,
                      fr_accessor *accessor) {
    // Nothing that is drawn has 2 x 2 or 3 x 3 matrices, so they get a width that nothing asks for.
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3", NULL};
    static const uint32_t widths[] = {1, 2, 3, 4, 16, 0, 0};
    const json_t *json = fr_gltf_follow(gltf, parent, key, gltf->accessors);
    const uint32_t shape = fr_gltf_choice(gltf, json, "type", shapes);
    *accessor = (fr_accessor){
        .json = json, .normalized = fr_gltf_flag(gltf, json, "normalized", false), .width = widths[shape]};
    if (!fr_gltf_require(gltf, parent, key) || !fr_gltf_require(gltf, json, "type") ||
        !read_type(gltf, json, &accessor->type) || !read_count(gltf, json, FR_MAX_CORNERS, &accessor->count)) {
        return false;
    }
    if (accessor->width < least_width || accessor->width > most_width) {
        return FR_GLTF_DAMAGED(gltf, parent, key, "its accessor has type %s, but must have %s", shapes[shape],
                               shapes[FR_MIN(most_width, 5) - 1]);
    }
    if (fr_gltf_index(gltf, json, "bufferView", gltf->views) != FR_NO_INDEX) {
        accessor->elements =
            locate(gltf, json, accessor->count, accessor->width * size_of(accessor->type), &accessor->stride);
    }
    const json_t *sparse = fr_gltf_object(gltf, json, "sparse");
    return fr_gltf_ok(gltf) && (!sparse || open_sparse(gltf, sparse, accessor));
}

// ---- Reading --------------------------------------------------------------------------------------------------------

uint32_t fr_selection_find(fr_accessor_selection selection, uint32_t place) {
    if (!selection.places) {
        return place < selection.count ? place : FR_NO_INDEX;
    }
    const uint32_t *found = bsearch(&place, selection.places, selection.count, sizeof place, fr_compare_places);
    return found ? (uint32_t)(found - selection.places) : FR_NO_INDEX;
}

typedef struct reading {
    fr_accessor accessor;
    const uint32_t *places;
    size_t width;
    void *values;
} reading;

static inline void read_element(const reading *job, const uint8_t *element, size_t to) {
    float *values = (float *)job->values + to * job->width;
    for (size_t i = 0; i < job->width; i++) {
        values[i] = i >= job->accessor.width ? 1 : element ? float_at(&job->accessor, element, i) : 0;
    }
}

static void read_floats(void *user, fr_block block) {
    const reading job = *(const reading *)user;
    const fr_accessor *from = &job.accessor;
    const size_t size = job.width * sizeof(float);
    if (from->type == FR_FLOAT32 && from->elements && from->width == job.width && from->stride == size && !job.places) {
        memcpy((char *)job.values + block.begin * size, from->elements + block.begin * size,
               (block.end - block.begin) * size);
        return;
    }
    for (size_t i = block.begin; i < block.end; i++) {
        read_element(&job, from->elements ? from->elements + (job.places ? job.places[i] : i) * from->stride : NULL, i);
    }
}

float *fr_gltf_read_selected(fr_gltf *gltf, const fr_accessor *accessor, fr_accessor_selection selection,
                             uint32_t width) {
    reading job = {*accessor, selection.places, width,
                   fr_gltf_alloc(gltf, accessor->json, selection.count, width * sizeof(float))};
    if (!job.values) {
        return NULL;
    }
    fr_for_blocks(gltf->context, selection.count, read_floats, &job);
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        const uint32_t to = fr_selection_find(selection, bits_at(accessor->sparse_places, accessor->place_type, i));
        if (to != FR_NO_INDEX) {
            read_element(&job, accessor->sparse_elements + i * accessor->width * size_of(accessor->type), to);
        }
    }
    return job.values;
}

static void read_integers(void *user, fr_block block) {
    const reading job = *(const reading *)user;
    uint32_t *indices = job.values;
    for (size_t i = block.begin; i < block.end; i++) {
        indices[i] =
            job.accessor.elements ? bits_at(job.accessor.elements + i * job.accessor.stride, job.accessor.type, 0) : 0;
    }
}

uint32_t *fr_gltf_read_indices(fr_gltf *gltf, const fr_accessor *accessor) {
    if (!is_unsigned(accessor->type)) {
        (void)FR_GLTF_DAMAGED(gltf, accessor->json, "componentType", "must be an unsigned integer type, for indices");
        return NULL;
    }
    uint32_t *indices = fr_gltf_alloc(gltf, accessor->json, accessor->count, sizeof *indices);
    if (!indices) {
        return NULL;
    }
    fr_for_blocks(gltf->context, accessor->count, read_integers, &(reading){*accessor, .values = indices});
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        indices[bits_at(accessor->sparse_places, accessor->place_type, i)] =
            bits_at(accessor->sparse_elements, accessor->type, i);
    }
    return indices;
}

// ---- Sharing --------------------------------------------------------------------------------------------------------

static bool read_into_rig(fr_gltf *gltf, const fr_accessor *accessor, fr_gltf_floats *floats) {
    float *values =
        fr_gltf_read_selected(gltf, accessor, (fr_accessor_selection){.count = accessor->count}, accessor->width);
    if (!values || !FR_GLTF_PUSH(gltf, gltf->rig.arrays, values)) {
        fr_free(gltf->context, values);
        return false;
    }
    const size_t count = (size_t)accessor->count * accessor->width;
    size_t finite = 0;
    while (finite < count && isfinite(values[finite])) {
        finite++;
    }
    size_t sorted = FR_MIN(count, 1);
    while (sorted < count && values[sorted] >= values[sorted - 1]) {
        sorted++;
    }
    *floats = (fr_gltf_floats){values, finite / accessor->width, sorted};
    return true;
}

bool fr_gltf_read_shared(fr_gltf *gltf, const fr_accessor *accessor, fr_gltf_floats *floats) {
    if (accessor->is_transient) {
        return read_into_rig(gltf, accessor, floats);
    }
    char source[160];
    (void)snprintf(source, sizeof source, "%p %zu %d %d %u %u %u %d %p %p", (const void *)accessor->elements,
                   accessor->stride, (int)accessor->type, accessor->normalized, accessor->width, accessor->count,
                   accessor->sparse_count, (int)accessor->place_type, (const void *)accessor->sparse_places,
                   (const void *)accessor->sparse_elements);
    const uint32_t number = fr_names_add(gltf->context, &gltf->float_sources, fr_span_of(source));
    if (number == FR_NO_INDEX || !fr_gltf_ok(gltf)) {
        return FR_GLTF_OUT_OF_MEMORY(gltf);
    }
    if (number < gltf->floats.count) {
        *floats = gltf->floats.items[number];
        return true;
    }
    return read_into_rig(gltf, accessor, floats) && FR_GLTF_PUSH(gltf, gltf->floats, *floats);
}

bool fr_gltf_read_shared_finite(fr_gltf *gltf, const fr_accessor *accessor, fr_gltf_floats *floats) {
    return fr_gltf_read_shared(gltf, accessor, floats) &&
           (floats->finite_count == accessor->count ||
            FR_GLTF_DAMAGED(gltf, accessor->json, NULL, "element %zu is NaN or infinite", floats->finite_count));
}
