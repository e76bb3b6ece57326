// The viewport transform as numbers.
#ifndef FRUSTA_MATH_WINDOW_H
#define FRUSTA_MATH_WINDOW_H

#include "frusta/math/viewport.h"

#include <math.h>

// window = ndc * scale + offset, for x, y and depth.
typedef struct fr_window_map {
    float scale[3], offset[3];
} fr_window_map;

static inline fr_window_map fr_window_map_of(fr_convention convention, fr_viewport viewport) {
    const float inset = convention.pixel_center == FR_PIXEL_CENTER_ENDS ? 0.5F : 0;
    const float half_width = viewport.width / 2;
    const float half_height = viewport.height / 2;
    const float y_scale = half_height - copysignf(inset, half_height);
    const float depths = viewport.max_depth - viewport.min_depth;
    const float below_zero = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? depths / 2 : 0;
    return (fr_window_map){
        .scale = {half_width - inset, convention.viewport_y == convention.window_y ? y_scale : -y_scale,
                  depths - below_zero},
        .offset = {viewport.x + half_width - inset, viewport.y + half_height - inset, viewport.min_depth + below_zero},
    };
}

#endif
