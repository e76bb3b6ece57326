// What every shader starts with. Our matrices are uploaded as they lie in memory, which is GLSL's own layout.
#include "shading/camera.h"
#include "shading/color.h"
#include "vulkan/shaders/interface.h"

layout(constant_id = 0) const uint SHAPE = 0;
layout(constant_id = 1) const uint FEATURES = 0;
layout(constant_id = 2) const uint MAPS = 0;

#define HAS(feature) ((FEATURES & (feature)) != 0U)
#define HAS_MAP(kind) ((MAPS & (1U << (kind))) != 0U)

layout(set = 0, binding = FR_VK_BINDING_FRAME) uniform Frame {
    fr_vk_frame frame;
};

// Light is exposed before it is stored, or a dim scene would be lost below the range of a half float.
vec4 exposed(vec4 light) {
    return vec4(clamp_light(light.rgb * frame.exposure), light.a);
}

vec3 in_environment(vec3 v) {
    return v * mat3(frame.environment_axes[0].xyz, frame.environment_axes[1].xyz, frame.environment_axes[2].xyz);
}

// Of a square drawn as six vertices: 0 or 1 along each side.
vec2 square_corner(uint vertex) {
    return vec2(0x32U >> vertex & 1U, 0x2cU >> vertex & 1U);
}
