// The normals of the triangles that meet at one point.
#ifndef FRUSTA_SCENE_FAN_H
#define FRUSTA_SCENE_FAN_H

#include "scene/facets.h"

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

// Wedges taken as one smooth patch.
typedef struct fr_fan_patch {
    fr_vec3 normal;
    float least_cosine; // between a wedge and their mean
} fr_fan_patch;

// Both take at least one wedge, and time linear in their count. The survey needs only their `facing` and `weight`.
fr_fan_patch fr_fan_survey(const fr_wedge *wedges, uint32_t count);
// Sets each wedge's `normal`.
void fr_fan_solve(fr_wedge *wedges, uint32_t count);

// Whether surveyed wedges that all have this `smoothing` plainly share one normal, as at nearly every point of a scan.
bool fr_fan_is_one_patch(fr_fan_patch all, uint32_t smoothing);

#define FR_FANS_AT_ONCE 4
#define FR_SMALL_FAN 12

// The same survey, of a fan in each lane of a vector. Fan i has the `corners` from starts[i] up to starts[i + 1]. One
// that is empty, whose start must still hold a corner, or larger than FR_SMALL_FAN gets a result of no use.
void fr_fan_survey_small(const fr_facet *facets, const uint32_t *corners, const uint32_t starts[FR_FANS_AT_ONCE + 1],
                         fr_fan_patch patches[FR_FANS_AT_ONCE]);

#endif
