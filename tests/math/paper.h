// Matrices as they are written on paper for column vectors, and stored by rows, in double.
#ifndef FRUSTA_TESTS_MATH_PAPER_H
#define FRUSTA_TESTS_MATH_PAPER_H

#include "presets.h"

typedef struct paper {
    double rows[4][4];
} paper;

// As a transform, the right factor comes first.
static inline paper paper_product(paper left, paper right) {
    paper product = {0};
    for (int i = 0; i < 64; i++) {
        product.rows[i / 16][i / 4 % 4] += left.rows[i / 16][i % 4] * right.rows[i % 4][i / 4 % 4];
    }
    return product;
}

static inline paper paper_translation(double x, double y, double z) {
    return (paper){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}, {0, 0, 0, 1}}};
}

static inline paper paper_scaling(double x, double y, double z) {
    return (paper){{{x}, {0, y}, {0, 0, z}, {0, 0, 0, 1}}};
}

static inline paper paper_rotation_x(double a) {
    return (paper){{{1}, {0, cos(a), -sin(a)}, {0, sin(a), cos(a)}, {0, 0, 0, 1}}};
}

static inline paper paper_rotation_y(double a) {
    return (paper){{{cos(a), 0, sin(a)}, {0, 1}, {-sin(a), 0, cos(a)}, {0, 0, 0, 1}}};
}

static inline paper paper_rotation_z(double a) {
    return (paper){{{cos(a), -sin(a)}, {sin(a), cos(a)}, {0, 0, 1}, {0, 0, 0, 1}}};
}

static inline double paper_row_times_point(paper matrix, int row, fr_vec3 point) {
    const double *r = matrix.rows[row];
    return r[0] * point.x + r[1] * point.y + r[2] * point.z + r[3];
}

static inline void assert_stored_by_rows(fr_mat4 matrix, paper expected, double tolerance) {
    float stored[16];
    fr_mat4_store(matrix, stored, FR_LAYOUT_TRANSLATION_AT_3);
    for (int i = 0; i < 16; i++) {
        assert_near(stored[i], expected.rows[i / 4][i % 4], tolerance);
    }
    assert_same_matrix(fr_mat4_load(stored, FR_LAYOUT_TRANSLATION_AT_3), matrix, 0);
}

#endif
