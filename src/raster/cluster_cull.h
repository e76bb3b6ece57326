// Dropping whole clusters before any of their vertices is read.
#ifndef FRUSTA_RASTER_CLUSTER_CULL_H
#define FRUSTA_RASTER_CLUSTER_CULL_H

#include "raster/geometry.h"
#include "raster/plan.h"

// One instance's view, in its model space about its pivot.
typedef struct fr_cluster_culler {
    fr_dvec3 pivot;
    struct {
        fr_dvec3 normal; // inward, of any length
        double offset, length_squared;
    } planes[6];
    // A triangle at p with normal n is culled when n . (spread p + axis) > 0. For a perspective camera that vector runs
    // along the line from the eye; for an orthographic one `spread` is zero.
    double spread;
    fr_dvec3 axis;
} fr_cluster_culler;

void fr_cluster_culler_init(fr_cluster_culler *culler, const fr_draw_plan *draw, const fr_instance *instance);
// Whether every triangle is out of view, or every triangle faces the culled way.
bool fr_cluster_is_culled(const fr_cluster_culler *culler, const fr_cluster *cluster);

#endif
