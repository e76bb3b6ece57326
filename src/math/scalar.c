// Each function shrinks its argument exactly, sums a Taylor series, and carries the leading term in two doubles. All of
// it is arithmetic that IEEE 754 defines to the bit.
#include "math/scalar.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// ---- Twice the precision --------------------------------------------------------------------------------------------

// The number `high + low`, where `low` is what rounding `high` lost.
typedef struct pair {
    double high, low;
} pair;

// Knuth's two-sum.
static pair exact_sum(double a, double b) {
    const double sum = a + b;
    const double b_as_added = sum - a;
    return (pair){sum, (a - (sum - b_as_added)) + (b - b_as_added)};
}

static pair exact_product(double a, double b) {
    const double product = a * b;
    return (pair){product, fma(a, b, -product)};
}

static pair product(pair a, pair b) {
    const pair leading = exact_product(a.high, b.high);
    return (pair){leading.high, leading.low + (a.high * b.low + a.low * b.high)};
}

static pair quotient(pair a, pair b) {
    const double leading = a.high / b.high;
    return (pair){leading, (fma(-leading, b.high, a.high) + (a.low - leading * b.low)) / b.high};
}

static pair plus(pair a, double b) {
    const pair sum = exact_sum(a.high, b);
    return exact_sum(sum.high, sum.low + a.low);
}

static pair negated(pair a) {
    return (pair){-a.high, -a.low};
}

static double horner(const double *coefficients, size_t count, double x) {
    double sum = 0;
    while (count > 0) {
        sum = sum * x + coefficients[--count];
    }
    return sum;
}

// The constant term comes first.
#define POLYNOMIAL(coefficients, x) horner(coefficients, sizeof(coefficients) / sizeof((coefficients)[0]), x)

// ---- Angles ---------------------------------------------------------------------------------------------------------

typedef struct split_angle {
    uint64_t quarter_turns;
    pair rest; // within an eighth of a turn, or a hair more
} split_angle;

// Cody and Waite's reduction, with pi / 2 to 160 bits.
static split_angle split(double angle) {
    static const double half_pi[] = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
    if (fabs(angle) > 0x1p40) {
        angle = fmod(angle, 2 * FR_PI);
    }
    const double quarter_turns = round(angle / half_pi[0]);
    const pair second = exact_product(-quarter_turns, half_pi[1]);
    const pair rest = exact_sum(fma(-quarter_turns, half_pi[0], angle), second.high);
    return (split_angle){(uint64_t)(int64_t)quarter_turns, plus(rest, second.low - quarter_turns * half_pi[2])};
}

static pair small_sine(pair x) {
    static const double from_fifth_power[] = {
        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,          -1 / 39916800.0,
        1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0,
    };
    const pair square = product(x, x);
    const pair cube = product(square, x);
    const pair cubic_term = quotient(cube, (pair){-6, 0});
    const double tail = cube.high * square.high * POLYNOMIAL(from_fifth_power, square.high);
    return plus(plus(x, cubic_term.high), cubic_term.low + tail);
}

static pair small_cosine(pair x) {
    static const double from_fourth_power[] = {
        1 / 24.0,        -1 / 720.0,         1 / 40320.0,          -1 / 3628800.0,
        1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0, -1 / 6402373705728000.0,
    };
    const pair square = product(x, x);
    const double tail = square.high * square.high * POLYNOMIAL(from_fourth_power, square.high);
    return plus(exact_sum(1, -square.high / 2), tail - square.low / 2);
}

static pair sine(split_angle angle) {
    const pair value = angle.quarter_turns & 1 ? small_cosine(angle.rest) : small_sine(angle.rest);
    return angle.quarter_turns & 2 ? negated(value) : value;
}

static pair cosine(split_angle angle) {
    angle.quarter_turns++;
    return sine(angle);
}

// Below this a sine or a tangent rounds to its angle.
#define TINY_ANGLE 0x1p-27

double fr_sin(double angle) {
    if (!isfinite(angle)) {
        return NAN;
    }
    return fabs(angle) < TINY_ANGLE ? angle : sine(split(angle)).high;
}

double fr_cos(double angle) {
    return isfinite(angle) ? cosine(split(angle)).high : NAN;
}

double fr_tan(double angle) {
    if (!isfinite(angle) || fabs(angle) < TINY_ANGLE) {
        return fr_sin(angle);
    }
    const split_angle parts = split(angle);
    const pair ratio = quotient(sine(parts), cosine(parts));
    return ratio.high + ratio.low;
}

// ---- Powers ---------------------------------------------------------------------------------------------------------

double fr_log2(double x) {
    static const pair two_over_ln_2 = {0x1.71547652b82fep1, 0x1.777d0ffda0d24p-55};
    static const double from_cube[] = {1 / 3.0,  1 / 5.0,  1 / 7.0,  1 / 9.0,  1 / 11.0,
                                       1 / 13.0, 1 / 15.0, 1 / 17.0, 1 / 19.0, 1 / 21.0};
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN;
    }
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2;
        exponent--;
    }
    // ln m = 2 atanh s, where s = (m - 1) / (m + 1).
    const pair s = quotient((pair){mantissa - 1, 0}, exact_sum(mantissa, 1));
    const double square = s.high * s.high;
    const pair half_ln = plus(s, s.high * square * POLYNOMIAL(from_cube, square));
    return plus(product(half_ln, two_over_ln_2), exponent).high;
}

double fr_exp2(double x) {
    static const pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
    static const double from_square[] = {
        1 / 2.0,      1 / 6.0,       1 / 24.0,       1 / 120.0,       1 / 720.0,        1 / 5040.0,        1 / 40320.0,
        1 / 362880.0, 1 / 3628800.0, 1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0, 1 / 87178291200.0,
    };
    if (!(fabs(x) < 1100)) {
        return x > 0 ? INFINITY : x < 0 ? 0 : NAN;
    }
    const double exponent = round(x);
    const pair t = product((pair){x - exponent, 0}, ln_2);
    const double tail = t.high * t.high * POLYNOMIAL(from_square, t.high);
    return ldexp(plus(exact_sum(1, t.high), tail + t.low * (1 + t.high)).high, (int)exponent);
}

double fr_srgb_to_linear(double encoded) {
    if (encoded <= 0.04045) {
        return encoded / 12.92;
    }
    // ((encoded + 0.055) / 1.055)^2.4, with the power as 2 + 0.4 because a smaller logarithm loses less to rounding.
    const pair base = quotient(plus(exact_product(encoded, 1000), 55), (pair){1055, 0});
    const double root = fr_exp2(0.4 * fr_log2(base.high));
    const pair power = product(product(base, base), (pair){root, 0.4 * root * base.low / base.high});
    return power.high + power.low;
}
