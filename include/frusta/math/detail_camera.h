// What the inline views and projections are made of. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_CAMERA_H
#define FRUSTA_MATH_DETAIL_CAMERA_H

#include "frusta/math/convention.h"
#include "frusta/math/detail_wide.h"

#ifdef __cplusplus
extern "C" {
#endif

// The library's builders take any arguments, and word the failures. The inline ones do the same arithmetic for
// ordinary arguments, because copying a matrix that a call has just written stalls for longer than making it takes.
FR_API fr_mat4 fr_detail_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error);
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_perspective(fr_convention convention, float fov_y, float aspect,
                                                    float near_distance, float far_distance, fr_error *error);
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_orthographic(fr_convention convention, float width, float height,
                                                     float near_distance, float far_distance, fr_error *error);

FR_DETAIL_INLINE bool fr_detail_is_valid(fr_convention convention) {
    // Of the first ten fields, which count from 1.
    static const uint8_t greatest[10] = {
        FR_LEFT_HANDED, FR_VIEW_AXES_PLUS_Z_Y_DOWN, FR_CLIP_MINUS_W_TO_W, FR_Y_DOWN,        FR_Y_DOWN, FR_Y_DOWN,
        FR_CLOCKWISE,   FR_PIXEL_CENTER_ENDS,       FR_ROW_VECTORS,       FR_PROVOKING_LAST};
    // Not a loop, which GCC works out too late to see that an invalid constant never indexes a table, and so warns.
    uint8_t c[sizeof convention];
    memcpy(c, &convention, sizeof c);
#define FR_DETAIL_FITS(i) (c[i] >= 1 && c[i] <= greatest[i])
    return FR_DETAIL_FITS(0) && FR_DETAIL_FITS(1) && FR_DETAIL_FITS(2) && FR_DETAIL_FITS(3) && FR_DETAIL_FITS(4) &&
           FR_DETAIL_FITS(5) && FR_DETAIL_FITS(6) && FR_DETAIL_FITS(7) && FR_DETAIL_FITS(8) && FR_DETAIL_FITS(9);
#undef FR_DETAIL_FITS
}

// From 2^-50 to 2^50, so that the quotient of two such numbers is far inside the range of floats.
static inline bool fr_detail_is_ordinary(float positive) {
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return bits - (77U << 23) < (100U << 23);
}

// A convention's choices as numbers.
typedef struct fr_detail_signs {
    double forward, upward; // of view-space z ahead of the camera, and of y above its axis
    double top;             // NDC y at the top of the picture
    double near_z, far_z;   // in NDC
} fr_detail_signs;

static inline fr_detail_signs fr_detail_signs_of(fr_convention convention) {
    const double least_z = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
    const fr_detail_signs signs = {
        convention.view_axes == FR_VIEW_AXES_MINUS_Z_Y_UP ? -1.0 : 1.0,
        convention.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN ? -1.0 : 1.0,
        convention.ndc_y == FR_Y_UP ? 1.0 : -1.0,
        convention.reversed_depth ? 1 : least_z,
        convention.reversed_depth ? least_z : 1,
    };
    return signs;
}

// For 0 < angle < pi / 2. Eight terms of Lambert's continued fraction give the tangent of up to pi / 4 to a few units
// in a double's last place, and its reciprocal for nothing more.
static inline double fr_detail_cotangent(double angle) {
    const double half_pi = 1.5707963267948966;
    const double half_pi_lost = 6.123233995736766e-17;
    const bool steep = angle > half_pi / 2;
    const double x = steep ? (half_pi - angle) + half_pi_lost : angle;
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const double rise = x * ((2027025 - 270270 * x2) + x4 * (6930 - 36 * x2));
    const double run = (2027025 - 945945 * x2) + x4 * (51975 - 630 * x2 + x4);
    return steep ? rise / run : run / rise;
}

#if defined(FR_DETAIL_VECTORS)
typedef double fr_detail_double2 __attribute__((vector_size(16)));

// fr_detail_is_ordinary of all four.
FR_DETAIL_INLINE bool fr_detail_are_ordinary(fr_detail_float4 v) {
    typedef uint32_t unsigned4 __attribute__((vector_size(16)));
    // A number outside the range sets the top bit of one difference or the other.
    const unsigned4 bits = (unsigned4)v;
    return fr_detail_top_bits((fr_detail_int4)((bits - (77U << 23)) | ((177U << 23) - 1 - bits))) == 0;
}

