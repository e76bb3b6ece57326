// Frusta beside another library, where the two overlap. The inputs keep away from the cases that only Frusta defines.
#include "math/exact.h"
#include "peer.h"

// Room for the peer's rounding in floats. A sign, an order or a convention that differed would be out by about 1.
#define TOLERANCE 2e-5

#define assert_agree(ours, theirs) assert_matrix(ours, TOLERANCE *largest_entry(theirs), theirs)

// Neither near `direction` nor near its opposite.
static fr_vec3 random_direction_apart_from(uint64_t *seed, fr_vec3 direction) {
    for (;;) {
        const fr_vec3 other = random_direction(seed);
        if (fabsf(fr_vec3_dot(other, fr_vec3_normalize(direction))) < 0.9F) {
            return other;
        }
    }
}

// ---- Models ---------------------------------------------------------------------------------------------------------

TEST(matrix_arithmetic_agrees) {
    const peer_library other = peer();
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const fr_mat4 a = random_mat4(&seed);
        const fr_mat4 model = random_placement(&seed);
        const fr_vec4 v = {model.m[0], model.m[1], model.m[2], model.m[4]};
        assert_agree(fr_mat4_then(a, model), other.multiply(model, a));
        assert_agree(fr_mat4_inverse(model, NULL), other.inverse(model));
        assert_matrix(fr_mat4_normal_matrix(model, NULL), TOLERANCE, other.normal_matrix(model));
        assert_near(fr_mat4_determinant(a), other.determinant(a), TOLERANCE);
        assert_xyzw(fr_mat4_transform(a, v), TOLERANCE, other.transform(a, v));
    }
}

TEST(model_matrices_agree) {
    const peer_library other = peer();
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 v = random_vec3(&seed, -5, 5);
        const fr_vec3 scale = random_vec3(&seed, 0.5, 2);
        const fr_quat q = random_quat(&seed);
        const float angle = random_angle(&seed);
        assert_matrix(fr_mat4_translation(v), 0, other.translation(v));
        assert_matrix(fr_mat4_scaling(v), 0, other.scaling(v));
        assert_agree(fr_mat4_rotation(v, angle), other.rotation(v, angle));
        assert_agree(fr_mat4_rotation_x(angle), other.rotations_about_xyz[0](angle));
        assert_agree(fr_mat4_rotation_y(angle), other.rotations_about_xyz[1](angle));
        assert_agree(fr_mat4_rotation_z(angle), other.rotations_about_xyz[2](angle));
        if (other.reflection) {
            assert_agree(fr_mat4_reflection((fr_plane){.normal = v}), other.reflection(fr_vec3_normalize(v)));
        }

        const fr_mat4 model = other.compose(v, q, scale);
        assert_agree(fr_mat4_compose(v, q, scale), model);
        const fr_decomposition ours = fr_mat4_decompose(model, NULL);
        const fr_decomposition theirs = other.decompose(model);
        assert_true(ours.complete && theirs.complete);
        assert_xyz(ours.translation, TOLERANCE, theirs.translation);
        assert_xyz(ours.scale, TOLERANCE, theirs.scale);
        assert_rotation(ours.rotation, TOLERANCE, theirs.rotation);
    }
}

TEST(quaternions_agree) {
    const peer_library other = peer();
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 u = random_direction(&seed);
        const fr_vec3 v = random_direction_apart_from(&seed, u);
        const fr_quat a = random_quat(&seed);
        const fr_quat b = fr_quat_then(a, exact_quat(u, random_between(&seed, 0.2, 6)));
        const float t = random_float(&seed, 0, 1);
        assert_xyzw(fr_quat_from_axis_angle(u, 9 * t), TOLERANCE, other.quat_from_axis_angle(u, 9 * t));
        assert_xyzw(fr_quat_between(u, v), TOLERANCE, other.quat_between(u, v));
        assert_agree(fr_mat4_world(fr_convention_opengl(), (fr_vec3){0}, u, v, NULL),
                     other.quat_to_matrix(other.quat_facing(u, v)));
        assert_agree(fr_quat_to_mat4(a), other.quat_to_matrix(a));
        assert_rotation(fr_quat_from_mat4(fr_quat_to_mat4(a)), TOLERANCE, other.quat_from_matrix(fr_quat_to_mat4(a)));
        assert_xyzw(fr_quat_multiply(a, b), TOLERANCE, other.quat_multiply(a, b));
        assert_xyz(fr_quat_rotate(a, v), TOLERANCE, other.quat_rotate(a, v));
        assert_rotation(fr_quat_slerp(a, b, t), TOLERANCE, other.quat_slerp(a, b, t));
        // GLM's does not look for the shorter way.
        assert_rotation(fr_quat_lerp(a, b, t), TOLERANCE, other.quat_lerp(a, signed_like(b, a), t));
    }
}

TEST(euler_angles_agree) {
    const peer_library other = peer();
    uint64_t seed = 4;
    for (size_t i = 0; i < TRIALS; i++) {
        const peer_euler euler = other.eulers[i % other.euler_count];
        const fr_vec3 v = random_vec3(&seed, 0.2, 1.4);
        const fr_euler_angles angles = {2 * v.x, v.y, -2 * v.z};
        const fr_mat4 theirs = euler.to_matrix(angles);
        assert_agree(fr_quat_to_mat4(fr_quat_from_euler(euler.order, angles, NULL)), theirs);
        const fr_euler_angles back = fr_quat_to_euler(euler.order, fr_quat_from_mat4(theirs), NULL);
        assert_xyz(((fr_vec3){back.first / 2, back.second, back.third / -2}), TOLERANCE, v);
        assert_agree(fr_quat_to_mat4(fr_quat_from_yaw_pitch_roll(angles.first, angles.second, angles.third)),
                     other.yaw_pitch_roll(angles));
    }
}

