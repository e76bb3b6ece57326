// Frusta's entries. This file has the peers' flags, as a user's would; the library has its own, for any x86-64.
#include "contest.h"
#include "frusta/batch.h"

#define LIBRARY FRUSTA

#define PROJECT                                                                                                        \
    fr_batch_project(in->context, in->convention, in->viewport, in->to_clip, in->points, count, out->vec3s, NULL)
#define CULL_BOXES fr_batch_cull_aabbs(in->context, &in->frustum, in->boxes, count, out->truths)
#define CULL_SPHERES fr_batch_cull_spheres(in->context, &in->frustum, in->spheres, count, out->truths)

WHOLE(transform_points, fr_batch_transform_points(in->context, in->model, in->points, count, out->vec3s))
WHOLE(transform_directions, fr_batch_transform_directions(in->context, in->model, in->points, count, out->vec3s))
WHOLE(transform_points_to_clip, fr_batch_transform_to_clip(in->context, in->to_clip, in->points, count, out->vec4s))
WHOLE(project_points, PROJECT)
WHOLE(cull_boxes, CULL_BOXES)
WHOLE(cull_spheres, CULL_SPHERES)
WHOLE(multiply_by_one, fr_batch_then(in->context, in->models, in->to_clip, count, out->mat4s))
WHOLE(multiply_pairs, fr_batch_then_pairs(in->context, in->models, in->cameras, count, out->mat4s))

WHOLE(project_points_rewritten, PROJECT)
WHOLE(cull_boxes_rewritten, CULL_BOXES)
WHOLE(cull_spheres_rewritten, CULL_SPHERES)

SINGLE(vec3_dot, out->scalars[i] = fr_vec3_dot(in->points[i], in->scales[i]))
SINGLE(vec3_cross, out->vec3s[i] = fr_vec3_cross(in->points[i], in->scales[i]))
SINGLE(vec3_length, out->scalars[i] = fr_vec3_length(in->points[i]))
SINGLE(vec3_normalize, out->vec3s[i] = fr_vec3_normalize(in->points[i]))
SINGLE(vec4_normalize, out->vec4s[i] = fr_vec4_normalize(in->vectors[i]))

SINGLE(mat4_product, out->mat4s[i] = fr_mat4_then(in->models[i], in->cameras[i]))
SINGLE(mat4_transpose, out->mat4s[i] = fr_mat4_transpose(in->cameras[i]))
SINGLE(mat4_determinant, out->scalars[i] = fr_mat4_determinant(in->cameras[i]))
SINGLE(mat4_inverse, out->mat4s[i] = fr_mat4_inverse(in->cameras[i], NULL))
SINGLE(mat3_product, out->mat3s[i] = fr_mat3_then(in->linears[0][i], in->linears[1][i]))
SINGLE(mat3_inverse, out->mat3s[i] = fr_mat3_inverse(in->linears[0][i], NULL))
SINGLE(transform_vec4, out->vec4s[i] = fr_mat4_transform(in->cameras[i], in->vectors[i]))
SINGLE(transform_point, out->vec3s[i] = fr_mat4_transform_point(in->models[i], in->points[i]))
SINGLE(transform_direction, out->vec3s[i] = fr_mat4_transform_direction(in->models[i], in->points[i]))
SINGLE(rotation_about_axis, out->mat4s[i] = fr_mat4_rotation(in->points[i], in->angles[i]))
SINGLE(compose, out->mat4s[i] = fr_mat4_compose(in->points[i], in->quats[0][i], in->scales[i]))
SINGLE(decompose, out->quats[i] = fr_mat4_decompose(in->models[i], NULL).rotation)

SINGLE(quat_product, out->quats[i] = fr_quat_multiply(in->quats[0][i], in->quats[1][i]))
SINGLE(quat_normalize, out->quats[i] = fr_quat_normalize(in->quats[0][i]))
SINGLE(quat_inverse, out->quats[i] = fr_quat_inverse(in->quats[0][i]))
SINGLE(quat_rotate, out->vec3s[i] = fr_quat_rotate(in->quats[0][i], in->points[i]))
SINGLE(quat_from_axis_angle, out->quats[i] = fr_quat_from_axis_angle(in->points[i], in->angles[i]))
SINGLE(quat_between, out->quats[i] = fr_quat_between(in->points[i], in->scales[i]))
SINGLE(quat_to_matrix, out->mat4s[i] = fr_quat_to_mat4(in->quats[0][i]))
SINGLE(quat_from_matrix, out->quats[i] = fr_quat_from_mat4(in->rotations[i]))
SINGLE(quat_lerp, out->quats[i] = fr_quat_lerp(in->quats[0][i], in->quats[1][i], in->fractions[i]))
SINGLE(quat_slerp, out->quats[i] = fr_quat_slerp(in->quats[0][i], in->quats[1][i], in->fractions[i]))

SINGLE(look_at, out->mat4s[i] = fr_look_at(in->convention, in->points[i], in->scales[i], in->axes[0][i], NULL))
SINGLE(perspective, const fr_vec3 s = in->scales[i];
       out->mat4s[i] = fr_perspective(in->convention, s.x, s.y, in->fractions[i], s.z + 50, NULL))
SINGLE(orthographic, const fr_vec3 s = in->scales[i];
       out->mat4s[i] = fr_orthographic(in->convention, s.x, s.y, in->fractions[i], s.z + 50, NULL))
SINGLE(project, fr_project(in->convention, in->viewport, in->cameras[i], in->points[i], &out->vec3s[i]))
SINGLE(unproject, fr_unproject(in->convention, in->viewport, in->cameras[i], in->windows[i], &out->vec3s[i]))

SINGLE(frustum_planes, out->frusta[i] = fr_frustum_from_matrix(in->convention, in->cameras[i]))
SINGLE(frustum_box, out->truths[i] = fr_frustum_intersects_aabb(&in->frustum, in->boxes[i]))
SINGLE(frustum_sphere, out->truths[i] = fr_frustum_intersects_sphere(&in->frustum, in->spheres[i]))
SINGLE(box_transform, out->boxes[i] = fr_aabb_transform(in->models[i], in->boxes[i]))
SINGLE(box_box, out->truths[i] = fr_aabb_intersects_aabb(in->boxes[i], in->boxes[i + FEW]))
SINGLE(sphere_sphere, out->truths[i] = fr_sphere_intersects_sphere(in->spheres[i], in->spheres[i + FEW]))
SINGLE(ray_triangle, const fr_vec3 *v = in->triangles[i]; float t;
       out->scalars[i] = fr_ray_intersects_triangle(in->rays[i], v[0], v[1], v[2], &t, NULL) ? t : -1)
