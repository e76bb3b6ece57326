// What the kernels of one instruction set call in one another. raster/kernels.h describes those that are also called
// from outside.
#ifndef FRUSTA_RASTER_KERNELS_STAGES_H
#define FRUSTA_RASTER_KERNELS_STAGES_H

#include "base/simd.h"
#include "raster/kernels.h"

#define fr_morton_codes FR_PER_ISA(fr_morton_codes)
#define fr_copy_floats FR_PER_ISA(fr_copy_floats)
#define fr_bound_cluster FR_PER_ISA(fr_bound_cluster)
#define fr_cull_clusters FR_PER_ISA(fr_cull_clusters)
#define fr_project_cluster FR_PER_ISA(fr_project_cluster)
#define fr_project_inside FR_PER_ISA(fr_project_inside)
#define fr_shade_vertices FR_PER_ISA(fr_shade_vertices)
#define fr_bin_cluster FR_PER_ISA(fr_bin_cluster)
#define fr_init_tile FR_PER_ISA(fr_init_tile)
#define fr_draw_tile FR_PER_ISA(fr_draw_tile)
#define fr_load_targets FR_PER_ISA(fr_load_targets)
#define fr_cover_visits FR_PER_ISA(fr_cover_visits)
#define fr_cover_large_triangle FR_PER_ISA(fr_cover_large_triangle)
#define fr_wins_tie FR_PER_ISA(fr_wins_tie)
#define fr_find_spans FR_PER_ISA(fr_find_spans)
#define fr_shade_visits FR_PER_ISA(fr_shade_visits)
#define fr_make_patch FR_PER_ISA(fr_make_patch)
#define fr_shade_varyings FR_PER_ISA(fr_shade_varyings)
#define fr_interpolate FR_PER_ISA(fr_interpolate)
#define fr_find_primitives FR_PER_ISA(fr_find_primitives)
#define fr_draw_in_order FR_PER_ISA(fr_draw_in_order)
#define fr_write_hits FR_PER_ISA(fr_write_hits)
#define fr_keep_layers FR_PER_ISA(fr_keep_layers)
#define fr_composite_layers FR_PER_ISA(fr_composite_layers)
#define fr_expand_samples FR_PER_ISA(fr_expand_samples)
#define fr_tone_map_samples FR_PER_ISA(fr_tone_map_samples)
#define fr_store_targets FR_PER_ISA(fr_store_targets)
#define fr_find_rays FR_PER_ISA(fr_find_rays)
#define fr_measure_bend FR_PER_ISA(fr_measure_bend)
#define fr_read_rays FR_PER_ISA(fr_read_rays)
#define fr_bin_through_lens FR_PER_ISA(fr_bin_through_lens)
#define fr_place_before_lens FR_PER_ISA(fr_place_before_lens)
#define fr_cover_through_lens FR_PER_ISA(fr_cover_through_lens)
#define fr_draw_in_order_through_lens FR_PER_ISA(fr_draw_in_order_through_lens)
#define fr_interpolate_through_lens FR_PER_ISA(fr_interpolate_through_lens)
#define fr_shrink_row FR_PER_ISA(fr_shrink_row)
#define fr_copy_row FR_PER_ISA(fr_copy_row)
#define fr_mix_corner FR_PER_ISA(fr_mix_corner)
#define fr_sample FR_PER_ISA(fr_sample)
#define fr_fetch_texels FR_PER_ISA(fr_fetch_texels)

typedef struct fr_tile fr_tile;
struct fr_triangle_setup;

// One triangle in one block, on the ordered path.
typedef struct fr_hit {
    uint16_t block;
    uint8_t triangle; // in the setup
    bool back;
    uint16_t pixels, samples[FR_MAX_SAMPLES]; // a bit for each lane
} fr_hit;

// A bit for each lane where `value` stands to `stored` in one of the `accepted` ways.
FR_INLINE uint32_t fr_compare_lanes(uint32_t accepted, vfloat value, vfloat stored) {
    return (accepted & FR_ACCEPT_LESS ? vm_to_bits(vf_less(value, stored)) : 0) |
           (accepted & FR_ACCEPT_EQUAL ? vm_to_bits(vf_equal(value, stored)) : 0) |
           (accepted & FR_ACCEPT_GREATER ? vm_to_bits(vf_less(stored, value)) : 0);
}

void fr_morton_codes(fr_attribute positions, fr_morton_grid grid, size_t count, uint32_t *codes);
void fr_copy_floats(fr_attribute attribute, const uint32_t *sources, fr_lanes *components);
void fr_bound_cluster(fr_cluster *cluster, const int32_t *triangles, const fr_lanes *positions, bool with_cone);
uint32_t fr_cull_clusters(const fr_pass_plan *plan, fr_patch_name name, uint32_t count, fr_bins *bins, uint32_t *rest);

