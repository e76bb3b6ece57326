// cglm as a peer. Its types are arrays, so Frusta's structs are passed where they lie, without its wider alignment.
#include "peer.h"

#define CGLM_ALL_UNALIGNED
#define CGLM_CLIPSPACE_INCLUDE_ALL
#include <cglm/cglm.h>

#define FLOATS(value) ((float *)&(value))
#define COLUMNS(matrix) ((vec4 *)(matrix).m)
#define COLUMNS3(matrix) ((vec3 *)(matrix).m)

// Nearly every function of cglm's writes to its last argument, which `call` knows as `result`.
#define ADAPT(type, name, parameters, call)                                                                            \
    static type name parameters {                                                                                      \
        type result = {0};                                                                                             \
        call;                                                                                                          \
        return result;                                                                                                 \
    }

// ---- Matrices -------------------------------------------------------------------------------------------------------

ADAPT(fr_mat4, multiply, (fr_mat4 left, fr_mat4 right), glm_mat4_mul(COLUMNS(left), COLUMNS(right), COLUMNS(result)))
ADAPT(fr_mat4, inverse, (fr_mat4 matrix), glm_mat4_inv(COLUMNS(matrix), COLUMNS(result)))
ADAPT(fr_vec4, transform, (fr_mat4 matrix, fr_vec4 v), glm_mat4_mulv(COLUMNS(matrix), FLOATS(v), FLOATS(result)))
ADAPT(fr_mat4, translation, (fr_vec3 offset), glm_translate_make(COLUMNS(result), FLOATS(offset)))
ADAPT(fr_mat4, scaling, (fr_vec3 factors), glm_scale_make(COLUMNS(result), FLOATS(factors)))
ADAPT(fr_mat4, rotation, (fr_vec3 axis, float angle), glm_rotate_make(COLUMNS(result), angle, FLOATS(axis)))
ADAPT(fr_mat4, rotation_x, (float angle), glm_rotate_x(GLM_MAT4_IDENTITY, angle, COLUMNS(result)))
ADAPT(fr_mat4, rotation_y, (float angle), glm_rotate_y(GLM_MAT4_IDENTITY, angle, COLUMNS(result)))
ADAPT(fr_mat4, rotation_z, (float angle), glm_rotate_z(GLM_MAT4_IDENTITY, angle, COLUMNS(result)))

static float determinant(fr_mat4 matrix) {
    return glm_mat4_det(COLUMNS(matrix));
}

static fr_mat3 normal_matrix(fr_mat4 matrix) {
    fr_mat4 inverted = inverse(matrix);
    fr_mat3 result = {0};
    glm_mat4_pick3t(COLUMNS(inverted), COLUMNS3(result));
    return result;
}

static fr_mat4 compose(fr_vec3 offset, fr_quat turn, fr_vec3 scale) {
    fr_mat4 result = translation(offset);
    glm_quat_rotate(COLUMNS(result), FLOATS(turn), COLUMNS(result));
    glm_scale(COLUMNS(result), FLOATS(scale));
    return result;
}

static fr_decomposition decompose(fr_mat4 matrix) {
    vec4 offset;
    mat4 turn;
    fr_decomposition parts = {.complete = true};
    glm_decompose(COLUMNS(matrix), offset, turn, FLOATS(parts.scale));
    glm_vec3(offset, FLOATS(parts.translation));
    glm_mat4_quat(turn, FLOATS(parts.rotation));
    return parts;
}

// ---- Rotations ------------------------------------------------------------------------------------------------------

ADAPT(fr_quat, from_axis_angle, (fr_vec3 axis, float angle), glm_quatv(FLOATS(result), angle, FLOATS(axis)))
ADAPT(fr_quat, between, (fr_vec3 from, fr_vec3 to), glm_quat_from_vecs(FLOATS(from), FLOATS(to), FLOATS(result)))
ADAPT(fr_quat, facing, (fr_vec3 forward, fr_vec3 up), glm_quat_for(FLOATS(forward), FLOATS(up), FLOATS(result)))
ADAPT(fr_quat, from_matrix, (fr_mat4 matrix), glm_mat4_quat(COLUMNS(matrix), FLOATS(result)))
ADAPT(fr_mat4, to_matrix, (fr_quat q), glm_quat_mat4(FLOATS(q), COLUMNS(result)))
ADAPT(fr_quat, product, (fr_quat left, fr_quat right), glm_quat_mul(FLOATS(left), FLOATS(right), FLOATS(result)))
ADAPT(fr_vec3, rotate, (fr_quat q, fr_vec3 v), glm_quat_rotatev(FLOATS(q), FLOATS(v), FLOATS(result)))
ADAPT(fr_quat, lerp, (fr_quat a, fr_quat b, float t), glm_quat_nlerp(FLOATS(a), FLOATS(b), t, FLOATS(result)))
ADAPT(fr_quat, slerp, (fr_quat a, fr_quat b, float t), glm_quat_slerp(FLOATS(a), FLOATS(b), t, FLOATS(result)))

