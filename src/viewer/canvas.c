#include "canvas.h"

#include <math.h>
#include <string.h>

#define FARTHEST_GREY 48

cli_exit canvas_resize(canvas *self, fr_context *context, cli_size size) {
    if (self->ids.width == size.width && self->ids.height == size.height) {
        return CLI_OK;
    }
    canvas_destroy(self, context);
    fr_error error;
    CLI_TRY(cli_check(fr_image_create(context, size.width, size.height, FR_FORMAT_RGBA8_SRGB, &self->color, &error),
                      &error));
    CLI_TRY(cli_check(fr_image_create(context, size.width, size.height, FR_FORMAT_R32F, &self->depth, &error), &error));
    return cli_check(fr_image_create(context, size.width, size.height, FR_FORMAT_R32U, &self->ids, &error), &error);
}

void canvas_destroy(canvas *self, fr_context *context) {
    fr_image_destroy(context, &self->color);
    fr_image_destroy(context, &self->depth);
    fr_image_destroy(context, &self->ids);
}

static depth_range range_of(const float *depths, size_t count) {
    depth_range range = {INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        range.nearest = depths[i] > 0 && depths[i] < range.nearest ? depths[i] : range.nearest;
        range.farthest = depths[i] > range.farthest ? depths[i] : range.farthest;
    }
    return range.farthest > 0 ? range : (depth_range){0};
}

depth_range canvas_paint_depth(canvas *self) {
    const float *depths = self->depth.pixels;
    const size_t count = (size_t)self->depth.width * self->depth.height;
    const depth_range range = range_of(depths, count);
    // The floor keeps a flat surface's rounding errors from being stretched over the whole scale.
    const double span = fmax(range.farthest - range.nearest, range.farthest * 1e-3);
    const double greys_a_unit = span > 0 ? (255 - FARTHEST_GREY) / span : 0;
    uint8_t *pixels = self->color.pixels;
    for (size_t i = 0; i < count; i++) {
        const uint8_t grey = depths[i] > 0 ? (uint8_t)(255.5 - (depths[i] - range.nearest) * greys_a_unit) : 0;
        memcpy(pixels + 4 * i, (uint8_t[]){grey, grey, grey, 255}, 4);
    }
    return range;
}
