#include "explain/matrix.h"

#include <float.h>

#define NEGLIGIBLE 1e-6
// Entries count as having at least this precision: shorter ones, such as 1 and 0.5, are exact and not rounded.
#define FEWEST_DECIMALS 2
#define FEWEST_DIGITS 3

fr_dmat4 fr_dmat4_transposed(fr_dmat4 matrix) {
    fr_dmat4 transposed;
    for (int i = 0; i < 16; i++) {
        transposed.m[i] = matrix.m[(4 * (i % 4)) + (i / 4)];
    }
    return transposed;
}

bool fr_dmat4_invert(fr_dmat4 matrix, fr_dmat4 *inverse) {
    const double determinant = fr_dmat4_expand(&matrix, -1);
    if (determinant == 0) {
        return false;
    }
    for (int i = 0; i < 16; i++) {
        inverse->m[i] = (fr_dmat4_cofactor(&matrix, i % 4, i / 4, -1) / determinant) + 0.0;
    }
    return fr_dmat4_fits_float(inverse);
}

void fr_dmat4_scale_row(fr_dmat4 *matrix, int to, double factor) {
    for (int from = 0; from < 4; from++) {
        ENTRY(*matrix, to, from) *= factor;
    }
}

double fr_dmat4_determinant3(const fr_dmat4 *matrix) {
    return fr_dvec3_dot(fr_dmat4_row(matrix, X), fr_dvec3_cross(fr_dmat4_row(matrix, Y), fr_dmat4_row(matrix, Z)));
}

bool fr_dmat4_is_affine(const fr_dmat4 *matrix) {
    return fr_dvec3_length(fr_dmat4_row(matrix, W)) < NEGLIGIBLE && fabs(ENTRY(*matrix, W, W) - 1) < NEGLIGIBLE;
}

bool fr_dmat4_is_camera(const fr_dmat4 *matrix) {
    const fr_dvec3 z = fr_dmat4_row(matrix, Z);
    const fr_dvec3 w = fr_dmat4_row(matrix, W);
    const double w_squared = fr_dvec3_dot(w, w);
    // Depth grows about as fast as w, or in a reversed projection hardly at all.
    return w_squared > 0 && fr_dvec3_length(fr_dvec3_cross(z, w)) < 0.005 * w_squared &&
           fr_dvec3_dot(z, z) < 100 * w_squared &&
           fr_dvec3_dot(fr_dmat4_row(matrix, X), fr_dmat4_row(matrix, X)) > 1e-4 * w_squared;
}

bool fr_dmat4_is_near(const fr_dmat4 *a, const fr_dmat4 *b) {
    for (int i = 0; i < 16; i++) {
        if (!(fabs(a->m[i] - b->m[i]) <= NEGLIGIBLE * fmax(1, fabs(a->m[i])))) {
            return false;
        }
    }
    return true;
}

double fr_leading_place(double value) {
    if (!(value > 0 && isnormal(value))) {
        return 1;
    }
    double place = 1;
    while (place > value) {
        place /= 10;
    }
    while (place * 10 <= value * (1 + FLT_EPSILON)) {
        place *= 10;
    }
    return place;
}

// The place value of the last digit in the shortest decimal that gives this float.
static double last_place(double value) {
    double place = fr_leading_place(value);
    while (fabs((round(value / place) * place) - value) > value * FLT_EPSILON) {
        place /= 10;
    }
    return place;
}

// People round either to so many decimals or to so many digits, so the coarser of the two is allowed for.
fr_dmat4 fr_dmat4_rounding(const fr_dmat4 *matrix) {
    double absolute = pow(10, -FEWEST_DECIMALS);
    double relative = pow(10, 1 - FEWEST_DIGITS);
    for (int i = 0; i < 16; i++) {
        const double value = fabs(matrix->m[i]);
        if (isnormal(value)) {
            absolute = fmin(absolute, last_place(value));
            relative = fmin(relative, last_place(value) / fr_leading_place(value));
        }
    }
    fr_dmat4 rounding;
    for (int i = 0; i < 16; i++) {
        const double value = isnormal(matrix->m[i]) ? fabs(matrix->m[i]) : 0;
        const double step = fmax(absolute, value > 0 ? relative * fr_leading_place(value) : 0);
        rounding.m[i] = (step / 2) + (4 * FLT_EPSILON * value);
    }
    return rounding;
}
