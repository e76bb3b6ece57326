// What every shader starts with. Our matrices are uploaded as they lie in memory, which is GLSL's own layout.
#include "frame/look.h"
#include "vulkan/shaders/interface.h"

layout(constant_id = 0) const uint SHAPE = 0;
layout(constant_id = 1) const uint FEATURES = 0;
layout(constant_id = 2) const uint MAPS = 0;

#define HAS(feature) ((FEATURES & (feature)) != 0U)
#define HAS_MAP(kind) ((MAPS & (1U << (kind))) != 0U)

layout(set = 0, binding = FR_VK_BINDING_FRAME) uniform Frame {
    fr_vk_frame frame;
};

#define saturate(x) clamp(x, 0.0, 1.0)

// Finite even for a zero vector.
float inverse_length(vec3 v) {
    return inversesqrt(max(dot(v, v), 1e-37));
}

vec3 unit(vec3 v) {
    return v * inverse_length(v);
}

float greatest(vec3 v) {
    return max(max(v.x, v.y), v.z);
}

float eased(float x) {
    return smoothstep(0.0, 1.0, x);
}

// `pixel` is a gl_FragCoord.
vec3 ray_through(fr_vk_rays rays, vec2 pixel) {
    return vec3(rays.first + (pixel.x - 0.5) * rays.per_column + (pixel.y - 0.5) * rays.per_row, -1);
}

vec3 in_environment(vec3 v) {
    return v * mat3(frame.environment_axes[0].xyz, frame.environment_axes[1].xyz, frame.environment_axes[2].xyz);
}

// Of a square drawn as six vertices: 0 or 1 along each side.
vec2 square_corner(uint vertex) {
    return vec2(0x32U >> vertex & 1U, 0x2cU >> vertex & 1U);
}
