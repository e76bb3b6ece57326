// cglm's entries: its inline functions, on arrays aligned as its SSE and AVX paths need.
#include "contest.h"

#include <cglm/cglm.h>

#define LIBRARY CGLM

#define V(value) ((float *)&(value))
#define M3(value) ((vec3 *)&(value))
#define M4(value) ((vec4 *)&(value))

// cglm has no such test, so this follows its glm_aabb_frustum.
static inline bool sphere_in_frustum(vec4 sphere, vec4 planes[6]) {
    for (int i = 0; i < 6; i++) {
        if (glm_vec3_dot(planes[i], sphere) + planes[i][3] < -sphere[3]) {
            return false;
        }
    }
    return true;
}

static inline void to_clip(mat4 matrix, vec3 point, vec4 clip) {
    glm_mat4_mulv(matrix, (vec4){point[0], point[1], point[2], 1}, clip);
}

static inline void compose(vec3 translation, versor rotation, vec3 scale, mat4 result) {
    glm_quat_mat4(rotation, result);
    glm_scale(result, scale);
    glm_vec3_copy(translation, result[3]);
}

static inline void decompose(mat4 matrix, versor result) {
    vec4 translation;
    mat4 rotation;
    vec3 scale;
    glm_decompose(matrix, translation, rotation, scale);
    glm_mat4_quat(rotation, result);
}

static inline void between(vec3 from, vec3 to, versor result) {
    vec3 a;
    vec3 b;
    glm_vec3_normalize_to(from, a);
    glm_vec3_normalize_to(to, b);
    glm_quat_from_vecs(a, b, result);
}

LOOP(transform_points, glm_mat4_mulv3(M4(in->model), V(in->points[i]), 1, V(out->vec3s[i])))
LOOP(transform_directions, glm_mat4_mulv3(M4(in->model), V(in->points[i]), 0, V(out->vec3s[i])))
LOOP(transform_points_to_clip, to_clip(M4(in->to_clip), V(in->points[i]), V(out->vec4s[i])))
LOOP(project_points, glm_project(V(in->points[i]), M4(in->to_clip), V(in->viewport), V(out->vec3s[i])))
LOOP(cull_boxes, out->truths[i] = glm_aabb_frustum(M3(in->boxes[i]), M4(in->frustum)))
LOOP(cull_spheres, out->truths[i] = sphere_in_frustum(V(in->spheres[i]), M4(in->frustum)))
LOOP(multiply_by_one, glm_mat4_mul(M4(in->to_clip), M4(in->models[i]), M4(out->mat4s[i])))
LOOP(multiply_pairs, glm_mat4_mul(M4(in->cameras[i]), M4(in->models[i]), M4(out->mat4s[i])))

SINGLE(vec3_dot, out->scalars[i] = glm_vec3_dot(V(in->points[i]), V(in->scales[i])))
SINGLE(vec3_cross, glm_vec3_cross(V(in->points[i]), V(in->scales[i]), V(out->vec3s[i])))
SINGLE(vec3_length, out->scalars[i] = glm_vec3_norm(V(in->points[i])))
SINGLE(vec3_normalize, glm_vec3_normalize_to(V(in->points[i]), V(out->vec3s[i])))
SINGLE(vec4_normalize, glm_vec4_normalize_to(V(in->vectors[i]), V(out->vec4s[i])))

