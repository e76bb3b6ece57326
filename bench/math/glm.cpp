// GLM's entries. This is compiled twice: as GLM comes, which the compiler vectorizes best, and with its aligned types
// and intrinsics.
#include "contest.h"

#define GLM_ENABLE_EXPERIMENTAL
#define GLM_FORCE_INLINE
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtx/intersect.hpp>
#include <glm/gtx/matrix_decompose.hpp>
#include <glm/gtx/quaternion.hpp>

#define LIBRARY GLM

namespace {

using glm::mat4;
using glm::quat;
using glm::vec3;
using glm::vec4;
using packed3 = glm::vec<3, float, glm::packed_highp>;
using packed3x3 = glm::mat<3, 3, float, glm::packed_highp>;

// The shared arrays, seen as GLM's types.
#define VIEW(from, to)                                                                                                 \
    inline to &as(from &value) {                                                                                       \
        static_assert(sizeof(from) == sizeof(to), "the layouts differ");                                               \
        return reinterpret_cast<to &>(value);                                                                          \
    }
VIEW(fr_vec3, packed3)
VIEW(fr_vec4, vec4)
VIEW(fr_quat, quat)
VIEW(fr_mat3, packed3x3)
VIEW(fr_mat4, mat4)

inline vec3 get(fr_vec3 &value) {
    return vec3(as(value));
}

inline vec4 get(const fr_viewport &viewport) {
    return {viewport.x, viewport.y, viewport.width, viewport.height};
}

// GLM has no frustum, so the tests are written with its vectors.

inline float distance_to(fr_plane &plane, packed3 point) {
    return glm::dot(as(plane.normal), point) + plane.offset;
}

inline bool sphere_in_frustum(fr_frustum &frustum, fr_sphere &sphere) {
    for (fr_plane &plane : frustum.planes) {
        if (distance_to(plane, as(sphere.center)) < -sphere.radius) {
            return false;
        }
    }
    return true;
}

inline bool box_in_frustum(fr_frustum &frustum, fr_aabb &box) {
    for (fr_plane &plane : frustum.planes) {
        const auto upper = glm::greaterThan(as(plane.normal), packed3(0));
        if (distance_to(plane, glm::mix(as(box.min), as(box.max), upper)) < 0) {
            return false;
        }
    }
    return true;
}

inline bool sphere_without_branches(fr_frustum &frustum, fr_sphere &sphere) {
    bool visible = true;
    for (fr_plane &plane : frustum.planes) {
        visible &= distance_to(plane, as(sphere.center)) >= -sphere.radius;
    }
    return visible;
}

inline bool box_without_branches(fr_frustum &frustum, fr_aabb &box) {
    const packed3 center = (as(box.max) + as(box.min)) * 0.5F;
    const packed3 half_size = (as(box.max) - as(box.min)) * 0.5F;
    bool visible = true;
#pragma GCC unroll 6
    for (fr_plane &plane : frustum.planes) {
        visible &= distance_to(plane, center) >= -glm::dot(glm::abs(as(plane.normal)), half_size);
    }
    return visible;
}

inline vec3 project_with_one_matrix(vec3 point, const mat4 &to_clip, vec4 viewport) {
    const vec4 clip = to_clip * vec4(point, 1);
    const vec3 scale(viewport.z / 2, viewport.w / 2, 0.5F);
    return vec3(clip) * (1 / clip.w) * scale + (scale + vec3(viewport.x, viewport.y, 0));
}

inline mat4 compose(vec3 translation, quat rotation, vec3 scale) {
    mat4 result = glm::scale(glm::mat4_cast(rotation), scale);
    result[3] = vec4(translation, 1);
    return result;
}

inline quat rotation_of(const mat4 &matrix) {
    vec3 scale, translation, skew;
    vec4 perspective;
    quat rotation(1, 0, 0, 0);
    glm::decompose(matrix, scale, rotation, translation, skew, perspective);
    return rotation;
}

inline quat normalized_lerp(quat from, quat to, float t) {
    return glm::normalize(glm::lerp(from, glm::dot(from, to) < 0 ? -to : to, t));
}

inline float hit(fr_ray &ray, fr_vec3 v[3]) {
    glm::vec2 weights;
    float t = 0;
    return glm::intersectRayTriangle(get(ray.origin), get(ray.direction), get(v[0]), get(v[1]), get(v[2]), weights, t)
               ? t
               : -1;
}

} // namespace

LOOP(transform_points, as(out->vec3s[i]) = packed3(as(in->model) * vec4(get(in->points[i]), 1)))
LOOP(transform_directions, as(out->vec3s[i]) = packed3(glm::mat3(as(in->model)) * get(in->points[i])))
LOOP(transform_points_to_clip, as(out->vec4s[i]) = as(in->to_clip) * vec4(get(in->points[i]), 1))
LOOP(project_points,
     as(out->vec3s[i]) = glm::project(get(in->points[i]), as(in->view), as(in->projection), get(in->viewport)))
LOOP(project_points, as(out->vec3s[i]) = glm::project(get(in->points[i]), mat4(1), as(in->to_clip), get(in->viewport)))
LOOP(cull_boxes, out->truths[i] = box_in_frustum(in->frustum, in->boxes[i]))
LOOP(cull_spheres, out->truths[i] = sphere_in_frustum(in->frustum, in->spheres[i]))
LOOP(multiply_by_one, as(out->mat4s[i]) = as(in->to_clip) * as(in->models[i]))
LOOP(multiply_pairs, as(out->mat4s[i]) = as(in->cameras[i]) * as(in->models[i]))