// Transforms a cluster's positions, divides by w, applies the viewport and snaps. If the positions are the vertex
// shader's, it runs in `vertices`.
void fr_project_cluster(const fr_pass_plan *plan, fr_patch_name name, fr_vertex_batch *vertices, fr_patch *patch);
// The same for the patch's count of `positions`, of which none needs the clipper. It leaves out `clip`.
void fr_project_inside(const fr_draw_plan *draw, uint32_t instance, const fr_lanes *positions, fr_patch *patch);
void fr_shade_vertices(const fr_draw_plan *draw, fr_patch_name name, fr_vertex_batch *vertices);
void fr_bin_cluster(const fr_pass_plan *plan, fr_patch_name name, fr_vertex_batch *vertices, fr_bins *bins);

void fr_init_tile(fr_tile *tile);
void fr_draw_tile(fr_tile *tile, const fr_pass_plan *plan, int32_t column, int32_t row, fr_visits *visits,
                  fr_layers *layers, fr_pass_stats *stats);
// Projects a visit's patch in the tile.
const fr_patch *fr_make_patch(fr_tile *tile, uint32_t visit, bool position_only);
// Clears the tile's samples, or loads them from the pass's targets.
void fr_load_targets(fr_tile *tile);
// For a tile that has sample colours.
void fr_tone_map_samples(fr_tile *tile);
// Resolves the samples and writes the targets. If the tile is `untouched`, its buffers are not read.
void fr_store_targets(fr_tile *tile, bool untouched);

// The deferred path, where the nearest wins, in this order:
// Gives the triangles of some visits, all of one draw, the samples where they are the nearest so far.
void fr_cover_visits(fr_tile *tile, const uint32_t *visits, size_t count);
// Lists for each visit the samples that it ended up with. Returns whether there were any.
bool fr_find_spans(fr_tile *tile);
// Runs the shaders on those samples, once for each triangle in each pixel.
void fr_shade_visits(fr_tile *tile);
// Gives every sample a colour of its own and no owner, so that more can be drawn over it.
void fr_expand_samples(fr_tile *tile);

// The ordered path: tests, shades and blends a visit's triangles one after another. Returns whether any sample passed.
bool fr_draw_in_order(fr_tile *tile, uint32_t visit, const fr_patch *patch);
// Writes the shaded batch, which holds the hits' pixels in turn, through the draw's blending and channel mask.
void fr_write_hits(fr_tile *tile, const fr_target_plan *target, const fr_draw *draw, const fr_hit *hits,
                   uint32_t count);

// For a sorted draw, adds that batch of `pixel_count` to the tile's layers instead, or finds that they are full.
void fr_keep_layers(fr_tile *tile, const struct fr_triangle_setup *setup, const fr_hit *hits, uint32_t count,
                    uint32_t pixel_count);
// Blends the layers over the samples of `color`, each sample's in the order of their depths.
void fr_composite_layers(fr_tile *tile);

// Leaves the varyings of the patch's vertices in the tile's vertex batch.
void fr_shade_varyings(fr_tile *tile, fr_patch_name name);
// Fills the pixel batch, but for `primitive`, from the first `count` of the tile's fragments.
void fr_interpolate(fr_tile *tile, const fr_draw_plan *draw, const fr_patch *patch, uint32_t count);
// The caller's numbers for the primitives of those fragments.
void fr_find_primitives(fr_tile *tile, const fr_draw_plan *draw, uint32_t count);

uint32_t fr_find_rays(fr_lens *lens, uint32_t tile);
void fr_measure_bend(fr_lens *lens);
void fr_read_rays(const fr_lens *lens, uint32_t count, const fr_lanes x, const fr_lanes y, fr_ray_batch *rays);
// A draw with a lens takes these in place of binning, projecting, covering and interpolating.
void fr_bin_through_lens(const fr_pass_plan *plan, fr_patch_name name, fr_bins *bins);
void fr_place_before_lens(const fr_draw_plan *draw, fr_patch_name name, fr_patch *patch);
void fr_cover_through_lens(fr_tile *tile, uint32_t visit);
bool fr_draw_in_order_through_lens(fr_tile *tile, uint32_t visit); // once its patch is made
void fr_interpolate_through_lens(fr_tile *tile, const fr_draw_plan *draw, const fr_patch *patch, uint32_t count,
                                 bool multisampled, bool is_one_triangle);

bool fr_copy_row(const fr_texture *texture, fr_texel_address at, const void *pixels);
void fr_shrink_row(const fr_texture *texture, fr_texel_address at);
void fr_mix_corner(const fr_texture *texture, fr_texel_address corner, const fr_texel_address three[3]);
void fr_sample(const fr_lookup *lookup);
void fr_fetch_texels(const fr_fetch *fetch);

#endif
