// What a port from XNA relies on, in XNA's terms, and with inputs that a transpose or a swapped order would change.
#include "math/exact.h"
#include "raster/rig.h"

#include <stdlib.h>

// XNA's name for an entry: M(4, 1) is M41.
#define M(row, column) m[4 * (row) + (column)-5]

static const fr_vec3 unit_x = {1, 0, 0};
static const fr_vec3 unit_y = {0, 1, 0};
static const fr_vec3 unit_z = {0, 0, 1};
static const fr_mat4 lopsided = {{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53}};

static const float pi_over_2 = (float)M_PI_2;
static const float pi_over_4 = (float)M_PI_4;

// ---- The basis ------------------------------------------------------------------------------------------------------

TEST(forward_is_minus_z_and_a_world_matrix_has_its_axes_in_rows) {
    const struct {
        fr_direction name;
        fr_vec3 constant, row;
    } directions[] = {
        {FR_DIRECTION_RIGHT, {1, 0, 0}, {2, 3, 5}},       {FR_DIRECTION_LEFT, {-1, 0, 0}, {-2, -3, -5}},
        {FR_DIRECTION_UP, {0, 1, 0}, {11, 13, 17}},       {FR_DIRECTION_DOWN, {0, -1, 0}, {-11, -13, -17}},
        {FR_DIRECTION_BACKWARD, {0, 0, 1}, {23, 29, 31}}, {FR_DIRECTION_FORWARD, {0, 0, -1}, {-23, -29, -31}},
    };
    for (int i = 0; i < 6; i++) {
        assert_xyz(fr_vec3_direction(fr_convention_xna(), directions[i].name), 0, directions[i].constant);
        assert_xyz(fr_mat4_axis(fr_convention_xna(), lopsided, directions[i].name), 0, directions[i].row);
    }
    assert_xyz(fr_mat4_origin(lopsided), 0, (fr_vec3){41, 43, 47});
    assert_int_equal(fr_convention_xna().world, FR_RIGHT_HANDED);
}

// With these, right = forward x up and up = right x forward come out in sevenths.
static const fr_vec3 position = {7, -14, 28};
static const fr_vec3 forward = {2, 3, 6};
static const fr_vec3 leaning_up = {8, 5, 3};

TEST(create_world_stores_right_up_and_negated_forward) {
    assert_matrix(fr_mat4_world(fr_convention_xna(), position, forward, leaning_up, NULL), FLT_EPSILON,
                  (fr_dmat4){{
                      -3 / 7.0, 6 / 7.0, -2 / 7.0, 0,  //
                      6 / 7.0, 2 / 7.0, -3 / 7.0, 0,   //
                      -2 / 7.0, -3 / 7.0, -6 / 7.0, 0, //
                      7, -14, 28, 1,                   //
                  }});
}

TEST(create_look_at_has_the_same_axes_in_columns) {
    assert_matrix(fr_look_at(fr_convention_xna(), position, fr_vec3_add(position, forward), leaning_up, NULL), 2e-6,
                  (fr_dmat4){{
                      -3 / 7.0, 6 / 7.0, -2 / 7.0, 0,  //
                      6 / 7.0, 2 / 7.0, -3 / 7.0, 0,   //
                      -2 / 7.0, -3 / 7.0, -6 / 7.0, 0, //
                      23, 10, 20, 1,                   //
                  }});
}

TEST(code_from_a_left_handed_engine_flips_z) {
    assert_xyz(fr_convert_point(fr_convention_direct3d_lh(), fr_convention_xna(), FR_SPACE_WORLD, forward, NULL), 0,
               (fr_vec3){2, 3, -6});
}

// ---- Row vectors ----------------------------------------------------------------------------------------------------

