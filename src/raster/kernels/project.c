// From model space to the subpixel grid.
#include "raster/kernels/stages.h"

#include <math.h>

void fr_project_cluster(const fr_pass_plan *plan, fr_patch_name name, fr_patch *restrict patch) {
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    const fr_geometry *geometry = draw->desc->geometry;
    const fr_cluster *cluster = &geometry->clusters[name.cluster];
    const fr_lanes *positions = fr_cluster_vertices(geometry, name.cluster);
    const fr_instance *instance = &draw->desc->instances[name.instance];
    const float *m = instance->model_to_clip.m;
    patch->triangles = geometry->triangles + cluster->first_triangle;
    patch->triangle_count = cluster->triangle_count;
    patch->vertex_count = cluster->vertex_count;

    for (uint32_t lane = 0; lane < cluster->vertex_count; lane += FR_LANES) {
        const vfloat x = vf_load(positions[0] + lane) - instance->pivot.x;
        const vfloat y = vf_load(positions[1] + lane) - instance->pivot.y;
        const vfloat z = vf_load(positions[2] + lane) - instance->pivot.z;
        vfloat clip[4];
        FR_UNROLL
        for (int i = 0; i < 4; i++) {
            clip[i] = vf_fma(z, vf_splat(m[8 + i]), vf_splat(m[12 + i]));
            clip[i] = vf_fma(y, vf_splat(m[4 + i]), clip[i]);
            clip[i] = vf_fma(x, vf_splat(m[i]), clip[i]);
            vf_store(patch->clip[i] + lane, clip[i]);
        }
        const vfloat inverse_w = 1 / clip[3];
        vfloat window[3];
        // A true division keeps a vertex on the far plane exactly there.
        const vfloat ndc[3] = {clip[0] * inverse_w, clip[1] * inverse_w, clip[2] / clip[3]};
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            window[i] = vf_fma(ndc[i], vf_splat(draw->scale[i]), vf_splat(draw->offset[i]));
        }
        const vmask in_band = vm_and(vf_less_equal(vf_abs(window[0]), vf_splat(FR_SAFE_BAND)),
                                     vf_less_equal(vf_abs(window[1]), vf_splat(FR_SAFE_BAND)));
        const vmask in_depth =
            vm_and(vf_less_equal(clip[3] * draw->lowest_z, clip[2]), vf_less_equal(clip[2], clip[3]));
        const vmask safe = vm_and(in_band, in_depth);

        vf_store(patch->position[0] + lane, vf_select(safe, vf_round(window[0]), vf_splat(NAN)));
        vf_store(patch->position[1] + lane, vf_round(window[1]));
        vf_store(patch->exact[0] + lane, window[0]);
        vf_store(patch->exact[1] + lane, window[1]);
        vf_store(patch->depth + lane, vf_select(safe, window[2], vf_splat(INFINITY)));
        vf_store(patch->inverse_w + lane, inverse_w);
    }
}
