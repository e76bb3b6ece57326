// Vertex-to-triangle adjacency, for one group of points. A wedge is a triangle's corner, and a point's fan is the
// wedges that meet at it. A triangle's normal is found again for each group that it touches, which costs less than
// keeping all those of a mesh.
#ifndef FRUSTA_SCENE_NORMALS_ADJACENCY_H
#define FRUSTA_SCENE_NORMALS_ADJACENCY_H

#include "base/isa.h"
#include "scene/normals/triangle_groups.h"

#define FR_NO_WEDGE 0
#define FR_FAN_LANES 16 // the kernels take whole multiples of this many triangles or points

// All zero for a triangle too thin to face any way.
typedef struct fr_face_normal {
    fr_vec3 facing; // of unit length
    float weight;   // the triangle's area times the wedge's angle
} fr_face_normal;

// A fan taken as one smooth patch.
typedef struct fr_vertex_normal {
    fr_vec3 normal;
    // Between any wedge and either that normal or the most central wedge. -1 if the fan has no weight, or is too large.
    float least_cosine;
} fr_vertex_normal;

// The wedges are in three rows, one for each corner. Column i + 1 is triangles[i], and the others have no weight.
typedef struct fr_fans {
    uint32_t first_point, point_count;
    const uint32_t *triangles;
    size_t row_size;

    fr_face_normal *faces; // each wedge's
    uint32_t *vertices;    // likewise
    uint32_t *next;        // likewise: the fan's next wedge, in the order of the corners

    uint32_t *first; // each point's wedge
    fr_vertex_normal *means;

    FR_ARRAY(char) room; // for all of those; the caller frees it
} fr_fans;

// `fans` is zeroed or holds another group, whose room is used again. False when there is no memory.
bool fr_find_fans(const fr_context *context, const fr_welded_triangles *surface, const fr_triangle_groups *groups,
                  size_t group, fr_fans *fans);

static inline uint32_t fr_row_of_wedge(const fr_fans *fans, uint32_t wedge) {
    return (uint32_t)(wedge >= fans->row_size) + (wedge >= 2 * fans->row_size);
}

static inline uint32_t fr_corner_of_wedge(const fr_fans *fans, uint32_t wedge) {
    const uint32_t row = fr_row_of_wedge(fans, wedge);
    return 3 * fans->triangles[wedge - row * fans->row_size - 1] + row;
}

typedef struct fr_normal_kernels {
    void (*face_normals)(const fr_fans *fans, const fr_vec3 *positions); // from `vertices`
    void (*vertex_normals)(const fr_fans *fans);                         // from those
} fr_normal_kernels;

FR_DECLARE_PER_ISA(fr_normal_kernels, fr_normal_kernels);

#endif
