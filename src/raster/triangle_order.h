// Sorting triangles so that neighbours in space become neighbours in the list, whatever order the file had them in.
#ifndef FRUSTA_RASTER_TRIANGLE_ORDER_H
#define FRUSTA_RASTER_TRIANGLE_ORDER_H

#include "frusta/raster.h"

// The triangles are sorted, and later clustered, in runs of this many: a job that fits in a core's cache.
#define FR_TRIANGLE_RUN 16384

static inline const float *fr_attribute_of(const fr_attribute *attribute, size_t vertex) {
    return (const float *)((const char *)attribute->values + vertex * attribute->stride);
}

static inline uint32_t fr_corner_vertex(const fr_geometry_desc *desc, size_t triangle, int corner) {
    const size_t index = 3 * triangle + corner;
    return desc->indices ? desc->indices[index] : (uint32_t)index;
}

// Fills `order` with the numbers of the triangles, along a Morton curve through their centres. `desc` has been checked
// and its defaults filled in. False if there is no memory.
bool fr_order_triangles(const fr_context *context, const fr_geometry_desc *desc, uint32_t *order);

#endif
