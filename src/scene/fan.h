// The normals of the triangles that meet at one point.
#ifndef FRUSTA_SCENE_FAN_H
#define FRUSTA_SCENE_FAN_H

#include "scene/soup.h"

// One triangle's corner at the point.
typedef struct fr_wedge {
    fr_vec3 facing; // this and the weight are those of fr_facet
    float weight;
    uint32_t smoothing;
    uint32_t next, previous; // the points at its other two corners, in winding order
    uint32_t link;           // toward the first wedge of its smooth patch
    uint32_t chain;          // the patch's next wedge
    fr_vec3 normal;          // the result
    bool is_given;           // for the caller: the corner has a normal already
} fr_wedge;

// Both take at least one wedge, and time linear in their count.

// A shortcut for nearly every point of a scan, where the wedges plainly share one normal. Needs only their `facing` and
// `weight`, and that they all have this `smoothing`.
bool fr_fan_try_one_normal(const fr_wedge *wedges, uint32_t count, uint32_t smoothing, fr_vec3 *normal);
// Sets each wedge's `normal`.
void fr_fan_solve(fr_wedge *wedges, uint32_t count);

#endif
