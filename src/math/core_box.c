#include "math/core_box.h"

#include <stdlib.h>

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

fr_core_box fr_core_box_of(const fr_dvec3 *sample, size_t count, size_t trim) {
    fr_core_box core = {0};
    for (int axis = 0; axis < 3; axis++) {
        double values[FR_MAX_CORE_SAMPLES];
        for (size_t i = 0; i < count; i++) {
            const double value = axis == 0 ? sample[i].x : axis == 1 ? sample[i].y : sample[i].z;
            values[i] = isfinite(value) ? value : 0;
        }
        qsort(values, count, sizeof *values, compare_doubles);
        core.low[axis] = values[trim];
        core.high[axis] = values[count - 1 - trim];
        core.size = fmax(core.size, core.high[axis] - core.low[axis]);
    }
    return core;
}
