// A projection matrix, read back into the numbers that it was built from.
#ifndef FRUSTA_EXPLAIN_PROJECTION_H
#define FRUSTA_EXPLAIN_PROJECTION_H

#include "explain/matrix.h"

typedef struct fr_projection_params {
    bool known; // it is a perspective or an orthographic projection and nothing more; if not, the rest is zero
    bool perspective;
    double w_scale; // what the whole matrix has been scaled by, usually 1. The other fields have it divided out
    double forward; // the sign of view z ahead of the camera
    double scale[2], center[2];
    // NDC z is base + slope * reach, where reach is the distance ahead, or in a perspective its reciprocal.
    double base, slope;
} fr_projection_params;

typedef struct fr_depth_planes {
    double near, far; // a perspective's far is INFINITY if no distance reaches the far end of clip space
    bool reversed;
} fr_depth_planes;

// An orthographic projection does not say which way it looks, so `forward` does.
fr_projection_params fr_decompose_projection(const fr_dmat4 *projection, double forward);

static inline bool fr_projection_is_reversed(const fr_projection_params *params) {
    return params->perspective ? params->slope > 0 : params->slope < 0;
}

static inline bool fr_projection_is_off_center(const fr_projection_params *params) {
    return params->center[X] != 0 || params->center[Y] != 0;
}

static inline double fr_projection_ndc_z(const fr_projection_params *params, double distance) {
    return params->base + (params->slope * (params->perspective ? 1 / distance : distance));
}

// The NDC z of the near and the far plane. `lowest_z` is the NDC z at which clip space starts: 0 or -1.
static inline fr_depth_planes fr_ndc_planes(double lowest_z, bool reversed) {
    return (fr_depth_planes){reversed ? 1 : lowest_z, reversed ? lowest_z : 1, reversed};
}

fr_depth_planes fr_projection_planes(const fr_projection_params *params, double lowest_z);
void fr_projection_set_planes(const fr_projection_params *params, double lowest_z, fr_depth_planes planes,
                              fr_dmat4 *projection);

double fr_projection_fov_degrees(const fr_projection_params *params);

#endif
