// What can be told about a matrix from its numbers. A row is that of the matrix for column vectors.
#ifndef FRUSTA_EXPLAIN_MATRIX_H
#define FRUSTA_EXPLAIN_MATRIX_H

#include "math/double.h"

enum {
    X,
    Y,
    Z,
    W
};

// The entry that carries coordinate `from` into coordinate `to`.
#define ENTRY(matrix, to, from) ((matrix).m[4 * (from) + (to)])

static inline fr_dvec3 fr_dmat4_row(const fr_dmat4 *matrix, int to) {
    return (fr_dvec3){ENTRY(*matrix, to, X), ENTRY(*matrix, to, Y), ENTRY(*matrix, to, Z)};
}

static inline void fr_dmat4_apply(const fr_dmat4 *matrix, const double in[4], double out[4]) {
    const double *m = matrix->m;
    for (int to = 0; to < 4; to++) {
        out[to] = in[X] * m[to] + in[Y] * m[4 + to] + in[Z] * m[8 + to] + in[W] * m[12 + to];
    }
}

fr_dmat4 fr_dmat4_transposed(fr_dmat4 matrix);
bool fr_dmat4_invert(fr_dmat4 matrix, fr_dmat4 *inverse);
void fr_dmat4_scale_row(fr_dmat4 *matrix, int to, double factor);
double fr_dmat4_determinant3(const fr_dmat4 *matrix); // of its upper left 3x3

bool fr_dmat4_is_affine(const fr_dmat4 *matrix);
// Whether it is a perspective projection after some affine matrix: its depth and w grow along one direction.
bool fr_dmat4_is_camera(const fr_dmat4 *matrix);
bool fr_dmat4_is_near(const fr_dmat4 *a, const fr_dmat4 *b); // to a float's precision

double fr_leading_place(double value); // the place value of a positive, finite number's first digit; or else 1
// How far each entry may be from its true value, judged by the digits that the entries have.
fr_dmat4 fr_dmat4_rounding(const fr_dmat4 *matrix);

#endif
