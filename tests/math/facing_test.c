// Models that face a direction or the eye, under every kind of world and view space.
#include "math/exact.h"

typedef fr_mat4 facing_builder(fr_convention, fr_vec3, fr_vec3, fr_vec3, fr_error *);

static const fr_vec3 somewhere = {4, -5, 6};

// Both hands, with each choice of view axes.
static fr_convention convention_for(int i) {
    fr_convention convention = fr_convention_opengl();
    convention.world = (uint8_t)(FR_RIGHT_HANDED + i % 2);
    convention.view_axes = (uint8_t)(FR_VIEW_AXES_MINUS_Z_Y_UP + i % 3);
    return convention;
}

static fr_dvec3 unit(fr_vec3 v) {
    return fr_dvec3_normalize(fr_dvec3_from(v));
}

// The direction of what is left of `v` without its part along the unit vector `axis`.
static fr_dvec3 square_to(fr_dvec3 axis, fr_dvec3 v) {
    return fr_dvec3_normalize(fr_dvec3_add_scaled(v, axis, -fr_dvec3_dot(v, axis)));
}

static void assert_placed(fr_convention api, fr_mat4 world, fr_vec3 position, fr_dvec3 forward, fr_dvec3 up) {
    const fr_dvec3 right = api.world == FR_RIGHT_HANDED ? fr_dvec3_cross(forward, up) : fr_dvec3_cross(up, forward);
    assert_xyz(fr_mat4_axis(api, world, FR_DIRECTION_FORWARD), FLT_EPSILON, forward);
    assert_xyz(fr_mat4_axis(api, world, FR_DIRECTION_UP), FLT_EPSILON, up);
    assert_xyz(fr_mat4_axis(api, world, FR_DIRECTION_RIGHT), FLT_EPSILON, right);
    assert_xyz(fr_mat4_origin(world), 0, position);
    assert_xyzw(((fr_vec4){world.m[3], world.m[7], world.m[11], world.m[15]}), 0, (fr_vec4){0, 0, 0, 1});
}

TEST(a_model_faces_forward_and_stands_as_upright_as_it_can) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const fr_convention api = convention_for(i);
        const fr_vec3 position = random_vec3(&seed, -10, 10);
        const fr_vec3 forward = fr_vec3_scale(random_direction(&seed), ldexpf(1, i % 251 - 125));
        const fr_vec3 up = fr_vec3_scale(random_direction(&seed), ldexpf(1, i % 241 - 120));
        assert_placed(api, fr_mat4_world(api, position, forward, up, NULL), position, unit(forward),
                      square_to(unit(forward), unit(up)));
    }
}

TEST(world_undoes_look_at_even_where_the_directions_settle_nothing) {
    const fr_vec3 directions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -2, 0}, {0, 0, 1}, {1, 2, 3}, {-2, -4, -6}};
    for (int i = 0; i < 6 * 7 * 7; i++) {
        const fr_convention api = convention_for(i);
        const fr_vec3 forward = directions[i / 6 % 7];
        const fr_vec3 up = directions[i / 42];
        const fr_mat4 view = fr_look_at(api, somewhere, fr_vec3_add(somewhere, forward), up, NULL);
        assert_matrix(fr_mat4_then(view, fr_mat4_world(api, somewhere, forward, up, NULL)), 2e-6, fr_mat4_identity());
    }
}

TEST(a_billboard_is_square_to_the_line_of_sight_and_reads_the_right_way_round) {
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const fr_convention api = convention_for(i);
        const fr_vec3 eye = random_vec3(&seed, -10, 10);
        const fr_vec3 up = random_direction(&seed);
        const fr_mat4 board = fr_mat4_billboard(api, somewhere, eye, up, NULL);
        const fr_dvec3 away = fr_dvec3_normalize(fr_dvec3_sub(fr_dvec3_from(somewhere), fr_dvec3_from(eye)));
        assert_placed(api, board, somewhere, away, square_to(away, unit(up)));
        const fr_mat4 as_seen = fr_mat4_then(board, fr_look_at(api, eye, somewhere, up, NULL));
        assert_matrix(fr_mat3_from_mat4(as_seen), 1e-6, fr_mat3_identity());
    }
}

TEST(an_axial_billboard_keeps_its_axis_and_faces_the_eye_as_well_as_it_can) {
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const fr_convention api = convention_for(i);
        const fr_vec3 eye = random_vec3(&seed, -10, 10);
        const fr_vec3 axis = i % 5 ? random_vec3(&seed, -3, 3) : (fr_vec3){0};
        const fr_dvec3 up = i % 5 ? unit(axis) : (fr_dvec3){0, 1, 0};
        const fr_dvec3 away = fr_dvec3_sub(fr_dvec3_from(somewhere), fr_dvec3_from(eye));
        assert_placed(api, fr_mat4_axial_billboard(api, somewhere, eye, axis, NULL), somewhere, square_to(up, away),
                      up);
    }
}

TEST(an_eye_that_gives_no_direction_leaves_a_billboard_level) {
    const fr_vec3 axis = {1, 2, 3};
    for (int i = 0; i < 6; i++) {
        const fr_convention api = convention_for(i);
        const fr_mat4 level = fr_mat4_world(api, somewhere, (fr_vec3){0}, axis, NULL);
        assert_xyz(fr_mat4_axis(api, level, FR_DIRECTION_UP), FLT_EPSILON, unit(axis));
        assert_matrix(fr_mat4_billboard(api, somewhere, somewhere, axis, NULL), 0, level);
        assert_matrix(fr_mat4_axial_billboard(api, somewhere, somewhere, axis, NULL), 0, level);
        assert_matrix(fr_mat4_axial_billboard(api, somewhere, fr_vec3_add(somewhere, axis), axis, NULL), 0, level);
    }
}

TEST(a_bad_argument_is_named) {
    const struct {
        facing_builder *build;
        const char *faults[4];
    } builders[] = {
        {fr_mat4_world, {"position is not", "forward is not", "up is not", "convention"}},
        {fr_mat4_billboard, {"position is not", "eye is not", "up is not", "convention"}},
        {fr_mat4_axial_billboard, {"position is not", "eye is not", "axis is not", "convention"}},
    };
    for (int i = 0; i < 3 * 4; i++) {
        const int bad = i % 4;
        const fr_convention api = bad == 3 ? (fr_convention){0} : fr_convention_opengl();
        const fr_vec3 position = {bad == 0 ? NAN : 1, 2, 3};
        const fr_vec3 aim = {3, bad == 1 ? INFINITY : 1, 2};
        const fr_vec3 up = {0, 1, bad == 2 ? -INFINITY : 0};
        fr_error error = {0};
        assert_matrix(builders[i / 4].build(api, position, aim, up, &error), 0, (fr_mat4){0});
        assert_int_equal(error.status, FR_ERROR_ARGUMENT);
        assert_contains(error.message, builders[i / 4].faults[bad]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_faces_forward_and_stands_as_upright_as_it_can),
        cmocka_unit_test(world_undoes_look_at_even_where_the_directions_settle_nothing),
        cmocka_unit_test(a_billboard_is_square_to_the_line_of_sight_and_reads_the_right_way_round),
        cmocka_unit_test(an_axial_billboard_keeps_its_axis_and_faces_the_eye_as_well_as_it_can),
        cmocka_unit_test(an_eye_that_gives_no_direction_leaves_a_billboard_level),
        cmocka_unit_test(a_bad_argument_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
