// Transcendental functions that give the same bits on every machine, which libm's do not. Each is within one unit in
// the last place unless it says otherwise, and treats zero, infinity and NaN as its namesake does.
#ifndef FRUSTA_MATH_SCALAR_H
#define FRUSTA_MATH_SCALAR_H

#include "base/export.h"

#define FR_PI 3.14159265358979323846

// Past 2^40 radians, where doubles lie a seventieth of a degree apart, the angle may be off by half that step.
double fr_sin(double angle);
double fr_cos(double angle);
FR_FOR_IO double fr_tan(double angle);

double fr_log2(double x);
double fr_exp2(double x);

// The decoding curve of IEC 61966-2-1, for finite values. Within three units in the last place, and exact at 0 and 1.
FR_FOR_IO double fr_srgb_to_linear(double encoded);

#endif
