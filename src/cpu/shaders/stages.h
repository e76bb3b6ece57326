// What the shaders of one instruction set call in one another. They read textures, and loop over a batch with the
// formulas of shading/. A batch's arrays hold whole vectors, so the loops have no tails. Long formulas are taken in
// steps, each a loop: a processor overlaps the turns of a short one, where in a long one it would wait for each result.
#ifndef FRUSTA_CPU_SHADERS_STAGES_H
#define FRUSTA_CPU_SHADERS_STAGES_H

#include "cpu/shaders.h"
#include "shading/camera.h"
#include "shading/color.h"

#include <stdalign.h>

#define fr_surface_vertex FR_PER_ISA(fr_surface_vertex)
#define fr_simple_pixel FR_PER_ISA(fr_simple_pixel)
#define fr_pbr_pixel FR_PER_ISA(fr_pbr_pixel)
#define fr_measure_pixel FR_PER_ISA(fr_measure_pixel)
#define fr_square_vertex FR_PER_ISA(fr_square_vertex)
#define fr_sky_pixel FR_PER_ISA(fr_sky_pixel)
#define fr_grid_pixel FR_PER_ISA(fr_grid_pixel)
#define fr_ground_pixel FR_PER_ISA(fr_ground_pixel)
#define fr_edges_pixel FR_PER_ISA(fr_edges_pixel)
#define fr_mean_pixel FR_PER_ISA(fr_mean_pixel)
#define fr_photo_pixel FR_PER_ISA(fr_photo_pixel)
#define fr_filter_rows FR_PER_ISA(fr_filter_rows)
#define fr_overlay_pixel FR_PER_ISA(fr_overlay_pixel)
#define fr_apply_tone_map FR_PER_ISA(fr_apply_tone_map)
#define fr_read_maps FR_PER_ISA(fr_read_maps)
#define fr_filter_shadow FR_PER_ISA(fr_filter_shadow)
#define fr_add_direct_light FR_PER_ISA(fr_add_direct_light)
#define fr_attenuate FR_PER_ISA(fr_attenuate)
#define fr_finish_glass FR_PER_ISA(fr_finish_glass)
#define fr_add_ambient_light FR_PER_ISA(fr_add_ambient_light)

fr_vertex_function fr_surface_vertex, fr_square_vertex;
fr_pixel_function fr_simple_pixel, fr_pbr_pixel, fr_measure_pixel, fr_sky_pixel, fr_grid_pixel, fr_ground_pixel,
    fr_edges_pixel, fr_mean_pixel, fr_photo_pixel, fr_overlay_pixel;
void fr_filter_rows(const fr_stage *stage, const fr_planes *output, int32_t first_row, int32_t end_row);
// Exposes and maps the colours, which are not yet premultiplied.
void fr_apply_tone_map(const fr_frame *frame, fr_pixel_batch *batch);

// Leaves the base colour in the batch's, with straight alpha, and discards what fails the surface's alpha test. The
// texels of any other maps go to `others`, by kind.
void fr_read_maps(const fr_surface *surface, fr_pixel_batch *batch, fr_lanes others[FR_MAP_KINDS][4]);
// The share of a light that reaches some points, by the shadow map of that index. Each pointer is to three arrays, and
// the normals have unit length.
void fr_filter_shadow(const fr_stage *stage, uint32_t index, uint32_t count, const void *positions, const void *normals,
                      fr_lanes lit);

FR_INLINE vrgba rgba_load(fr_lanes *arrays, size_t lane) {
    return rgba_make(v3_load(arrays, lane), vf_load(arrays[3] + lane));
}

FR_INLINE void rgba_store(fr_lanes *arrays, size_t lane, vrgba color) {
    v3_store(arrays, lane, color.rgb);
    vf_store(arrays[3] + lane, color.a);
}

// Loads a vector in a lens's axes (+Y down, +Z ahead), and returns it in view space times `scale`.
FR_INLINE vvec3 fr_load_in_view(const void *arrays, size_t lane, float scale) {
    return v3_mul(v3_load(arrays, lane), v3_splat((fr_vec3){scale, -scale, -scale}));
}

// `per_pixel` is how many of the image's texels there are to one of the lens's pixels.
FR_INLINE sight_line fr_lens_sight(const fr_ray_batch *rays, size_t lane, fr_vec2 per_pixel) {
    return (sight_line){fr_load_in_view(rays->direction, lane, -1), fr_load_in_view(rays->ddx, lane, 1 / per_pixel.x),
                        fr_load_in_view(rays->ddy, lane, 1 / per_pixel.y)};
}

// In view space, and not normalized.
FR_INLINE vvec3 fr_toward_eye(const fr_stage *stage, const fr_pixel_batch *batch, size_t lane) {
    return stage->lens ? fr_load_in_view(batch->rays.direction, lane, -1)
                       : pixel_to_eye(stage->frame->rays, vf_load(batch->x + lane), vf_load(batch->y + lane));
}

// -1 where a normal must be turned round: a back face is lit as its other side would be. Otherwise 1.
FR_INLINE vfloat fr_side_seen(const fr_surface *surface, const fr_pixel_batch *batch, size_t lane, vvec3 normal,
                              vvec3 to_eye) {
    return surface->batch->faces_eye ? side_facing_eye(normal, to_eye) : vf_load(batch->facing + lane);
}

// Sets the stage's `hit` if any pixel passed the alpha test, which fr_read_maps must have made.
FR_INLINE void fr_note_hit(const fr_surface *surface, const fr_pixel_batch *batch) {
    atomic_bool *hit = surface->stage->hit;
    for (uint32_t i = 0; !atomic_load_explicit(hit, memory_order_relaxed) && i < batch->count; i++) {
        if (surface->least_alpha == 0 || batch->discard[i] == 0) {
            atomic_store_explicit(hit, true, memory_order_relaxed);
        }
    }
}

#endif
