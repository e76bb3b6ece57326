// The 24 orders of Euler angles, against three turns made one after another in double.
#include "math/exact.h"

typedef struct order {
    fr_euler_order value;
    const char *axes;
    bool intrinsic;
} order;

#define BOTH_KINDS(axes)                                                                                               \
    {FR_EULER_EXTRINSIC_##axes, #axes, false}, {                                                                       \
        FR_EULER_INTRINSIC_##axes, #axes, true                                                                         \
    }

static const order orders[24] = {
    BOTH_KINDS(XYZ), BOTH_KINDS(XZY), BOTH_KINDS(YXZ), BOTH_KINDS(YZX), BOTH_KINDS(ZXY), BOTH_KINDS(ZYX),
    BOTH_KINDS(XYX), BOTH_KINDS(XZX), BOTH_KINDS(YXY), BOTH_KINDS(YZY), BOTH_KINDS(ZXZ), BOTH_KINDS(ZYZ),
};

enum {
    CASES = 24 * 300
};

static fr_dmat4 three_turns(order o, fr_euler_angles angles) {
    const float each[] = {angles.first, angles.second, angles.third};
    fr_dmat4 so_far = fr_dmat4_from(fr_mat4_identity());
    for (int i = 0; i < 3; i++) {
        const fr_dvec3 fixed = {o.axes[i] == 'X', o.axes[i] == 'Y', o.axes[i] == 'Z'};
        const fr_dvec3 axis = o.intrinsic ? fr_dmat4_transform_direction(so_far, fixed) : fixed;
        so_far = fr_dmat4_then(so_far, exact_rotation(fr_vec3_from(axis), each[i]));
    }
    return so_far;
}

// The second angle spans half a turn from here.
static double least_second(order o) {
    return o.axes[0] == o.axes[2] ? 0 : -M_PI / 2;
}

static fr_euler_angles random_outer_angles(uint64_t *seed, double second) {
    const float first = random_float(seed, -3.14, 3.14);
    return (fr_euler_angles){first, (float)second, random_float(seed, -3.14, 3.14)};
}

static void assert_in_range_and_equivalent(order o, fr_euler_angles angles, fr_quat q) {
    assert_near(angles.first, 0, (float)M_PI);
    assert_near(angles.second, least_second(o) + M_PI / 2, M_PI / 2 + FLT_EPSILON);
    assert_near(angles.third, 0, (float)M_PI);
    assert_matrix(three_turns(o, angles), 1.5e-6, fr_quat_to_mat4(q));
}

TEST(every_order_makes_the_turns_in_its_name) {
    uint64_t seed = 1;
    for (int i = 0; i < CASES; i++) {
        const fr_vec3 v = random_vec3(&seed, -10, 10);
        const fr_euler_angles angles = {v.x, v.y, v.z};
        const order o = orders[i % 24];
        assert_matrix(fr_quat_to_mat4(fr_quat_from_euler(o.value, angles, NULL)), 1e-6, three_turns(o, angles));
    }
}

TEST(angles_in_range_come_back_from_a_quaternion_of_any_length) {
    const float lengths[] = {1, -1, 3, 1e-25F, -1e25F};
    uint64_t seed = 2;
    for (int i = 0; i < CASES; i++) {
        const order o = orders[i % 24];
        const fr_euler_angles angles = random_outer_angles(&seed, least_second(o) + random_between(&seed, 0.2, 2.9));
        const fr_quat q = fr_quat_from_mat4(fr_mat4_from(three_turns(o, angles)));
        const fr_euler_angles found = fr_quat_to_euler(o.value, quat_times(q, lengths[i % 5]), NULL);
        assert_near(found.first, angles.first, 2e-6);
        assert_near(found.second, angles.second, 1e-6);
        assert_near(found.third, angles.third, 2e-6);
    }
}

