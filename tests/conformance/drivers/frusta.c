#include "drivers.h"

#include "raster/rig.h"
#include "support/isas.h"

// What a draw points to. It is also the shader's uniforms.
typedef struct resources {
    const scene_draw *draw;
    const fr_texture *texture;
    const fr_sampler *sampler;
    fr_geometry *geometry;
    fr_shader shader;
    fr_instance instances[MAX_INSTANCES];
} resources;

static void shade_vertices(const void *uniforms, fr_vertex_batch *batch) {
    const resources *r = uniforms;
    fr_lanes *in = batch->attributes;
    for (uint32_t i = 0; i < batch->count; i++) {
        const fr_vec4 position = {in[0][i], in[1][i], in[2][i], in[3][i]};
        const fr_vec4 clip = fr_mat4_transform(r->draw->to_clip[batch->instance], position);
        batch->position[0][i] = clip.x;
        batch->position[1][i] = clip.y;
        batch->position[2][i] = clip.z;
        batch->position[3][i] = clip.w;
    }
    memcpy(batch->varyings, in + 4, 4 * sizeof(fr_lanes));
    memcpy(batch->point_size, in + 8, sizeof(fr_lanes));
}

static void shade_pixels(const void *uniforms, fr_pixel_batch *batch) {
    const resources *r = uniforms;
    if (is_textured(r->draw)) {
        fr_texture_sample(r->texture, r->sampler, batch->count, batch->varyings[0], batch->ddx[0], batch->ddy[0],
                          batch->color[0]);
        return;
    }
    const bool marks_backs = r->draw->vertices[0].shading == SHADE_FACING;
    for (int channel = 0; channel < 4; channel++) {
        for (uint32_t i = 0; i < batch->count; i++) {
            const float value = batch->varyings[channel][i];
            batch->color[channel][i] = marks_backs && batch->facing[i] < 0 ? 1 - value : value;
        }
    }
}

// Such a draw takes the rasterizer's own transform, and its culling of clusters.
static bool needs_only_matrices(const scene_draw *draw) {
    bool only = draw->topology != FR_POINT_LIST;
    for (uint32_t i = 0; i < draw->vertex_count; i++) {
        only = only && draw->vertices[i].position[3] == 1;
    }
    return only;
}

static fr_draw prepare_draw(fr_context *context, resources *r) {
    const scene_draw *draw = r->draw;
    const vertex *v = draw->vertices;
    const fr_geometry_desc desc = {
        .topology = draw->topology,
        .vertex_count = draw->vertex_count,
        .attributes = {{v->position, 3, sizeof *v},
                       {v->position + 3, 1, sizeof *v},
                       {v->color, 4, sizeof *v},
                       {&v->point_size, 1, sizeof *v}},
    };
    assert_ok(fr_geometry_create(context, &desc, &r->geometry, &error));
    r->shader = (fr_shader){
        .vertex = shade_vertices,
        .pixel = shade_pixels,
        .varying_count = 4,
        .screen_linear_count = v->shading == SHADE_SCREEN_LINEAR ? 4 : 0,
        .flat_count = v->shading == SHADE_FLAT || v->shading == SHADE_FACING ? 4 : 0,
        .derivative_count = is_textured(draw) ? 2 : 0,
        .writes_point_size = draw->topology == FR_POINT_LIST,
    };
    for (uint32_t i = 0; i < draw->instance_count; i++) {
        r->instances[i] = (fr_instance){.model_to_clip = draw->to_clip[i]};
    }
    return (fr_draw){
        .geometry = r->geometry,
        .instance_count = draw->instance_count,
        .instances = needs_only_matrices(draw) ? r->instances : NULL,
        .shader = &r->shader,
        .uniforms = r,
        .viewport = draw->has_viewport ? &draw->viewport : NULL,
        .scissor = &draw->scissor,
        .cull = draw->cull,
        .front_face = draw->front_face,
        .line_width = draw->line_width,
        .depth_compare = draw->depth_compare,
        .keep_depth = draw->keep_depth,
        .clamp_depth = draw->clamp_depth,
        .depth_bias = draw->depth_bias,
        .stencil = draw->has_stencil ? &draw->front_stencil : NULL,
        .back_stencil = draw->has_stencil ? &draw->back_stencil : NULL,
        .blend = draw->has_blend ? &draw->blend : NULL,
        .kept_channels = draw->kept_channels,
    };
}

static fr_texture *create_texture(fr_context *context, const scene *s) {
    fr_image levels[TEXTURE_LEVELS];
    for (uint32_t i = 0; i < TEXTURE_LEVELS; i++) {
        levels[i] = (fr_image){(void *)s->texels[first_texel(i)], level_size(i), level_size(i), FR_FORMAT_RGBA8};
    }
    const fr_texture_desc desc = {.image = levels, .level_count = TEXTURE_LEVELS, .levels_given = true};
    fr_texture *texture = NULL;
    assert_ok(fr_texture_create(context, &desc, &texture, &error));
    return texture;
}

static void draw_with(const rig *r, fr_convention convention, const scene *s, targets *out) {
    fr_texture *texture = create_texture(r->context, s);
    resources held[MAX_DRAWS];
    fr_draw draws[MAX_DRAWS];
    const uint32_t count = s->draw_count;
    for (uint32_t i = 0; i < count; i++) {
        held[i] = (resources){.draw = &s->draws[i], .texture = texture, .sampler = &s->sampler};
        draws[i] = prepare_draw(r->context, &held[i]);
    }
    convention.reversed_depth = s->reversed_depth;
    const fr_pass pass = {
        .convention = convention,
        .color = &(fr_image){out->color, WIDTH, HEIGHT, s->color_format},
        .depth = &(fr_image){out->depth, WIDTH, HEIGHT, s->depth_format},
        .samples = s->samples,
        .clear_color = s->clear_color,
        .has_clear_depth = true,
        .clear_depth = s->clear_depth,
        .clear_stencil = s->clear_stencil,
        .draws = draws,
        .draw_count = count,
    };
    memset(out, 0, sizeof *out);
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    for (size_t i = 0; i < PIXELS; i++) {
        out->stencil[i] = (uint8_t)(out->depth[i] >> 24);
    }
    for (uint32_t i = 0; i < count; i++) {
        fr_geometry_destroy(held[i].geometry);
    }
    fr_texture_destroy(texture);
}

void frusta_draw(fr_convention convention, const scene *s, targets *out) {
    static targets again;
    for (uint32_t i = 0; i < ISA_COUNT; i++) {
        rig r;
        if (rig_open(&r, isas[i])) {
            draw_with(&r, convention, s, i == 0 ? out : &again);
            rig_close(&r);
            assert_true(i == 0 || memcmp(out, &again, sizeof again) == 0);
        }
    }
}
