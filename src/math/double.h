// Matrices and cameras' axes in double, for what is worked out once and then narrowed to float.
#ifndef FRUSTA_MATH_DOUBLE_H
#define FRUSTA_MATH_DOUBLE_H

#include "frusta/math.h"

#include <float.h>
#include <math.h>

// ---- Points ---------------------------------------------------------------------------------------------------------

static inline fr_dvec3 fr_dvec3_midpoint(fr_dvec3 a, fr_dvec3 b) {
    return fr_dvec3_scale(fr_dvec3_add(a, b), 0.5);
}

// False for NaN too.
static inline bool fr_dvec3_fits_float(fr_dvec3 v) {
    return fabs(v.x) <= FLT_MAX && fabs(v.y) <= FLT_MAX && fabs(v.z) <= FLT_MAX;
}

// Its length is twice the triangle's area.
static inline fr_dvec3 fr_dvec3_triangle_normal(fr_dvec3 a, fr_dvec3 b, fr_dvec3 c) {
    return fr_dvec3_cross(fr_dvec3_sub(b, a), fr_dvec3_sub(c, a));
}

// ---- Matrices -------------------------------------------------------------------------------------------------------

// Laid out as fr_mat4: m[4 * from + to] carries coordinate `from` into coordinate `to`.
typedef struct fr_dmat4 {
    double m[16];
} fr_dmat4;

static const fr_dmat4 fr_dmat4_identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};

static inline fr_dmat4 fr_dmat4_from(fr_mat4 matrix) {
    fr_dmat4 wide;
    for (int i = 0; i < 16; i++) {
        wide.m[i] = matrix.m[i];
    }
    return wide;
}

static inline bool fr_dmat4_equal(const fr_dmat4 *a, const fr_dmat4 *b) {
    bool equal = true;
    for (int i = 0; i < 16; i++) {
        equal &= a->m[i] == b->m[i];
    }
    return equal;
}

// False if any entry is NaN too.
static inline bool fr_dmat4_fits_float(const fr_dmat4 *matrix) {
    bool fits = true;
    for (int i = 0; i < 16; i++) {
        fits &= fabs(matrix->m[i]) <= FLT_MAX;
    }
    return fits;
}

// Where the matrix takes the x, y or z axis (0, 1 or 2). Axis 3 is its translation.
static inline fr_dvec3 fr_dmat4_axis(const fr_dmat4 *matrix, size_t axis) {
    return (fr_dvec3){matrix->m[4 * axis], matrix->m[4 * axis + 1], matrix->m[4 * axis + 2]};
}

// Whether it turns a right-handed frame into a left-handed one, and so reverses winding.
static inline bool fr_dmat4_mirrors(const fr_dmat4 *matrix) {
    const fr_dvec3 normal = fr_dvec3_cross(fr_dmat4_axis(matrix, 1), fr_dmat4_axis(matrix, 2));
    return fr_dvec3_dot(fr_dmat4_axis(matrix, 0), normal) < 0;
}

static inline fr_mat4 fr_mat4_from(fr_dmat4 matrix) {
    fr_mat4 narrow;
    for (int i = 0; i < 16; i++) {
        narrow.m[i] = (float)matrix.m[i];
    }
    return narrow;
}

static inline fr_dmat4 fr_dmat4_then(fr_dmat4 first, fr_dmat4 second) {
    fr_dmat4 both;
    for (size_t from = 0; from < 4; from++) {
        const double *image = &first.m[4 * from];
        for (size_t to = 0; to < 4; to++) {
            both.m[4 * from + to] = image[0] * second.m[to] + image[1] * second.m[4 + to] +
                                    image[2] * second.m[8 + to] + image[3] * second.m[12 + to];
        }
    }
    return both;
}

static inline fr_dvec3 fr_dmat4_transform_direction(fr_dmat4 matrix, fr_dvec3 d) {
    const double *m = matrix.m;
    return (fr_dvec3){
        d.x * m[0] + d.y * m[4] + d.z * m[8],
        d.x * m[1] + d.y * m[5] + d.z * m[9],
        d.x * m[2] + d.y * m[6] + d.z * m[10],
    };
}

// There is no divide: w is dropped.
static inline fr_dvec3 fr_dmat4_transform_point(fr_dmat4 matrix, fr_dvec3 p) {
    return fr_dvec3_add(fr_dmat4_transform_direction(matrix, p), (fr_dvec3){matrix.m[12], matrix.m[13], matrix.m[14]});
}

