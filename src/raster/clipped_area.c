// The area of a triangle inside a box, which is what a large one costs against a pass's `max_fragments`.
#include "raster/patch.h"

#include <math.h>

static double clamp(double value, double most) {
    return value < 0 ? 0 : FR_MIN(value, most);
}

// The mean of clamp(y, most), as y goes evenly from a to b.
static double mean_clamped(double a, double b, double most) {
    const double from = clamp(a, most);
    const double to = clamp(b, most);
    if (from == to) {
        return from;
    }
    return ((to - from) * (from + to) / 2 + most * (FR_MAX(b, most) - FR_MAX(a, most))) / (b - a);
}

// Each edge adds the signed area between it and the box's top, so the triangle never has to be cut.
double fr_area_within(const fr_patch *patch, int32_t triangle, fr_box box) {
    double corners[2][3];
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < 3; i++) {
            const double position = patch->position[axis][fr_triangle_corner(triangle, i)];
            corners[axis][i] = position / FR_SUBPIXELS + 0.5 - box.min[axis];
        }
    }
    const double *x = corners[0];
    const double *y = corners[1];
    const double width = box.max[0] - box.min[0] + 1;
    const double height = box.max[1] - box.min[1] + 1;
    double area = 0;
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        const double from = clamp(x[i], width);
        const double to = clamp(x[next], width);
        if (from != to) {
            const double slope = (y[next] - y[i]) / (x[next] - x[i]);
            area += (to - from) * mean_clamped(y[i] + slope * (from - x[i]), y[i] + slope * (to - x[i]), height);
        }
    }
    return fabs(area);
}
