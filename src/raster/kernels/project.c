// From a cluster's attributes to the subpixel grid.
#include "raster/kernels/stages.h"

#include <math.h>

void fr_shade_vertices(const fr_draw_plan *draw, fr_patch_name name, fr_vertex_batch *vertices) {
    const fr_geometry *geometry = draw->desc->geometry;
    const fr_lanes *attributes = fr_cluster_vertices(geometry, name.cluster);
    for (uint32_t i = 0; i < geometry->component_count; i++) {
        FR_UNROLL
        for (int lane = 0; lane < FR_BATCH; lane += FR_LANES) {
            vf_store(vertices->attributes[i] + lane, vf_load(attributes[i] + lane));
        }
    }
    vertices->count = geometry->clusters[name.cluster].vertex_count;
    vertices->instance = name.instance;
    draw->shader->vertex(draw->desc->uniforms, vertices);
}

FR_INLINE void transform(const fr_instance *instance, const fr_lanes *positions, uint32_t lane, vfloat clip[4]) {
    const float *m = instance->model_to_clip.m;
    const vfloat x = vf_load(positions[0] + lane) - instance->pivot.x;
    const vfloat y = vf_load(positions[1] + lane) - instance->pivot.y;
    const vfloat z = vf_load(positions[2] + lane) - instance->pivot.z;
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        clip[i] = vf_fma(z, vf_splat(m[8 + i]), vf_splat(m[12 + i]));
        clip[i] = vf_fma(y, vf_splat(m[4 + i]), clip[i]);
        clip[i] = vf_fma(x, vf_splat(m[i]), clip[i]);
    }
}

FR_INLINE void snap(const fr_draw_plan *draw, const vfloat clip[4], fr_patch *restrict patch, uint32_t lane) {
    const vfloat inverse_w = 1 / clip[3];
    // A true division keeps a vertex on the far plane exactly there.
    const vfloat ndc[3] = {clip[0] * inverse_w, clip[1] * inverse_w, clip[2] / clip[3]};
    vfloat window[3];
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        window[i] = vf_fma(ndc[i], vf_splat(draw->scale[i]), vf_splat(draw->offset[i]));
    }
    vmask safe = vf_less_equal(vf_abs(window[0]), vf_splat(FR_SAFE_BAND));
    safe = vm_and_less_equal(safe, vf_abs(window[1]), vf_splat(FR_SAFE_BAND));
    safe = vm_and_less_equal(safe, clip[3] * draw->z_range[0], clip[2]);
    safe = vm_and_less_equal(safe, clip[2], clip[3] * draw->z_range[1]);

    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        vf_store(patch->clip[i] + lane, clip[i]);
    }
    vf_store(patch->position[0] + lane, vf_select(safe, vf_round(window[0]), vf_splat(NAN)));
    vf_store(patch->position[1] + lane, vf_round(window[1]));
    vf_store(patch->exact[0] + lane, window[0]);
    vf_store(patch->exact[1] + lane, window[1]);
    vf_store(patch->depth + lane, vf_select(safe, window[2], vf_splat(INFINITY)));
    vf_store(patch->inverse_w + lane, inverse_w);
}

void fr_project_cluster(const fr_pass_plan *plan, fr_patch_name name, fr_vertex_batch *vertices,
                        fr_patch *restrict patch) {
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    const fr_geometry *geometry = draw->desc->geometry;
    const fr_cluster *cluster = &geometry->clusters[name.cluster];
    const uint32_t count = cluster->vertex_count;
    patch->triangles = geometry->triangles + cluster->first_triangle;
    patch->triangle_count = cluster->triangle_count;
    patch->vertex_count = count;
    patch->point_sizes = draw->shader->writes_point_size ? vertices->point_size : NULL;

    vfloat clip[4];
    if (draw->desc->instances) {
        const fr_instance *instance = &draw->desc->instances[name.instance];
        const fr_lanes *positions = fr_cluster_vertices(geometry, name.cluster);
        for (uint32_t lane = 0; lane < count; lane += FR_LANES) {
            transform(instance, positions, lane, clip);
            snap(draw, clip, patch, lane);
        }
        return;
    }
    fr_shade_vertices(draw, name, vertices);
    for (uint32_t lane = 0; lane < count; lane += FR_LANES) {
        // The shader need not have written the spare lanes, and they must not count towards the nearest depth.
        const vmask used = vm_from_bits(fr_first_lanes(count - lane));
        FR_UNROLL
        for (int i = 0; i < 4; i++) {
            clip[i] = vf_select(used, vf_load(vertices->position[i] + lane), vf_splat(NAN));
        }
        snap(draw, clip, patch, lane);
    }
}
