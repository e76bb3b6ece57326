// The math over arrays, on the widest vectors that the CPU has.
//
// - The context only chooses the instruction set. The work is done on the calling thread, and nothing is allocated.
// - `count` may be anything, and if it is 0 the arrays may be NULL. They need no padding and no special alignment.
// - A result may replace its input of the same type. Arrays must not overlap in any other way.
// - The results are the same bytes on every instruction set, but for which NaN a NaN is.
// - They are those of the single call named, with each multiply and add fused. So a coordinate, or a distance from a
//   plane, differs from the single call's by at most 4 FLT_EPSILON times the sum of its terms' magnitudes, and only a
//   shape that near to touching a plane, or a point that near to w = 0, can be judged differently.
#ifndef FRUSTA_BATCH_H
#define FRUSTA_BATCH_H

#include "frusta/math.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Points and directions ------------------------------------------------------------------------------------------

// fr_mat4_transform_point.
FR_API void fr_batch_transform_points(const fr_context *context, fr_mat4 matrix, const fr_vec3 *points, size_t count,
                                      fr_vec3 *results);
// fr_mat4_transform_direction.
FR_API void fr_batch_transform_directions(const fr_context *context, fr_mat4 matrix, const fr_vec3 *directions,
                                          size_t count, fr_vec3 *results);
// fr_mat4_transform_to_clip.
FR_API void fr_batch_transform_to_clip(const fr_context *context, fr_mat4 to_clip, const fr_vec3 *points, size_t count,
                                       fr_vec4 *clip);

// fr_project. Returns how many points have a place, and says which in `placed`, unless that is NULL. The others get
// zeros.
FR_API size_t fr_batch_project(const fr_context *context, fr_convention convention, fr_viewport viewport,
                               fr_mat4 to_clip, const fr_vec3 *points, size_t count, fr_vec3 *window, bool *placed);

// ---- Culling --------------------------------------------------------------------------------------------------------

// fr_frustum_intersects_aabb and fr_frustum_intersects_sphere. Both return how many shapes are visible, and say which
// in `visible`, unless that is NULL.
FR_API size_t fr_batch_cull_aabbs(const fr_context *context, const fr_frustum *frustum, const fr_aabb *boxes,
                                  size_t count, bool *visible);
FR_API size_t fr_batch_cull_spheres(const fr_context *context, const fr_frustum *frustum, const fr_sphere *spheres,
                                    size_t count, bool *visible);

// ---- Matrices -------------------------------------------------------------------------------------------------------

// fr_mat4_then(firsts[i], second): many models' matrices, then one camera's.
FR_API void fr_batch_then(const fr_context *context, const fr_mat4 *firsts, fr_mat4 second, size_t count,
                          fr_mat4 *results);
// fr_mat4_then(firsts[i], seconds[i]): a skin's inverse bind matrices, then its joints'.
FR_API void fr_batch_then_pairs(const fr_context *context, const fr_mat4 *firsts, const fr_mat4 *seconds, size_t count,
                                fr_mat4 *results);

#ifdef __cplusplus
}
#endif

#endif
