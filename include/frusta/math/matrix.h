// Matrix arithmetic, and what a matrix does to points, directions and normals.
#ifndef FRUSTA_MATH_MATRIX_H
#define FRUSTA_MATH_MATRIX_H

#include "frusta/math/detail_inverse.h"
#include "frusta/math/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Layouts --------------------------------------------------------------------------------------------------------

// "Row-major" and "column-major" say nothing until the side of the vector is known too, so these name the outcome.
typedef enum fr_layout {
    // As fr_mat4: column vectors stored by columns (GLM, glTF), or row vectors stored by rows (XNA, DirectXMath).
    FR_LAYOUT_TRANSLATION_AT_12 = 1,
    // The transpose, with the translation at 3, 7 and 11: column vectors stored by rows (NumPy, OpenCV, textbooks).
    FR_LAYOUT_TRANSLATION_AT_3,
} fr_layout;

// An unknown layout loads and stores zeros. A 3x3 matrix is laid out as the upper left of a 4x4 one.
FR_API fr_mat3 fr_mat3_load(const float source[9], fr_layout layout);
FR_API fr_mat4 fr_mat4_load(const float source[16], fr_layout layout);
FR_API void fr_mat3_store(fr_mat3 matrix, float destination[9], fr_layout layout);
FR_API void fr_mat4_store(fr_mat4 matrix, float destination[16], fr_layout layout);

// ---- 3x3 ------------------------------------------------------------------------------------------------------------

// The matrix that sends the X, Y and Z axes to these.
static inline fr_mat3 fr_mat3_from_axes(fr_vec3 x, fr_vec3 y, fr_vec3 z) {
    const fr_mat3 result = {{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}};
    return result;
}

static inline fr_mat3 fr_mat3_identity(void) {
    const fr_mat3 result = {{1, 0, 0, 0, 1, 0, 0, 0, 1}};
    return result;
}

// Drops the translation and the projection.
static inline fr_mat3 fr_mat3_from_mat4(fr_mat4 matrix) {
    const float *m = matrix.m;
    const fr_mat3 result = {{m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]}};
    return result;
}

static inline fr_mat3 fr_mat3_transpose(fr_mat3 matrix) {
    const float *m = matrix.m;
    const fr_mat3 result = {{m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]}};
    return result;
}

static inline fr_vec3 fr_mat3_transform(fr_mat3 matrix, fr_vec3 v) {
    const float *m = matrix.m;
    return fr_vec3_make(v.x * m[0] + v.y * m[3] + v.z * m[6], v.x * m[1] + v.y * m[4] + v.z * m[7],
                        v.x * m[2] + v.y * m[5] + v.z * m[8]);
}

// The transform that does `first`, then `second`.
static inline fr_mat3 fr_mat3_then(fr_mat3 first, fr_mat3 second) {
    const float *m = first.m;
    return fr_mat3_from_axes(fr_mat3_transform(second, fr_vec3_make(m[0], m[1], m[2])),
                             fr_mat3_transform(second, fr_vec3_make(m[3], m[4], m[5])),
                             fr_mat3_transform(second, fr_vec3_make(m[6], m[7], m[8])));
}

static inline float fr_mat3_determinant(fr_mat3 matrix) {
    const float *m = matrix.m;
    return m[0] * (m[4] * m[8] - m[5] * m[7]) + m[1] * (m[5] * m[6] - m[3] * m[8]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
}

// ---- 4x4 ------------------------------------------------------------------------------------------------------------

static inline fr_mat4 fr_mat4_identity(void) {
    const fr_mat4 result = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    return result;
}

static inline fr_mat4 fr_mat4_from_mat3(fr_mat3 matrix) {
    const float *m = matrix.m;
    const fr_mat4 result = {{m[0], m[1], m[2], 0, m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, 0, 0, 0, 1}};
    return result;
}

FR_DETAIL_INLINE fr_mat4 fr_mat4_transpose(fr_mat4 matrix) {
    const float *m = matrix.m;
    const fr_mat4 result = {
        {m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14], m[3], m[7], m[11], m[15]}};
    return result;
}

FR_DETAIL_INLINE fr_vec4 fr_mat4_transform(fr_mat4 matrix, fr_vec4 v) {
    const float *m = matrix.m;
#if defined(FR_DETAIL_VECTORS)
    const fr_detail_float4 sum = v.x * fr_detail_load(m) + v.y * fr_detail_load(m + 4) + v.z * fr_detail_load(m + 8) +
                                 v.w * fr_detail_load(m + 12);
    return fr_vec4_make(sum[0], sum[1], sum[2], sum[3]);
#else
    return fr_vec4_make(
        v.x * m[0] + v.y * m[4] + v.z * m[8] + v.w * m[12], v.x * m[1] + v.y * m[5] + v.z * m[9] + v.w * m[13],
        v.x * m[2] + v.y * m[6] + v.z * m[10] + v.w * m[14], v.x * m[3] + v.y * m[7] + v.z * m[11] + v.w * m[15]);
#endif
}

