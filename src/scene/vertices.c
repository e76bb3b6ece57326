#include "scene/vertices.h"

#include <string.h>

static bool replace_values(const fr_context *context, fr_soup_attribute *attribute, size_t value_size,
                           const uint32_t *picks, uint32_t count) {
    void *picked = fr_gather(context, attribute->values, value_size, picks, count);
    fr_free(context, attribute->values);
    attribute->values = picked;
    attribute->count = count;
    return picked != NULL;
}

bool fr_merge_values(const fr_context *context, fr_soup_attribute *attribute, size_t value_size, size_t corner_count,
                     const fr_welding *welding) {
    if (welding->class_count == attribute->count) {
        return true;
    }
    fr_welding_apply(context, welding, attribute->indices, corner_count);
    return replace_values(context, attribute, value_size, welding->first_of, welding->class_count);
}

// Many programs write a value again for each corner that has it.
static bool merge_repeated_values(const fr_context *context, fr_soup *soup, fr_attribute_kind kind) {
    fr_soup_attribute *attribute = &soup->attributes[kind];
    const size_t size = fr_attribute_size(kind);
    const fr_keys keys = fr_keys_of_values(attribute->values, size, attribute->count);
    fr_welding welding;
    const bool merged =
        fr_weld(context, &keys, &welding) && fr_merge_values(context, attribute, size, soup->corner_count, &welding);
    fr_welding_release(context, &welding);
    return merged;
}

// Gives each attribute a value for each class of corners.
static bool take_values_from_corners(const fr_context *context, fr_soup *soup, const fr_welding *corners) {
    const uint32_t *position_indices = soup->attributes[FR_POSITION].indices;
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        fr_soup_attribute *attribute = &soup->attributes[kind];
        if (!attribute->values) {
            continue;
        }
        const uint32_t *indices = attribute->indices ? attribute->indices : position_indices;
        uint32_t *picks = fr_gather(context, indices, sizeof *indices, corners->first_of, corners->class_count);
        const bool taken =
            picks && replace_values(context, attribute, fr_attribute_size(kind), picks, corners->class_count);
        fr_free(context, picks);
        if (!taken) {
            return false;
        }
    }
    return true;
}

static void drop_indices(const fr_context *context, fr_soup_attribute *attribute) {
    fr_free(context, attribute->indices);
    attribute->indices = NULL;
}

static bool weld_corners(const fr_context *context, fr_soup *soup, const fr_keys *keys) {
    fr_welding corners;
    const bool welded = fr_weld(context, keys, &corners) && take_values_from_corners(context, soup, &corners);
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        drop_indices(context, &soup->attributes[kind]);
    }
    soup->attributes[FR_POSITION].indices = corners.class_of;
    fr_free(context, corners.first_of == corners.class_of ? NULL : corners.first_of);
    return welded;
}

static bool follows_positions(const fr_soup *soup, const fr_soup_attribute *attribute) {
    const fr_soup_attribute *positions = &soup->attributes[FR_POSITION];
    return attribute->count == positions->count &&
           memcmp(attribute->indices, positions->indices, soup->corner_count * sizeof(uint32_t)) == 0;
}

bool fr_make_vertices(const fr_context *context, fr_soup *soup) {
    fr_keys keys = {
        .columns = {(const char *)soup->attributes[FR_POSITION].indices},
        .width = 1,
        .stride = sizeof(uint32_t),
        .count = soup->corner_count,
    };
    for (fr_attribute_kind kind = FR_POSITION + 1; kind < FR_ATTRIBUTE_COUNT; kind++) {
        fr_soup_attribute *attribute = &soup->attributes[kind];
        if (!attribute->indices || follows_positions(soup, attribute)) {
            drop_indices(context, attribute);
        } else if (merge_repeated_values(context, soup, kind)) {
            keys.columns[keys.width++] = (const char *)attribute->indices;
        } else {
            return false;
        }
    }
    return keys.width == 1 || weld_corners(context, soup, &keys);
}
