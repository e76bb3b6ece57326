// Vertex colours from sRGB to linear. Files write white as 1, 255 or 65535, and only the values tell which.
#include "io/soup/model.h"
#include "math/scalar.h"
#include "scene/blocks.h"

#include <math.h>
#include <stdatomic.h>

typedef struct decoder {
    fr_vec4 *colors;
    atomic_bool passes_one, passes_byte;
    float white;
    float linear_of_byte[256];
} decoder;

static void find_scale(void *user, fr_block block) {
    decoder *self = user;
    float brightest = 0;
    for (size_t i = block.begin; i < block.end; i++) {
        const fr_vec4 color = self->colors[i];
        const float channel = FR_MAX(color.x, FR_MAX(color.y, color.z));
        brightest = channel > brightest && channel < INFINITY ? channel : brightest;
    }
    // Some room above 1, for programs that overshoot.
    if (brightest >= 2) {
        self->passes_one = true;
    }
    if (brightest >= 2 * 255) {
        self->passes_byte = true;
    }
}

static float decode(const decoder *self, float encoded) {
    if (!(encoded > 0 && encoded < self->white)) {
        return isnan(encoded) ? encoded : (float)(encoded > 0);
    }
    if (self->white == 255 && encoded == (float)(int)encoded) {
        return self->linear_of_byte[(int)encoded];
    }
    return (float)fr_srgb_to_linear((double)encoded / self->white);
}

static void decode_block(void *user, fr_block block) {
    const decoder *self = user;
    for (size_t i = block.begin; i < block.end; i++) {
        const fr_vec4 color = self->colors[i];
        const float alpha = color.w >= 0 ? FR_MIN(color.w, 1) : 1;
        self->colors[i] = (fr_vec4){decode(self, color.x), decode(self, color.y), decode(self, color.z), alpha};
    }
}

void fr_model_decode_colors(fr_model *model) {
    const fr_soup_attribute *colors = fr_model_attribute(model, FR_COLOR);
    if (!colors->values) {
        return;
    }
    decoder self = {.colors = colors->values};
    fr_for_blocks(model->context, colors->count, find_scale, &self);
    self.white = self.passes_byte ? 65535.0f : self.passes_one || model->has_integer_colors ? 255.0f : 1.0f;
    for (int byte = 0; byte < 256; byte++) {
        self.linear_of_byte[byte] = (float)fr_srgb_to_linear(byte / 255.0);
    }
    fr_for_blocks(model->context, colors->count, decode_block, &self);
}
