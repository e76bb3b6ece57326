// A geometry's descriptor, checked, with every topology restated as three corners for each primitive.
#ifndef FRUSTA_RASTER_PRIMITIVE_LIST_H
#define FRUSTA_RASTER_PRIMITIVE_LIST_H

#include "frusta/raster.h"

typedef struct fr_primitive_list {
    fr_topology topology;
    size_t count;
    const uint32_t *corners;
    uint32_t *own_corners; // the same, if they had to be written out; the caller frees it
    uint32_t vertex_count;
    size_t attribute_count;
    fr_attribute attributes[FR_MAX_ATTRIBUTES]; // with their strides filled in
    bool has_positions, reorder, two_sided;
} fr_primitive_list;

fr_status fr_list_primitives(const fr_context *context, const fr_geometry_desc *desc, fr_primitive_list *list,
                             fr_error *error);

static inline uint32_t fr_corners_in(fr_topology topology) {
    return topology == FR_POINT_LIST ? 1 : topology >= FR_LINE_LIST ? 2 : 3;
}

static inline bool fr_middle_corner_came_last(const fr_primitive_list *list, size_t primitive) {
    return list->topology == FR_TRIANGLE_FAN || (list->topology == FR_TRIANGLE_STRIP && primitive % 2 == 1);
}

static inline const void *fr_attribute_of(const fr_attribute *attribute, size_t vertex) {
    return (const char *)attribute->values + vertex * attribute->stride;
}

static inline const float *fr_position_of(const fr_primitive_list *list, size_t vertex) {
    return fr_attribute_of(&list->attributes[0], vertex);
}

#endif
