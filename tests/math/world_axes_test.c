// From one tool's world axes to another's.
#include "presets.h"

enum {
    EVERY_CHOICE = 48
};

static fr_world_axes axes_numbered(int number) {
    const int first = number / 8 % 3;
    const int step = 1 + number / 24;
    return (fr_world_axes){
        .right = (first + 1) * (number & 1 ? -1 : 1),
        .up = ((first + step) % 3 + 1) * (number & 2 ? -1 : 1),
        .forward = ((first + 2 * step) % 3 + 1) * (number & 4 ? -1 : 1),
    };
}

static fr_vec3 along(fr_signed_axis axis) {
    return (fr_vec3){(float)((axis == FR_POSITIVE_X) - (axis == FR_NEGATIVE_X)),
                     (float)((axis == FR_POSITIVE_Y) - (axis == FR_NEGATIVE_Y)),
                     (float)((axis == FR_POSITIVE_Z) - (axis == FR_NEGATIVE_Z))};
}

// The swizzles that the tools' own exporters and bridges apply.
TEST(points_move_as_the_tools_move_them) {
    const struct {
        fr_world_axes from, to;
        fr_vec3 expected;
        float determinant;
    } cases[] = {
        {fr_world_axes_blender(), fr_world_axes_gltf(), {1, 3, -2}, 1},
        {fr_world_axes_gltf(), fr_world_axes_unity(), {-1, 2, 3}, -1},
        {fr_world_axes_unity(), fr_world_axes_ros(), {3, -1, 2}, -1},
        {fr_world_axes_unity(), fr_world_axes_unreal(), {3, 1, 2}, 1},
        {fr_world_axes_unreal(), fr_world_axes_ros(), {1, -2, 3}, -1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_same_place(fr_world_axes_convert_point(cases[i].from, cases[i].to, (fr_vec3){1, 2, 3}, NULL),
                          cases[i].expected, 0);
        assert_near(fr_mat4_determinant(fr_world_axes_change(cases[i].from, cases[i].to, NULL)), cases[i].determinant,
                    0);
    }
    const fr_world_axes gltf = fr_world_axes_gltf();
    assert_true(gltf.right == FR_NEGATIVE_X && gltf.up == FR_POSITIVE_Y && gltf.forward == FR_POSITIVE_Z);
}

TEST(right_up_and_forward_keep_their_meaning_between_any_axes) {
    for (int i = 0; i < EVERY_CHOICE * EVERY_CHOICE; i++) {
        const fr_world_axes from = axes_numbered(i / EVERY_CHOICE);
        const fr_world_axes to = axes_numbered(i % EVERY_CHOICE);
        const fr_signed_axis pairs[3][2] = {{from.right, to.right}, {from.up, to.up}, {from.forward, to.forward}};
        const fr_mat4 change = fr_world_axes_change(from, to, NULL);
        for (int k = 0; k < 3; k++) {
            assert_same_place(fr_world_axes_convert_point(from, to, along(pairs[k][0]), NULL), along(pairs[k][1]), 0);
            assert_same_place(fr_mat4_transform_point(change, along(pairs[k][0])), along(pairs[k][1]), 0);
        }
    }
}

TEST(a_converted_pose_moves_converted_points) {
    uint64_t seed = 1;
    for (int i = 0; i < EVERY_CHOICE * EVERY_CHOICE; i++) {
        const fr_world_axes from = axes_numbered(i / EVERY_CHOICE);
        const fr_world_axes to = axes_numbered(i % EVERY_CHOICE);
        const fr_vec3 point = random_point(&seed, 1);
        const fr_vec3 converted = fr_world_axes_convert_point(from, to, point, NULL);

        const fr_quat rotation = fr_quat_from_axis_angle(random_point(&seed, 1), 2);
        assert_same_place(fr_quat_rotate(fr_world_axes_convert_rotation(from, to, rotation, NULL), converted),
                          fr_world_axes_convert_point(from, to, fr_quat_rotate(rotation, point), NULL), 1e-6);

        const fr_mat4 model = fr_mat4_compose(random_point(&seed, 1), rotation, (fr_vec3){1, 2, -3});
        const fr_mat4 converted_model = fr_world_axes_convert_matrix(from, to, model, NULL);
        assert_same_place(fr_mat4_transform_point(converted_model, converted),
                          fr_world_axes_convert_point(from, to, fr_mat4_transform_point(model, point), NULL), 2e-6);
        assert_same_matrix(fr_world_axes_convert_matrix(to, from, converted_model, NULL), model, 0);
    }
}

TEST(axes_that_do_not_span_space_are_named_and_give_zeros) {
    const fr_world_axes ros = fr_world_axes_ros();
    const fr_world_axes bad[] = {{0}, {FR_POSITIVE_X, FR_NEGATIVE_X, FR_POSITIVE_Z}, {FR_POSITIVE_X, FR_POSITIVE_Y, 4}};
    for (int i = 0; i < 3; i++) {
        fr_error errors[4] = {0};
        assert_at(fr_world_axes_convert_point(bad[i], ros, (fr_vec3){1, 1, 1}, &errors[0]), 0, 0, 0, 0);
        assert_near(fr_world_axes_convert_rotation(ros, bad[i], fr_quat_identity(), &errors[1]).w, 0, 0);
        assert_same_matrix(fr_world_axes_convert_matrix(bad[i], ros, fr_mat4_identity(), &errors[2]), (fr_mat4){0}, 0);
        assert_same_matrix(fr_world_axes_change(ros, bad[i], &errors[3]), (fr_mat4){0}, 0);
        for (int k = 0; k < 4; k++) {
            assert_int_equal(errors[k].status, FR_ERROR_ARGUMENT);
            assert_contains(errors[k].message, k % 2 ? "to.right" : "from.right");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_move_as_the_tools_move_them),
        cmocka_unit_test(right_up_and_forward_keep_their_meaning_between_any_axes),
        cmocka_unit_test(a_converted_pose_moves_converted_points),
        cmocka_unit_test(axes_that_do_not_span_space_are_named_and_give_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
