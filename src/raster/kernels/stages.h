// What the kernels of one instruction set call in one another. raster/kernels.h describes those that are also called
// from outside.
#ifndef FRUSTA_RASTER_KERNELS_STAGES_H
#define FRUSTA_RASTER_KERNELS_STAGES_H

#include "base/simd.h"
#include "raster/kernels.h"

#define fr_bound_cluster FR_PER_ISA(fr_bound_cluster)
#define fr_project_cluster FR_PER_ISA(fr_project_cluster)
#define fr_bin_cluster FR_PER_ISA(fr_bin_cluster)
#define fr_draw_tile FR_PER_ISA(fr_draw_tile)
#define fr_cover_patch FR_PER_ISA(fr_cover_patch)
#define fr_cover_large_triangle FR_PER_ISA(fr_cover_large_triangle)
#define fr_lost_ties FR_PER_ISA(fr_lost_ties)
#define fr_find_spans FR_PER_ISA(fr_find_spans)
#define fr_shade_patch FR_PER_ISA(fr_shade_patch)
#define fr_interpolate FR_PER_ISA(fr_interpolate)
#define fr_store_tile FR_PER_ISA(fr_store_tile)
#define fr_shrink_row FR_PER_ISA(fr_shrink_row)
#define fr_sample FR_PER_ISA(fr_sample)

typedef struct fr_tile fr_tile;

void fr_bound_cluster(fr_cluster *cluster, const int32_t *triangles, const fr_lanes *positions);

// Transforms a cluster's positions, divides by w, applies the viewport and snaps.
void fr_project_cluster(const fr_pass_plan *plan, fr_patch_name name, fr_patch *patch);
void fr_bin_cluster(const fr_pass_plan *plan, fr_patch_name name, fr_bins *bins);

bool fr_draw_tile(fr_tile *tile, const fr_pass_plan *plan, int32_t column, int32_t row, fr_visits *visits);
// Gives a visit's triangles the samples where they are the nearest so far.
void fr_cover_patch(fr_tile *tile, uint32_t visit, const fr_patch *patch);
// Lists for each visit the samples that it ended up with. Returns whether there were any.
bool fr_find_spans(fr_tile *tile);
// Runs the shaders on those samples, once for each triangle in each pixel.
void fr_shade_patch(fr_tile *tile, uint32_t visit, const fr_patch *patch);
// Fills the pixel batch from the tile's fragments.
void fr_interpolate(fr_tile *tile, const fr_draw_plan *draw, const fr_patch *patch);
// Resolves the samples and writes the pass's targets. If the tile is `blank`, its buffers are not read.
void fr_store_tile(fr_tile *tile, bool blank);

void fr_shrink_row(const fr_texture *texture, uint32_t level, int32_t row);
void fr_sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *uv, const float *ddx,
               const float *ddy, float *rgba);

#endif
