#version 460

layout(location = 0) flat in vec4 v_center_and_axis;
layout(location = 1) flat in vec3 v_half_size_and_roundness;
layout(location = 2) flat in vec4 v_color;

layout(location = 0) out vec4 color;

// The share of a pixel, `offset` from the middle of a band, that the band covers.
float band_coverage(float offset, float half_width) {
    return min(clamp(half_width + 0.5 - abs(offset), 0, 1), 2 * half_width);
}

void main() {
    const vec2 offset = gl_FragCoord.xy - v_center_and_axis.xy;
    const vec2 axis = v_center_and_axis.zw;
    const vec2 half_size = v_half_size_and_roundness.xy;
    const float box = band_coverage(dot(offset, axis), half_size.x) *
                      band_coverage(dot(offset, vec2(-axis.y, axis.x)), half_size.y);
    color = v_color * (v_half_size_and_roundness.z != 0 ? band_coverage(length(offset), half_size.x) : box);
}
