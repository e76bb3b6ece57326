// The built-in shaders. They see the rasterizer through its public interface, as a user's would. shaders/ has their one
// source, which is compiled for each instruction set. Their colours are linear and premultiplied, and
// what is lit is tone mapped.
#ifndef FRUSTA_CPU_SHADERS_H
#define FRUSTA_CPU_SHADERS_H

#include "base/isa.h"
#include "frame/maps.h"
#include "frusta/raster.h"
#include "shading/planes.h"

#include <stdatomic.h>

// What all of a frame's shaders share.
typedef struct fr_stage {
    const fr_frame *frame;
    const fr_frame_pass *pass; // that is being drawn
    const fr_texture *shadow_maps[FR_MAX_SHADOWS];
    const fr_texture *sky, *blurred; // of the environment
    const fr_texture *backdrop, *mean, *photo;
    const fr_lens *lens;     // of the size that the pass draws or filters, or NULL for a pinhole
    const fr_planes *images; // from FR_FIRST_IMAGE
    atomic_bool *hit;        // set by any surface, which the pass's own flag cannot tell from the scenery
} fr_stage;

static inline const fr_planes *fr_stage_image(const fr_stage *stage, fr_frame_target target) {
    return &stage->images[target - FR_FIRST_IMAGE];
}

typedef struct fr_bound_map {
    const fr_texture *texture;
    fr_sampler sampler;
    uint32_t alike; // a bit for each of the material's maps that has the same coordinates and sampler
    bool transformed;
    fr_uv_transform transform;
} fr_bound_map;

typedef struct fr_bound_maps {
    fr_bound_map of[FR_MAP_KINDS];
    uint32_t kinds; // a bit for each that is bound
} fr_bound_maps;

// Where a mesh's attributes start among its geometry's components. The position is at 0, so 0 means none.
typedef struct fr_mesh_layout {
    uint8_t normal, uvs, tangent, color;
    uint8_t uv_count, color_count; // components
} fr_mesh_layout;

#define FR_NO_VARYING UINT8_MAX

// The uniforms of one batch in one pass.
typedef struct fr_surface {
    const fr_stage *stage;
    const fr_frame_batch *batch;
    const fr_frame_item *items; // by instance
    const fr_bound_maps *maps;
    uint32_t map_kinds; // a bit for each that is read
    fr_mesh_layout layout;
    // The first varyings are the `uv_count` texture coordinates. These are where the others start.
    uint8_t uv_count, color, normal, tangent, position;
    float least_alpha; // of a pixel that is kept; 0 for no test
    bool reads_backdrop, reads_occlusion, reads_relief;
} fr_surface;

typedef void fr_vertex_function(const void *uniforms, fr_vertex_batch *batch);
typedef void fr_pixel_function(const void *uniforms, fr_pixel_batch *batch);

typedef struct fr_cpu_shaders {
    // Their uniforms are an fr_surface.
    fr_vertex_function *surface_vertex;
    fr_pixel_function *simple_pixel, *pbr_pixel, *measure_pixel;
    // Their uniforms are the fr_stage. The scenery is drawn on squares, whose x and y are their two varyings.
    fr_vertex_function *square_vertex;
    fr_pixel_function *sky_pixel, *grid_pixel, *ground_pixel, *edges_pixel, *mean_pixel, *photo_pixel, *overlay_pixel;
    // Runs the stage's filter over some rows.
    void (*filter)(const fr_stage *stage, const fr_planes *output, int32_t first_row, int32_t end_row);
} fr_cpu_shaders;

FR_DECLARE_PER_ISA(fr_cpu_shaders, fr_cpu_shaders);

// Lays out the attributes that the mesh's material can use, and lists them in `geometry` unless that is NULL.
fr_mesh_layout fr_lay_out_mesh(const fr_mesh *mesh, fr_geometry_desc *geometry);

// Fills in a batch's uniforms for the stage's pass, but for their `maps`, and returns its shader.
fr_shader fr_plan_surface(const fr_cpu_shaders *shaders, const fr_stage *stage, const fr_frame_draw *draw,
                          fr_surface *surface);

#endif