SINGLE(mat4_product, glm_mat4_mul(M4(in->cameras[i]), M4(in->models[i]), M4(out->mat4s[i])))
SINGLE(mat4_transpose, glm_mat4_transpose_to(M4(in->cameras[i]), M4(out->mat4s[i])))
SINGLE(mat4_determinant, out->scalars[i] = glm_mat4_det(M4(in->cameras[i])))
SINGLE(mat4_inverse, glm_mat4_inv(M4(in->cameras[i]), M4(out->mat4s[i])))
SINGLE(mat3_product, glm_mat3_mul(M3(in->linears[1][i]), M3(in->linears[0][i]), M3(out->mat3s[i])))
SINGLE(mat3_inverse, glm_mat3_inv(M3(in->linears[0][i]), M3(out->mat3s[i])))
SINGLE(transform_vec4, glm_mat4_mulv(M4(in->cameras[i]), V(in->vectors[i]), V(out->vec4s[i])))
SINGLE(transform_point, glm_mat4_mulv3(M4(in->models[i]), V(in->points[i]), 1, V(out->vec3s[i])))
SINGLE(transform_direction, glm_mat4_mulv3(M4(in->models[i]), V(in->points[i]), 0, V(out->vec3s[i])))
SINGLE(rotation_about_axis, glm_rotate_make(M4(out->mat4s[i]), in->angles[i], V(in->points[i])))
SINGLE(compose, compose(V(in->points[i]), V(in->quats[0][i]), V(in->scales[i]), M4(out->mat4s[i])))
SINGLE(decompose, decompose(M4(in->models[i]), V(out->quats[i])))

SINGLE(quat_product, glm_quat_mul(V(in->quats[0][i]), V(in->quats[1][i]), V(out->quats[i])))
SINGLE(quat_normalize, glm_quat_normalize_to(V(in->quats[0][i]), V(out->quats[i])))
SINGLE(quat_inverse, glm_quat_inv(V(in->quats[0][i]), V(out->quats[i])))
SINGLE(quat_rotate, glm_quat_rotatev(V(in->quats[0][i]), V(in->points[i]), V(out->vec3s[i])))
SINGLE(quat_from_axis_angle, glm_quatv(V(out->quats[i]), in->angles[i], V(in->points[i])))
SINGLE(quat_between, between(V(in->points[i]), V(in->scales[i]), V(out->quats[i])))
SINGLE(quat_to_matrix, glm_quat_mat4(V(in->quats[0][i]), M4(out->mat4s[i])))
SINGLE(quat_from_matrix, glm_mat4_quat(M4(in->rotations[i]), V(out->quats[i])))
SINGLE(quat_lerp, glm_quat_nlerp(V(in->quats[0][i]), V(in->quats[1][i]), in->fractions[i], V(out->quats[i])))
SINGLE(quat_slerp, glm_quat_slerp(V(in->quats[0][i]), V(in->quats[1][i]), in->fractions[i], V(out->quats[i])))

SINGLE(look_at, glm_lookat(V(in->points[i]), V(in->scales[i]), V(in->axes[0][i]), M4(out->mat4s[i])))
SINGLE(perspective, const fr_vec3 s = in->scales[i];
       glm_perspective(s.x, s.y, in->fractions[i], s.z + 50, M4(out->mat4s[i])))
SINGLE(orthographic, const fr_vec3 s = in->scales[i];
       glm_ortho(-s.x / 2, s.x / 2, -s.y / 2, s.y / 2, in->fractions[i], s.z + 50, M4(out->mat4s[i])))
SINGLE(project, glm_project(V(in->points[i]), M4(in->cameras[i]), V(in->viewport), V(out->vec3s[i])))
SINGLE(unproject, glm_unproject(V(in->windows[i]), M4(in->cameras[i]), V(in->viewport), V(out->vec3s[i])))

SINGLE(frustum_planes, glm_frustum_planes(M4(in->cameras[i]), M4(out->frusta[i])))
SINGLE(frustum_box, out->truths[i] = glm_aabb_frustum(M3(in->boxes[i]), M4(in->frustum)))
SINGLE(frustum_sphere, out->truths[i] = sphere_in_frustum(V(in->spheres[i]), M4(in->frustum)))
SINGLE(box_transform, glm_aabb_transform(M3(in->boxes[i]), M4(in->models[i]), M3(out->boxes[i])))
SINGLE(box_box, out->truths[i] = glm_aabb_aabb(M3(in->boxes[i]), M3(in->boxes[i + FEW])))
SINGLE(sphere_sphere, out->truths[i] = glm_sphere_sphere(V(in->spheres[i]), V(in->spheres[i + FEW])))
SINGLE(ray_triangle, vec3 *v = M3(in->triangles[i]); vec3 *ray = M3(in->rays[i]); float t;
       out->scalars[i] = glm_ray_triangle(ray[0], ray[1], v[0], v[1], v[2], &t) ? t : -1)