// The transform that does `first`, then `second`.
FR_DETAIL_INLINE fr_mat4 fr_mat4_then(fr_mat4 first, fr_mat4 second) {
    // Each four floats of `first` are where it sends an axis, so the product sends those on through `second`.
#if defined(FR_DETAIL_VECTORS) && defined(__AVX__)
    // Two axes at a time, since sixteen multiplications of four lanes take half as long again as cglm's product.
    typedef float two_axes __attribute__((vector_size(32)));
    const fr_detail_float4x4 s = fr_detail_axes(second);
    fr_detail_float4 both[4];
    for (int i = 0; i < 4; i += 2) {
        two_axes v;
        memcpy(&v, first.m + 4 * i, sizeof v);
#define FR_DETAIL_TERM(axis, k)                                                                                        \
    (__builtin_shufflevector(v, v, k, k, k, k, 4 + (k), 4 + (k), 4 + (k), 4 + (k)) *                                   \
     __builtin_shufflevector(axis, axis, 0, 1, 2, 3, 0, 1, 2, 3))
        v = FR_DETAIL_TERM(s.x, 0) + FR_DETAIL_TERM(s.y, 1) + FR_DETAIL_TERM(s.z, 2) + FR_DETAIL_TERM(s.w, 3);
#undef FR_DETAIL_TERM
        both[i] = __builtin_shufflevector(v, v, 0, 1, 2, 3);
        both[i + 1] = __builtin_shufflevector(v, v, 4, 5, 6, 7);
    }
    const fr_detail_float4x4 axes = {both[0], both[1], both[2], both[3]};
    return fr_detail_matrix(axes);
#else
    const float *m = first.m;
    const fr_vec4 x = fr_mat4_transform(second, fr_vec4_make(m[0], m[1], m[2], m[3]));
    const fr_vec4 y = fr_mat4_transform(second, fr_vec4_make(m[4], m[5], m[6], m[7]));
    const fr_vec4 z = fr_mat4_transform(second, fr_vec4_make(m[8], m[9], m[10], m[11]));
    const fr_vec4 w = fr_mat4_transform(second, fr_vec4_make(m[12], m[13], m[14], m[15]));
    const fr_mat4 both = {{x.x, x.y, x.z, x.w, y.x, y.y, y.z, y.w, z.x, z.y, z.z, z.w, w.x, w.y, w.z, w.w}};
    return both;
#endif
}

FR_DETAIL_INLINE float fr_mat4_determinant(fr_mat4 matrix) {
    // Laplace's expansion, by the 2x2 minors of the first two axes and of the last two.
#if defined(FR_DETAIL_VECTORS)
    const fr_detail_float4x4 m = fr_detail_axes(matrix);
    const fr_detail_float4 xy = m.x * FR_DETAIL_YZX(m.y) - FR_DETAIL_YZX(m.x) * m.y;
    const fr_detail_float4 zw = m.z * FR_DETAIL_YZX(m.w) - FR_DETAIL_YZX(m.z) * m.w;
    const fr_detail_float4 terms =
        FR_DETAIL_YZX(xy) * (m.z * m.w[3] - m.w * m.z[3]) + FR_DETAIL_YZX(zw) * (m.x * m.y[3] - m.y * m.x[3]);
#else
    const float *m = matrix.m;
    float terms[3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        terms[i] = (m[j] * m[4 + k] - m[k] * m[4 + j]) * (m[8 + i] * m[15] - m[12 + i] * m[11]) +
                   (m[8 + j] * m[12 + k] - m[8 + k] * m[12 + j]) * (m[i] * m[7] - m[4 + i] * m[3]);
    }
#endif
    return terms[0] + terms[1] + terms[2];
}

// fr_mat4_inverse, always worked in double and rounded once: slower, and the same bits under any flags.
FR_API fr_mat4 fr_mat4_inverse_precise(fr_mat4 matrix, fr_error *error);

#if defined(FR_DETAIL_VECTORS)
// Takes the axes in registers, so that the quick paths need not keep a copy of the matrix for it.
static __attribute__((noinline, cold, unused)) fr_mat4 fr_detail_invert_precisely(fr_detail_float4 x,
                                                                                  fr_detail_float4 y,
                                                                                  fr_detail_float4 z,
                                                                                  fr_detail_float4 w, fr_error *error) {
    const fr_detail_float4x4 axes = {x, y, z, w};
    return fr_mat4_inverse_precise(fr_detail_matrix(axes), error);
}
#endif

// Fills in `error` and returns the zero matrix if the matrix is singular or not finite, or its inverse is too large
// for floats. Singular means that changing the last bits of the entries could make the determinant zero, so neither a
// small scale nor a large translation counts against a matrix. Where the compiler has vector types, a matrix that is
// far from singular is worked in floats, so the error grows with its condition number.
FR_DETAIL_INLINE fr_mat4 fr_mat4_inverse(fr_mat4 matrix, fr_error *error) {
#if defined(FR_DETAIL_VECTORS)
    const fr_detail_float4x4 axes = fr_detail_axes(matrix);
    fr_detail_float4x4 inverse;
    if (!fr_detail_invert(axes, &inverse)) {
        inverse = fr_detail_axes(fr_detail_invert_precisely(axes.x, axes.y, axes.z, axes.w, error));
    }
    return fr_detail_matrix(inverse);
#else
    return fr_mat4_inverse_precise(matrix, error);
#endif
}

