// What is not a colour: depth, ids and normals. A float is written as its bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "material.glsl"

layout(location = 0) out uvec4 measured;

// Where there is none, or those of the corners cancel, it points back along the camera's axis.
vec3 normal_seen() {
    const bool exists = HAS(FR_VK_NORMALS) && dot(here.normal, here.normal) > 1e-24;
    const vec3 normal = exists ? normalize(here.normal) * side_seen(toward_eye()) : vec3(0, 0, 1);
    return mat3(frame.normal_axes[0].xyz, frame.normal_axes[1].xyz, frame.normal_axes[2].xyz) * normal;
}

void main() {
    locate();
    if (surface.measure == FR_VK_MEASURE_DEPTH) {
        measured = uvec4(floatBitsToUint(frame.orthographic != 0 ? -here.position.z : 1 / gl_FragCoord.w));
    } else if (surface.measure == FR_VK_MEASURE_NORMAL) {
        measured = floatBitsToUint(vec4(normal_seen(), 1));
    } else {
        measured = uvec4(v_id);
    }
    test_alpha(base_color().a);
}
