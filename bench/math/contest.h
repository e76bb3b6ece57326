// What the libraries share: the rows, their inputs, and the way to enter a row.
#ifndef FRUSTA_BENCH_MATH_CONTEST_H
#define FRUSTA_BENCH_MATH_CONTEST_H

#include "frusta/math.h"

#include <stdalign.h>

#ifdef __cplusplus
extern "C" {
#endif

// A row's inputs and results together fit a 32 KiB cache.
enum {
    MANY = 1024,
    FEW = 128,
};

// ROW(name, the kind of its results, how many)
#define ARRAY_ROWS(ROW)                                                                                                \
    ROW(transform_points, VEC3, MANY)                                                                                  \
    ROW(transform_directions, VEC3, MANY)                                                                              \
    ROW(transform_points_to_clip, VEC4, MANY)                                                                          \
    ROW(project_points, VEC3, MANY)                                                                                    \
    ROW(cull_boxes, TRUTH, MANY)                                                                                       \
    ROW(cull_spheres, TRUTH, MANY)                                                                                     \
    ROW(multiply_by_one, MAT4, FEW)                                                                                    \
    ROW(multiply_pairs, MAT4, FEW)

// The same work, where the peer's side is not a call but a loop written for the compiler to vectorize.
#define REWRITTEN_ROWS(ROW)                                                                                            \
    ROW(project_points_rewritten, VEC3, MANY)                                                                          \
    ROW(cull_boxes_rewritten, TRUTH, MANY)                                                                             \
    ROW(cull_spheres_rewritten, TRUTH, MANY)

#define SINGLE_ROWS(ROW)                                                                                               \
    ROW(vec3_dot, SCALAR, FEW)                                                                                         \
    ROW(vec3_cross, VEC3, FEW)                                                                                         \
    ROW(vec3_length, SCALAR, FEW)                                                                                      \
    ROW(vec3_normalize, VEC3, FEW)                                                                                     \
    ROW(vec4_normalize, VEC4, FEW)                                                                                     \
    ROW(mat4_product, MAT4, FEW)                                                                                       \
    ROW(mat4_transpose, MAT4, FEW)                                                                                     \
    ROW(mat4_determinant, SCALAR, FEW)                                                                                 \
    ROW(mat4_inverse, MAT4, FEW)                                                                                       \
    ROW(mat3_product, MAT3, FEW)                                                                                       \
    ROW(mat3_inverse, MAT3, FEW)                                                                                       \
    ROW(transform_vec4, VEC4, FEW)                                                                                     \
    ROW(transform_point, VEC3, FEW)                                                                                    \
    ROW(transform_direction, VEC3, FEW)                                                                                \
    ROW(rotation_about_axis, MAT4, FEW)                                                                                \
    ROW(compose, MAT4, FEW)                                                                                            \
    ROW(decompose, QUAT, FEW)                                                                                          \
    ROW(quat_product, QUAT, FEW)                                                                                       \
    ROW(quat_normalize, QUAT, FEW)                                                                                     \
    ROW(quat_inverse, QUAT, FEW)                                                                                       \
    ROW(quat_rotate, VEC3, FEW)                                                                                        \
    ROW(quat_from_axis_angle, QUAT, FEW)                                                                               \
    ROW(quat_between, QUAT, FEW)                                                                                       \
    ROW(quat_to_matrix, MAT4, FEW)                                                                                     \
    ROW(quat_from_matrix, QUAT, FEW)                                                                                   \
    ROW(quat_lerp, QUAT, FEW)                                                                                          \
    ROW(quat_slerp, QUAT, FEW)                                                                                         \
    ROW(look_at, MAT4, FEW)                                                                                            \
    ROW(perspective, MAT4, FEW)                                                                                        \
    ROW(orthographic, MAT4, FEW)                                                                                       \
    ROW(project, VEC3, FEW)                                                                                            \
    ROW(unproject, VEC3, FEW)                                                                                          \
    ROW(frustum_planes, FRUSTUM, FEW)                                                                                  \
    ROW(frustum_box, TRUTH, MANY)                                                                                      \
    ROW(frustum_sphere, TRUTH, MANY)                                                                                   \
    ROW(box_transform, BOX, FEW)                                                                                       \
    ROW(box_box, TRUTH, FEW)                                                                                           \
    ROW(sphere_sphere, TRUTH, FEW)                                                                                     \
    ROW(ray_triangle, SCALAR, FEW)

#define ALL_ROWS(ROW) ARRAY_ROWS(ROW) REWRITTEN_ROWS(ROW) SINGLE_ROWS(ROW)

#define ROW_ID(name, kind, count) ROW_##name,
typedef enum row_id {
    ALL_ROWS(ROW_ID) ROW_COUNT
} row_id;

// Everything is under OpenGL's conventions, which are the peers' defaults.
typedef struct inputs {
    alignas(64) fr_vec3 points[MANY]; // all ahead of the camera
    fr_aabb boxes[MANY];              // about half in view, in no order
    fr_sphere spheres[MANY];          // likewise
    fr_mat4 models[FEW], rotations[FEW], cameras[FEW];
    fr_mat3 linears[2][FEW];
    fr_vec4 vectors[FEW];
    fr_quat quats[2][FEW];
    fr_vec3 axes[2][FEW]; // of unit length
    fr_vec3 scales[FEW], windows[FEW], triangles[FEW][3];
    fr_ray rays[FEW];
    float angles[FEW], fractions[FEW];
    fr_mat4 model, view, projection, to_clip;
    fr_frustum frustum;
    fr_viewport viewport;
    fr_convention convention;
    const fr_context *context;
} inputs;

typedef union results {
    alignas(64) float scalars[MANY];
    bool truths[MANY];
    fr_vec3 vec3s[MANY];
    fr_vec4 vec4s[MANY];
    fr_quat quats[FEW];
    fr_mat3 mat3s[FEW];
    fr_mat4 mat4s[FEW];
    fr_aabb boxes[FEW];
    fr_frustum frusta[FEW];
} results;

void make_inputs(inputs *in);

typedef enum library {
    FRUSTA,
    CGLM,
    GLM,
    GLM_ESTIMATE, // a form that is less exact by design
    LIBRARY_COUNT,
} library;

typedef void work(inputs *__restrict in, results *__restrict out, size_t count);

// A library may enter a row in several forms, and its fastest counts.
void enter(library who, row_id id, work *run);

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

// These define a form of a row for the LIBRARY of the file that they are in, and enter it.

#define WHOLE(row, ...)                                                                                                \
    __attribute__((aligned(64))) static void JOIN(row##_, __LINE__)(inputs *__restrict in, results *__restrict out,    \
                                                                    size_t count) {                                    \
        __VA_ARGS__;                                                                                                   \
    }                                                                                                                  \
    __attribute__((constructor)) static void JOIN(enter_##row, __LINE__)(void) {                                       \
        enter(LIBRARY, ROW_##row, JOIN(row##_, __LINE__));                                                             \
    }

// A loop over `i`, which the compiler is free to vectorize.
#define LOOP(row, ...)                                                                                                 \
    WHOLE(                                                                                                             \
        row, for (size_t i = 0; i < count; i++) { __VA_ARGS__; })

// The compiler may inline each call, but can neither merge it with the next nor lift work out of the loop.
#define SINGLE(row, ...) LOOP(row, __VA_ARGS__; __asm__ volatile("" : : "r"(in), "r"(out) : "memory"))

#ifdef __cplusplus
}
#endif

#endif