// Works, and fails, as fr_mat4_inverse does.
FR_DETAIL_INLINE fr_mat3 fr_mat3_inverse(fr_mat3 matrix, fr_error *error) {
    const float *m = matrix.m;
    const fr_vec3 x = {m[0], m[1], m[2]};
    const fr_vec3 y = {m[3], m[4], m[5]};
    const fr_vec3 z = {m[6], m[7], m[8]};
    // The rows of the inverse are the axes' cross products over their triple product.
    const fr_vec3 yz = fr_vec3_cross(y, z);
    const fr_vec3 zx = fr_vec3_cross(z, x);
    const fr_vec3 xy = fr_vec3_cross(x, y);
    const float determinant = yz.z * x.z + yz.x * x.x + yz.y * x.y;
    // The determinant is at most the product of the axes' lengths. Cancellation must leave 1/500 of that.
    const fr_vec3 squares = {fr_vec3_dot(x, x), fr_vec3_dot(y, y), fr_vec3_dot(z, z)};
    if (!FR_DETAIL_LIKELY(determinant * determinant > 4e-6F * squares.x * squares.y * squares.z + 1e-24F &&
                          squares.x + squares.y + squares.z < 1e12F)) {
        return fr_mat3_from_mat4(fr_mat4_inverse_precise(fr_mat4_from_mat3(matrix), error));
    }
    const float factor = 1 / determinant;
    const fr_vec3 zero = {0, 0, 0}; // adding it turns -0 into 0
    return fr_mat3_transpose(fr_mat3_from_axes(fr_vec3_add(fr_vec3_scale(yz, factor), zero),
                                               fr_vec3_add(fr_vec3_scale(zx, factor), zero),
                                               fr_vec3_add(fr_vec3_scale(xy, factor), zero)));
}

// The inverse transpose of the upper left, which keeps normals perpendicular to their surfaces. Fails as the inverse
// does.
FR_API fr_mat3 fr_mat4_normal_matrix(fr_mat4 matrix, fr_error *error);

// ---- Points, directions and normals ---------------------------------------------------------------------------------

// Keeps w, and does not divide.
FR_DETAIL_INLINE fr_vec4 fr_mat4_transform_to_clip(fr_mat4 matrix, fr_vec3 point) {
    return fr_mat4_transform(matrix, fr_vec4_make(point.x, point.y, point.z, 1));
}

// Ignores the translation.
FR_DETAIL_INLINE fr_vec3 fr_mat4_transform_direction(fr_mat4 matrix, fr_vec3 direction) {
    return fr_mat3_transform(fr_mat3_from_mat4(matrix), direction);
}

// For a matrix without perspective: w is dropped.
FR_DETAIL_INLINE fr_vec3 fr_mat4_transform_point(fr_mat4 matrix, fr_vec3 point) {
    const float *m = matrix.m;
    return fr_vec3_make(m[12] + point.x * m[0] + point.y * m[4] + point.z * m[8],
                        m[13] + point.x * m[1] + point.y * m[5] + point.z * m[9],
                        m[14] + point.x * m[2] + point.y * m[6] + point.z * m[10]);
}

// Divides by w. A point at or behind the eye (w <= 0) has no projection, and gives false and zero.
FR_DETAIL_INLINE bool fr_mat4_project_point(fr_mat4 matrix, fr_vec3 point, fr_vec3 *projected) {
    const fr_vec4 clip = fr_mat4_transform_to_clip(matrix, point);
    const bool ahead = clip.w > 0;
    *projected = ahead ? fr_vec3_make(clip.x / clip.w, clip.y / clip.w, clip.z / clip.w) : fr_vec3_make(0, 0, 0);
    return ahead;
}

// The unit normal of the transformed surface, on the same side of it even through a mirror. It needs no inverse, so a
// zero scale is fine; a surface squashed to a line gives zero. For many normals, use fr_mat4_normal_matrix.
FR_API fr_vec3 fr_mat4_transform_normal(fr_mat4 matrix, fr_vec3 normal);

// Where a model's or a camera's own right, up or forward points once `to_world` has placed it, scale included.
static inline fr_vec3 fr_mat4_axis(fr_convention convention, fr_mat4 to_world, fr_direction direction) {
    return fr_mat4_transform_direction(to_world, fr_vec3_direction(convention, direction));
}

// Where the origin goes: the translation.
static inline fr_vec3 fr_mat4_origin(fr_mat4 matrix) {
    return fr_vec3_make(matrix.m[12], matrix.m[13], matrix.m[14]);
}

#ifdef __cplusplus
}
#endif

#endif
