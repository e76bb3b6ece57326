#include "rig.h"

#include "support/isas.h"
#include "support/shape.h"

bool rig_open(rig *r, const char *isa) {
    const fr_status status = fr_context_create(&(fr_context_desc){.isa = isa, .thread_count = 3}, &r->context, NULL);
    if (status == FR_ERROR_UNSUPPORTED) {
        return false;
    }
    assert_int_equal(status, FR_OK);
    assert_ok(fr_rasterizer_create(r->context, &r->rasterizer, &error));
    return true;
}

void rig_close(rig *r) {
    fr_rasterizer_destroy(r->rasterizer);
    fr_context_destroy(r->context);
}

void on_each_isa(void (*test)(const rig *r)) {
    for (size_t i = 0; i < ISA_COUNT; i++) {
        rig r;
        if (rig_open(&r, isas[i])) {
            test(&r);
            rig_close(&r);
        }
    }
}

fr_geometry *tagged_geometry(const rig *r, const tagged_vertex *vertices, uint32_t vertex_count) {
    const fr_geometry_desc desc = {
        .vertex_count = vertex_count,
        .attributes = {{&vertices->x, 3, sizeof *vertices}, {&vertices->tag, 1, sizeof *vertices}},
    };
    fr_geometry *geometry = NULL;
    assert_ok(fr_geometry_create(r->context, &desc, &geometry, &error));
    return geometry;
}

static void tag_vertex(const void *uniforms, fr_vertex_batch *batch) {
    (void)uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->varyings[0][i] = batch->attributes[3][i];
    }
}

static void tag_pixel(const void *uniforms, fr_pixel_batch *batch) {
    (void)uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->color[0][i] = batch->varyings[0][i] + 1000.0F * (float)batch->instance;
    }
}

const fr_shader tag_shader = {.vertex = tag_vertex, .pixel = tag_pixel, .varying_count = 1};

fr_instance pixel_instance(uint32_t width, uint32_t height) {
    return (fr_instance){
        .model_to_clip.m = {[0] = 2 / (float)width, [5] = -2 / (float)height, [10] = 1, [12] = -1, [13] = 1, [15] = 1},
    };
}

float *rig_draw(const rig *r, fr_pass pass, uint32_t width, uint32_t height) {
    float *pixels = must_allocate(NULL, (size_t)width * height, sizeof *pixels);
    memset(pixels, 0xff, (size_t)width * height * sizeof *pixels);
    pass.color = &(fr_image){.pixels = pixels, .width = width, .height = height, .format = FR_FORMAT_R32F};
    pass.convention = pass.convention.world ? pass.convention : fr_convention_webgpu();
    pass.draw_count = pass.draw_count ? pass.draw_count : 1;
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    return pixels;
}
