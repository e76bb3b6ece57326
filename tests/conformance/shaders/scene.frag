#version 450

layout(binding = 0) uniform sampler2D image;

layout(location = 0) in vec4 perspective_color;
layout(location = 1) noperspective in vec4 linear_color;
layout(location = 2) flat in vec4 flat_color;
layout(location = 3) flat in float shading;

layout(location = 0) out vec4 color;

const float SHADE_PERSPECTIVE = 1, SHADE_SCREEN_LINEAR = 2, SHADE_FACING = 3;

// Sampling is a shader of its own, because the drivers compile it again for every change of state.
void main() {
#ifdef TEXTURED
    color = texture(image, perspective_color.xy);
#else
    color = shading == SHADE_PERSPECTIVE                 ? perspective_color
            : shading == SHADE_SCREEN_LINEAR             ? linear_color
            : shading == SHADE_FACING && !gl_FrontFacing ? 1 - flat_color
                                                         : flat_color;
#endif
}