// It lists the angles by axis, whatever their order.
ADAPT(fr_mat4, xyz, (fr_euler_angles a), glm_euler_xyz((vec3){a.first, a.second, a.third}, COLUMNS(result)))
ADAPT(fr_mat4, xzy, (fr_euler_angles a), glm_euler_xzy((vec3){a.first, a.third, a.second}, COLUMNS(result)))
ADAPT(fr_mat4, yxz, (fr_euler_angles a), glm_euler_yxz((vec3){a.second, a.first, a.third}, COLUMNS(result)))
ADAPT(fr_mat4, yzx, (fr_euler_angles a), glm_euler_yzx((vec3){a.third, a.first, a.second}, COLUMNS(result)))
ADAPT(fr_mat4, zxy, (fr_euler_angles a), glm_euler_zxy((vec3){a.second, a.third, a.first}, COLUMNS(result)))
ADAPT(fr_mat4, zyx, (fr_euler_angles a), glm_euler_zyx((vec3){a.third, a.second, a.first}, COLUMNS(result)))

static const peer_euler eulers[] = {
    {FR_EULER_INTRINSIC_XYZ, xyz}, {FR_EULER_INTRINSIC_XZY, xzy}, {FR_EULER_INTRINSIC_YXZ, yxz},
    {FR_EULER_INTRINSIC_YZX, yzx}, {FR_EULER_INTRINSIC_ZXY, zxy}, {FR_EULER_INTRINSIC_ZYX, zyx},
};

// ---- Cameras --------------------------------------------------------------------------------------------------------

#define CAMERA(name, hand, depth, H, D)                                                                                \
    ADAPT(fr_mat4, name##_look_at, (fr_vec3 eye, fr_vec3 target, fr_vec3 up),                                          \
          glm_lookat_##H##_##D(FLOATS(eye), FLOATS(target), FLOATS(up), COLUMNS(result)))                              \
    ADAPT(fr_mat4, name##_perspective, (float fov_y, float aspect, float n, float f),                                  \
          glm_perspective_##H##_##D(fov_y, aspect, n, f, COLUMNS(result)))                                             \
    ADAPT(fr_mat4, name##_frustum, (float l, float r, float b, float t, float n, float f),                             \
          glm_frustum_##H##_##D(l, r, b, t, n, f, COLUMNS(result)))                                                    \
    ADAPT(fr_mat4, name##_ortho, (float l, float r, float b, float t, float n, float f),                               \
          glm_ortho_##H##_##D(l, r, b, t, n, f, COLUMNS(result)))                                                      \
    ADAPT(fr_vec3, name##_project, (fr_vec3 point, fr_mat4 to_clip, fr_vec4 viewport),                                 \
          glm_project_##D(FLOATS(point), COLUMNS(to_clip), FLOATS(viewport), FLOATS(result)))                          \
    ADAPT(fr_vec3, name##_unproject, (fr_vec3 window, fr_mat4 to_clip, fr_vec4 viewport),                              \
          glm_unprojecti_##D(FLOATS(window), COLUMNS(((fr_mat4[]){inverse(to_clip)})[0]), FLOATS(viewport),            \
                             FLOATS(result)))                                                                          \
    static const peer_camera name = {hand,                                                                             \
                                     depth,                                                                            \
                                     name##_look_at,                                                                   \
                                     name##_perspective,                                                               \
                                     name##_frustum,                                                                   \
                                     name##_ortho,                                                                     \
                                     name##_project,                                                                   \
                                     name##_unproject,                                                                 \
                                     NULL};

CAMERA(rh_no, FR_RIGHT_HANDED, FR_CLIP_MINUS_W_TO_W, rh, no)
CAMERA(lh_no, FR_LEFT_HANDED, FR_CLIP_MINUS_W_TO_W, lh, no)
CAMERA(rh_zo, FR_RIGHT_HANDED, FR_CLIP_ZERO_TO_W, rh, zo)
CAMERA(lh_zo, FR_LEFT_HANDED, FR_CLIP_ZERO_TO_W, lh, zo)

peer_library peer(void) {
    return (peer_library){
        .multiply = multiply,
        .inverse = inverse,
        .determinant = determinant,
        .normal_matrix = normal_matrix,
        .transform = transform,
        .translation = translation,
        .scaling = scaling,
        .rotation = rotation,
        .rotations_about_xyz = {rotation_x, rotation_y, rotation_z},
        .compose = compose,
        .decompose = decompose,
        .quat_from_axis_angle = from_axis_angle,
        .quat_between = between,
        .quat_facing = facing,
        .quat_from_matrix = from_matrix,
        .quat_to_matrix = to_matrix,
        .quat_multiply = product,
        .quat_rotate = rotate,
        .quat_lerp = lerp,
        .quat_slerp = slerp,
        .yaw_pitch_roll = yxz,
        .eulers = eulers,
        .euler_count = sizeof eulers / sizeof eulers[0],
        .cameras = {rh_no, lh_no, rh_zo, lh_zo},
    };
}