LOOP(project_points_rewritten,
     as(out->vec3s[i]) = project_with_one_matrix(get(in->points[i]), as(in->to_clip), get(in->viewport)))
LOOP(cull_boxes_rewritten, out->truths[i] = box_without_branches(in->frustum, in->boxes[i]))
LOOP(cull_spheres_rewritten, out->truths[i] = sphere_without_branches(in->frustum, in->spheres[i]))

SINGLE(vec3_dot, out->scalars[i] = glm::dot(get(in->points[i]), get(in->scales[i])))
SINGLE(vec3_cross, as(out->vec3s[i]) = glm::cross(get(in->points[i]), get(in->scales[i])))
SINGLE(vec3_length, out->scalars[i] = glm::length(get(in->points[i])))
SINGLE(vec3_normalize, as(out->vec3s[i]) = glm::normalize(get(in->points[i])))
#if defined(GLM_FORCE_INTRINSICS) // which multiplies by a 12-bit estimate of the reciprocal square root
#undef LIBRARY
#define LIBRARY GLM_ESTIMATE
#endif
SINGLE(vec4_normalize, as(out->vec4s[i]) = glm::normalize(as(in->vectors[i])))
#undef LIBRARY
#define LIBRARY GLM

SINGLE(mat4_product, as(out->mat4s[i]) = as(in->cameras[i]) * as(in->models[i]))
SINGLE(mat4_transpose, as(out->mat4s[i]) = glm::transpose(as(in->cameras[i])))
SINGLE(mat4_determinant, out->scalars[i] = glm::determinant(as(in->cameras[i])))
SINGLE(mat4_inverse, as(out->mat4s[i]) = glm::inverse(as(in->cameras[i])))
SINGLE(mat3_product, as(out->mat3s[i]) = as(in->linears[1][i]) * as(in->linears[0][i]))
SINGLE(mat3_inverse, as(out->mat3s[i]) = glm::inverse(as(in->linears[0][i])))
SINGLE(transform_vec4, as(out->vec4s[i]) = as(in->cameras[i]) * as(in->vectors[i]))
SINGLE(transform_point, as(out->vec3s[i]) = packed3(as(in->models[i]) * vec4(get(in->points[i]), 1)))
SINGLE(transform_direction, as(out->vec3s[i]) = packed3(glm::mat3(as(in->models[i])) * get(in->points[i])))
SINGLE(rotation_about_axis, as(out->mat4s[i]) = glm::rotate(mat4(1), in->angles[i], get(in->points[i])))
SINGLE(compose, as(out->mat4s[i]) = compose(get(in->points[i]), as(in->quats[0][i]), get(in->scales[i])))
SINGLE(decompose, as(out->quats[i]) = rotation_of(as(in->models[i])))

SINGLE(quat_product, as(out->quats[i]) = as(in->quats[0][i]) * as(in->quats[1][i]))
SINGLE(quat_normalize, as(out->quats[i]) = glm::normalize(as(in->quats[0][i])))
SINGLE(quat_inverse, as(out->quats[i]) = glm::inverse(as(in->quats[0][i])))
SINGLE(quat_rotate, as(out->vec3s[i]) = as(in->quats[0][i]) * get(in->points[i]))
SINGLE(quat_from_axis_angle, as(out->quats[i]) = glm::angleAxis(in->angles[i], glm::normalize(get(in->points[i]))))
SINGLE(quat_between, as(out->quats[i]) = quat(get(in->points[i]), get(in->scales[i])))
SINGLE(quat_to_matrix, as(out->mat4s[i]) = glm::mat4_cast(as(in->quats[0][i])))
SINGLE(quat_from_matrix, as(out->quats[i]) = glm::quat_cast(as(in->rotations[i])))
SINGLE(quat_lerp, as(out->quats[i]) = normalized_lerp(as(in->quats[0][i]), as(in->quats[1][i]), in->fractions[i]))
SINGLE(quat_slerp, as(out->quats[i]) = glm::slerp(as(in->quats[0][i]), as(in->quats[1][i]), in->fractions[i]))

SINGLE(look_at, as(out->mat4s[i]) = glm::lookAt(get(in->points[i]), get(in->scales[i]), get(in->axes[0][i])))
SINGLE(perspective, const fr_vec3 s = in->scales[i];
       as(out->mat4s[i]) = glm::perspective(s.x, s.y, in->fractions[i], s.z + 50))
SINGLE(orthographic, const fr_vec3 s = in->scales[i];
       as(out->mat4s[i]) = glm::ortho(-s.x / 2, s.x / 2, -s.y / 2, s.y / 2, in->fractions[i], s.z + 50))
SINGLE(project, as(out->vec3s[i]) = glm::project(get(in->points[i]), mat4(1), as(in->cameras[i]), get(in->viewport)))
SINGLE(unproject,
       as(out->vec3s[i]) = glm::unProject(get(in->windows[i]), mat4(1), as(in->cameras[i]), get(in->viewport)))

SINGLE(frustum_box, out->truths[i] = box_in_frustum(in->frustum, in->boxes[i]))
SINGLE(frustum_sphere, out->truths[i] = sphere_in_frustum(in->frustum, in->spheres[i]))
SINGLE(ray_triangle, out->scalars[i] = hit(in->rays[i], in->triangles[i]))