TEST(a_position_is_a_row_on_the_left_and_only_vector4_reads_the_fourth_column) {
    const fr_vec3 p = {1, 10, 100};
    const fr_vec4 whole = {2453, 3076, 3322, 3950};
    const fr_vec3 without_row_four = {2412, 3033, 3275};
    assert_xyz(fr_mat4_transform_point(lopsided, p), 0, whole);
    assert_xyz(fr_xna_vector3_transform(p, lopsided), 0, whole);
    assert_xyz(fr_mat4_transform_direction(lopsided, p), 0, without_row_four);
    assert_xyz(fr_xna_vector3_transform_normal(p, lopsided), 0, without_row_four);
    assert_xyzw(fr_mat4_transform_to_clip(lopsided, p), 0, whole);
    assert_xyzw(fr_mat4_transform(lopsided, (fr_vec4){1, 10, 100, 2}), 0, (fr_vec4){2494, 3119, 3369, 4003});

    // A Vector2 is a Vector3 with z = 0.
    assert_xyzw(fr_mat4_transform_to_clip(lopsided, (fr_vec3){1, 10, 0}), 0, (fr_vec4){153, 176, 222, 250});
    assert_xy(fr_mat4_transform_direction(lopsided, (fr_vec3){1, 10, 0}), 0, (fr_vec2){112, 133});
}

TEST(multiply_is_row_by_column) {
    const fr_mat4 b = {{1, -2, 0, 3, 4, 0, -1, 2, -3, 5, 2, 0, 0, 1, 6, -4}};
    fr_mat4 expected = {0};
    for (int i = 1; i <= 4; i++) {
        for (int j = 1; j <= 4; j++) {
            for (int k = 1; k <= 4; k++) {
                expected.M(i, j) += lopsided.M(i, k) * b.M(k, j);
            }
        }
    }
    assert_matrix(fr_mat4_then(lopsided, b), 0, expected);
    assert_matrix(fr_xna_matrix_multiply(lopsided, b), 0, expected);
}

TEST(a_product_reads_in_the_order_that_things_happen) {
    const fr_mat4 spin = fr_mat4_rotation_z(pi_over_2);
    const fr_mat4 move = fr_mat4_translation((fr_vec3){10, 0, 0});
    assert_xyz(fr_mat4_transform_point(fr_mat4_then(spin, move), unit_x), 1e-6, (fr_vec3){10, 1, 0});
    assert_xyz(fr_mat4_transform_point(fr_mat4_then(move, spin), unit_x), 1e-6, (fr_vec3){0, 11, 0});
    assert_xyz(fr_xna_vector3_transform(unit_x, fr_xna_matrix_multiply(spin, move)), 1e-6, (fr_vec3){10, 1, 0});
    assert_xyz(fr_xna_vector3_transform(unit_x, fr_xna_matrix_multiply(move, spin)), 1e-6, (fr_vec3){0, 11, 0});

    // Only about, because pi / 2 is rounded to a float first.
    assert_near(spin.M(1, 1), -4.4e-8, 0.05e-8);
    assert_near(fr_xna_matrix_create_rotation_z(pi_over_2).M(1, 1), -4.4e-8, 0.05e-8);
}

TEST(a_world_matrix_is_scale_times_rotation_times_translation) {
    const fr_quat rotation = exact_quat(leaning_up, 0.7);
    const fr_mat4 scaled_and_turned = fr_xna_matrix_multiply(fr_mat4_scaling(forward), fr_quat_to_mat4(rotation));
    assert_matrix(fr_mat4_compose(position, rotation, forward), 1e-6,
                  fr_xna_matrix_multiply(scaled_and_turned, fr_mat4_translation(position)));
}

TEST(transform_normal_is_perpendicular_only_under_a_uniform_scale) {
    const fr_vec3 tangent = {1, -1, 0};
    const fr_vec3 normal = {1, 1, 0};
    const fr_mat4 even = fr_mat4_then(fr_mat4_scaling((fr_vec3){3, 3, 3}), fr_mat4_rotation(forward, 0.7F));
    const fr_mat4 uneven = fr_mat4_then(fr_mat4_scaling((fr_vec3){3, 1, 2}), fr_mat4_rotation(forward, 0.7F));
    const fr_vec3 stretched = fr_mat4_transform_direction(uneven, tangent);
    assert_near(fr_vec3_dot(fr_mat4_transform_direction(even, tangent), fr_xna_vector3_transform_normal(normal, even)),
                0, 1e-5);
    assert_near(fr_vec3_dot(stretched, fr_xna_vector3_transform_normal(normal, uneven)), 3 * 3 - 1, 1e-5);
    assert_near(fr_vec3_dot(stretched, fr_mat3_transform(fr_mat4_normal_matrix(uneven, NULL), normal)), 0, 1e-5);
    assert_near(fr_vec3_dot(stretched, fr_mat4_transform_normal(uneven, normal)), 0, 1e-5);
}

