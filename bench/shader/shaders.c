#include "shaders.h"

enum attribute {
    IN_POSITION = 0,
    IN_NORMAL = 3,
    IN_UV = 6
};

enum varying {
    UV = 0,
    NORMAL = 2,
    TO_EYE = 5,
    VARYING_COUNT = 8
};

static inline fr_vec3 load3(fr_lanes *rows, size_t lane) {
    return fr_vec3_make(rows[0][lane], rows[1][lane], rows[2][lane]);
}

static inline void store3(fr_lanes *rows, size_t lane, fr_vec3 v) {
    rows[0][lane] = v.x;
    rows[1][lane] = v.y;
    rows[2][lane] = v.z;
}

static inline fr_vec3 unit(fr_vec3 v) {
    return fr_vec3_scale(v, fr_lane_inverse_sqrt(fr_vec3_dot(v, v)));
}

static void cube_vertex(const void *uniforms, fr_vertex_batch *batch) {
    const fr_vec3 eye = ((const cube_uniforms *)uniforms)->eye;
    memcpy(batch->varyings + UV, batch->attributes + IN_UV, 2 * sizeof(fr_lanes));
    memcpy(batch->varyings + NORMAL, batch->attributes + IN_NORMAL, 3 * sizeof(fr_lanes));
    FR_EACH_LANE(i, batch) {
        store3(batch->varyings + TO_EYE, i, fr_vec3_sub(eye, load3(batch->attributes + IN_POSITION, i)));
    }
}

static inline void sample(const fr_texture *texture, fr_pixel_batch *batch) {
    fr_texture_sample(texture, NULL, batch->count, batch->varyings[UV], batch->ddx[UV], batch->ddy[UV],
                      batch->color[0]);
}

static void tint(const void *uniforms, fr_pixel_batch *batch) {
    const cube_uniforms *cube = uniforms;
    const fr_vec3 color = cube->tint;
    sample(cube->texture, batch);
    FR_EACH_LANE(i, batch) {
        store3(batch->color, i, fr_vec3_mul(load3(batch->color, i), color));
    }
}

static void light(const void *uniforms, fr_pixel_batch *batch) {
    const cube_uniforms *cube = uniforms;
    const fr_vec3 color = cube->tint;
    const fr_vec3 ambient = cube->lighting.ambient;
    const float power = cube->specular_power;
    fr_lanes diffuse[3];
    fr_lanes highlight[3];
    sample(cube->texture, batch);
    FR_EACH_LANE(i, batch) {
        store3(batch->varyings + NORMAL, i, unit(load3(batch->varyings + NORMAL, i)));
        store3(batch->varyings + TO_EYE, i, unit(load3(batch->varyings + TO_EYE, i)));
        store3(diffuse, i, ambient);
        store3(highlight, i, fr_vec3_make(0, 0, 0));
    }
    for (size_t k = 0; k < FR_EFFECT_LIGHTS; k++) {
        const fr_effect_light lamp = cube->lighting.lights[k];
        FR_EACH_LANE(i, batch) {
            const float n_dot_l = -fr_vec3_dot(load3(batch->varyings + NORMAL, i), lamp.direction);
            store3(diffuse, i, fr_vec3_add(load3(diffuse, i), fr_vec3_scale(lamp.diffuse, fr_lane_max(n_dot_l, 0))));
        }
        if (fr_vec3_dot(lamp.specular, lamp.specular) == 0) {
            continue;
        }
        FR_EACH_LANE(i, batch) {
            const fr_vec3 normal = load3(batch->varyings + NORMAL, i);
            const fr_vec3 halfway = unit(fr_vec3_sub(load3(batch->varyings + TO_EYE, i), lamp.direction));
            const float n_dot_h =
                fr_lane_select(fr_vec3_dot(normal, lamp.direction) <= 0, fr_vec3_dot(normal, halfway), 0);
            const fr_vec3 glint = fr_vec3_scale(lamp.specular, fr_lane_power(n_dot_h, power));
            store3(highlight, i, fr_vec3_add(load3(highlight, i), glint));
        }
    }
    FR_EACH_LANE(i, batch) {
        const fr_vec3 surface = fr_vec3_mul(load3(batch->color, i), color);
        store3(batch->color, i, fr_vec3_add(fr_vec3_mul(surface, load3(diffuse, i)), load3(highlight, i)));
    }
}

FR_PIXEL_SHADER(tint_with_macro, cube_uniforms, cube, batch) {
    tint(cube, batch);
}

FR_PIXEL_SHADER(light_with_macro, cube_uniforms, cube, batch) {
    light(cube, batch);
}

#define SHADER(function, varyings)                                                                                     \
    { .vertex = cube_vertex, .pixel = (function), .varying_count = (varyings), .derivative_count = NORMAL }

const cube_shaders SHADERS = {
    .with_macro = {[TINTED] = SHADER(tint_with_macro, NORMAL), [LIT] = SHADER(light_with_macro, VARYING_COUNT)},
    .as_function = {[TINTED] = SHADER(tint, NORMAL), [LIT] = SHADER(light, VARYING_COUNT)},
};
