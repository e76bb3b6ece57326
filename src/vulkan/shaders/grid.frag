// The ground's lines, and the first light's shadow on it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "shadow.glsl"

layout(location = 0) in vec2 on_square;
layout(location = 0) out vec4 color;

// The share of a pixel that lines one pixel wide cover, at whole numbers of `place`. They fade before they crowd.
float line_coverage(vec2 place, vec2 per_pixel) {
    const vec2 nearness = saturate(1 - abs(place - roundEven(place)) / max(per_pixel, 1e-30));
    return max(nearness.x * eased(1.25 - 4 * per_pixel.x), nearness.y * eased(1.25 - 4 * per_pixel.y));
}

void main() {
    const fr_vk_grid grid = frame.grid;
    const vec2 across = dFdxFine(on_square);
    const vec2 down = dFdyFine(on_square);
    const vec2 place = on_square * grid.cells + grid.middle;
    const vec2 per_pixel = sqrt(across * across + down * down) * grid.cells;
    const float fine = line_coverage(place, per_pixel);
    const float bold = line_coverage(place / grid.cells_between_bold, per_pixel / grid.cells_between_bold);
    const float presence = eased(1.25 - 1.25 * length(on_square));
    const float lines = max(fine * grid.fine_alpha, bold * grid.bold_alpha) * presence * presence;
    const float lit = HAS_SHADOWS ? light_share(0, (grid.square_to_view * vec4(on_square, 0, 1)).xyz, grid.normal) : 1;
    const float shade = saturate(1 - lit) * grid.shadow_alpha * presence;
    color = vec4(grid.color * lines * (1 - shade), mix(lines, 1, shade));
}