TEST(to_column_major_copies_and_glsl_then_computes_the_same) {
    float uploaded[16];
    fr_mat4_store(lopsided, uploaded, FR_LAYOUT_TRANSLATION_AT_12);
    assert_numbers_near(uploaded, lopsided.m, 16, 0, "the upload");

    // GLSL's M * v: each four floats are a column, and v is a column on the right.
    const float v[] = {1, -2, 3, 5};
    float product[4] = {0};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            product[row] += uploaded[4 * column + row] * v[column];
        }
    }
    assert_xyzw(fr_mat4_transform(lopsided, (fr_vec4){v[0], v[1], v[2], v[3]}), 0,
                (fr_vec4){product[0], product[1], product[2], product[3]});
}

// ---- Quaternions ----------------------------------------------------------------------------------------------------

TEST(a_quaternion_product_reads_the_other_way) {
    const fr_quat tilt = fr_quat_from_axis_angle(unit_x, pi_over_4);
    const fr_quat turn = fr_quat_from_axis_angle(unit_y, pi_over_2);
    const fr_quat tilt_then_turn = fr_quat_then(tilt, turn);
    assert_xyzw(tilt_then_turn, 0, fr_quat_multiply(turn, tilt));
    assert_matrix(fr_quat_to_mat4(tilt_then_turn), 1e-6,
                  fr_xna_matrix_multiply(fr_quat_to_mat4(tilt), fr_quat_to_mat4(turn)));
    // The tilt leans Y toward Z, and the turn takes Z to X.
    assert_xyz(fr_quat_rotate(tilt_then_turn, unit_y), 1e-6, (fr_dvec3){M_SQRT1_2, M_SQRT1_2, 0});
    assert_xyz(fr_quat_rotate(fr_quat_multiply(tilt, turn), unit_y), 1e-6, (fr_dvec3){0, M_SQRT1_2, M_SQRT1_2});
}

TEST(a_vector_is_rotated_by_q_v_conjugate_q) {
    const fr_quat q = exact_quat(leaning_up, 0.7);
    const fr_quat v = {forward.x, forward.y, forward.z, 0};
    assert_xyz(fr_quat_rotate(q, forward), 2e-6, fr_quat_multiply(fr_quat_multiply(q, v), fr_quat_conjugate(q)));
}

TEST(a_vector_is_rolled_then_pitched_then_yawed) {
    const float yaw = 0.3F;
    const float pitch = -1.1F;
    const float roll = 2.3F;
    const fr_quat q = fr_quat_from_yaw_pitch_roll(yaw, pitch, roll);
    const fr_quat yaw_times_pitch = fr_quat_multiply(exact_quat(unit_y, yaw), exact_quat(unit_x, pitch));
    assert_xyzw(q, 3e-7, fr_quat_multiply(yaw_times_pitch, exact_quat(unit_z, roll)));
    const fr_dmat4 roll_then_pitch = fr_dmat4_then(exact_rotation(unit_z, roll), exact_rotation(unit_x, pitch));
    assert_matrix(fr_quat_to_mat4(q), 1e-6, fr_dmat4_then(roll_then_pitch, exact_rotation(unit_y, yaw)));
}

