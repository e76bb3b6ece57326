#include "raster/primitive_list.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdatomic.h>

#define MAX_PRIMITIVES INT32_MAX
#define INDICES_PER_JOB 65536

static fr_status check_attribute(const fr_geometry_desc *desc, size_t i, fr_error *error) {
    static const struct {
        uint32_t least, most;
    } components[] = {
        [FR_ROLE_NONE] = {1, 4}, [FR_ROLE_NORMAL] = {3, 3}, [FR_ROLE_UV] = {2, 2}, [FR_ROLE_COLOR] = {3, 4}};
    const fr_attribute *attribute = &desc->attributes[i];
    if ((unsigned)attribute->type > FR_COMPONENT_UINT8) {
        return FR_INVALID(error, "attributes", "[%zu].type is not an fr_component_type", i);
    }
    if ((unsigned)attribute->role > FR_ROLE_COLOR) {
        return FR_INVALID(error, "attributes", "[%zu].role is not an fr_attribute_role", i);
    }
    if (attribute->components < components[attribute->role].least ||
        attribute->components > components[attribute->role].most) {
        return FR_INVALID(error, "attributes", "[%zu].components is %u, but must be from %u to %u", i,
                          attribute->components, components[attribute->role].least, components[attribute->role].most);
    }
    if (!attribute->values && desc->vertex_count) {
        return FR_INVALID(error, "attributes", "[%zu].values is NULL", i);
    }
    if (attribute->type == FR_COMPONENT_FLOAT && ((uintptr_t)attribute->values | attribute->stride) % sizeof(float)) {
        return FR_INVALID(error, "attributes", "[%zu].values and .stride must be aligned for floats", i);
    }
    return FR_OK;
}

static fr_status list_attributes(const fr_geometry_desc *desc, fr_primitive_list *list, fr_error *error) {
    for (size_t i = 0; i < FR_MAX_ATTRIBUTES; i++) {
        fr_attribute attribute = desc->attributes[i];
        if (i > 0 && !attribute.components && !attribute.values) {
            continue;
        }
        if (list->attribute_count != i) {
            return FR_INVALID(error, "attributes", "[%zu] follows an empty attribute", i);
        }
        FR_TRY(check_attribute(desc, i, error));
        if (!attribute.stride) {
            attribute.stride = attribute.components * (attribute.type == FR_COMPONENT_FLOAT ? 4 : 1);
        }
        list->attributes[list->attribute_count++] = attribute;
    }
    list->has_positions = list->attributes[0].components == 3 && list->attributes[0].type == FR_COMPONENT_FLOAT;
    list->reorder = desc->reorder && list->has_positions;
    return FR_OK;
}

static uint32_t index_at(const fr_geometry_desc *desc, size_t i) {
    if (!desc->indices) {
        return (uint32_t)i;
    }
    return desc->index_bytes == 2 ? ((const uint16_t *)desc->indices)[i] : ((const uint32_t *)desc->indices)[i];
}

typedef struct index_check {
    const fr_geometry_desc *desc;
    atomic_bool failed;
} index_check;

// A loop with no early exit can be vectorized, so the bad index is looked for only once there is known to be one.
static void check_some_indices(void *user, size_t job, uint32_t worker) {
    (void)worker;
    index_check *check = user;
    const fr_geometry_desc desc = *check->desc;
    const size_t end = FR_MIN((job + 1) * INDICES_PER_JOB, desc.index_count);
    uint32_t out_of_range = 0;
    for (size_t i = job * INDICES_PER_JOB; i < end; i++) {
        out_of_range |= index_at(&desc, i) >= desc.vertex_count;
    }
    if (out_of_range) {
        check->failed = true;
    }
}

static fr_status check_indices(const fr_context *context, const fr_geometry_desc *desc, fr_error *error) {
    if (desc->index_bytes != 0 && desc->index_bytes != 2 && desc->index_bytes != 4) {
        return FR_INVALID(error, "index_bytes", " is %u, but must be 2 or 4", desc->index_bytes);
    }
    if (!desc->indices) {
        return desc->index_count ? FR_INVALID(error, "indices", " is NULL, but index_count is not 0") : FR_OK;
    }
    index_check check = {.desc = desc};
    fr_parallel_for(context, fr_divide_up(desc->index_count, INDICES_PER_JOB), check_some_indices, &check);
    for (size_t i = 0; check.failed && i < desc->index_count; i++) {
        if (index_at(desc, i) >= desc->vertex_count) {
            return FR_INVALID(error, "indices", "[%zu] is %u, but vertex_count is %u", i, index_at(desc, i),
                              desc->vertex_count);
        }
    }
    return FR_OK;
}

static fr_status count_primitives(const fr_geometry_desc *desc, fr_primitive_list *list, fr_error *error) {
    const char *field = desc->indices ? "index_count" : "vertex_count";
    const size_t length = desc->indices ? desc->index_count : desc->vertex_count;
    const uint32_t corners = fr_corners_in(desc->topology);
    if (desc->topology == FR_TRIANGLE_LIST || desc->topology == FR_LINE_LIST) {
        if (length % corners != 0) {
            return fr_blame(
                field,
                FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is %zu, which is not a multiple of %u", field, length, corners),
                error);
        }
        list->count = length / corners;
    } else {
        list->count = length < corners ? 0 : length - corners + 1;
    }
    if (list->count > MAX_PRIMITIVES) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "%s makes more than %d primitives", field, MAX_PRIMITIVES);
    }
    return FR_OK;
}

// Where in the caller's list a corner of primitive `i` is. This is Vulkan's order, with the provoking vertex first.
static size_t place_of(fr_topology topology, size_t i, size_t corner) {
    switch (topology) {
    case FR_TRIANGLE_LIST:
        return 3 * i + corner;
    case FR_TRIANGLE_STRIP:
        return i + (i % 2 && corner ? 3 - corner : corner);
    case FR_TRIANGLE_FAN:
        return corner == 2 ? 0 : i + 1 + corner;
    case FR_LINE_LIST:
        return 2 * i + (corner > 0);
    case FR_LINE_STRIP:
        return i + (corner > 0);
    default:
        return i;
    }
}

fr_status fr_list_primitives(const fr_context *context, const fr_geometry_desc *desc, fr_primitive_list *list,
                             fr_error *error) {
    *list = (fr_primitive_list){
        .topology = desc->topology, .vertex_count = desc->vertex_count, .two_sided = desc->two_sided};
    if ((unsigned)desc->topology > FR_POINT_LIST) {
        return FR_INVALID(error, "topology", " is not an fr_topology");
    }
    FR_TRY(list_attributes(desc, list, error));
    FR_TRY(count_primitives(desc, list, error));
    FR_TRY(check_indices(context, desc, error));
    if (desc->topology == FR_TRIANGLE_LIST && desc->indices && desc->index_bytes != 2) {
        list->corners = desc->indices;
        return FR_OK;
    }
    list->corners = list->own_corners = fr_alloc(context, list->count, 3 * sizeof *list->corners);
    if (!list->corners) {
        return FR_OUT_OF_MEMORY_IN(context, error);
    }
    for (size_t i = 0; i < list->count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            list->own_corners[3 * i + corner] = index_at(desc, place_of(desc->topology, i, corner));
        }
    }
    return FR_OK;
}
