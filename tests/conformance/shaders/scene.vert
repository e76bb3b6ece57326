#version 450

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 size_and_shading;
layout(location = 3) in mat4 to_clip; // for each instance

layout(location = 0) out vec4 perspective_color;
layout(location = 1) noperspective out vec4 linear_color;
layout(location = 2) flat out vec4 flat_color;
layout(location = 3) flat out float shading;

void main() {
    gl_Position = to_clip * position;
    gl_PointSize = size_and_shading.x;
    perspective_color = linear_color = flat_color = color;
    shading = size_and_shading.y;
}
