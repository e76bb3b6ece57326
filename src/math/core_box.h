// Where most of some points are, whatever a few far ones do.
#ifndef FRUSTA_MATH_CORE_BOX_H
#define FRUSTA_MATH_CORE_BOX_H

#include "base/export.h"
#include "math/double.h"

#define FR_MAX_CORE_SAMPLES 1024

typedef struct fr_core_box {
    double low[3], high[3];
    double size; // its longest side
} fr_core_box;

// The box round a sample, less the `trim` outermost at each end of each axis. What is not finite counts as 0.
FR_FOR_IO fr_core_box fr_core_box_of(const fr_dvec3 *sample, size_t count, size_t trim);

#endif
