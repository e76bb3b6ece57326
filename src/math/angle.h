// Sine, cosine and arctangent for results that end as floats. They are good to 3e-9, a twentieth of a float's rounding,
// have no branch that depends on an ordinary argument, and give the same bits on every machine.
#ifndef FRUSTA_MATH_ANGLE_H
#define FRUSTA_MATH_ANGLE_H

#include "math/scalar.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

// Where an angle points on the unit circle.
typedef struct fr_phasor {
    double cosine, sine;
} fr_phasor;

// Multiplies them as complex numbers, which adds their angles.
static inline fr_phasor fr_phasor_product(fr_phasor a, fr_phasor b) {
    return (fr_phasor){a.cosine * b.cosine - a.sine * b.sine, a.sine * b.cosine + a.cosine * b.sine};
}

static inline fr_phasor fr_phasor_conjugate(fr_phasor p) {
    return (fr_phasor){p.cosine, -p.sine};
}

// Taylor's series, within an eighth of a turn.
static inline fr_phasor fr_phasor_of_small(double x) {
    const double x2 = x * x;
    const double x4 = x2 * x2;
    return (fr_phasor){
        (1 - x2 / 2) + x4 * ((1 / 24.0 - x2 * (1 / 720.0)) + x4 * (1 / 40320.0 - x2 * (1 / 3628800.0))),
        x + x * x2 * ((x2 * (1 / 120.0) - 1 / 6.0) + x4 * (x2 * (1 / 362880.0) - 1 / 5040.0)),
    };
}

static inline fr_phasor fr_phasor_of(double angle) {
    static const fr_phasor quarter_turns[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    if (!(fabs(angle) < 0x1p20)) {
        return (fr_phasor){fr_cos(angle), fr_sin(angle)};
    }
    // The sum has no room for a fraction, so it rounds, and its lowest bits are the number of quarter turns.
    const double shifted = angle * (2 / FR_PI) + 0x1.8p52;
    const double count = shifted - 0x1.8p52;
    uint64_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    // pi / 2 in two parts, the first so short that its product is exact.
    const double rest = (angle - count * 0x1.921fb544p0) - count * 0x1.0b4611a626331p-34;
    return fr_phasor_product(fr_phasor_of_small(rest), quarter_turns[bits & 3]);
}

// The angle of (x, y), in 0..pi/2. Neither is negative, and one is positive.
static inline double fr_first_quadrant_angle(double x, double y) {
    static const fr_phasor sixteenths[] = {
        {1, 0}, {1, 0.41421356237309503}, {1, 1}, {0.41421356237309503, 1}, {0, 1},
    };
    // Turning back by the nearest sixteenth of a turn leaves a tangent below 0.2, where Gregory's series is quick.
    const int nearest = (y > 0.1989 * x) + (y > 0.6682 * x) + (0.6682 * y > x) + (0.1989 * y > x);
    const fr_phasor rest = fr_phasor_product((fr_phasor){x, y}, fr_phasor_conjugate(sixteenths[nearest]));
    const double t = rest.sine / rest.cosine;
    const double t2 = t * t;
    const double t4 = t2 * t2;
    const double series = (t2 * (1 / 5.0) - 1 / 3.0) + t4 * ((t2 * (1 / 9.0) - 1 / 7.0) - t4 * (1 / 11.0));
    return (nearest * (FR_PI / 8) + t) + t * t2 * series;
}

// In -pi..pi, for a phasor of any finite length. Zero gives 0, and a half turn is positive.
static inline double fr_phasor_angle(fr_phasor p) {
    if (p.sine == 0) {
        return p.cosine < 0 ? FR_PI : 0;
    }
    const double acute = fr_first_quadrant_angle(fabs(p.cosine), fabs(p.sine));
    return copysign((p.cosine < 0) * FR_PI + copysign(acute, p.cosine + 0.0), p.sine);
}

#endif
