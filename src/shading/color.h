// Colours and their alpha.
#ifndef FRUSTA_SHADING_COLOR_H
#define FRUSTA_SHADING_COLOR_H

#include "shading/vocabulary.h"

#define BRIGHTEST 65504.0F // that a half float holds
#define ALPHA_EPSILON (1.0F / (1 << 20))

FR_INLINE vvec3 clamp_light(vvec3 light) {
    return v3_clamp(light, 0, BRIGHTEST);
}

FR_INLINE vrgba premultiply(vrgba color) {
    return rgba_make(v3_scale(color.rgb, color.a), color.a);
}

FR_INLINE vvec3 unpremultiply(vrgba color) {
    return v3_scale(color.rgb, 1 / vf_max(color.a, vf_splat(ALPHA_EPSILON)));
}

// Filtering leaves a flat region's alpha a rounding error either side of a cutoff that equals it.
FR_INLINE vmask fails_alpha_test(vfloat alpha, float cutoff) {
    return vf_less(alpha, vf_splat(cutoff * (1 - ALPHA_EPSILON)));
}

#endif