TEST(every_route_turns_the_same_way_about_each_axis) {
    const float angle = fr_xna_math_helper_to_radians(40);
    assert_near(angle, 40 * M_PI / 180, FLT_EPSILON);
    assert_near(fr_xna_math_helper_to_degrees(angle), 40, 1e-5);
    const double c = cos((double)angle);
    const double s = sin((double)angle);
    const struct {
        fr_vec3 axis;
        fr_mat4 ours, xnas;
        fr_dmat4 expected;
    } routes[] = {
        {unit_x,
         fr_mat4_rotation_x(angle),
         fr_xna_matrix_create_rotation_x(angle),
         {{1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, 0, 1}}},
        {unit_y,
         fr_mat4_rotation_y(angle),
         fr_xna_matrix_create_rotation_y(angle),
         {{c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1}}},
        {unit_z,
         fr_mat4_rotation_z(angle),
         fr_xna_matrix_create_rotation_z(angle),
         {{c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}},
    };
    for (int i = 0; i < 3; i++) {
        assert_matrix(routes[i].ours, FLT_EPSILON, routes[i].expected);
        assert_matrix(routes[i].xnas, FLT_EPSILON, routes[i].expected);
        // XNA wants a unit axis. Here another length does no harm.
        const fr_vec3 long_axis = fr_vec3_scale(routes[i].axis, 3);
        assert_matrix(fr_quat_to_mat4(fr_quat_from_axis_angle(routes[i].axis, angle)), 3e-7, routes[i].expected);
        assert_matrix(fr_quat_to_mat4(fr_quat_from_axis_angle(long_axis, angle)), 3e-7, routes[i].expected);
    }
}

TEST(a_zeroed_matrix_or_quaternion_is_not_the_identity) {
    const fr_quat q = {1, 2, 3, 4};
    assert_matrix(fr_mat4_then(lopsided, (fr_mat4){0}), 0, (fr_mat4){0});
    assert_matrix(fr_mat4_then(lopsided, fr_mat4_identity()), 0, lopsided);
    assert_xyzw(fr_quat_then(q, (fr_quat){0}), 0, (fr_quat){0});
    assert_xyzw(fr_quat_then(q, fr_quat_identity()), 0, q);
}

static fr_quat mixed(fr_quat a, double a_weight, fr_quat b, double b_weight) {
    return (fr_quat){(float)(a.x * a_weight + b.x * b_weight), (float)(a.y * a_weight + b.y * b_weight),
                     (float)(a.z * a_weight + b.z * b_weight), (float)(a.w * a_weight + b.w * b_weight)};
}

TEST(lerp_and_slerp_use_xnas_weights_unclamped) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const fr_quat from = random_quat(&seed);
        const fr_quat to = i % 2 ? random_quat(&seed) : fr_quat_then(exact_quat(forward, 1e-6 * i), from);
        const float t = random_float(&seed, -0.5, 1.5);
        const double dot = exact_quat_dot(from, to);
        const double theta = acos(fmin(fabs(dot), 1));
        const fr_quat linear = mixed(from, 1.0 - t, signed_like(to, from), t);
        const fr_quat spherical =
            mixed(from, sin((1.0 - t) * theta) / sin(theta), signed_like(to, from), sin(t * theta) / sin(theta));
        assert_xyzw(fr_quat_lerp(from, to, t), 1e-6, fr_quat_normalize(linear));
        assert_xyzw(fr_quat_slerp(from, to, t), 2e-6, fabs(dot) > 0.999999 ? linear : spherical);
    }
}

static double yaw_of(fr_quat q) {
    return 2 * atan2(q.y, (double)q.w);
}

TEST(lerp_hurries_through_the_middle_of_a_long_turn) {
    const fr_quat start = fr_quat_identity();
    const fr_quat far = fr_quat_from_yaw_pitch_roll(3, 0, 0);
    const double steady_step = 0.3;
    assert_true(yaw_of(fr_quat_lerp(start, far, 0.1F)) < 0.8 * steady_step);
    assert_true(yaw_of(fr_quat_lerp(start, far, 0.55F)) - yaw_of(fr_quat_lerp(start, far, 0.45F)) > 1.2 * steady_step);
    assert_true(yaw_of(far) - yaw_of(fr_quat_lerp(start, far, 0.9F)) < 0.8 * steady_step);

    const fr_quat close = fr_quat_from_yaw_pitch_roll(0.05F, 0, 0);
    assert_xyzw(fr_quat_lerp(start, close, 0.25F), 1e-6, fr_quat_slerp(start, close, 0.25F));
}

TEST(a_fraction_of_the_rest_each_frame_eases_and_a_fixed_start_is_steady) {
    const fr_quat target = fr_quat_from_yaw_pitch_roll(pi_over_2, 0, 0);
    fr_quat facing = fr_quat_identity();
    for (int frame = 1; frame <= 200; frame++) {
        facing = fr_quat_slerp(facing, target, 0.1F);
        assert_near(yaw_of(facing), M_PI_2 * (1 - pow(0.9, frame)), 2e-6);
        assert_near(yaw_of(fr_quat_slerp(fr_quat_identity(), target, (float)frame / 200)), M_PI_2 * frame / 200, 1e-6);
    }
    assert_near(exact_quat_dot(facing, facing), 1, 2e-6);
}

