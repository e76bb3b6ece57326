// The environment, or else the studio's walls.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "studio.glsl"

layout(set = 1, binding = 0) uniform samplerCube sky;
layout(location = 0) out vec4 color;

void main() {
    const vec3 ray = ray_through(frame.sky_rays, gl_FragCoord.xy);
    color = vec4(HAS(FR_VK_ENVIRONMENT) ? texture(sky, in_environment(ray)).rgb
                                        : vec3(studio_walls(normalize(ray), FR_STUDIO_BACKDROP_BLUR)), 1);
}
