// The environment, or else the studio's walls.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

#include "shading/studio.h"

layout(set = 1, binding = 0) uniform samplerCube sky;
layout(location = 0) out vec4 color;

void main() {
    const vec3 ray = -pixel_to_eye(frame.sky_rays, gl_FragCoord.x - 0.5, gl_FragCoord.y - 0.5);
    color = vec4(shown(HAS(FR_VK_ENVIRONMENT) ? texture(sky, in_environment(ray)).rgb : studio_backdrop(ray)), 1);
}