// ---- Depth from 0 to 1 ----------------------------------------------------------------------------------------------

static const float n = 2;
static const float f = 10;

static fr_mat4 off_center_projection(void) {
    return fr_perspective_off_center(fr_convention_xna(), -1, 3, -2, 0.5F, n, f, NULL);
}

static fr_dmat4 perspective_with(double m11, double m22, double m31, double m32) {
    return (fr_dmat4){{m11, 0, 0, 0, 0, m22, 0, 0, m31, m32, f / (n - f), -1, 0, 0, n * f / (n - f), 0}};
}

static fr_dmat4 orthographic_with(double m11, double m22, double m41, double m42) {
    return (fr_dmat4){{m11, 0, 0, 0, 0, m22, 0, 0, 0, 0, 1 / (n - f), 0, m41, m42, n / (n - f), 1}};
}

TEST(the_five_projections_are_xnas_entry_for_entry) {
    const fr_convention xna = fr_convention_xna();
    const double cotangent = 1 / tan(0.5);
    assert_matrix(fr_perspective(xna, 1, 1.5F, n, f, NULL), 3e-7, perspective_with(cotangent / 1.5, cotangent, 0, 0));
    assert_matrix(fr_perspective_sized(xna, 8, 5, n, f, NULL), 1e-7, perspective_with(0.5, 0.8, 0, 0));
    assert_matrix(off_center_projection(), 1e-7, perspective_with(1, 1.6, 0.5, -0.6));
    assert_matrix(fr_orthographic(xna, 8, 5, n, f, NULL), 1e-7, orthographic_with(0.25, 0.4, 0, 0));
    assert_matrix(fr_orthographic_off_center(xna, -1, 3, -2, 0.5F, n, f, NULL), 1e-7,
                  orthographic_with(0.5, 0.8, -0.5, 0.6));
}

TEST(clip_z_is_zero_on_the_near_plane_and_w_on_the_far_one) {
    const fr_mat4 perspective = off_center_projection();
    assert_xyzw(fr_mat4_transform_to_clip(perspective, (fr_vec3){3, -2, -n}), 1e-6, (fr_vec4){n, -n, 0, n});
    assert_xyzw(fr_mat4_transform_to_clip(perspective, (fr_vec3){-5, 2.5F, -f}), 1e-6, (fr_vec4){-f, f, f, f});
    const fr_mat4 orthographic = fr_orthographic(fr_convention_xna(), 8, 5, n, f, NULL);
    assert_xyzw(fr_mat4_transform_to_clip(orthographic, (fr_vec3){4, -2.5F, -n}), 1e-6, (fr_vec4){1, -1, 0, 1});
    assert_xyzw(fr_mat4_transform_to_clip(orthographic, (fr_vec3){-4, 2.5F, -f}), 1e-6, (fr_vec4){-1, 1, 1, 1});
}

TEST(what_xna_throws_for_is_an_error) {
    const struct {
        float fov_y, near_distance, far_distance;
    } cases[] = {{0, n, f}, {(float)M_PI, n, f}, {1, 0, f}, {1, -n, f}, {1, n, -f}, {1, f, n}, {1, n, n}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        fr_error error = {0};
        fr_perspective(fr_convention_xna(), cases[i].fov_y, 1, cases[i].near_distance, cases[i].far_distance, &error);
        assert_int_equal(error.status, FR_ERROR_ARGUMENT);
    }
}

static fr_mat4 world_to_clip(void) {
    const fr_mat4 view = fr_look_at(fr_convention_xna(), (fr_vec3){1, -2, 3}, forward, leaning_up, NULL);
    return fr_mat4_then(view, off_center_projection());
}

