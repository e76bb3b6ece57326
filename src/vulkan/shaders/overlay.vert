// A square that reaches a pixel past a mark's edges. The viewport is not flipped, so y is down, as it is for pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// An fr_frame_mark.
layout(location = 0) in vec2 center;
layout(location = 1) in vec2 axis;
layout(location = 2) in vec2 half_size;
layout(location = 3) in uint is_round;
layout(location = 4) in vec4 color;

layout(location = 0) flat out vec4 v_center_and_axis;
layout(location = 1) flat out vec3 v_half_size_and_roundness;
layout(location = 2) flat out vec4 v_color;

void main() {
    const vec2 corner = (2 * square_corner(gl_VertexIndex) - 1) * (half_size + 1);
    const vec2 pixel = center + corner.x * axis + corner.y * vec2(-axis.y, axis.x);
    gl_Position = vec4(2 * pixel / frame.size - 1, 0, 1);
    v_center_and_axis = vec4(center, axis);
    v_half_size_and_roundness = vec3(half_size, is_round);
    v_color = color;
}