TEST(every_rotation_has_angles_in_range) {
    uint64_t seed = 3;
    for (int i = 0; i < CASES; i++) {
        const order o = orders[i % 24];
        const fr_quat q = random_quat(&seed);
        assert_in_range_and_equivalent(o, fr_quat_to_euler(o.value, q, NULL), q);
    }
    // Components of -1, 0 and 1 give every quarter and half turn, and so every boundary of the ranges.
    for (int i = 0; i < 24 * 81; i++) {
        const int digits[] = {i / 24 % 3 - 1, i / 72 % 3 - 1, i / 216 % 3 - 1, i / 648 - 1};
        const fr_quat q = {(float)digits[0], (float)digits[1], (float)digits[2], (float)digits[3]};
        const order o = orders[i % 24];
        assert_in_range_and_equivalent(o, fr_quat_to_euler(o.value, q, NULL), fr_quat_normalize(q));
    }
}

TEST(in_gimbal_lock_the_first_angle_takes_the_whole_turn) {
    uint64_t seed = 4;
    for (int i = 0; i < CASES; i++) {
        const order o = orders[i % 24];
        const fr_euler_angles angles = random_outer_angles(&seed, least_second(o) + i / 24 % 2 * M_PI);
        const fr_quat q = fr_quat_from_euler(o.value, angles, NULL);
        const fr_euler_angles found = fr_quat_to_euler(o.value, q, NULL);
        assert_near(found.second, angles.second, 5e-7);
        assert_near(found.third, 0, 0);
        assert_in_range_and_equivalent(o, found, q);
    }
}

// An arcsine, or a generous threshold for the lock, would be out by 1e-4 or more.
TEST(near_gimbal_lock_the_rotation_is_kept) {
    uint64_t seed = 5;
    for (int i = 0; i < CASES; i++) {
        const order o = orders[i % 24];
        const double gap = ldexp(1, -(i / 48 % 28));
        const fr_euler_angles angles = random_outer_angles(&seed, least_second(o) + (i / 24 % 2 ? M_PI - gap : gap));
        const fr_quat q = fr_quat_from_euler(o.value, angles, NULL);
        assert_in_range_and_equivalent(o, fr_quat_to_euler(o.value, q, NULL), q);
    }
}

TEST(yaw_pitch_roll_is_intrinsic_yxz) {
    uint64_t seed = 6;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 v = random_vec3(&seed, -10, 10);
        assert_matrix(fr_quat_to_mat4(fr_quat_from_yaw_pitch_roll(v.x, v.y, v.z)), 1e-6,
                      three_turns((order){.axes = "YXZ", .intrinsic = true}, (fr_euler_angles){v.x, v.y, v.z}));
    }
}

TEST(an_unknown_order_is_reported) {
    const fr_euler_order unknown[] = {(fr_euler_order)0, (fr_euler_order)(FR_EULER_INTRINSIC_ZYZ + 1)};
    for (int i = 0; i < 2; i++) {
        fr_error error = {0};
        assert_xyzw(fr_quat_from_euler(unknown[i], (fr_euler_angles){1, 2, 3}, &error), 0, fr_quat_identity());
        assert_contains(error.message, "not an fr_euler_order");
        error = (fr_error){0};
        const fr_euler_angles angles = fr_quat_to_euler(unknown[i], (fr_quat){1, 2, 3, 4}, &error);
        assert_true(angles.first == 0 && angles.second == 0 && angles.third == 0);
        assert_int_equal(error.status, FR_ERROR_ARGUMENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_order_makes_the_turns_in_its_name),
        cmocka_unit_test(angles_in_range_come_back_from_a_quaternion_of_any_length),
        cmocka_unit_test(every_rotation_has_angles_in_range),
        cmocka_unit_test(in_gimbal_lock_the_first_angle_takes_the_whole_turn),
        cmocka_unit_test(near_gimbal_lock_the_rotation_is_kept),
        cmocka_unit_test(yaw_pitch_roll_is_intrinsic_yxz),
        cmocka_unit_test(an_unknown_order_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
