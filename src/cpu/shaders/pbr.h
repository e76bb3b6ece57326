// glTF's metallic-roughness shading, in steps over a batch: pbr.c reads the material, direct.c and ambient.c add light
// to it, and pbr.c puts its layers together.
#ifndef FRUSTA_CPU_SHADERS_PBR_H
#define FRUSTA_CPU_SHADERS_PBR_H

#include "cpu/shaders/stages.h"
#include "shading/material.h"

// One vector of pixels. Directions have unit length.
typedef struct fr_pbr_point {
    vvec3 normal, to_eye;
    vfloat side; // as fr_side_seen
    base_layer base;
    vfloat occlusion;
    vvec3 light; // that has left for the eye so far

    sheen_layer sheen;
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

#endif
