// XNA ran on an x87 set to 53 bits: an expression is worked out in double, left to right, and rounds to float only
// where it is stored. Every rounding below, and every one left out, is needed to match its recorded answers.
#include "frusta/math/xna.h"

#include "base/error.h"
#include "math/double.h"
#include "math/scalar.h"

#include <float.h>
#include <string.h>

// ---- Loads and stores -----------------------------------------------------------------------------------------------

// A program linked with fast-math has the processor flush subnormal floats to zero, so these convert them as integers.
// No double here comes near being subnormal.

#define SIGN_BIT 0x80000000U
#define LEAST_NORMAL_BITS 0x00800000U

static double load(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t magnitude = bits & ~SIGN_BIT;
    return magnitude >= LEAST_NORMAL_BITS ? value : magnitude * (bits & SIGN_BIT ? -0x1p-149 : 0x1p-149);
}

static float store(double value) {
    if (!(fabs(value) < FLT_MIN)) {
        return (float)value;
    }
    const uint32_t bits = (uint32_t)rint(fabs(value) * 0x1p149) | (signbit(value) ? SIGN_BIT : 0);
    float subnormal = 0;
    memcpy(&subnormal, &bits, sizeof subnormal);
    return subnormal;
}

// Volatile, because GCC 12's vectorizer drops a conversion to float that is followed by one back to double.
static double rounded(double value) {
    const volatile float stored = store(value);
    return load(stored);
}

static fr_dvec3 load_vector(fr_vec3 v) {
    return (fr_dvec3){load(v.x), load(v.y), load(v.z)};
}

static fr_vec3 store_vector(fr_dvec3 v) {
    return (fr_vec3){store(v.x), store(v.y), store(v.z)};
}

static fr_dvec3 rounded_vector(fr_dvec3 v) {
    return (fr_dvec3){rounded(v.x), rounded(v.y), rounded(v.z)};
}

static fr_dmat4 load_matrix(fr_mat4 matrix) {
    fr_dmat4 loaded;
    for (int i = 0; i < 16; i++) {
        loaded.m[i] = load(matrix.m[i]);
    }
    return loaded;
}

static fr_mat4 store_matrix(fr_dmat4 matrix) {
    fr_mat4 stored;
    for (int i = 0; i < 16; i++) {
        stored.m[i] = store(matrix.m[i]);
    }
    return stored;
}

// ---- Matrix ---------------------------------------------------------------------------------------------------------

fr_mat4 fr_xna_matrix_multiply(fr_mat4 a, fr_mat4 b) {
    return store_matrix(fr_dmat4_then(load_matrix(a), load_matrix(b)));
}

