// MinGW's own fma and fmaf round several times, which would change pictures. These are linked in their place.
#include "base/os/windows/fma.h"

#include <math.h>

__attribute__((target("fma"))) static float hard_fmaf(float a, float b, float c) {
    return __builtin_fmaf(a, b, c);
}

__attribute__((target("fma"))) static double hard_fma(double a, double b, double c) {
    return __builtin_fma(a, b, c);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): math.h's are reserved
float fmaf(float a, float b, float c) {
    return __builtin_cpu_supports("fma") ? hard_fmaf(a, b, c) : fr_soft_fmaf(a, b, c);
}

double fma(double a, double b, double c) {
    return __builtin_cpu_supports("fma") ? hard_fma(a, b, c) : fr_soft_fma(a, b, c);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
