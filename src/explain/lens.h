// A projection matrix, read back into the numbers that it was built from.
#ifndef FRUSTA_EXPLAIN_LENS_H
#define FRUSTA_EXPLAIN_LENS_H

#include "explain/matrix.h"

typedef struct fr_lens {
    bool known; // it is a perspective or an orthographic projection and nothing more; if not, the rest is zero
    bool perspective;
    double w_scale; // what the whole matrix has been scaled by, usually 1. The other fields have it divided out
    double forward; // the sign of view z ahead of the camera
    double scale[2], center[2];
    // NDC z is base + slope * reach, where reach is the distance ahead, or in a perspective its reciprocal.
    double base, slope;
} fr_lens;

typedef struct fr_planes {
    double near, far; // a perspective's far is INFINITY if no distance reaches the far end of clip space
    bool reversed;
} fr_planes;

// An orthographic projection does not say which way it looks, so `forward` does.
fr_lens fr_lens_of(const fr_dmat4 *projection, double forward);

static inline bool fr_lens_is_reversed(const fr_lens *lens) {
    return lens->perspective ? lens->slope > 0 : lens->slope < 0;
}

static inline bool fr_lens_is_off_center(const fr_lens *lens) {
    return lens->center[X] != 0 || lens->center[Y] != 0;
}

static inline double fr_lens_ndc_z(const fr_lens *lens, double distance) {
    return lens->base + (lens->slope * (lens->perspective ? 1 / distance : distance));
}

// The NDC z of the near and the far plane. `lowest_z` is the NDC z at which clip space starts: 0 or -1.
static inline fr_planes fr_ndc_planes(double lowest_z, bool reversed) {
    return (fr_planes){reversed ? 1 : lowest_z, reversed ? lowest_z : 1, reversed};
}

fr_planes fr_lens_planes(const fr_lens *lens, double lowest_z);
void fr_lens_set_planes(const fr_lens *lens, double lowest_z, fr_planes planes, fr_dmat4 *projection);

double fr_lens_fov_degrees(const fr_lens *lens);

#endif