TEST(the_frustums_planes_are_xnas_sums_of_columns_turned_inward) {
    const fr_vec4 outward_in_clip[] = {
        [FR_FRUSTUM_NEAR] = {0, 0, -1, 0},  [FR_FRUSTUM_FAR] = {0, 0, 1, -1}, [FR_FRUSTUM_LEFT] = {-1, 0, 0, -1},
        [FR_FRUSTUM_RIGHT] = {1, 0, 0, -1}, [FR_FRUSTUM_TOP] = {0, 1, 0, -1}, [FR_FRUSTUM_BOTTOM] = {0, -1, 0, -1},
    };
    const fr_frustum frustum = fr_frustum_from_matrix(fr_convention_xna(), world_to_clip());
    for (int side = 0; side < 6; side++) {
        const fr_vec4 sum = fr_mat4_transform(fr_mat4_transpose(world_to_clip()), outward_in_clip[side]);
        const fr_vec4 inward = fr_vec4_scale(sum, -1 / fr_vec3_length((fr_vec3){sum.x, sum.y, sum.z}));
        assert_xyz(frustum.planes[side].normal, 1e-6, inward);
        assert_near(frustum.planes[side].offset, inward.w, 1e-5);
    }
}

TEST(the_clipper_cuts_at_zero_and_at_w) {
    const fr_vec4 triangle[] = {{0, 0, -0.5F, 1}, {1, 0, 4, 2}, {0, 1, 4, 2}};
    fr_vec4 cut[3 + FR_CLIP_POLYGON_GROWTH];
    assert_int_equal(fr_clip_polygon(fr_convention_xna(), triangle, 3, cut), 4);
    // Along either long edge z = 4.5 t - 0.5, w = 1 + t, and x + y = t.
    fr_vec4 sum = {0};
    for (int i = 0; i < 4; i++) {
        const double t = cut[i].z < 0.5F ? 1 / 9.0 : 3 / 7.0;
        assert_xyz(((fr_vec3){cut[i].x + cut[i].y, cut[i].z, cut[i].w}), 1e-6, (fr_dvec3){t, 4.5 * t - 0.5, 1 + t});
        sum = fr_vec4_add(sum, cut[i]);
    }
    assert_xy(sum, 1e-6, (fr_dvec3){1 / 9.0 + 3 / 7.0, 1 / 9.0 + 3 / 7.0, 0});
}

TEST(opengl_takes_twice_z_less_w) {
    const fr_vec3 point = {1, -0.5F, -3};
    const fr_vec4 clip = fr_mat4_transform_to_clip(off_center_projection(), point);
    const fr_vec4 expected = {clip.x, clip.y, 2 * clip.z - clip.w, clip.w};
    assert_xyzw(fr_convert_clip_point(fr_convention_xna(), fr_convention_opengl(), clip, NULL), 1e-6, expected);
    const fr_mat4 opengl = fr_perspective_off_center(fr_convention_opengl(), -1, 3, -2, 0.5F, n, f, NULL);
    assert_xyzw(fr_mat4_transform_to_clip(opengl, point), 1e-6, expected);
}

// ---- Keeping w ------------------------------------------------------------------------------------------------------

TEST(a_point_has_a_place_in_ndc_if_it_is_ahead_and_in_the_clip_volume) {
    const fr_mat4 to_clip = world_to_clip();
    const fr_frustum frustum = fr_frustum_from_matrix(fr_convention_xna(), to_clip);
    uint64_t seed = 2;
    int seen = 0;
    for (int i = 0; i < TRIALS; i++) {
        const fr_vec3 point = random_vec3(&seed, -10, 10);
        const fr_vec4 clip = fr_mat4_transform_to_clip(to_clip, point);
        const bool inside = fabsf(clip.x) <= clip.w && fabsf(clip.y) <= clip.w && clip.z >= 0 && clip.z <= clip.w;
        fr_vec3 ndc;
        assert_int_equal(fr_mat4_project_point(to_clip, point, &ndc), clip.w > 0);
        assert_int_equal(fr_frustum_contains_point(&frustum, point), inside);
        if (inside) {
            assert_xyz(ndc, 1e-6, fr_vec4_scale(clip, 1 / clip.w));
            seen++;
        }
    }
    assert_true(seen > 50);
}

TEST(dividing_by_a_negative_w_would_mirror_a_point_onto_the_screen) {
    const fr_mat4 projection = fr_perspective_sized(fr_convention_xna(), 8, 5, n, f, NULL);
    const fr_vec3 behind = {4, 2.5F, 4};
    const fr_vec4 clip = fr_mat4_transform_to_clip(projection, behind);
    assert_xy(fr_vec4_scale(clip, 1 / clip.w), 1e-6, (fr_vec2){-0.5F, -0.5F});
    fr_vec3 place;
    assert_false(fr_mat4_project_point(projection, behind, &place));
    assert_false(fr_project(fr_convention_xna(), (fr_viewport){0, 0, 8, 5, 0, 1}, projection, behind, &place));
}

