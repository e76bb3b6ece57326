// glTF's metallic-roughness shading, in steps over a batch: pbr.c reads the material, direct.c and ambient.c add light
// to it, and pbr.c puts its layers together.
#ifndef FRUSTA_CPU_SHADERS_PBR_H
#define FRUSTA_CPU_SHADERS_PBR_H

#include "cpu/shaders/stages.h"

// One vector of pixels. Directions have unit length.
typedef struct fr_pbr_point {
    vvec3 normal, to_eye;
    vfloat side;         // as fr_side_seen
    vvec3 base, diffuse; // a metal reflects the first; anything else scatters the second
    vvec3 f0;            // what is not metal reflects this head on, and `f90` at a grazing angle
    vfloat f90, metallic, roughness, occlusion;
    vvec3 light; // that has left for the eye so far

    vvec3 sheen;
    vfloat sheen_roughness;
    vvec3 coat_normal, coat_light;
    vfloat coat_roughness;
} fr_pbr_point;

typedef struct fr_pbr_batch {
    fr_pbr_point points[FR_BATCH / FR_LANES];
    alignas(64) fr_lanes normals[3]; // before any normal map
    const fr_stage *stage;
    const void *positions; // three arrays, if the lighting needs them
    uint32_t count, vector_count;
    bool has_sheen, has_coat;
    bool has_tint; // so `f0` may not be grey
} fr_pbr_batch;

void fr_add_direct_light(fr_pbr_batch *pbr, const fr_frame_light *light);
void fr_add_ambient_light(fr_pbr_batch *pbr);

// The part of Schlick's Fresnel term that goes to `f90`.
FR_INLINE vfloat fr_grazing_share(vfloat cosine) {
    // The floor stops the power from becoming denormal, which is slow.
    const vfloat x = vf_max(1 - cosine, vf_splat(0x1p-12F));
    return x * x * (x * x) * x;
}

// One of the fits in frame/look.h.
FR_INLINE vfloat fr_fitted(const float *table, int rows, int columns, vfloat roughness, vfloat x) {
    vfloat sum = vf_polynomial(x, table + (rows - 1) * columns, columns);
    FR_UNROLL
    for (int row = rows - 2; row >= 0; row--) {
        sum = vf_fma(sum, roughness, vf_polynomial(x, table + row * columns, columns));
    }
    return sum;
}

// The share of light that white sheen reflects, and so keeps from what is under it.
FR_INLINE vfloat fr_sheen_albedo(vfloat roughness, vfloat cosine) {
    static const float table[] = {FR_SHEEN_ALBEDO_FIT};
    return vf_saturate(fr_fitted(table, 4, 4, roughness, 1 - cosine));
}

#endif
