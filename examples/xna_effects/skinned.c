// No one matrix places a bent mesh, so the draw has no `instances` and the vertex shader writes the positions.
#include "lane.h"

enum attribute {
    IN_POSITION = 0,
    IN_NORMAL = 3,
    IN_UV = 6,
    IN_BONES = 8,
    IN_WEIGHTS = 12
};
// Lighting at the pixels needs the normal and the way to the eye. Lighting at the vertices replaces them by its
// results.
enum varying {
    UV = 0,
    NORMAL = 2,
    TO_EYE = 5,
    DIFFUSE = NORMAL,
    HIGHLIGHT = TO_EYE,
    FOG = 8,
    VARYING_COUNT
};

// In place. Each lane reads bones of its own, so this loop is scalar and stops at `count`.
static void bend(const xna_skinned *effect, fr_vertex_batch *batch) {
    fr_lanes *in = batch->attributes;
    for (size_t i = 0; i < batch->count; i++) {
        fr_mat4 skin = {{0}};
        for (uint32_t k = 0; k < effect->weights_per_vertex; k++) {
            const float number = fr_lane_min(fr_lane_max(in[IN_BONES + k][i], 0), (float)(effect->bone_count - 1));
            const fr_mat4 *bone = &effect->bones[(size_t)number];
            for (int j = 0; j < 16; j++) {
                skin.m[j] += in[IN_WEIGHTS + k][i] * bone->m[j];
            }
        }
        store3(in + IN_POSITION, i, fr_mat4_transform_point(skin, load3(in + IN_POSITION, i)));
        store3(in + IN_NORMAL, i, fr_mat4_transform_direction(skin, load3(in + IN_NORMAL, i)));
    }
}

FR_VERTEX_SHADER(skinned_vertex, xna_skinned, effect, batch) {
    const xna_common *common = &effect->common;
    bend(effect, batch);
    for (int axis = 0; axis < 4; axis++) {
        FR_EACH_LANE(i, batch) {
            const fr_vec3 position = load3(batch->attributes + IN_POSITION, i);
            batch->position[axis][i] = transformed(&common->instance.model_to_clip, axis, position);
        }
    }
    if (batch->position_only) {
        return;
    }
    memcpy(batch->varyings + UV, batch->attributes + IN_UV, 2 * sizeof(fr_lanes));
    FR_EACH_LANE(i, batch) {
        const fr_vec3 position = load3(batch->attributes + IN_POSITION, i);
        store3(batch->varyings + NORMAL, i, world_normal(common, load3(batch->attributes + IN_NORMAL, i)));
        store3(batch->varyings + TO_EYE, i, way_to_eye(common, position));
        batch->varyings[FOG][i] = fog_at(common, position);
    }
    if (!common->per_pixel_lighting) {
        FR_EACH_LANE(i, batch) {
            const fr_vec3 normal = load3(batch->varyings + NORMAL, i);
            const fr_vec3 to_eye = unit(load3(batch->varyings + TO_EYE, i));
            store3(batch->varyings + DIFFUSE, i, saturate3(diffuse_light(common, normal)));
            store3(batch->varyings + HIGHLIGHT, i, saturate3(highlights(common, normal, to_eye)));
        }
    }
}

FR_PIXEL_SHADER(skinned_pixel, xna_skinned, effect, batch) {
    const xna_common *common = &effect->common;
    sample(common, common->texture, batch, UV, batch->color);
    if (common->per_pixel_lighting) {
        FR_EACH_LANE(i, batch) {
            const fr_vec3 normal = unit(load3(batch->varyings + NORMAL, i));
            const fr_vec3 to_eye = unit(load3(batch->varyings + TO_EYE, i));
            store3(batch->varyings + DIFFUSE, i, diffuse_light(common, normal));
            store3(batch->varyings + HIGHLIGHT, i, highlights(common, normal, to_eye));
        }
    }
    FR_EACH_LANE(i, batch) {
        const float alpha = batch->color[3][i] * common->alpha;
        const fr_vec3 lit = fr_vec3_mul(load3(batch->color, i), load3(batch->varyings + DIFFUSE, i));
        const fr_vec3 color = add_scaled(lit, load3(batch->varyings + HIGHLIGHT, i), alpha);
        finish(common, batch, i, color, alpha, batch->varyings[FOG][i]);
    }
}

fr_draw xna_skinned_draw(const xna_skinned *effect, const fr_geometry *geometry) {
    static const fr_shader shader = {skinned_vertex, skinned_pixel, .varying_count = VARYING_COUNT,
                                     .derivative_count = NORMAL};
    return (fr_draw){.geometry = geometry, .shader = &shader, .uniforms = effect};
}
