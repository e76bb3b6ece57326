// From light to what a screen can show: tone maps each sample, puts the background behind it, and takes their mean.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(push_constant) uniform Finish {
    fr_vk_finish finish;
};

#ifdef MULTISAMPLED
#define SAMPLES 4
layout(set = 1, binding = 0) uniform sampler2DMS scene;
#else
#define SAMPLES 1
layout(set = 1, binding = 0) uniform sampler2D scene;
#endif

layout(location = 0) out vec4 color;

// Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
vec3 aces(vec3 x) {
    x = min(x, 16); // it has reached 1 long before
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

// Khronos PBR Neutral: takes off what a non-metal reflects, and above a knee compresses the peak and turns it white.
vec3 neutral(vec3 light) {
    const float knee = 0.76;
    const float headroom = 1 - knee;
    const float desaturation = 0.15;
    const float least = min(-greatest(-light), 0.08);
    light -= least - 6.25 * least * least;
    const float peak = greatest(light);
    if (peak <= knee) {
        return light;
    }
    const float new_peak = 1 - headroom * headroom / (peak + headroom - knee);
    return mix(vec3(new_peak), light * (new_peak / peak), 1 / (1 + desaturation * (peak - new_peak)));
}

vec3 straight(vec4 premultiplied) {
    return premultiplied.rgb / max(premultiplied.a, 1e-6);
}

vec4 mapped(vec4 light) {
    vec3 shown = min(straight(light), FR_BRIGHTEST) * finish.exposure;
    if (finish.tone_map == FR_VK_TONE_MAP_ACES) {
        shown = aces(shown);
    } else if (finish.tone_map == FR_VK_TONE_MAP_NEUTRAL) {
        shown = neutral(shown);
    }
    return vec4(min(shown, FR_BRIGHTEST), 1) * light.a + finish.background * (1 - light.a);
}

vec3 srgb_of(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    color = vec4(0);
    for (int i = 0; i < SAMPLES; i++) {
        color += mapped(texelFetch(scene, ivec2(gl_FragCoord.xy), SAMPLES > 1 ? i : 0)) / SAMPLES;
    }
    if (finish.unpremultiplies != 0) {
        color.rgb = straight(color);
    }
    if (finish.encodes != 0) {
        // A device may round either way to a byte.
        color = round(255 * vec4(srgb_of(saturate(color.rgb)), color.a)) / 255;
    }
}