// ---- Cameras --------------------------------------------------------------------------------------------------------

// Both libraries keep OpenGL's window, whatever the suffix.
static fr_convention convention_of(peer_camera camera) {
    fr_convention convention = fr_convention_opengl();
    convention.world = (uint8_t)camera.hand;
    convention.view_axes = camera.hand == FR_RIGHT_HANDED ? FR_VIEW_AXES_MINUS_Z_Y_UP : FR_VIEW_AXES_PLUS_Z_Y_UP;
    convention.clip_depth = (uint8_t)camera.depth;
    return convention;
}

TEST(look_at_agrees) {
    uint64_t seed = 5;
    for (int i = 0; i < TRIALS; i++) {
        const peer_camera other = peer().cameras[i % 4];
        const fr_vec3 eye = random_vec3(&seed, -10, 10);
        const fr_vec3 target = random_vec3(&seed, -10, 10);
        const fr_vec3 up = random_direction_apart_from(&seed, fr_vec3_sub(target, eye));
        assert_agree(fr_look_at(convention_of(other), eye, target, up, NULL), other.look_at(eye, target, up));
    }
}

TEST(centred_projections_agree) {
    uint64_t seed = 6;
    for (int i = 0; i < TRIALS; i++) {
        const peer_camera other = peer().cameras[i % 4];
        const fr_convention api = convention_of(other);
        const fr_vec3 lens = random_vec3(&seed, 0.3, 2.8);
        const float x = lens.x;
        const float y = lens.y;
        const float n = lens.z;
        const float f = n * random_float(&seed, 2, 100);
        assert_agree(fr_perspective(api, x, y, n, f, NULL), other.perspective(x, y, n, f));
        assert_agree(fr_perspective_sized(api, 2 * x, 2 * y, n, f, NULL), other.frustum(-x, x, -y, y, n, f));
        assert_agree(fr_orthographic(api, 2 * x, 2 * y, n, f, NULL), other.ortho(-x, x, -y, y, n, f));
        // Where the peer has no infinite projection, a very distant plane rounds to the same.
        assert_agree(fr_perspective(api, x, y, n, INFINITY, NULL), other.infinite_perspective
                                                                       ? other.infinite_perspective(x, y, n)
                                                                       : other.perspective(x, y, n, 1e20F));
    }
}

TEST(off_centre_projections_agree) {
    uint64_t seed = 7;
    for (int i = 0; i < TRIALS; i++) {
        const peer_camera other = peer().cameras[i % 4];
        const fr_convention api = convention_of(other);
        const fr_vec3 low = random_vec3(&seed, -2, 2);
        const fr_vec3 high = fr_vec3_add(low, random_vec3(&seed, 0.5, 3));
        assert_agree(fr_orthographic_off_center(api, low.x, high.x, low.y, high.y, low.z, high.z, NULL),
                     other.ortho(low.x, high.x, low.y, high.y, low.z, high.z));

        const float n = low.z + 2.5F;
        const float f = high.z + 10;
        fr_mat4 theirs = other.frustum(low.x, high.x, low.y, high.y, n, f);
        // The left-handed frusta of GLM 0.9.9 and cglm 0.8 lean the wrong way, and so miss their own left edge.
        const fr_vec4 corner = peer().transform(theirs, (fr_vec4){low.x, low.y, n, 1});
        if (other.hand == FR_LEFT_HANDED && fabsf(corner.x + corner.w) + fabsf(corner.y + corner.w) > 1e-4F) {
            theirs.m[8] = -theirs.m[8];
            theirs.m[9] = -theirs.m[9];
        }
        assert_agree(fr_perspective_off_center(api, low.x, high.x, low.y, high.y, n, f, NULL), theirs);
    }
}

TEST(project_and_unproject_agree) {
    const fr_viewport viewport = {30, 20, 640, 480, 0, 1};
    const fr_vec4 rectangle = {30, 20, 640, 480};
    uint64_t seed = 8;
    for (int i = 0; i < TRIALS; i++) {
        const peer_camera other = peer().cameras[i % 4];
        const fr_convention api = convention_of(other);
        const fr_vec3 eye = fr_vec3_scale(random_direction(&seed), 4);
        const fr_mat4 view = other.look_at(eye, (fr_vec3){0}, random_direction_apart_from(&seed, eye));
        const fr_mat4 lens = i % 3 ? other.perspective(1, 1.5F, 1, 10) : other.ortho(-2, 3, -3, 2, 1, 10);
        const fr_mat4 to_clip = fr_mat4_then(view, lens);
        const fr_vec3 point = random_vec3(&seed, -1, 1);

        const fr_vec3 window = other.project(point, to_clip, rectangle);
        fr_vec3 ours;
        assert_true(fr_project(api, viewport, to_clip, point, &ours));
        assert_xy(ours, 1e-3, window);
        assert_near(ours.z, window.z, TOLERANCE);
        assert_true(fr_unproject(api, viewport, to_clip, window, &ours));
        assert_xyz(ours, TOLERANCE, other.unproject(window, to_clip, rectangle));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_arithmetic_agrees),
        cmocka_unit_test(model_matrices_agree),
        cmocka_unit_test(quaternions_agree),
        cmocka_unit_test(euler_angles_agree),
        cmocka_unit_test(look_at_agrees),
        cmocka_unit_test(centred_projections_agree),
        cmocka_unit_test(off_centre_projections_agree),
        cmocka_unit_test(project_and_unproject_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
