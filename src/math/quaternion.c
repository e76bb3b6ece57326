// Squares and products of floats neither overflow nor vanish in double, so no length needs special care here.
#include "frusta/math/quaternion.h"

#include "math/angle.h"
#include "math/double.h"

static fr_dvec3 vector_part(fr_quat q) {
    return (fr_dvec3){q.x, q.y, q.z};
}

static fr_quat from_parts(fr_dvec3 vector, double scalar) {
    return (fr_quat){(float)vector.x, (float)vector.y, (float)vector.z, (float)scalar};
}

static double wide_dot(fr_quat a, fr_quat b) {
    return fr_dvec3_dot(vector_part(a), vector_part(b)) + (double)a.w * b.w;
}

fr_quat fr_detail_quat_from_axis_angle(fr_vec3 axis, float angle) {
    const double length = fr_dvec3_length(fr_dvec3_from(axis));
    if (length == 0) {
        return fr_quat_identity();
    }
    const fr_phasor half = fr_phasor_of(angle / 2.0);
    return from_parts(fr_dvec3_scale(fr_dvec3_from(axis), half.sine / length), half.cosine);
}

// An arctangent, because the arccosine of w loses half the digits of a small angle.
fr_axis_angle fr_quat_to_axis_angle(fr_quat q) {
    const double sine = fr_dvec3_length(vector_part(q));
    if (sine == 0) {
        return (fr_axis_angle){.axis = {1, 0, 0}};
    }
    return (fr_axis_angle){
        .axis = fr_vec3_from(fr_dvec3_scale(vector_part(q), copysign(1 / sine, q.w + 0.0))),
        .angle = (float)(2 * fr_first_quadrant_angle(fabsf(q.w), sine)),
    };
}

static fr_dvec3 least_aligned_axis(fr_dvec3 v) {
    if (fabs(v.x) <= fabs(v.y) && fabs(v.x) <= fabs(v.z)) {
        return (fr_dvec3){1, 0, 0};
    }
    return fabs(v.y) <= fabs(v.z) ? (fr_dvec3){0, 1, 0} : (fr_dvec3){0, 0, 1};
}

// The products in the cross product are exact, so its direction holds however nearly opposite the two are.
fr_quat fr_detail_quat_between(fr_vec3 from, fr_vec3 to) {
    const fr_dvec3 a = fr_dvec3_from(from);
    const fr_dvec3 b = fr_dvec3_from(to);
    const fr_dvec3 axis = fr_dvec3_cross(a, b);
    const double cosine = fr_dvec3_dot(a, b);
    const double squared_sine = fr_dvec3_dot(axis, axis);
    if (squared_sine == 0) {
        return cosine < 0 ? from_parts(fr_dvec3_normalize(fr_dvec3_cross(a, least_aligned_axis(a))), 0)
                          : fr_quat_identity();
    }
    // Adding the identity halves the angle. Near a half turn that sum cancels, and the quotient is the same number.
    const double lengths = sqrt(squared_sine + cosine * cosine);
    const double w = cosine > -0.9999 * lengths ? lengths + cosine : squared_sine / (lengths - cosine);
    const double factor = 1 / sqrt(squared_sine + w * w);
    return from_parts(fr_dvec3_scale(axis, factor), w * factor);
}

static fr_quat weighted_sum(fr_quat a, double a_weight, fr_quat b, double b_weight) {
    const fr_dvec3 vector = fr_dvec3_add_scaled(fr_dvec3_scale(vector_part(a), a_weight), vector_part(b), b_weight);
    return from_parts(vector, a.w * a_weight + b.w * b_weight);
}

// Shoemake's weights, with sin((1 - t) a) expanded so that one sine and cosine serve both. The lengths take part
// because they miss 1 by a rounding, which the dot product alone would take for an angle of 0.02 degrees.
fr_quat fr_detail_quat_slerp(fr_quat from, fr_quat to, float t) {
    const double dot = wide_dot(from, to);
    const double from_squared = wide_dot(from, from);
    const double squared_sine = from_squared * wide_dot(to, to) - dot * dot;
    if (!(squared_sine > 1e-14)) {
        // Only rounding parts the two, and the weights' limit is linear.
        return fr_quat_lerp(from, to, t);
    }
    const double cosine = fabs(dot);
    const double sine = sqrt(squared_sine);
    const fr_phasor part = fr_phasor_of(t * fr_first_quadrant_angle(cosine, sine));
    const double weight = part.sine * (1 / sine);
    return weighted_sum(from, part.cosine - cosine / from_squared * weight, to, copysign(1, dot + 0.0) * weight);
}
