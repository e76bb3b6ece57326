#include "draw_shaders.h"

#include "harness.h"

#include <string.h>

void shade_vertices(const void *uniforms, fr_vertex_batch *batch) {
    const draw_uniforms *given = uniforms;
    REQUIRE(batch->count <= FR_BATCH);
    for (uint32_t i = 0; i < given->shader.varying_count; i++) {
        memcpy(batch->varyings[i], batch->attributes[(i + 3) % given->components], sizeof(fr_lanes));
    }
    float matrix[4][4];
    memcpy(matrix, &given->to_clip, sizeof matrix);
    for (uint32_t lane = 0; given->computes_position && lane < batch->count; lane++) {
        for (uint32_t to = 0; to < 4; to++) {
            float sum = to == 0 ? (float)batch->instance / 4 : 0;
            for (uint32_t of = 0; of < 4; of++) {
                const float value = of < given->components ? batch->attributes[of][lane] : 1;
                sum += matrix[of][to] != 0 ? matrix[of][to] * value : 0;
            }
            batch->position[to][lane] = sum;
        }
        if (given->shader.writes_point_size) {
            batch->point_size[lane] = given->point_size * batch->attributes[given->components - 1][lane];
        }
    }
}

// Near the texture for ordinary varyings, and anywhere for the wild ones.
static void fetch_texels(const fr_texture *texture, fr_pixel_batch *batch) {
    int32_t place[3][FR_BATCH] = {0};
    for (uint32_t i = 0; i < 3 * batch->count; i++) {
        const float value = batch->varyings[i % 3][i / 3];
        place[i % 3][i / 3] = value > -1e8f && value < 1e8f ? (int32_t)(value * (i % 3 < 2 ? 8 : 1)) : INT32_MIN;
    }
    fr_texture_fetch(texture, batch->count, place[0], place[1], place[2], (float *)batch->color);
    fr_texture_fetch_integer(texture, batch->count, place[0], place[1], NULL, batch->targets[0].integer);
}

static void read_textures(const draw_uniforms *given, fr_pixel_batch *batch) {
    const fr_texture *first = given->textures[0];
    const float *place = (const float *)batch->varyings;
    const float *ddx = (const float *)batch->ddx;
    const float *ddy = (const float *)batch->ddy;
    float *color = (float *)batch->color;
    float other[4 * FR_BATCH];
    switch (given->lookup) {
    case LOOKUP_SAMPLE:
        fr_texture_sample(first, &given->sampler, batch->count, place, ddx, ddy, color);
        break;
    case LOOKUP_EACH:
        fr_texture_sample_each(given->textures, 2, &given->sampler, batch->count, place, ddx, ddy,
                               (float *const[]){other, color});
        break;
    case LOOKUP_LEVEL:
        fr_texture_sample_level(first, &given->sampler, batch->count, place, batch->varyings[2], color);
        break;
    case LOOKUP_FETCH:
        fetch_texels(first, batch);
        break;
    default:
        fr_texture_compare(first, &given->sampler, batch->count, place, batch->varyings[2], color);
    }
}

void shade_pixels(const void *uniforms, fr_pixel_batch *batch) {
    const draw_uniforms *given = uniforms;
    const fr_shader *shader = &given->shader;
    REQUIRE(batch->count <= FR_BATCH);
    const uint32_t varyings = shader->varying_count;
    for (uint32_t i = 0; i < 4; i++) {
        const float *source = varyings ? batch->varyings[(varyings - 1) * i / 3] : batch->facing;
        memcpy(batch->color[i], source, sizeof(fr_lanes));
    }
    // Any slot may hold integers, which must match bit for bit. So each red is made as one, and never from a NaN.
    for (uint32_t slot = 0; slot < FR_MAX_TARGETS; slot++) {
        memcpy(batch->targets[slot].color, batch->color, sizeof batch->color);
        for (uint32_t lane = 0; lane < batch->count; lane++) {
            batch->targets[slot].integer[lane] = 0x7f800000 / (slot + 1) + (uint32_t)batch->x[lane];
        }
    }
    if (given->textures[0]) {
        read_textures(given, batch);
    }
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        batch->color[0][lane] *= given->gain;
        if (shader->reads_primitive) {
            batch->color[1][lane] += (float)batch->primitive[lane] / 64;
        }
        if (shader->reads_depth) {
            batch->color[2][lane] += batch->depth[lane] * batch->w[lane];
        }
        if (shader->writes_depth) {
            batch->depth[lane] = batch->color[0][lane];
        }
        if (shader->discards) {
            batch->discard[lane] = batch->x[lane] > batch->y[lane] ? batch->color[3][lane] : 0;
        }
    }
}

void halve_colors(const void *uniforms, uint32_t count, float *rgba) {
    (void)uniforms;
    for (uint32_t lane = 0; lane < count; lane++) {
        rgba[lane] /= 2;
    }
}
