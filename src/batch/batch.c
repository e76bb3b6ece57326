// Hands each call to the kernel for the context's instruction set.
#include "frusta/batch.h"

#include "base/context.h"
#include "batch/kernels.h"

void fr_batch_transform_points(const fr_context *context, fr_mat4 matrix, const fr_vec3 *points, size_t count,
                               fr_vec3 *results) {
    FR_PICK_ISA(fr_transform_kernels, context->isa)->affine(&matrix, true, points, count, results);
}

void fr_batch_transform_directions(const fr_context *context, fr_mat4 matrix, const fr_vec3 *directions, size_t count,
                                   fr_vec3 *results) {
    FR_PICK_ISA(fr_transform_kernels, context->isa)->affine(&matrix, false, directions, count, results);
}

void fr_batch_transform_to_clip(const fr_context *context, fr_mat4 to_clip, const fr_vec3 *points, size_t count,
                                fr_vec4 *clip) {
    FR_PICK_ISA(fr_transform_kernels, context->isa)->to_clip(&to_clip, points, count, clip);
}

size_t fr_batch_project(const fr_context *context, fr_convention convention, fr_viewport viewport, fr_mat4 to_clip,
                        const fr_vec3 *points, size_t count, fr_vec3 *window, bool *placed) {
    const fr_window_map map = fr_window_map_of(convention, viewport);
    return FR_PICK_ISA(fr_transform_kernels, context->isa)->to_window(&to_clip, map, points, count, window, placed);
}

size_t fr_batch_cull_aabbs(const fr_context *context, const fr_frustum *frustum, const fr_aabb *boxes, size_t count,
                           bool *visible) {
    return FR_PICK_ISA(fr_cull_kernels, context->isa)->boxes(frustum, boxes, count, visible);
}

size_t fr_batch_cull_spheres(const fr_context *context, const fr_frustum *frustum, const fr_sphere *spheres,
                             size_t count, bool *visible) {
    return FR_PICK_ISA(fr_cull_kernels, context->isa)->spheres(frustum, spheres, count, visible);
}

void fr_batch_then(const fr_context *context, const fr_mat4 *firsts, fr_mat4 second, size_t count, fr_mat4 *results) {
    FR_PICK_ISA(fr_multiply_kernels, context->isa)->by_one(firsts, &second, count, results);
}

void fr_batch_then_pairs(const fr_context *context, const fr_mat4 *firsts, const fr_mat4 *seconds, size_t count,
                         fr_mat4 *results) {
    FR_PICK_ISA(fr_multiply_kernels, context->isa)->pairs(firsts, seconds, count, results);
}
