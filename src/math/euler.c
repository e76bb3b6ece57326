// All 24 orders of Euler angles by one formula each way: axes are renamed, and intrinsic turns are extrinsic ones
// backward.
#include "base/error.h"
#include "frusta/math/quaternion.h"
#include "math/angle.h"

enum {
    X,
    Y,
    Z,
    W
};

// An order as extrinsic turns: about i, about j, and then about k or about i again.
typedef struct sequence {
    int i, j, k;
    double parity; // 1 if i j = k, and -1 if i j = -k
    bool repeats, intrinsic;
} sequence;

static fr_status check_order(fr_euler_order order, fr_error *error) {
    if (order < FR_EULER_EXTRINSIC_XYZ || order > FR_EULER_INTRINSIC_ZYZ) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "order is %d, which is not an fr_euler_order", (int)order);
    }
    return FR_OK;
}

static inline sequence sequence_of(fr_euler_order order) {
    static const uint8_t permutations[6][3] = {{X, Y, Z}, {X, Z, Y}, {Y, X, Z}, {Y, Z, X}, {Z, X, Y}, {Z, Y, X}};
    const unsigned index = order - FR_EULER_EXTRINSIC_XYZ;
    const uint8_t *axes = permutations[index % 6];
    sequence s = {.j = axes[1], .repeats = index % 12 >= 6, .intrinsic = index >= 12};
    s.i = axes[s.intrinsic && !s.repeats ? 2 : 0];
    s.k = X + Y + Z - s.i - s.j;
    s.parity = s.j == (s.i + 1) % 3 ? 1 : -1;
    return s;
}

static fr_euler_angles reversed_if(bool reverse, fr_euler_angles angles) {
    return reverse ? (fr_euler_angles){angles.third, angles.second, angles.first} : angles;
}

// Inlined, a constant sequence leaves only its own arithmetic.
__attribute__((always_inline)) static inline fr_quat from_angles(sequence s, fr_euler_angles angles) {
    angles = reversed_if(s.intrinsic, angles);
    const fr_phasor a = fr_phasor_of(angles.first / 2.0);
    const fr_phasor b = fr_phasor_of(angles.second / 2.0);
    const fr_phasor c = fr_phasor_of(angles.third / 2.0);
    double q[4] = {[W] = b.cosine * a.cosine};
    q[s.i] = b.cosine * a.sine;
    q[s.j] = b.sine * a.cosine;
    q[s.k] = -s.parity * b.sine * a.sine;

    // The last turn mixes w with its own axis, and the other two axes with each other.
    const int axis = s.repeats ? s.i : s.k;
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    const fr_phasor along = fr_phasor_product(c, (fr_phasor){q[W], q[axis]});
    const fr_phasor across = fr_phasor_product(c, (fr_phasor){q[next], q[last]});
    q[axis] = along.sine;
    q[next] = across.cosine;
    q[last] = across.sine;
    return (fr_quat){(float)q[X], (float)q[Y], (float)q[Z], (float)along.cosine};
}

fr_quat fr_quat_from_euler(fr_euler_order order, fr_euler_angles angles, fr_error *error) {
    return check_order(order, error) == FR_OK ? from_angles(sequence_of(order), angles) : fr_quat_identity();
}

fr_quat fr_quat_from_yaw_pitch_roll(float yaw, float pitch, float roll) {
    return from_angles(sequence_of(FR_EULER_INTRINSIC_YXZ), (fr_euler_angles){yaw, pitch, roll});
}

// The method of Bernardes and Viollet (2022). A quaternion is two phasors: one at half the sum of the outer angles, one
// at half their difference. The ratio of their lengths gives the middle angle.
typedef struct half_angles {
    fr_phasor sum, difference;
} half_angles;

static half_angles half_angles_of(sequence s, fr_quat rotation) {
    const double q[] = {rotation.x, rotation.y, rotation.z, rotation.w};
    const double k = s.parity * q[s.k];
    if (s.repeats) {
        return (half_angles){{q[W], q[s.i]}, {q[s.j], k}};
    }
    // A quarter turn about j makes the order one that repeats.
    return (half_angles){{q[W] - q[s.j], q[s.i] + k}, {q[W] + q[s.j], k - q[s.i]}};
}

static double squared_length(fr_phasor p) {
    return p.cosine * p.cosine + p.sine * p.sine;
}

// A phasor this much shorter than the other is only the rounding of the quaternion's floats.
#define LOCKED_RATIO 0x1p-22

fr_euler_angles fr_quat_to_euler(fr_euler_order order, fr_quat q, fr_error *error) {
    if (check_order(order, error) != FR_OK) {
        return (fr_euler_angles){0};
    }
    const sequence s = sequence_of(order);
    half_angles half = half_angles_of(s, q);
    const double sum = squared_length(half.sum);
    const double difference = squared_length(half.difference);
    const double across = 2 * sqrt(sum * difference);
    const fr_phasor middle = s.repeats ? (fr_phasor){sum - difference, across} : (fr_phasor){across, difference - sum};

    // In gimbal lock one phasor is free. Choose it to cancel the other in the angle that the caller calls the third.
    if (difference < LOCKED_RATIO * LOCKED_RATIO * sum) {
        half.difference = s.intrinsic ? half.sum : fr_phasor_conjugate(half.sum);
    } else if (sum < LOCKED_RATIO * LOCKED_RATIO * difference) {
        half.sum = s.intrinsic ? half.difference : fr_phasor_conjugate(half.difference);
    }
    const fr_phasor first = fr_phasor_product(half.sum, fr_phasor_conjugate(half.difference));
    fr_phasor third = fr_phasor_product(half.sum, half.difference);
    third.sine *= s.repeats ? 1 : s.parity;
    const fr_euler_angles angles = {(float)fr_phasor_angle(first), (float)fr_phasor_angle(middle),
                                    (float)fr_phasor_angle(third)};
    return reversed_if(s.intrinsic, angles);
}
