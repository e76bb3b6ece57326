// Seeded inputs, answers in double by the plainest formulas, and assertions on whole vectors and matrices.
#ifndef FRUSTA_TESTS_MATH_EXACT_H
#define FRUSTA_TESTS_MATH_EXACT_H

#include "frusta/math.h"
#include "math/double.h"
#include "support/test.h"

#include <float.h>

enum {
    TRIALS = 2000
};

// ---- Assertions -----------------------------------------------------------------------------------------------------

// The expected value comes last, so that it may be a list in braces. It may be of floats or of doubles.

#define assert_numbers_near(actual, expected, count, tolerance, name)                                                  \
    do {                                                                                                               \
        for (int number_index = 0; number_index < (count); number_index++) {                                           \
            const double actual_number = (actual)[number_index];                                                       \
            const double expected_number = (expected)[number_index];                                                   \
            if (!(fabs(actual_number - expected_number) <= (tolerance))) {                                             \
                fail_msg("number %d of %s is %.9g, not %.9g", number_index, name, actual_number, expected_number);     \
            }                                                                                                          \
        }                                                                                                              \
    } while (0)

#define assert_components(actual, tolerance, list, ...)                                                                \
    do {                                                                                                               \
        const __typeof__(actual) actual_value = (actual);                                                              \
        const __typeof__(__VA_ARGS__) expected_value = (__VA_ARGS__);                                                  \
        const double actual_numbers[] = {list(actual_value)};                                                          \
        const double expected_numbers[] = {list(expected_value)};                                                      \
        assert_numbers_near(actual_numbers, expected_numbers, (int)(sizeof actual_numbers / sizeof actual_numbers[0]), \
                            tolerance, #actual);                                                                       \
    } while (0)

#define LIST_XY(v) (v).x, (v).y
#define LIST_XYZ(v) (v).x, (v).y, (v).z
#define LIST_XYZW(v) (v).x, (v).y, (v).z, (v).w

#define assert_xy(actual, tolerance, ...) assert_components(actual, tolerance, LIST_XY, __VA_ARGS__)
#define assert_xyz(actual, tolerance, ...) assert_components(actual, tolerance, LIST_XYZ, __VA_ARGS__)
#define assert_xyzw(actual, tolerance, ...) assert_components(actual, tolerance, LIST_XYZW, __VA_ARGS__)

#define assert_matrix(actual, tolerance, ...)                                                                          \
    do {                                                                                                               \
        const __typeof__(actual) actual_value = (actual);                                                              \
        const __typeof__(__VA_ARGS__) expected_value = (__VA_ARGS__);                                                  \
        assert_numbers_near(actual_value.m, expected_value.m, (int)(sizeof actual_value.m / sizeof actual_value.m[0]), \
                            tolerance, #actual);                                                                       \
    } while (0)

// Either of q and -q will do.
#define assert_rotation(actual, tolerance, ...)                                                                        \
    do {                                                                                                               \
        const fr_quat rotation_wanted = (__VA_ARGS__);                                                                 \
        assert_xyzw(signed_like(actual, rotation_wanted), tolerance, rotation_wanted);                                 \
    } while (0)

static inline fr_quat quat_times(fr_quat q, float factor) {
    return (fr_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

static inline double exact_quat_dot(fr_quat a, fr_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

static inline fr_quat signed_like(fr_quat q, fr_quat other) {
    return quat_times(q, exact_quat_dot(q, other) < 0 ? -1 : 1);
}

static inline double largest_entry(fr_mat4 matrix) {
    float largest = 0;
    for (int i = 0; i < 16; i++) {
        largest = fmaxf(largest, fabsf(matrix.m[i]));
    }
    return largest;
}

// ---- Answers --------------------------------------------------------------------------------------------------------

// Keeps the part of `v` along the axis, and swings the rest round it.
static inline fr_dvec3 exact_turn(fr_vec3 axis, double angle, fr_dvec3 v) {
    const fr_dvec3 unit = fr_dvec3_normalize(fr_dvec3_from(axis));
    const fr_dvec3 along = fr_dvec3_scale(unit, fr_dvec3_dot(unit, v));
    const fr_dvec3 across = fr_dvec3_sub(v, along);
    return fr_dvec3_add_scaled(fr_dvec3_add_scaled(along, across, cos(angle)), fr_dvec3_cross(unit, across),
                               sin(angle));
}

static inline fr_dmat4 exact_rotation(fr_vec3 axis, double angle) {
    const fr_dvec3 x = exact_turn(axis, angle, (fr_dvec3){1, 0, 0});
    const fr_dvec3 y = exact_turn(axis, angle, (fr_dvec3){0, 1, 0});
    const fr_dvec3 z = exact_turn(axis, angle, (fr_dvec3){0, 0, 1});
    return (fr_dmat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
}

static inline fr_quat exact_quat(fr_vec3 axis, double angle) {
    const fr_vec3 v = fr_vec3_from(fr_dvec3_scale(fr_dvec3_normalize(fr_dvec3_from(axis)), sin(angle / 2)));
    return (fr_quat){v.x, v.y, v.z, (float)cos(angle / 2)};
}

// Scales, then turns, then moves.
static inline fr_dmat4 exact_placement(fr_vec3 offset, fr_vec3 axis, double angle, fr_vec3 scale) {
    const fr_dmat4 scaling = {{[0] = scale.x, [5] = scale.y, [10] = scale.z, [15] = 1}};
    const fr_dmat4 move = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset.x, offset.y, offset.z, 1}};
    return fr_dmat4_then(fr_dmat4_then(scaling, exact_rotation(axis, angle)), move);
}

// ---- Inputs ---------------------------------------------------------------------------------------------------------

// GCC 12's vectorizer drops a conversion to float that is followed by one back to double. The answer in double would
// then be for another input than the library was given.
static inline float as_input(double value) {
    const volatile float input = (float)value;
    return input;
}

static inline float random_float(uint64_t *seed, double low, double high) {
    return as_input(random_between(seed, low, high));
}

static inline fr_vec3 random_vec3(uint64_t *seed, double low, double high) {
    const float x = random_float(seed, low, high);
    const float y = random_float(seed, low, high);
    return (fr_vec3){x, y, random_float(seed, low, high)};
}

static inline fr_vec3 random_direction(uint64_t *seed) {
    const fr_dvec3 unit = fr_dvec3_normalize(fr_dvec3_from(random_vec3(seed, -1, 1)));
    return (fr_vec3){as_input(unit.x), as_input(unit.y), as_input(unit.z)};
}

// Up to a whole turn each way, so that w takes both signs.
static inline float random_angle(uint64_t *seed) {
    return random_float(seed, -2 * M_PI, 2 * M_PI);
}

static inline fr_quat random_quat(uint64_t *seed) {
    const fr_vec3 axis = random_direction(seed);
    return exact_quat(axis, random_angle(seed));
}

// Entries in -1..1.
static inline fr_mat4 random_mat4(uint64_t *seed) {
    fr_mat4 matrix;
    for (int i = 0; i < 16; i++) {
        matrix.m[i] = random_float(seed, -1, 1);
    }
    return matrix;
}

// An uneven scale of 0.5 to 2, a turn, and a move of up to 10 along each axis.
static inline fr_mat4 random_placement(uint64_t *seed) {
    const fr_vec3 offset = random_vec3(seed, -10, 10);
    const fr_vec3 axis = random_direction(seed);
    const float angle = random_angle(seed);
    return fr_mat4_from(exact_placement(offset, axis, angle, random_vec3(seed, 0.5, 2)));
}

#endif