TEST(vector3_accumulates_in_double_and_vector4_in_float) {
    const fr_mat4 matrix = {{[0] = 0x1p24F, [4] = 1, [8] = 0.5F}};
    assert_near(fr_xna_vector3_transform((fr_vec3){1, 1, 1}, matrix).x, 0x1p24 + 2, 0);
    assert_near(fr_mat4_transform_to_clip(matrix, (fr_vec3){1, 1, 1}).x, 0x1p24, 0);
}

TEST(the_viewport_projects_and_two_unprojections_make_a_picking_ray) {
    const fr_convention xna = fr_convention_xna();
    const fr_viewport viewport = {30, 20, 640, 480, 0.25F, 0.75F};
    const fr_mat4 projection = off_center_projection();
    const fr_vec3 point = {4, -3, -4}; // NDC (0.5, -0.6, 0.625)
    fr_vec3 window;
    assert_true(fr_project(xna, viewport, projection, point, &window));
    assert_xyz(window, 1e-4, (fr_vec3){30 + 640 * 0.75F, 20 + 480 * 0.8F, 0.25F + 0.5F * 0.625F});

    fr_vec3 on_near;
    fr_vec3 on_far;
    fr_ray ray;
    assert_true(fr_unproject(xna, viewport, projection, (fr_vec3){window.x, window.y, 0.25F}, &on_near));
    assert_true(fr_unproject(xna, viewport, projection, (fr_vec3){window.x, window.y, 0.75F}, &on_far));
    assert_true(fr_picking_ray(xna, viewport, projection, (fr_vec2){window.x, window.y}, &ray));
    assert_xyz(on_near, 1e-5, fr_vec3_scale(point, n / 4));
    assert_xyz(on_far, 1e-5, fr_vec3_scale(point, f / 4));
    assert_xyz(ray.origin, 1e-5, on_near);
    assert_xyz(ray.direction, 1e-6, fr_vec3_normalize(fr_vec3_sub(on_far, on_near)));
}

// ---- From a triangle to the screen ----------------------------------------------------------------------------------

static const fr_vec3 top_left_right[] = {{0, 0.8F, 0}, {-0.8F, -0.6F, 0}, {0.8F, -0.6F, 0}};

// Turned by 30 degrees about Z, and seen from z = 3 with a field of 45 degrees.
static fr_mat4 triangle_to_clip(void) {
    const fr_convention xna = fr_convention_xna();
    const fr_mat4 world = fr_mat4_then(fr_mat4_rotation_z(fr_radians(30)), fr_mat4_translation((fr_vec3){0}));
    const fr_mat4 view = fr_look_at(xna, (fr_vec3){0, 0, 3}, (fr_vec3){0}, unit_y, NULL);
    return fr_mat4_then(fr_mat4_then(world, view), fr_perspective(xna, pi_over_4, 1, 0.1F, 100, NULL));
}

TEST(world_view_and_projection_carry_a_triangle_to_clip_space) {
    const double cotangent = 1 + M_SQRT2;
    for (int i = 0; i < 3; i++) {
        const fr_vec3 p = top_left_right[i];
        const fr_vec4 clip = fr_mat4_transform_to_clip(triangle_to_clip(), p);
        const fr_dvec3 expected = {cotangent * (p.x * sqrt(3) - p.y) / 2, cotangent * (p.x + p.y * sqrt(3)) / 2,
                                   100 * (3 - 0.1) / (100 - 0.1)};
        assert_xyz(clip, 1e-6, expected);
        assert_near(clip.w, 3, 0);
    }
}

