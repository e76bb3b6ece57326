// The shadings that are not physical.
#ifndef FRUSTA_SHADING_SIMPLE_H
#define FRUSTA_SHADING_SIMPLE_H

#include "shading/color.h"

// An unlit surface that glows.
FR_INLINE vvec3 with_emission(vvec3 color, fr_vec3 emission, vvec3 texel) {
    return clamp_light(v3_fma(texel, v3_splat(emission), color));
}

// Basic shading: Blinn, "Models of Light Reflection for Computer Synthesized Pictures", 1977, with an exponent of 32
// and a light L along view space's +Z. The vectors have any length, but `to_eye.z` is 1. `side` is -1 to turn the
// normal.
FR_INLINE vvec3 blinn_phong(vvec3 color, vvec3 normal, vfloat side, vvec3 to_eye) {
    const float ambient = 0.15F;
    const float diffuse = 0.85F;
    const float specular = 0.2F;
    const vfloat normal_scale = vf_inverse_sqrt(v3_dot(normal, normal)) * side;
    const vfloat VoL = vf_inverse_sqrt(v3_dot(to_eye, to_eye));
    const vfloat NoV = v3_dot(normal, to_eye) * normal_scale * VoL;
    const vfloat NoL = normal.z * normal_scale;

    // H is V + L over its length, whose square is 2 + 2 VoL, so NoH^2 needs no root.
    const vfloat along_h = vf_positive_part(NoV + NoL);
    const vfloat NoH2 = along_h * along_h / vf_fma(VoL, vf_splat(2), vf_splat(2));
    // The floor stops the power from becoming denormal, which is slow.
    vfloat highlight = vf_max(NoH2, vf_splat(1.0F / 64));
    FR_UNROLL
    for (int power = 2; power < 32; power *= 2) {
        highlight *= highlight;
    }
    return v3_add_scaled(v3_grey(highlight * specular), color,
                         vf_fma(vf_positive_part(NoL), vf_splat(diffuse), vf_splat(ambient)));
}

#endif