// For a valid convention, and an ordinary width and height in the first lanes of `sizes`.
FR_DETAIL_INLINE fr_mat4 fr_detail_orthographic_usual(fr_convention convention, fr_detail_float4 sizes,
                                                      double near_distance, double far_distance) {
    // What NDC x and y span, by the view's axes and by where NDC y points.
    static const fr_detail_float4 spans[3][2] = {
        {{2, 2, 0, 0}, {2, -2, 0, 0}}, {{2, 2, 0, 0}, {2, -2, 0, 0}}, {{2, -2, 0, 0}, {2, 2, 0, 0}}};
    // Depth's slope and offset are (a forward + b far - c near) / (far - near). These are a, b and c, by range and by
    // order.
    static const fr_detail_double2 terms[2][2][3] = {{{{1, 0}, {0, 0}, {0, 1}}, {{-1, 0}, {0, 1}, {0, 0}}},
                                                     {{{2, 0}, {0, -1}, {0, 1}}, {{-2, 0}, {0, 1}, {0, -1}}}};
    static const double forwards[3] = {-1, 1, 1};
    const size_t axes = (size_t)convention.view_axes - 1;
    const fr_detail_double2 *t = terms[(size_t)convention.clip_depth - 1][convention.reversed_depth];
    const fr_detail_double2 depth =
        (t[0] * forwards[axes] + t[1] * far_distance - t[2] * near_distance) / (far_distance - near_distance);
    const fr_detail_float4 across = spans[axes][(size_t)convention.ndc_y - 1] / sizes;
#if defined(__SSE2__)
    const fr_detail_float4 narrow = __builtin_ia32_cvtpd2ps(depth);
#else
    const fr_detail_float4 narrow = {(float)depth[0], (float)depth[1], 0, 0};
#endif
    // Adding 0 turns -0 into 0.
    const fr_detail_float4 z = fr_detail_opaque(narrow + fr_detail_make(0, 0, 0, 1));
    const fr_detail_float4x4 projection = {fr_detail_opaque(FR_DETAIL_SWIZZLE(across, 0, 2, 2, 2)),
                                           fr_detail_opaque(FR_DETAIL_SWIZZLE(across, 2, 1, 2, 2)),
                                           fr_detail_opaque(FR_DETAIL_SWIZZLE(z, 2, 2, 0, 2)),
                                           fr_detail_opaque(FR_DETAIL_SWIZZLE(z, 2, 2, 1, 3))};
    return fr_detail_matrix(projection);
}
#endif

#if defined(FR_DETAIL_AVX2)
// For a valid convention. False where the line of sight and `up` barely span a plane, or the eye is very far out.
FR_DETAIL_INLINE bool fr_detail_look_at_usual(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up,
                                              fr_detail_float4x4 *view) {
    // What takes the camera's right, up and back to view space: by the world's hand, and by the view's axes.
    static const fr_detail_double4 signs[2][3] = {{{1, 1, 1, 0}, {1, 1, -1, 0}, {1, -1, -1, 0}},
                                                  {{-1, 1, 1, 0}, {-1, 1, -1, 0}, {-1, -1, -1, 0}}};
    const fr_detail_float4 place = fr_detail_make(eye.x, eye.y, eye.z, eye.z);
    const fr_detail_double4 from = fr_detail_widen(place);
    const fr_detail_double4 upward = fr_detail_widen(fr_detail_make(up.x, up.y, up.z, up.z));
    const fr_detail_double4 back = from - fr_detail_widen(fr_detail_make(target.x, target.y, target.z, target.z));
    const fr_detail_double4 turned_side = upward * FR_DETAIL_YZX(back) - FR_DETAIL_YZX(upward) * back; // z x y
    const fr_detail_double4 side = FR_DETAIL_YZX(turned_side);
    const fr_detail_double4 above = FR_DETAIL_YZX(back) * turned_side -
                                    FR_DETAIL_SWIZZLE(back, 2, 0, 1, 3) * FR_DETAIL_SWIZZLE(turned_side, 2, 0, 1, 3);

    // From here the lanes are side, above, back and upward.
    const fr_detail_double4 first_xz = __builtin_shufflevector(side, above, 0, 4, 2, 6);
    const fr_detail_double4 last_xz = __builtin_shufflevector(back, upward, 0, 4, 2, 6);
    const fr_detail_double4 first_y = __builtin_shufflevector(side, above, 1, 5, 3, 7);
    const fr_detail_double4 last_y = __builtin_shufflevector(back, upward, 1, 5, 3, 7);
    const fr_detail_double4 x = __builtin_shufflevector(first_xz, last_xz, 0, 1, 4, 5);
    const fr_detail_double4 y = __builtin_shufflevector(first_y, last_y, 0, 1, 4, 5);
    const fr_detail_double4 z = __builtin_shufflevector(first_xz, last_xz, 2, 3, 6, 7);
    const fr_detail_double4 squares = x * x + y * y + z * z;
    const fr_detail_double4 scales =
        signs[(size_t)convention.world - 1][(size_t)convention.view_axes - 1] / squares * fr_detail_wide_sqrt(squares);
    const fr_detail_double4 last = {0, 0, 0, 1};
    // Adding 0 turns -0 into 0.
    view->x = fr_detail_narrow(x * scales + 0.0);
    view->y = fr_detail_narrow(y * scales + 0.0);
    view->z = fr_detail_narrow(z * scales + 0.0);
    view->w = fr_detail_narrow(last - (x * from[0] + y * from[1] + z * from[2]) * scales);
    return fr_detail_all(fr_detail_abs(place) < 1e37F) && squares[0] > 1e-12 * squares[2] * squares[3];
}
#endif

#ifdef __cplusplus
}
#endif

#endif
