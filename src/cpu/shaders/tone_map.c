// Tone maps a tile's samples, and puts the background behind them.
#include "shading/tone_map.h"

#include "cpu/shaders/stages.h"

FR_INLINE bool is_opaque(const fr_lanes alpha, size_t lane) {
    return vm_to_bits(vf_equal(vf_load(alpha + lane), vf_splat(1))) == FR_ALL_LANES;
}

FR_INLINE void map_colors(const fr_frame *frame, size_t count, fr_lanes *color, fr_tone_map curve) {
    const float exposure = frame->exposure;
    size_t lane = 0;
    for (; lane < count && is_opaque(color[3], lane); lane += FR_LANES) {
        v3_store(color, lane, tone_mapped(v3_load(color, lane), exposure, curve));
    }
    const fr_vec4 background = frame->background;
    for (; lane < count; lane += FR_LANES) {
        rgba_store(color, lane, tone_mapped_over(background, rgba_load(color, lane), exposure, curve));
    }
}

void fr_apply_tone_map(const void *stage, uint32_t count, float *rgba) {
    const fr_frame *frame = ((const fr_stage *)stage)->frame;
    if (frame->tone_map == FR_TONE_MAP_ACES) {
        map_colors(frame, count, (fr_lanes *)rgba, FR_TONE_MAP_ACES);
    } else if (frame->tone_map == FR_TONE_MAP_NEUTRAL) {
        map_colors(frame, count, (fr_lanes *)rgba, FR_TONE_MAP_NEUTRAL);
    } else {
        map_colors(frame, count, (fr_lanes *)rgba, FR_TONE_MAP_NONE);
    }
}
