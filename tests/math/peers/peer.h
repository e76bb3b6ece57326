// Another library's math, in Frusta's types. Each adapter defines peer(), and leaves null what its library lacks.
#ifndef FRUSTA_TESTS_MATH_PEERS_PEER_H
#define FRUSTA_TESTS_MATH_PEERS_PEER_H

#include "frusta/math.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef fr_mat4 peer_box_projection(float left, float right, float bottom, float top, float near_distance,
                                    float far_distance);

// The functions of one suffix, such as RH_ZO. A viewport is x, y, width and height.
typedef struct peer_camera {
    fr_handedness hand;
    fr_clip_depth depth;
    fr_mat4 (*look_at)(fr_vec3 eye, fr_vec3 target, fr_vec3 up);
    fr_mat4 (*perspective)(float fov_y, float aspect, float near_distance, float far_distance);
    peer_box_projection *frustum, *ortho;
    fr_vec3 (*project)(fr_vec3 point, fr_mat4 to_clip, fr_vec4 viewport);
    fr_vec3 (*unproject)(fr_vec3 window, fr_mat4 to_clip, fr_vec4 viewport);
    fr_mat4 (*infinite_perspective)(float fov_y, float aspect, float near_distance);
} peer_camera;

typedef struct peer_euler {
    fr_euler_order order;
    fr_mat4 (*to_matrix)(fr_euler_angles angles);
} peer_euler;

typedef struct peer_library {
    fr_mat4 (*multiply)(fr_mat4 left, fr_mat4 right);
    fr_mat4 (*inverse)(fr_mat4 matrix);
    float (*determinant)(fr_mat4 matrix);
    fr_mat3 (*normal_matrix)(fr_mat4 matrix);
    fr_vec4 (*transform)(fr_mat4 matrix, fr_vec4 v);

    fr_mat4 (*translation)(fr_vec3 offset);
    fr_mat4 (*scaling)(fr_vec3 factors);
    fr_mat4 (*rotation)(fr_vec3 axis, float angle);
    fr_mat4 (*rotations_about_xyz[3])(float angle);
    fr_mat4 (*reflection)(fr_vec3 unit_normal);
    fr_mat4 (*compose)(fr_vec3 translation, fr_quat rotation, fr_vec3 scale);
    fr_decomposition (*decompose)(fr_mat4 matrix);

    fr_quat (*quat_from_axis_angle)(fr_vec3 unit_axis, float angle);
    fr_quat (*quat_between)(fr_vec3 unit_from, fr_vec3 unit_to);
    fr_quat (*quat_facing)(fr_vec3 unit_forward, fr_vec3 up);
    fr_quat (*quat_from_matrix)(fr_mat4 rotation);
    fr_mat4 (*quat_to_matrix)(fr_quat q);
    fr_quat (*quat_multiply)(fr_quat left, fr_quat right);
    fr_vec3 (*quat_rotate)(fr_quat q, fr_vec3 v);
    fr_quat (*quat_lerp)(fr_quat from, fr_quat to, float t);
    fr_quat (*quat_slerp)(fr_quat from, fr_quat to, float t);

    fr_mat4 (*yaw_pitch_roll)(fr_euler_angles angles);
    const peer_euler *eulers;
    size_t euler_count;

    peer_camera cameras[4];
} peer_library;

peer_library peer(void);

#ifdef __cplusplus
}
#endif

#endif
