// From light to what a screen can show: tone maps each sample, puts the background behind it, and takes their mean.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

#include "shading/tone_map.h"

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

// It has been exposed. Blending can overflow a half float.
vec4 mapped(vec4 light) {
    return tone_mapped_over(finish.background, min(light, BRIGHTEST), 1, finish.tone_map);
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
        color.rgb = unpremultiply(color);
    }
    if (finish.encodes != 0) {
        // A device may round either way to a byte.
        color = round(255 * vec4(srgb_of(vf_saturate(color.rgb)), color.a)) / 255;
    }
}
