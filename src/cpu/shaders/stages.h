// What the shaders of one instruction set call in one another. A batch's arrays hold whole vectors, so their loops have
// no tails. Long formulas are taken in steps, each a loop over the batch: a processor overlaps the turns of a short
// loop, where in a long one it would wait for each result.
#ifndef FRUSTA_CPU_SHADERS_STAGES_H
#define FRUSTA_CPU_SHADERS_STAGES_H

#include "cpu/shaders.h"
#include "cpu/shaders/vector.h"
#include "frame/look.h"

#include <stdalign.h>

#define fr_surface_vertex FR_PER_ISA(fr_surface_vertex)
#define fr_simple_pixel FR_PER_ISA(fr_simple_pixel)
#define fr_pbr_pixel FR_PER_ISA(fr_pbr_pixel)
#define fr_measure_pixel FR_PER_ISA(fr_measure_pixel)
#define fr_square_vertex FR_PER_ISA(fr_square_vertex)
#define fr_sky_pixel FR_PER_ISA(fr_sky_pixel)
#define fr_grid_pixel FR_PER_ISA(fr_grid_pixel)
#define fr_overlay_pixel FR_PER_ISA(fr_overlay_pixel)
#define fr_apply_tone_map FR_PER_ISA(fr_apply_tone_map)
#define fr_read_maps FR_PER_ISA(fr_read_maps)
#define fr_find_light_share FR_PER_ISA(fr_find_light_share)
#define fr_add_direct_light FR_PER_ISA(fr_add_direct_light)
#define fr_add_ambient_light FR_PER_ISA(fr_add_ambient_light)

fr_vertex_function fr_surface_vertex, fr_square_vertex;
fr_pixel_function fr_simple_pixel, fr_pbr_pixel, fr_measure_pixel, fr_sky_pixel, fr_grid_pixel, fr_overlay_pixel;
void fr_apply_tone_map(const void *stage, uint32_t count, float *rgba);

// Leaves the base colour in the batch's, with straight alpha, and discards what fails the surface's alpha test. The
// texels of any other maps go to `others`, by kind.
void fr_read_maps(const fr_surface *surface, fr_pixel_batch *batch, fr_lanes others[FR_MAP_KINDS][4]);
// The share of a light that reaches some points. Each pointer is to three arrays, and the normals have unit length.
void fr_find_light_share(const fr_stage *stage, const fr_frame_shadow *shadow, uint32_t count, const void *positions,
                         const void *normals, fr_lanes share);

// Not of unit length.
FR_INLINE vvec3 fr_against_ray(const fr_frame_rays *rays, const fr_pixel_batch *batch, size_t lane) {
    const vfloat row = vf_load(batch->y + lane);
    const vfloat row_start = vf_fma(row, vf_splat(-rays->per_row.x), vf_splat(-rays->first.x));
    return (vvec3){vf_fma(vf_load(batch->x + lane), vf_splat(-rays->per_column), row_start),
                   vf_fma(row, vf_splat(-rays->per_row.y), vf_splat(-rays->first.y)), vf_splat(1)};
}

FR_INLINE vvec3 fr_toward_eye(const fr_stage *stage, const fr_pixel_batch *batch, size_t lane) {
    return fr_against_ray(&stage->frame->rays, batch, lane);
}

// -1 where a normal must be turned round: a back face is lit as its other side would be. Otherwise 1.
FR_INLINE vfloat fr_side_seen(const fr_surface *surface, const fr_pixel_batch *batch, size_t lane, vvec3 normal,
                              vvec3 to_eye) {
    if (surface->batch->faces_eye) {
        return vf_select(vf_less(v3_dot(normal, to_eye), vf_splat(0)), vf_splat(-1), vf_splat(1));
    }
    return vf_load(batch->facing + lane);
}

// After fr_read_maps.
FR_INLINE void fr_note_hit(const fr_surface *surface, const fr_pixel_batch *batch) {
    atomic_bool *hit = surface->stage->hit;
    for (uint32_t i = 0; !atomic_load_explicit(hit, memory_order_relaxed) && i < batch->count; i++) {
        if (surface->least_alpha == 0 || batch->discard[i] == 0) {
            atomic_store_explicit(hit, true, memory_order_relaxed);
        }
    }
}

#endif
