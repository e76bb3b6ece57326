// Runs a pass's tone map over the samples of a tile's `color`, whose planes come first. Most blocks have the same
// colours in every sample, and are mapped once.
#include "raster/kernels/tile.h"

#define BLOCKS_PER_BATCH (FR_BATCH / FR_LANES)

// Where the colours in the batch go back to.
typedef struct pending {
    struct {
        int block, first_sample, end_sample;
    } places[BLOCKS_PER_BATCH];
    int count;
} pending;

static void flush(fr_tile *tile, pending *batch) {
    const fr_pass *pass = tile->plan->desc;
    pass->tone_map(pass->tone_map_uniforms, (uint32_t)batch->count * FR_LANES, (float *)tile->pixels.color);
    for (int i = 0; i < batch->count; i++) {
        for (int sample = batch->places[i].first_sample; sample < batch->places[i].end_sample; sample++) {
            FR_UNROLL
            for (int channel = 0; channel < 4; channel++) {
                tile->planes[fr_color_index(sample, batch->places[i].block, 4) + channel] =
                    vf_load(tile->pixels.color[channel] + i * FR_LANES);
            }
        }
    }
    batch->count = 0;
}

FR_INLINE bool same_colors(const vfloat a[4], const vfloat b[4]) {
    vint differences = {0};
    FR_UNROLL
    for (int channel = 0; channel < 4; channel++) {
        differences |= (vint)a[channel] ^ (vint)b[channel];
    }
    return vm_to_bits(vi_equal(differences, vi_splat(0))) == FR_ALL_LANES;
}

void fr_tone_map_samples(fr_tile *tile) {
    const int samples = tile->plan->samples;
    pending batch = {0};
    for (int block = 0; block < FR_BLOCKS; block++) {
        for (int first = 0, end = 1; first < samples; first = end++) {
            const vfloat *color = &tile->planes[fr_color_index(first, block, 4)];
            while (end < samples && same_colors(color, &tile->planes[fr_color_index(end, block, 4)])) {
                end++;
            }
            FR_UNROLL
            for (int channel = 0; channel < 4; channel++) {
                vf_store(tile->pixels.color[channel] + batch.count * FR_LANES, color[channel]);
            }
            batch.places[batch.count].block = block;
            batch.places[batch.count].first_sample = first;
            batch.places[batch.count].end_sample = end;
            if (++batch.count == BLOCKS_PER_BATCH) {
                flush(tile, &batch);
            }
        }
    }
    if (batch.count) {
        flush(tile, &batch);
    }
}
