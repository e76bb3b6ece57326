// The loops behind frusta/batch.h. kernels/ has their one source, which is compiled for each instruction set.
#ifndef FRUSTA_BATCH_KERNELS_H
#define FRUSTA_BATCH_KERNELS_H

#include "base/isa.h"
#include "frusta/math.h"
#include "math/window.h"

typedef struct fr_transform_kernels {
    void (*affine)(const fr_mat4 *matrix, bool translate, const fr_vec3 *points, size_t count, fr_vec3 *results);
    void (*to_clip)(const fr_mat4 *to_clip, const fr_vec3 *points, size_t count, fr_vec4 *clip);
    size_t (*to_window)(const fr_mat4 *to_clip, fr_window_map map, const fr_vec3 *points, size_t count, fr_vec3 *window,
                        bool *placed);
} fr_transform_kernels;

typedef struct fr_cull_kernels {
    size_t (*boxes)(const fr_frustum *frustum, const fr_aabb *boxes, size_t count, bool *visible);
    size_t (*spheres)(const fr_frustum *frustum, const fr_sphere *spheres, size_t count, bool *visible);
} fr_cull_kernels;

typedef struct fr_multiply_kernels {
    void (*by_one)(const fr_mat4 *firsts, const fr_mat4 *second, size_t count, fr_mat4 *results);
    void (*pairs)(const fr_mat4 *firsts, const fr_mat4 *seconds, size_t count, fr_mat4 *results);
} fr_multiply_kernels;

FR_DECLARE_PER_ISA(fr_transform_kernels, fr_transform_kernels);
FR_DECLARE_PER_ISA(fr_cull_kernels, fr_cull_kernels);
FR_DECLARE_PER_ISA(fr_multiply_kernels, fr_multiply_kernels);

#endif