// The determinant of what is left without entry m[4 * axis + lane], with its sign. If `minus` is 1 instead of -1,
// every term is added. Stepping round from the entry reorders three lines by an even permutation.
static inline double fr_dmat4_cofactor(const fr_dmat4 *matrix, int axis, int lane, double minus) {
    const double *a = &matrix->m[4 * ((axis + 1) % 4)];
    const double *b = &matrix->m[4 * ((axis + 2) % 4)];
    const double *c = &matrix->m[4 * ((axis + 3) % 4)];
    const int i = (lane + 1) % 4;
    const int j = (lane + 2) % 4;
    const int k = (lane + 3) % 4;
    const double rest = a[i] * (b[j] * c[k] + minus * b[k] * c[j]) + a[j] * (b[k] * c[i] + minus * b[i] * c[k]) +
                        a[k] * (b[i] * c[j] + minus * b[j] * c[i]);
    return (axis + lane) % 2 ? minus * rest : rest;
}

// The determinant, with `minus` as above.
static inline double fr_dmat4_expand(const fr_dmat4 *matrix, double minus) {
    double sum = 0;
    for (int lane = 0; lane < 4; lane++) {
        sum += matrix->m[lane] * fr_dmat4_cofactor(matrix, 0, lane, minus);
    }
    return sum;
}

// ---- A camera's axes ------------------------------------------------------------------------------------------------

// Orthonormal and right-handed. The camera looks along -back.
typedef struct fr_basis {
    fr_dvec3 right, up, back;
} fr_basis;

// Two unit vectors count as parallel below this sine, where rounding alone would steer their cross product.
#define FR_PARALLEL_SINE 1e-12

// The axes with `back` (of unit length) as given and `right` as near as it allows.
static inline fr_basis fr_basis_from_back_and_right(fr_dvec3 back, fr_dvec3 right) {
    const fr_dvec3 up = fr_dvec3_normalize(fr_dvec3_cross(back, right));
    return (fr_basis){.right = fr_dvec3_cross(up, back), .up = up, .back = back};
}

// The front view of a world with this `up` (+Y if zero): right is X made level, or Y if up lies along X.
static inline fr_basis fr_basis_front(fr_dvec3 up) {
    up = fr_dvec3_is_zero(up) ? (fr_dvec3){0, 1, 0} : fr_dvec3_normalize(up);
    fr_dvec3 back = fr_dvec3_cross((fr_dvec3){1, 0, 0}, up);
    if (fr_dvec3_length(back) < FR_PARALLEL_SINE) {
        back = fr_dvec3_cross((fr_dvec3){0, 1, 0}, up);
    }
    back = fr_dvec3_normalize(back);
    return (fr_basis){.right = fr_dvec3_cross(up, back), .up = up, .back = back};
}

// Looking straight up or down keeps the front view's right, and a zero `forward` gives the front view itself.
static inline fr_basis fr_basis_looking(fr_dvec3 forward, fr_dvec3 up) {
    const fr_basis front = fr_basis_front(up);
    if (fr_dvec3_is_zero(forward)) {
        return front;
    }
    const fr_dvec3 back = fr_dvec3_normalize(fr_dvec3_scale(forward, -1));
    const fr_dvec3 right = fr_dvec3_cross(front.up, back);
    return fr_basis_from_back_and_right(back, fr_dvec3_length(right) < FR_PARALLEL_SINE ? front.right : right);
}

// A direction's coordinates along the axes, and back again.
static inline fr_dvec3 fr_basis_to_local(fr_basis axes, fr_dvec3 world) {
    return (fr_dvec3){fr_dvec3_dot(world, axes.right), fr_dvec3_dot(world, axes.up), fr_dvec3_dot(world, axes.back)};
}

static inline fr_dvec3 fr_basis_to_world(fr_basis axes, fr_dvec3 local) {
    const fr_dvec3 across = fr_dvec3_add_scaled(fr_dvec3_scale(axes.right, local.x), axes.up, local.y);
    return fr_dvec3_add_scaled(across, axes.back, local.z);
}

// The cofactors of the upper 3x3, which are its inverse transpose times its determinant. They are not orthonormal, but
// fr_basis_to_world carries a normal by them, even where there is no inverse.
static inline fr_basis fr_dmat4_normal_axes(const fr_dmat4 *matrix) {
    const fr_dvec3 x = fr_dmat4_axis(matrix, 0);
    const fr_dvec3 y = fr_dmat4_axis(matrix, 1);
    const fr_dvec3 z = fr_dmat4_axis(matrix, 2);
    return (fr_basis){fr_dvec3_cross(y, z), fr_dvec3_cross(z, x), fr_dvec3_cross(x, y)};
}

// The matrix that gives a point's coordinates along the axes, measured from `eye`.
static inline fr_dmat4 fr_basis_world_to_local(fr_basis axes, fr_dvec3 eye) {
    const fr_dvec3 shift = fr_basis_to_local(axes, eye);
    return (fr_dmat4){{
        axes.right.x, axes.up.x, axes.back.x, 0, //
        axes.right.y, axes.up.y, axes.back.y, 0, //
        axes.right.z, axes.up.z, axes.back.z, 0, //
        -shift.x, -shift.y, -shift.z, 1,         //
    }};
}

#endif
