// From normalized device coordinates to the window.
#include "frusta/math.h"

fr_viewport fr_viewport_full(fr_convention convention, uint32_t width, uint32_t height) {
    const bool flipped = convention.ndc_y != convention.viewport_y;
    return (fr_viewport){
        .y = flipped ? (float)height : 0,
        .width = (float)width,
        .height = flipped ? -(float)height : (float)height,
        .max_depth = 1,
    };
}
