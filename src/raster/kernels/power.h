// A power in plain arithmetic, so that it has the same bits everywhere.
#ifndef FRUSTA_RASTER_KERNELS_POWER_H
#define FRUSTA_RASTER_KERNELS_POWER_H

#include "base/simd.h"

// For v above 0. Its error is relative even near 1, where a high power magnifies it most.
FR_INLINE vfloat fr_precise_log2(vfloat v) {
    // log2(m) = 2 atanh(t) / ln 2 with t = (m - 1) / (m + 1), which is small for m within a factor of root 2 from 1.
    static const float series[] = {2.88539008F, 0.961796694F, 0.577078016F, 0.412198583F};
    const vint exponent = vf_exponent(v * 1.41421356F);
    const vfloat m = (vfloat)((vuint)v - ((vuint)exponent << 23));
    const vfloat t = (m - 1) / (m + 1);
    return vf_fma(t, vf_polynomial(t * t, series, 4), vi_to_float(exponent));
}

// For v from -126 to 127, to 6 digits.
FR_INLINE vfloat fr_precise_exp2(vfloat v) {
    // Taylor's series: ln(2)^n / n!
    static const float series[] = {
        1, 0.693147181F, 0.240226507F, 0.0555041087F, 0.00961812911F, 0.00133335581F, 0.000154035304F};
    const vfloat whole = vf_round(v);
    return (vfloat)((vuint)vf_polynomial(v - whole, series, 7) + ((vuint)vf_to_int(whole) << 23));
}

// For a base up to 1 and an exponent above 0. A base that is not above 0 gives 0, and so does a result too faint to
// see, which would soon be denormal and slow.
FR_INLINE vfloat fr_fraction_to_power(vfloat base, float exponent) {
    const vfloat faintest = vf_splat(-40);
    const vfloat logarithm = vf_clamp(fr_precise_log2(base) * exponent, faintest, vf_splat(0));
    const vmask visible = vm_and(vf_less(vf_splat(0), base), vf_less(faintest, logarithm));
    return vf_select(visible, fr_precise_exp2(logarithm), vf_splat(0));
}

#endif
