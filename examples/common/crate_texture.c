#include "crate_texture.h"

#include <frusta/io.h>

#include <math.h>

#define SIDE 512 // texels

// Lengths are shares of the side.
static const float frame_width = 0.125f;
static const float brace_width = 0.115f;
static const float plank_width = 0.15f;

static float smoothstep(float from, float to, float x) {
    const float t = fminf(fmaxf((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

static float random_at(float x, float y) {
    uint32_t bits = (uint32_t)(int32_t)x * 0x9E3779B1U + (uint32_t)(int32_t)y * 0x85EBCA77U;
    bits = (bits ^ bits >> 15) * 0xC2B2AE3DU;
    return (float)((bits ^ bits >> 13) & 0xFFFF) / 0xFFFF;
}

// Smooth, within 0..1, and with features about one unit apart.
static float noise(float x, float y) {
    const float left = floorf(x);
    const float top = floorf(y);
    const fr_vec2 sides =
        fr_vec2_lerp((fr_vec2){random_at(left, top), random_at(left + 1, top)},
                     (fr_vec2){random_at(left, top + 1), random_at(left + 1, top + 1)}, smoothstep(0, 1, y - top));
    return sides.x + (sides.y - sides.x) * smoothstep(0, 1, x - left);
}

// A board with its grain running `along`, and edges that darken as they round off. `number` makes each one different.
static fr_vec3 board(float number, float along, float across, float width) {
    along += 7 * number;
    const float rings = 55 * across + 7 * noise(2.2f * along, 9 * across);
    const float ring = rings - floorf(rings);
    const float late_wood = smoothstep(0.2f, 0.85f, ring) * smoothstep(1, 0.85f, ring);
    const float fibre = noise(9 * along, 330 * across);
    const fr_vec3 wood = fr_vec3_lerp((fr_vec3){0.93f, 0.72f, 0.44f}, (fr_vec3){0.60f, 0.35f, 0.16f},
                                      0.38f * late_wood + 0.3f * fibre + 0.32f * random_at(number, 1));
    return fr_vec3_scale(wood, 0.4f + 0.6f * smoothstep(-0.003f, 0.008f, fminf(across, width - across)));
}

// The light left at `distance` from the foot of a raised board.
static float shadow(float distance) {
    return 0.55f + 0.45f * smoothstep(-0.015f, 0.045f, distance);
}

// How much paint a stencil of two upward arrows on a bar lets through.
static float stencil(float u, float v) {
    const float from_middle = fabsf(u - 0.31f);
    const float from_shaft = fabsf(from_middle - 0.055f);
    const float head = fmaxf(0.85f * from_shaft - 0.5f * (v - 0.18f), v - 0.26f);
    const float shaft = fmaxf(from_shaft - 0.015f, fabsf(v - 0.31f) - 0.06f);
    const float bar = fmaxf(from_middle - 0.1f, fabsf(v - 0.4f) - 0.012f);
    const float inside = smoothstep(0.002f, -0.002f, fminf(fminf(head, shaft), bar));
    return inside * (0.75f + 0.25f * noise(60 * u, 200 * v));
}

static fr_vec3 timber(float u, float v) {
    const float from_side = fminf(u, 1 - u);
    const float from_end = fminf(v, 1 - v);
    if (from_end < frame_width) {
        return board(v < 0.5f ? 10 : 11, u, from_end, frame_width);
    }
    if (from_side < frame_width) {
        return board(u < 0.5f ? 12 : 13, v, from_side, frame_width);
    }
    const float under_frame = shadow(fminf(from_side, from_end) - frame_width);
    const float off_diagonal = (u + v - 1) * (float)M_SQRT1_2;
    const float from_brace = fabsf(off_diagonal) - brace_width / 2;
    if (from_brace < 0) {
        const fr_vec3 brace = board(14, (u - v) * (float)M_SQRT1_2, off_diagonal + brace_width / 2, brace_width);
        return fr_vec3_scale(brace, sqrtf(under_frame));
    }
    const float down = v - frame_width;
    const fr_vec3 plank = board(floorf(down / plank_width), u, fmodf(down, plank_width), plank_width);
    const fr_vec3 painted = fr_vec3_lerp(plank, (fr_vec3){0.55f, 0.09f, 0.07f}, stencil(u, v));
    return fr_vec3_scale(painted, 0.88f * under_frame * shadow(from_brace));
}

// sRGB, within 0..1. Nails hold the boards at their ends and their middles.
static fr_vec3 paint(float u, float v) {
    const float spacing = (1 - frame_width) / 2;
    const fr_vec2 nail = {roundf((u - 0.5f) / spacing), roundf((v - 0.5f) / spacing)};
    const fr_vec2 offset = {u - 0.5f - spacing * nail.x, v - 0.5f - spacing * nail.y};
    const float radius = fr_vec2_length(offset);
    const fr_vec3 stained = fr_vec3_scale(timber(u, v), 0.6f + 0.4f * smoothstep(0.008f, 0.026f, radius));
    const fr_vec3 steel = fr_vec3_scale((fr_vec3){0.95f, 0.97f, 1}, 0.42f - 14 * (offset.x + offset.y));
    return radius < 0.014f ? steel : stained;
}

static void paint_image(const fr_image *image) {
    uint8_t *texel = image->pixels;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++, texel += 4) {
            const fr_vec3 color = paint(((float)column + 0.5f) / SIDE, ((float)row + 0.5f) / SIDE);
            texel[0] = (uint8_t)(255 * color.x);
            texel[1] = (uint8_t)(255 * color.y);
            texel[2] = (uint8_t)(255 * color.z);
            texel[3] = 255;
        }
    }
}

fr_texture *crate_texture_create(fr_context *context, const char *path, fr_error *error) {
    fr_image image = {0};
    if (path ? fr_image_load(context, path, &image, error)
             : fr_image_create(context, SIDE, SIDE, FR_FORMAT_RGBA8_SRGB, &image, error)) {
        return NULL;
    }
    if (!path) {
        paint_image(&image);
    }
    fr_texture *texture = NULL;
    fr_texture_create(context, &(fr_texture_desc){.image = &image}, &texture, error);
    fr_image_destroy(context, &image);
    return texture;
}
