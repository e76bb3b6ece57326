// The colours that some programs keep in a binary STL facet's two spare bytes, five bits a channel.
//
//   Writer                Header          Low bits   Top bit
//   Materialise           COLOR=rgba      red        set for the header's colour
//   VisCAM, SolidView     anything        blue       set for a colour
//   MeshLab               MESHLAB_TITLE   red        set for a colour
#include "io/formats/stl/stl.h"
#include "scene/blocks.h"

#include <math.h>

#define COLOR_KEY "COLOR="
#define MESHLAB_TITLE COLOR_KEY "\x7f\x7f\x7f MATERIAL="
#define TOP_BIT 0x8000U

typedef struct painter {
    const char *facets;
    bool red_is_low;
    unsigned flag;    // the top bit of a facet that has its own colour
    fr_vec4 fallback; // in bytes, or NaN
    fr_soup_attribute *colors;
} painter;

static painter read_title(const char *header) {
    painter self = {header + FR_STL_HEADER_BYTES, .flag = TOP_BIT, .fallback = {NAN, NAN, NAN, NAN}};
    const uint8_t *key = (const uint8_t *)fr_span_search(
        (fr_span){(const char *)header, (const char *)header + FR_STL_TITLE_BYTES - 3}, COLOR_KEY);
    self.red_is_low = key != NULL;
    if (key && memcmp(header, MESHLAB_TITLE, strlen(MESHLAB_TITLE)) != 0) {
        const uint8_t *rgb = key + strlen(COLOR_KEY);
        self.flag = 0;
        self.fallback = (fr_vec4){rgb[0], rgb[1], rgb[2], 1};
    }
    return self;
}

static float widened(unsigned bits) {
    const unsigned byte = ((bits & 31) * 255 + 15) / 31;
    return (float)byte;
}

static fr_vec4 color_of(const painter *self, unsigned spare) {
    const float low = widened(spare);
    const float high = widened(spare >> 10);
    const fr_vec4 own = {self->red_is_low ? low : high, widened(spare >> 5), self->red_is_low ? high : low, 1};
    return (spare & TOP_BIT) == self->flag ? own : self->fallback;
}

// On every facet, these are padding or memory that was never set.
static bool is_filler(unsigned spare) {
    return spare == 0 || spare == 0x2020 || spare == TOP_BIT || spare == 0xcccc || spare == 0xcdcd || spare == 0xffff;
}

// With no sign in the header, the bytes may as well be numbers or noise. Then those without the flag differ.
static bool look_like_colors(const painter *self, size_t count) {
    bool has_color = false;
    unsigned blank = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned spare = fr_stl_spare(self->facets, i);
        has_color |= spare >= TOP_BIT;
        if (spare > 0 && spare < TOP_BIT) {
            if (blank != 0 && blank != spare) {
                return false;
            }
            blank = spare;
        }
    }
    return has_color;
}

static void paint_facets(void *user, fr_block block) {
    const painter *self = user;
    for (size_t i = block.begin; i < block.end; i++) {
        ((fr_vec4 *)self->colors->values)[i] = color_of(self, fr_stl_spare(self->facets, i));
        uint32_t *corners = &self->colors->indices[3 * i];
        corners[0] = corners[1] = corners[2] = (uint32_t)i;
    }
}

// As a material, which costs nothing for each vertex. CAD programs write their default grey in every file.
static bool paint_whole(fr_model *model, fr_vec4 bytes) {
    if (isnan(bytes.x)) {
        return true;
    }
    const uint32_t number = fr_model_material_named(model, fr_span_of(""));
    if (number == FR_NO_INDEX) {
        return false;
    }
    fr_model_material *material = &model->materials.items[number];
    material->is_defined = material->desc.has_color = true;
    material->desc.color = fr_linear_color((uint32_t)bytes.x << 16 | (uint32_t)bytes.y << 8 | (uint32_t)bytes.z);
    material->is_stand_in = true;
    model->parts.items[0].material = number;
    return true;
}

bool fr_stl_read_colors(fr_model *model, const char *header, size_t count, bool spares_differ) {
    painter self = read_title(header);
    if (!spares_differ) {
        const unsigned spare = fr_stl_spare(self.facets, 0);
        return paint_whole(model, is_filler(spare) ? self.fallback : color_of(&self, spare));
    }
    if (self.flag == TOP_BIT && !look_like_colors(&self, count)) {
        return true;
    }
    self.colors = fr_model_attribute(model, FR_COLOR);
    *self.colors = (fr_soup_attribute){fr_alloc_to_fill(model->context, count, sizeof(fr_vec4)), (uint32_t)count,
                                       fr_alloc_to_fill(model->context, 3 * count, sizeof(uint32_t))};
    if (!self.colors->values || !self.colors->indices) {
        return false;
    }
    model->has_integer_colors = true;
    fr_for_blocks(model->context, count, paint_facets, &self);
    return true;
}
