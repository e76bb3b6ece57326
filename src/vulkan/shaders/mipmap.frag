// A mipmap's texel is the mean, in linear light, of the area that it covers in the level before.
#version 460

layout(set = 1, binding = 0) uniform sampler2D larger;
layout(location = 0) out vec4 color;

// Along one axis, texel i covers texels 2i onward: two of an even size, parts of three of an odd one, or the only one.
vec3 weights(int i, int larger_size) {
    const int size = larger_size / 2;
    return larger_size % 2 == 0 ? vec3(0.5, 0.5, 0) : vec3(size - i, size, i + 1) / larger_size;
}

void main() {
    const ivec2 texel = ivec2(gl_FragCoord.xy);
    const ivec2 size = textureSize(larger, 0);
    const vec3 across = weights(texel.x, size.x);
    const vec3 down = weights(texel.y, size.y);
    color = vec4(0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            color += across[x] * down[y] * texelFetch(larger, min(2 * texel + ivec2(x, y), size - 1), 0);
        }
    }
}