static double cofactor(const fr_dmat4 *matrix, int row, int column) {
    static const int others[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    fr_dvec3 rows[3];
    for (int i = 0; i < 3; i++) {
        const double *kept = &matrix->m[4 * others[row][i]];
        rows[i] = (fr_dvec3){kept[others[column][0]], kept[others[column][1]], kept[others[column][2]]};
    }
    // Not a cross product, whose middle term would give a zero the other sign.
    const double minor = rows[0].x * rounded(rows[1].y * rows[2].z - rows[1].z * rows[2].y) -
                         rows[0].y * rounded(rows[1].x * rows[2].z - rows[1].z * rows[2].x) +
                         rows[0].z * rounded(rows[1].x * rows[2].y - rows[1].y * rows[2].x);
    const double value = (row + column) % 2 ? -minor : minor;
    return row == 0 ? rounded(value) : value;
}

fr_mat4 fr_xna_matrix_invert(fr_mat4 matrix) {
    const fr_dmat4 a = load_matrix(matrix);
    fr_dmat4 adjugate;
    for (int i = 0; i < 16; i++) {
        adjugate.m[i] = cofactor(&a, i % 4, i / 4);
    }
    const double *c = adjugate.m;
    const double reciprocal = 1 / (a.m[0] * c[0] + a.m[1] * c[4] + a.m[2] * c[8] + a.m[3] * c[12]);
    for (int i = 0; i < 16; i++) {
        adjugate.m[i] *= reciprocal;
    }
    return store_matrix(adjugate);
}

// Turns the axis `from` toward the axis `to`.
static fr_mat4 create_rotation(int from, int to, float radians) {
    const double sine = fr_sin(load(radians));
    fr_dmat4 rotation = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    rotation.m[5 * from] = rotation.m[5 * to] = fr_cos(load(radians));
    rotation.m[4 * from + to] = sine;
    rotation.m[4 * to + from] = -sine;
    return store_matrix(rotation);
}

fr_mat4 fr_xna_matrix_create_rotation_x(float radians) {
    return create_rotation(1, 2, radians);
}

fr_mat4 fr_xna_matrix_create_rotation_y(float radians) {
    return create_rotation(2, 0, radians);
}

fr_mat4 fr_xna_matrix_create_rotation_z(float radians) {
    return create_rotation(0, 1, radians);
}

// ---- Vector3 and MathHelper -----------------------------------------------------------------------------------------

fr_vec3 fr_xna_vector3_transform(fr_vec3 position, fr_mat4 matrix) {
    return store_vector(fr_dmat4_transform_point(load_matrix(matrix), load_vector(position)));
}

fr_vec3 fr_xna_vector3_transform_normal(fr_vec3 normal, fr_mat4 matrix) {
    return store_vector(fr_dmat4_transform_direction(load_matrix(matrix), load_vector(normal)));
}

float fr_xna_math_helper_to_radians(float degrees) {
    return store(load(degrees) * ((float)FR_PI / 180));
}

// Dividing by a rounded pi leaves the factor one step below the float nearest to 180 / pi.
float fr_xna_math_helper_to_degrees(float radians) {
    return store(load(radians) * (180 / (float)FR_PI));
}

// ---- BoundingSphere -------------------------------------------------------------------------------------------------

typedef struct ball {
    fr_dvec3 center;
    double radius;
} ball;

static double coordinate(fr_vec3 point, int axis) {
    return load(axis == 0 ? point.x : axis == 1 ? point.y : point.z);
}

// The ball between the first lowest and the first highest point along an axis.
static ball between_extremes(const fr_vec3 *points, size_t count, int axis) {
    fr_vec3 lowest = points[0];
    fr_vec3 highest = points[0];
    for (size_t i = 1; i < count; i++) {
        lowest = coordinate(points[i], axis) < coordinate(lowest, axis) ? points[i] : lowest;
        highest = coordinate(points[i], axis) > coordinate(highest, axis) ? points[i] : highest;
    }
    const fr_dvec3 low = load_vector(lowest);
    const fr_dvec3 high = load_vector(highest);
    return (ball){
        .center = rounded_vector(fr_dvec3_scale(fr_dvec3_add(low, high), 0.5)),
        .radius = rounded(fr_dvec3_length(fr_dvec3_sub(high, low))) / 2,
    };
}

static ball grown_to(ball bounds, fr_vec3 point) {
    const fr_dvec3 offset = rounded_vector(fr_dvec3_sub(load_vector(point), bounds.center));
    const double distance = rounded(fr_dvec3_length(offset));
    if (distance > bounds.radius) {
        bounds.radius = rounded(bounds.radius + distance) / 2;
        const fr_dvec3 shift = rounded_vector(fr_dvec3_scale(offset, rounded(1 - bounds.radius / distance)));
        bounds.center = rounded_vector(fr_dvec3_add(bounds.center, shift));
    }
    return bounds;
}

// Ritter's method: start from the widest pair of extremes, and grow toward each point left outside.
fr_sphere fr_xna_bounding_sphere_create_from_points(const fr_vec3 *points, size_t count, fr_error *error) {
    if (!points || count == 0) {
        fr_error_set(error, FR_ERROR_ARGUMENT, "points must hold at least one point");
        return (fr_sphere){0};
    }
    ball bounds = between_extremes(points, count, 0);
    for (int axis = 1; axis < 3; axis++) {
        const ball other = between_extremes(points, count, axis);
        bounds = other.radius >= bounds.radius ? other : bounds;
    }
    for (size_t i = 0; i < count; i++) {
        bounds = grown_to(bounds, points[i]);
    }
    return (fr_sphere){store_vector(bounds.center), store(bounds.radius)};
}
