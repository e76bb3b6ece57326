// A cube texture, looked up along a direction that the vertices reflect.
#include "lane.h"

enum attribute {
    IN_POSITION = 0,
    IN_NORMAL = 3,
    IN_UV = 6
};
enum varying {
    UV = 0,
    REFLECTED = 2,
    DIFFUSE = 5,
    AMOUNT = 8,
    FOG,
    VARYING_COUNT
};

FR_VERTEX_SHADER(mirror_vertex, xna_environment_map, effect, batch) {
    const xna_common *common = &effect->common;
    memcpy(batch->varyings + UV, batch->attributes + IN_UV, 2 * sizeof(fr_lanes));
    FR_EACH_LANE(i, batch) {
        const fr_vec3 position = load3(batch->attributes + IN_POSITION, i);
        const fr_vec3 normal = world_normal(common, load3(batch->attributes + IN_NORMAL, i));
        const fr_vec3 to_eye = unit(way_to_eye(common, position));
        const float cosine = fr_vec3_dot(to_eye, normal);
        const float fresnel = fr_lane_power(1 - fabsf(cosine), effect->fresnel);
        store3(batch->varyings + REFLECTED, i, add_scaled(fr_vec3_negate(to_eye), normal, 2 * cosine));
        store3(batch->varyings + DIFFUSE, i, saturate3(diffuse_light(common, normal)));
        batch->varyings[AMOUNT][i] = fr_lane_saturate(fresnel * effect->amount);
        batch->varyings[FOG][i] = fog_at(common, position);
    }
}

FR_PIXEL_SHADER(mirror_pixel, xna_environment_map, effect, batch) {
    const xna_common *common = &effect->common;
    fr_lanes reflection[4] = {{0}};
    sample(common, common->texture, batch, UV, batch->color);
    sample(common, effect->cube, batch, REFLECTED, reflection);
    FR_EACH_LANE(i, batch) {
        const float alpha = batch->color[3][i] * common->alpha;
        const float amount = batch->varyings[AMOUNT][i];
        const fr_vec3 lit = fr_vec3_mul(load3(batch->color, i), load3(batch->varyings + DIFFUSE, i));
        const fr_vec3 mixed = add_scaled(fr_vec3_scale(lit, 1 - amount), load3(reflection, i), amount * alpha);
        const fr_vec3 color = add_scaled(mixed, effect->specular, reflection[3][i] * alpha);
        finish(common, batch, i, color, alpha, batch->varyings[FOG][i]);
    }
}

fr_draw xna_environment_map_draw(const xna_environment_map *effect, const fr_geometry *geometry) {
    static const fr_shader shader = {mirror_vertex, mirror_pixel, .varying_count = VARYING_COUNT,
                                     .derivative_count = DIFFUSE};
    return (fr_draw){
        .geometry = geometry, .instances = &effect->common.instance, .shader = &shader, .uniforms = effect};
}