// How much of the screen the rasterizer covers.
static double share_drawn(fr_vec3 a, fr_vec3 b, fr_vec3 c, fr_cull_mode cull) {
    const uint32_t side = 128;
    rig r;
    assert_true(rig_open(&r, "portable"));
    const tagged_vertex vertices[] = {{a.x, a.y, a.z, 1}, {b.x, b.y, b.z, 1}, {c.x, c.y, c.z, 1}};
    fr_geometry *geometry = tagged_geometry(&r, vertices, 3);
    const fr_instance instance = {.model_to_clip = triangle_to_clip()};
    const fr_draw draw = {.geometry = geometry, .instances = &instance, .shader = &tag_shader, .cull = cull};
    float *picture = rig_draw(&r, (fr_pass){.convention = fr_convention_xna(), .draws = &draw}, side, side);
    double covered = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        covered += picture[i];
    }
    free(picture);
    fr_geometry_destroy(geometry);
    rig_close(&r);
    return covered / (side * side);
}

TEST(that_triangle_is_counter_clockwise_and_so_culled_by_default) {
    const fr_vec3 *p = top_left_right;
    assert_near(fr_vec3_cross(fr_vec3_sub(p[1], p[0]), fr_vec3_sub(p[2], p[0])).z, 2.24, 1e-6);
    assert_near(fr_vec3_cross(fr_vec3_sub(p[2], p[0]), fr_vec3_sub(p[1], p[0])).z, -2.24, 1e-6);
    assert_near(share_drawn(p[0], p[1], p[2], FR_CULL_BACK), 0, 0);
    // Its area in NDC, over the screen's.
    const double share = 2.24 / 2 * pow((1 + M_SQRT2) / 3, 2) / 4;
    assert_near(share_drawn(p[0], p[1], p[2], FR_CULL_NONE), share, 0.002);
    assert_near(share_drawn(p[0], p[2], p[1], FR_CULL_BACK), share, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forward_is_minus_z_and_a_world_matrix_has_its_axes_in_rows),
        cmocka_unit_test(create_world_stores_right_up_and_negated_forward),
        cmocka_unit_test(create_look_at_has_the_same_axes_in_columns),
        cmocka_unit_test(code_from_a_left_handed_engine_flips_z),
        cmocka_unit_test(a_position_is_a_row_on_the_left_and_only_vector4_reads_the_fourth_column),
        cmocka_unit_test(multiply_is_row_by_column),
        cmocka_unit_test(a_product_reads_in_the_order_that_things_happen),
        cmocka_unit_test(a_world_matrix_is_scale_times_rotation_times_translation),
        cmocka_unit_test(transform_normal_is_perpendicular_only_under_a_uniform_scale),
        cmocka_unit_test(to_column_major_copies_and_glsl_then_computes_the_same),
        cmocka_unit_test(a_quaternion_product_reads_the_other_way),
        cmocka_unit_test(a_vector_is_rotated_by_q_v_conjugate_q),
        cmocka_unit_test(a_vector_is_rolled_then_pitched_then_yawed),
        cmocka_unit_test(every_route_turns_the_same_way_about_each_axis),
        cmocka_unit_test(a_zeroed_matrix_or_quaternion_is_not_the_identity),
        cmocka_unit_test(lerp_and_slerp_use_xnas_weights_unclamped),
        cmocka_unit_test(lerp_hurries_through_the_middle_of_a_long_turn),
        cmocka_unit_test(a_fraction_of_the_rest_each_frame_eases_and_a_fixed_start_is_steady),
        cmocka_unit_test(the_five_projections_are_xnas_entry_for_entry),
        cmocka_unit_test(clip_z_is_zero_on_the_near_plane_and_w_on_the_far_one),
        cmocka_unit_test(what_xna_throws_for_is_an_error),
        cmocka_unit_test(the_frustums_planes_are_xnas_sums_of_columns_turned_inward),
        cmocka_unit_test(the_clipper_cuts_at_zero_and_at_w),
        cmocka_unit_test(opengl_takes_twice_z_less_w),
        cmocka_unit_test(a_point_has_a_place_in_ndc_if_it_is_ahead_and_in_the_clip_volume),
        cmocka_unit_test(dividing_by_a_negative_w_would_mirror_a_point_onto_the_screen),
        cmocka_unit_test(vector3_accumulates_in_double_and_vector4_in_float),
        cmocka_unit_test(the_viewport_projects_and_two_unprojections_make_a_picking_ray),
        cmocka_unit_test(world_view_and_projection_carry_a_triangle_to_clip_space),
        cmocka_unit_test(that_triangle_is_counter_clockwise_and_so_culled_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
