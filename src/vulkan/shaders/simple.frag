// Unlit shading, or with normals basic.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "material.glsl"

layout(location = 0) out vec4 color;

// In view space, where the light is along +Z.
vec3 lit_from_camera(vec3 base) {
    const vec3 to_eye = toward_eye();
    const vec3 normal = unit(here.normal) * side_seen(to_eye);
    const float highlight = pow(max(dot(normal, normalize(to_eye + vec3(0, 0, 1))), 0.125), 32);
    return base * (FR_BASIC_AMBIENT + FR_BASIC_DIFFUSE * max(normal.z, 0)) + FR_BASIC_SPECULAR * highlight;
}

void main() {
    locate();
    const vec4 base = base_color();
    vec3 light = HAS(FR_VK_NORMALS) ? lit_from_camera(base.rgb) : base.rgb;
    if (HAS(FR_VK_GLOWS)) {
        light = min(light + material.emission * TEXEL(FR_VK_MAP_EMISSION).rgb, FR_BRIGHTEST);
    }
    color = vec4(light, 1) * coverage_of(base.a);
    test_alpha(base.a);
}
