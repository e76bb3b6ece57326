#version 460
#extension GL_GOOGLE_include_directive : require
#include "shading/scenery.h"

layout(location = 0) flat in vec4 v_center_and_axis;
layout(location = 1) flat in vec3 v_half_size_and_roundness;
layout(location = 2) flat in vec4 v_color;

layout(location = 0) out vec4 color;

void main() {
    const vec2 offset = gl_FragCoord.xy - v_center_and_axis.xy;
    color = v_color * mark_coverage(offset.x, offset.y, v_center_and_axis.zw, v_half_size_and_roundness.xy,
                                    v_half_size_and_roundness.z != 0);
}
