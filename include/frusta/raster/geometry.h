// Vertices and indices, ready to draw.
#ifndef FRUSTA_PUBLIC_RASTER_GEOMETRY_H
#define FRUSTA_PUBLIC_RASTER_GEOMETRY_H

#include "frusta/base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FR_MAX_ATTRIBUTES 8

typedef enum fr_component_type {
    FR_COMPONENT_FLOAT = 0,
    FR_COMPONENT_UNORM8, // a byte, read as 0..1
    FR_COMPONENT_UINT8,  // a byte, read as 0..255
} fr_component_type;

// What the stock effect takes an attribute for. Your own shaders need none of these.
typedef enum fr_attribute_role {
    FR_ROLE_NONE = 0,
    FR_ROLE_NORMAL, // 3 components
    FR_ROLE_UV,     // 2
    FR_ROLE_COLOR,  // 3 or 4
} fr_attribute_role;

typedef struct fr_attribute {
    const void *values;
    uint32_t components; // for each vertex, 1 to 4; zero ends the list
    uint32_t stride;     // bytes from one vertex to the next; default: no padding
    fr_component_type type;
    fr_attribute_role role;
} fr_attribute;

typedef enum fr_topology {
    FR_TRIANGLE_LIST = 0,
    FR_TRIANGLE_STRIP, // every triangle winds as the first does
    FR_TRIANGLE_FAN,
    FR_LINE_LIST,
    FR_LINE_STRIP,
    FR_POINT_LIST,
} fr_topology;

typedef struct fr_geometry_desc {
    fr_topology topology;
    uint32_t vertex_count;
    // Unless a vertex shader computes the positions, the first attribute is the position, as 3 floats.
    fr_attribute attributes[FR_MAX_ATTRIBUTES];
    size_t index_count;
    const void *indices;  // default: the vertices in order
    uint32_t index_bytes; // 2 or 4; default 4
    // Sorts the primitives by place, which takes longer once and makes a large mesh faster to draw. Where the nearest
    // simply wins, the picture is the same. Blending and the like see the primitives in the sorted order.
    bool reorder;
    // A hint that its draws will cull neither side, so it is made faster. Those that do cull draw the same, but slower.
    bool two_sided;
} fr_geometry_desc;

// A copy of some primitives, arranged for drawing.
typedef struct fr_geometry fr_geometry;

FR_API fr_status fr_geometry_create(fr_context *context, const fr_geometry_desc *desc, fr_geometry **geometry,
                                    fr_error *error);
FR_API void fr_geometry_destroy(fr_geometry *geometry);

#ifdef __cplusplus
}
#endif

#endif
