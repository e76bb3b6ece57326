// Between linear floats and RGBA8, with and without the sRGB curve. Polynomials stand in for the curve because a table
// would cost a gather for each channel. Both are minimax fits, and every byte survives the round trip.
#ifndef FRUSTA_RASTER_KERNELS_COLOR_H
#define FRUSTA_RASTER_KERNELS_COLOR_H

#include "base/simd.h"

// From 0..255. Within 0.06 of a step of the exact curve, and exact at black and white.
FR_INLINE vfloat fr_decode_srgb(vfloat code) {
    static const float curve[] = {1.07950261e-3F, 0.0276185764F / 255, 0.565412734F / 65025, 0.515742083F / 16581375,
                                  -0.109852896F / 4228250625.0F};
    const vfloat curved = vf_min(vf_polynomial(code, curve, 5), vf_splat(1));
    return vf_select(vf_less(code, vf_splat(10.5F)), code * (1 / (255 * 12.92F)), curved);
}

// From 0..1 to 0..255, within 0.003 of a step. The power 1/2.4 is that of the mantissa times that of the exponent.
FR_INLINE vfloat fr_encode_srgb(vfloat linear) {
    static const float of_mantissa[] = {0.410369504F, 0.831304653F, -0.320840811F, 0.0901999206F, -0.0110241989F};
    // 255 x 1.055 x 2^(e / 2.4), for e from -15 to 0
    static const float of_exponent[16] = {3.53472122F, 4.71828676F, 6.29815721F, 8.40703125F, 11.2220404F, 14.9796267F,
                                          19.9954028F, 26.6906605F, 35.6277574F, 47.5573505F, 63.4814467F, 84.7375651F,
                                          113.111079F, 150.985176F, 201.541031F, 269.025F};
    const vfloat curved = vf_fma(vf_polynomial(vf_mantissa(linear), of_mantissa, 5),
                                 vf_lookup16(of_exponent, vf_exponent(linear) + 127), vf_splat(255 * -0.055F));
    return vf_select(vf_less(linear, vf_splat(0.0031308F)), linear * (255 * 12.92F), curved);
}

FR_INLINE vfloat fr_unpack_channel(vint texels, int channel, bool srgb) {
    const vfloat code = vi_to_float((vint)((vuint)texels >> 8 * channel & 0xff));
    return srgb && channel < 3 ? fr_decode_srgb(code) : code * (1.0F / 255);
}

// NaN becomes 0.
FR_INLINE vint fr_pack_color(const vfloat color[4], bool srgb) {
    vuint packed = {0};
    FR_UNROLL
    for (int channel = 0; channel < 4; channel++) {
        const vfloat value = vf_saturate(color[channel]);
        packed |= (vuint)vf_to_int(srgb && channel < 3 ? fr_encode_srgb(value) : value * 255) << 8 * channel;
    }
    return (vint)packed;
}

#endif
