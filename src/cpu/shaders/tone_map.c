// From light to what a screen can show. The background goes behind it afterwards, so it is never mapped.
#include "cpu/shaders/stages.h"

// Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
FR_INLINE vfloat aces(vfloat x) {
    x = vf_min(x, vf_splat(16)); // it has reached 1 long before
    const vfloat above = x * vf_fma(x, vf_splat(2.51F), vf_splat(0.03F));
    return vf_saturate(above / vf_fma(x, vf_fma(x, vf_splat(2.43F), vf_splat(0.59F)), vf_splat(0.14F)));
}

// Khronos PBR Neutral: takes off what a non-metal reflects, and above a knee compresses the peak and turns it white.
FR_INLINE vvec3 neutral(vvec3 color) {
    const float knee = 0.76F;
    const float headroom = 1 - knee;
    const float desaturation = 0.15F;
    const vfloat least = vf_min(v3_least(color), vf_splat(0.08F));
    color = v3_sub(color, v3_grey(vf_fma(least * -6.25F, least, least)));
    const vfloat peak = v3_greatest(color);
    const vmask compressed = vf_less(vf_splat(knee), peak);
    if (!vm_to_bits(compressed)) {
        return color;
    }
    const vfloat new_peak = 1 - headroom * headroom / (peak + (headroom - knee));
    const vfloat saturation = 1 / vf_fma(peak - new_peak, vf_splat(desaturation), vf_splat(1));
    const vvec3 mapped = v3_add_scaled(v3_grey(new_peak * (1 - saturation)), color, saturation * new_peak / peak);
    return (vvec3){vf_select(compressed, mapped.x, color.x), vf_select(compressed, mapped.y, color.y),
                   vf_select(compressed, mapped.z, color.z)};
}

FR_INLINE vvec3 mapped_color(vvec3 light, float exposure, fr_tone_map curve) {
    const vvec3 exposed = v3_scale(light, vf_splat(exposure));
    if (curve == FR_TONE_MAP_ACES) {
        return (vvec3){aces(exposed.x), aces(exposed.y), aces(exposed.z)};
    }
    return curve == FR_TONE_MAP_NEUTRAL ? neutral(exposed) : exposed;
}

FR_INLINE bool is_opaque(const fr_lanes alpha, size_t lane) {
    return vm_to_bits(vf_equal(vf_load(alpha + lane), vf_splat(1))) == FR_ALL_LANES;
}

FR_INLINE void map_colors(const fr_frame *frame, size_t count, fr_lanes *color, fr_tone_map curve) {
    const float exposure = frame->exposure;
    size_t lane = 0;
    for (; lane < count && is_opaque(color[3], lane); lane += FR_LANES) {
        v3_store(color, lane, mapped_color(v3_load(color, lane), exposure, curve));
    }
    const fr_vec4 background = frame->background;
    for (; lane < count; lane += FR_LANES) {
        const vfloat alpha = vf_load(color[3] + lane);
        const vvec3 straight = v3_scale(v3_load(color, lane), 1 / vf_max(alpha, vf_splat(0x1p-20F)));
        const vvec3 behind = v3_scale(v3_splat((fr_vec3){background.x, background.y, background.z}), 1 - alpha);
        v3_store(color, lane, v3_add_scaled(behind, mapped_color(straight, exposure, curve), alpha));
        vf_store(color[3] + lane, vf_mix(alpha, vf_splat(1), vf_splat(background.w)));
    }
}

void fr_apply_tone_map(const void *stage, uint32_t count, float *rgba) {
    const fr_frame *frame = ((const fr_stage *)stage)->frame;
    if (frame->tone_map == FR_TONE_MAP_ACES) {
        map_colors(frame, count, (fr_lanes *)rgba, FR_TONE_MAP_ACES);
    } else if (frame->tone_map == FR_TONE_MAP_NEUTRAL) {
        map_colors(frame, count, (fr_lanes *)rgba, FR_TONE_MAP_NEUTRAL);
    } else {
        map_colors(frame, count, (fr_lanes *)rgba, FR_TONE_MAP_NONE);
    }
}
