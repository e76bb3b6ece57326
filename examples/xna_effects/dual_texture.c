// The simplest of the three: two lookups and a product.
#include "lane.h"

enum attribute {
    IN_POSITION = 0,
    IN_UVS = 3
};
enum varying {
    UV = 0,
    SECOND_UV = 2,
    FOG = 4,
    VARYING_COUNT
};

FR_VERTEX_SHADER(dual_vertex, xna_dual_texture, effect, batch) {
    memcpy(batch->varyings + UV, batch->attributes + IN_UVS, 4 * sizeof(fr_lanes));
    FR_EACH_LANE(i, batch) {
        batch->varyings[FOG][i] = fog_at(&effect->common, load3(batch->attributes + IN_POSITION, i));
    }
}

FR_PIXEL_SHADER(dual_pixel, xna_dual_texture, effect, batch) {
    const xna_common *common = &effect->common;
    fr_lanes second[4] = {{0}};
    sample(common, common->texture, batch, UV, batch->color);
    sample(common, effect->second_texture, batch, SECOND_UV, second);
    const fr_vec3 tint = fr_vec3_scale(saturate3(common->unlit_color), 2);
    FR_EACH_LANE(i, batch) {
        const fr_vec3 color = fr_vec3_mul(fr_vec3_mul(load3(batch->color, i), load3(second, i)), tint);
        finish(common, batch, i, color, batch->color[3][i] * second[3][i] * common->alpha, batch->varyings[FOG][i]);
    }
}

fr_draw xna_dual_texture_draw(const xna_dual_texture *effect, const fr_geometry *geometry) {
    static const fr_shader shader = {dual_vertex, dual_pixel, .varying_count = VARYING_COUNT, .derivative_count = FOG};
    return (fr_draw){
        .geometry = geometry, .instances = &effect->common.instance, .shader = &shader, .uniforms = effect};
}
