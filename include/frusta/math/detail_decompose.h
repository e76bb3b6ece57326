// The quick way to a matrix's rotation and scale. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_DECOMPOSE_H
#define FRUSTA_MATH_DETAIL_DECOMPOSE_H

#include "frusta/math/quaternion.h"

#if defined(FR_DETAIL_VECTORS)
// Whether the caller's flags leave sums and quotients as they are written. If not, the library does the work.
#if defined(__SSE2_MATH__) && !__FINITE_MATH_ONLY__ && !defined(__ASSOCIATIVE_MATH__) &&                               \
    !defined(__RECIPROCAL_MATH__) && !defined(__NO_SIGNED_ZEROS__)
#define FR_DETAIL_STEADY
#endif

FR_DETAIL_IN_ORDER_BEGIN

// fr_mat4_decompose promises the same bits under any flags, and this is the only thing that stops both GCC and Clang
// from fusing the product that made `v` with a later sum. It makes no instruction.
FR_DETAIL_INLINE fr_detail_float4 fr_detail_rounded(fr_detail_float4 v) {
#if defined(__SSE__)
    __asm__("" : "+x"(v));
#endif
    return v;
}

FR_DETAIL_INLINE fr_detail_float4 fr_detail_sqrt(fr_detail_float4 v) {
#if __has_builtin(__builtin_elementwise_sqrt)
    return __builtin_elementwise_sqrt(v);
#elif defined(__SSE__)
    return __builtin_ia32_sqrtps(v);
#else
    return fr_detail_make(sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3]));
#endif
}

// The usual matrix, in floats: affine, of moderate scales, and with axes that are square but for rounding.
FR_DETAIL_INLINE bool fr_detail_decompose_usual(fr_detail_float4x4 m, fr_quat *rotation, fr_vec3 *scales) {
    // Each lane is an axis, and the last is X again.
    const fr_detail_float4x4 r = fr_detail_transpose(m.x, m.y, m.z, m.x);
    const fr_detail_float4 lengths =
        fr_detail_sqrt(fr_detail_rounded(r.x * r.x) + fr_detail_rounded(r.y * r.y) + fr_detail_rounded(r.z * r.z));
    const fr_detail_float4 next_y = FR_DETAIL_SWIZZLE(r.y, 1, 2, 0, 1);
    const fr_detail_float4 next_z = FR_DETAIL_SWIZZLE(r.z, 1, 2, 0, 1);
    const fr_detail_float4 dots = fr_detail_rounded(r.x * FR_DETAIL_SWIZZLE(r.x, 1, 2, 0, 1)) +
                                  fr_detail_rounded(r.y * next_y) + fr_detail_rounded(r.z * next_z);
    const fr_detail_float4 areas = lengths * FR_DETAIL_SWIZZLE(lengths, 1, 2, 0, 1);
    if (!FR_DETAIL_LIKELY(fr_detail_all((fr_detail_abs(dots) < 5e-7F * areas) & (lengths > 1e-12F) & (lengths < 1e12F) &
                                        (r.w == 0) & (fr_detail_abs(m.w) <= FLT_MAX)) &&
                          m.w[3] == 1)) {
        return false;
    }
    // The determinant is the product of the lengths, or minus that, so its sign is safe from any rounding.
    const fr_detail_float4 volumes = (r.y * next_z - r.z * next_y) * FR_DETAIL_SWIZZLE(r.x, 2, 0, 1, 2);
    const bool mirrors = volumes[0] + volumes[1] + volumes[2] < 0;
    const fr_detail_float4 scale = mirrors ? lengths * fr_detail_make(-1, 1, 1, 1) : lengths;
    const fr_detail_float4 x = r.x / scale;
    const fr_detail_float4 y = r.y / scale;
    const fr_detail_float4 z = r.z / scale;
    const fr_mat3 unscaled = {{x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]}};
    const fr_quat turn = fr_quat_from_mat3(unscaled);
    const fr_detail_float4 q = fr_detail_rounded(fr_detail_make(turn.x, turn.y, turn.z, turn.w));
    const fr_quat rounded = {q[0], q[1], q[2], q[3]};
    *rotation = rounded;
    *scales = fr_vec3_make(scale[0], scale[1], scale[2]);
    return true;
}

FR_DETAIL_IN_ORDER_END
#endif

#endif
