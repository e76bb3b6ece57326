// The normals of the triangles that meet at one point.
#ifndef FRUSTA_SCENE_FAN_H
#define FRUSTA_SCENE_FAN_H

#include "math/double.h"
#include "scene/geometry.h"

// One triangle's corner at the point.
typedef struct fr_wedge {
    fr_dvec3 facing;         // the triangle's unit normal, or zero if it is too thin to have one
    double weight;           // its area times its angle at the point
    uint32_t next, previous; // the points at its other two corners, in winding order
    uint32_t smoothing;
    uint32_t link;  // toward the first wedge of its smooth patch
    uint32_t chain; // the patch's next wedge
    fr_vec3 normal; // the result
    bool is_given;  // for the caller: the corner has a normal already
} fr_wedge;

// Sets `facing` and `weight` from the triangle's corners, in winding order.
static inline void fr_wedge_measure(fr_wedge *wedge, fr_dvec3 point, fr_dvec3 next, fr_dvec3 previous) {
    const fr_dvec3 out = fr_dvec3_sub(next, point);
    const fr_dvec3 back = fr_dvec3_sub(previous, point);
    const fr_dvec3 cross = fr_dvec3_cross(out, back);
    const double squared_area = fr_dvec3_dot(cross, cross);
    const double squared_size = fr_dvec3_dot(out, out) + fr_dvec3_dot(back, back);
    // A triangle no higher than the rounding of its coordinates faces wherever that rounding left it.
    if (squared_area <= 0x1p-46 * squared_size * (fr_dvec3_dot(point, point) + squared_size)) {
        wedge->facing = (fr_dvec3){0, 0, 0};
        wedge->weight = 0;
        return;
    }
    const double sine = sqrt(squared_area); // this and the cosine are scaled by both edges' lengths
    const double cosine = fr_dvec3_dot(out, back);
    wedge->facing = fr_dvec3_scale(cross, 1 / sine);

    // The angle in eighths of a turn: 1 - atan(t) / (pi / 4) if it is acute, with a cubic for the arctangent that is
    // exact at -1, 0 and 1, and within a tenth of a degree between them.
    const double t = (fabs(cosine) - sine) / (fabs(cosine) + sine);
    const double from_right_angle = 1 + t + t * (1 - fabs(t)) * (0.3116 + 0.0844 * fabs(t));
    wedge->weight = sine * (2 - copysign(from_right_angle, cosine));
}

// Sets the normals, in time linear in `count`, which is above zero. True if only the first is set, and stands for all.
bool fr_fan_solve(fr_wedge *wedges, uint32_t count);

#endif
