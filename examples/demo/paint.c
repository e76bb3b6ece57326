// The shell's texture: its pigment, times the baked light. Colours are linear.
#include "arithmetic.h"
#include "shell.h"

static const fr_vec3 ivory = {0.97f, 0.88f, 0.76f};
static const fr_vec3 peach = {0.98f, 0.66f, 0.42f};
static const fr_vec3 rose = {0.80f, 0.30f, 0.22f};
static const fr_vec3 amber = {0.90f, 0.36f, 0.07f};
static const fr_vec3 chestnut = {0.30f, 0.065f, 0.025f};
static const fr_vec3 chocolate = {0.06f, 0.014f, 0.010f};
static const fr_vec3 lilac = {0.50f, 0.22f, 0.26f};

static float paired_lines(float band) {
    return smoothstep(0.05f, 0.02f, fabsf(fabsf(from_nearest_whole(band)) - 0.085f));
}

// Between the ribs the pigment comes in waves, which sag between fixed places like garlands.
static fr_vec3 festoons(growth line, float around, float band) {
    const float swag = band * 2 + 0.25f * noise(line.ribs * 1.3f, around * 25);
    const float sag = fabsf(sinf(swag * TURN / 2));
    const float wave = line.ribs * 3 + 0.8f * sag + 0.4f * noise(line.ribs * 2, around * 30) +
                       0.06f * noise(line.ribs * 9, around * 170);
    const float phase = wave - floorf(wave);
    const float boldness = smoothstep(-0.5f, 0.5f, noise(band * 0.9f, line.ribs * 0.12f));

    fr_vec3 color = mix(mix(rose, lilac, 0.5f), chestnut, boldness * 0.8f);
    color = mix(color, peach, 0.9f * smoothstep(0.5f, 0.16f, phase) * smoothstep(0, 0.13f, phase));
    return mix(color, chestnut, smoothstep(0.65f, 0.9f, phase) * smoothstep(1, 0.9f, phase));
}

// Blocks of rose and ivory, parted by pairs of fine dark lines.
static fr_vec3 rib_bands(growth line, float around, float band) {
    band += 0.04f * noise(line.ribs * 2, around * 40);
    const float from_middle = fabsf(from_nearest_whole(band)) + 0.05f * noise(line.ribs * 14, around * 30);
    const fr_vec3 block = mix(rose, amber, smoothstep(-0.4f, 0.6f, noise(band * 1.1f, 3)));
    const fr_vec3 color = mix(block, ivory, smoothstep(0.2f, 0.38f, from_middle));
    return mix(color, chocolate, 0.95f * paired_lines(band));
}

// Porcelain at the lip, deepening to amber, with the bands showing through.
static fr_vec3 glaze(growth line, float around, float band) {
    const float depth = line.inside > 0 ? line.age : fabsf(line.age - 0.88f) * smoothstep(0.8f, 0.7f, around);
    fr_vec3 color = mix(mix(ivory, peach, smoothstep(0, 0.025f, depth)), amber, smoothstep(0.02f, 0.16f, depth));
    color = mix(color, rose, 0.3f * line.crest + 0.12f * noise(line.ribs * 9, around * 6));
    const float reach = 0.05f + 0.03f * noise(around * 40, 5);
    return mix(color, chestnut, line.inside * paired_lines(band) * lerp(0.2f, 0.9f, smoothstep(reach, 0, depth)));
}

static fr_vec3 outside(growth line, float around, float band) {
    const float on_rib = smoothstep(0.08f, 0.3f, line.crest);
    fr_vec3 color = on_rib < 1 ? festoons(line, around, band) : ivory;
    color = on_rib > 0 ? mix(color, rib_bands(line, around, band), on_rib) : color;
    const float growth_lines = noise(line.ribs * 22, around * 9);
    color = scale(color, 0.93f + 0.09f * growth_lines);
    // A pale ramp above the shoulder, dark in the suture, sets each whorl off from the one before.
    color = mix(color, ivory, 0.8f * smoothstep(0.17f, 0.13f, around));
    color = mix(color, chocolate, smoothstep(0.10f, 0.06f, around));
    return mix(color, lilac, smoothstep(2.5f, 6, line.age));
}

static fr_vec3 pigment(growth line, float around, float band) {
    const float glazed = glaze_at(line, around);
    const fr_vec3 color = glazed < 1 ? outside(line, around, band) : ivory;
    return glazed > 0 ? mix(color, glaze(line, around, band), glazed) : color;
}

static float light_at(const shell *model, float along, float around) {
    const float x = along * (SHELL_ALONG - 1);
    const float y = around * (SHELL_AROUND - 1);
    const float *above = &model->light[SHELL_ALONG * (int)y + (int)x];
    const float *below = above + SHELL_ALONG;
    const float t = x - floorf(x);
    return lerp(lerp(above[0], above[1], t), lerp(below[0], below[1], t), y - floorf(y));
}

// What hides the light is more shell, which passes on its own colour. Summing those bounces keeps the hollows warm.
static uint8_t lit_srgb(float albedo, float light) {
    const float linear = saturate(albedo * light / (1 - 0.86f * albedo * (1 - saturate(light))));
    return (uint8_t)(0.5f + 255 * (linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f));
}

void shell_paint(const shell *model, const fr_image *texture) {
    growth lines[SHELL_TEXTURE_WIDTH];
    for (int x = 0; x < SHELL_TEXTURE_WIDTH; x++) {
        lines[x] = growth_at(((float)x + 0.5f) / SHELL_TEXTURE_WIDTH);
    }
    uint8_t *texel = texture->pixels;
    for (int y = 0; y < SHELL_TEXTURE_HEIGHT; y++) {
        const float around = ((float)y + 0.5f) / SHELL_TEXTURE_HEIGHT;
        // A place on the lip keeps its colour for life, so bands follow the spiral. Their middles are at whole numbers.
        const float band = around * 15 + 0.35f * noise(around * 11, 7);
        for (int x = 0; x < SHELL_TEXTURE_WIDTH; x++) {
            const fr_vec3 albedo = pigment(lines[x], around, band);
            const float light = light_at(model, ((float)x + 0.5f) / SHELL_TEXTURE_WIDTH, around);
            *texel++ = lit_srgb(albedo.x, light);
            *texel++ = lit_srgb(albedo.y, light);
            *texel++ = lit_srgb(albedo.z, light);
            *texel++ = 255;
        }
    }
}
