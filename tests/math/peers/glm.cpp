// GLM as a peer.
#include "peer.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/gtx/euler_angles.hpp>
#include <glm/gtx/matrix_decompose.hpp>
#include <glm/gtx/quaternion.hpp>
#include <glm/gtx/transform2.hpp>

namespace {

glm::vec3 in(fr_vec3 v) {
    return {v.x, v.y, v.z};
}

glm::vec4 in(fr_vec4 v) {
    return {v.x, v.y, v.z, v.w};
}

glm::quat in(fr_quat q) {
    return {q.w, q.x, q.y, q.z};
}

glm::mat4 in(const fr_mat4 &matrix) {
    return glm::make_mat4(matrix.m);
}

fr_vec3 out(glm::vec3 v) {
    return {v.x, v.y, v.z};
}

fr_vec4 out(glm::vec4 v) {
    return {v.x, v.y, v.z, v.w};
}

fr_quat out(glm::quat q) {
    return {q.x, q.y, q.z, q.w};
}

fr_mat3 out(const glm::mat3 &matrix) {
    return fr_mat3_load(glm::value_ptr(matrix), FR_LAYOUT_TRANSLATION_AT_12);
}

fr_mat4 out(const glm::mat4 &matrix) {
    return fr_mat4_load(glm::value_ptr(matrix), FR_LAYOUT_TRANSLATION_AT_12);
}

fr_decomposition decompose(fr_mat4 matrix) {
    glm::vec3 scale{};
    glm::quat rotation{};
    glm::vec3 translation{};
    glm::vec3 skew{};
    glm::vec4 perspective{};
    const bool complete = glm::decompose(in(matrix), scale, rotation, translation, skew, perspective);
    return {out(translation), out(rotation), out(scale), complete};
}

#define EULER(axes)                                                                                                    \
    {                                                                                                                  \
        FR_EULER_INTRINSIC_##axes,                                                                                     \
            [](fr_euler_angles a) { return out(glm::eulerAngle##axes(a.first, a.second, a.third)); }                   \
    }

#define CAMERA(hand, depth, H, D)                                                                                      \
    {                                                                                                                  \
        hand, depth,                                                                                                   \
            [](fr_vec3 eye, fr_vec3 target, fr_vec3 up) { return out(glm::lookAt##H(in(eye), in(target), in(up))); },  \
            [](auto... numbers) { return out(glm::perspective##H##_##D(numbers...)); },                                \
            [](auto... numbers) { return out(glm::frustum##H##_##D(numbers...)); },                                    \
            [](auto... numbers) { return out(glm::ortho##H##_##D(numbers...)); },                                      \
            [](fr_vec3 p, fr_mat4 m, fr_vec4 v) { return out(glm::project##D(in(p), glm::mat4(1), in(m), in(v))); },   \
            [](fr_vec3 p, fr_mat4 m, fr_vec4 v) { return out(glm::unProject##D(in(p), glm::mat4(1), in(m), in(v))); }, \
            nullptr                                                                                                    \
    }

} // namespace

peer_library peer() {
    peer_library p{};
    p.multiply = [](fr_mat4 left, fr_mat4 right) { return out(in(left)*in(right)); };
    p.inverse = [](fr_mat4 matrix) { return out(glm::inverse(in(matrix))); };
    p.determinant = [](fr_mat4 matrix) { return glm::determinant(in(matrix)); };
    p.normal_matrix = [](fr_mat4 matrix) { return out(glm::inverseTranspose(glm::mat3(in(matrix)))); };
    p.transform = [](fr_mat4 matrix, fr_vec4 v) { return out(in(matrix)*in(v)); };

    p.translation = [](fr_vec3 offset) { return out(glm::translate(in(offset))); };
    p.scaling = [](fr_vec3 factors) { return out(glm::scale(in(factors))); };
    p.rotation = [](fr_vec3 axis, float angle) { return out(glm::rotate(angle, in(axis))); };
    p.rotations_about_xyz[0] = [](float angle) { return out(glm::eulerAngleX(angle)); };
    p.rotations_about_xyz[1] = [](float angle) { return out(glm::eulerAngleY(angle)); };
    p.rotations_about_xyz[2] = [](float angle) { return out(glm::eulerAngleZ(angle)); };
    p.reflection = [](fr_vec3 normal) { return out(glm::reflect3D(glm::mat4(1), in(normal))); };
    p.compose = [](fr_vec3 translation, fr_quat rotation, fr_vec3 scale) {
        return out(glm::translate(in(translation)) * glm::mat4_cast(in(rotation)) * glm::scale(in(scale)));
    };
    p.decompose = decompose;

    p.quat_from_axis_angle = [](fr_vec3 axis, float angle) { return out(glm::angleAxis(angle, in(axis))); };
    p.quat_between = [](fr_vec3 from, fr_vec3 to) { return out(glm::rotation(in(from), in(to))); };
    p.quat_facing = [](fr_vec3 forward, fr_vec3 up) { return out(glm::quatLookAtRH(in(forward), in(up))); };
    p.quat_from_matrix = [](fr_mat4 rotation) { return out(glm::quat_cast(in(rotation))); };
    p.quat_to_matrix = [](fr_quat q) { return out(glm::mat4_cast(in(q))); };
    p.quat_multiply = [](fr_quat left, fr_quat right) { return out(in(left)*in(right)); };
    p.quat_rotate = [](fr_quat q, fr_vec3 v) { return out(in(q)*in(v)); };
    p.quat_lerp = [](fr_quat from, fr_quat to, float t) { return out(glm::fastMix(in(from), in(to), t)); };
    p.quat_slerp = [](fr_quat from, fr_quat to, float t) { return out(glm::slerp(in(from), in(to), t)); };

    static const peer_euler eulers[] = {EULER(XYZ), EULER(XZY), EULER(YXZ), EULER(YZX), EULER(ZXY), EULER(ZYX),
                                        EULER(XYX), EULER(XZX), EULER(YXY), EULER(YZY), EULER(ZXZ), EULER(ZYZ)};
    p.yaw_pitch_roll = [](fr_euler_angles a) { return out(glm::yawPitchRoll(a.first, a.second, a.third)); };
    p.eulers = eulers;
    p.euler_count = sizeof eulers / sizeof eulers[0];

    p.cameras[0] = CAMERA(FR_RIGHT_HANDED, FR_CLIP_MINUS_W_TO_W, RH, NO);
    p.cameras[1] = CAMERA(FR_LEFT_HANDED, FR_CLIP_MINUS_W_TO_W, LH, NO);
    p.cameras[2] = CAMERA(FR_RIGHT_HANDED, FR_CLIP_ZERO_TO_W, RH, ZO);
    p.cameras[3] = CAMERA(FR_LEFT_HANDED, FR_CLIP_ZERO_TO_W, LH, ZO);
#if GLM_VERSION < 1000
    p.cameras[0].infinite_perspective = [](auto... numbers) { return out(glm::infinitePerspectiveRH(numbers...)); };
    p.cameras[1].infinite_perspective = [](auto... numbers) { return out(glm::infinitePerspectiveLH(numbers...)); };
#else
    p.cameras[0].infinite_perspective = [](auto... numbers) { return out(glm::infinitePerspective(numbers...)); };
#endif
    return p;
}
