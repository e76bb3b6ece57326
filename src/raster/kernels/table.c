#include "raster/kernels/tile.h"

const fr_raster_kernels FR_PER_ISA(fr_raster_kernels) = {
    .bound_cluster = fr_bound_cluster,
    .bin_cluster = fr_bin_cluster,
    .tile_bytes = sizeof(fr_tile),
    .init_tile = fr_init_tile,
    .draw_tile = fr_draw_tile,
    .copy_row = fr_copy_row,
    .shrink_row = fr_shrink_row,
    .mix_corner = fr_mix_corner,
    .sample = fr_sample,
};
