// A pass's tone map meets each sample once, after blending and before the mean.
#include "rig.h"

#include <stdlib.h>

enum {
    WIDTH = 128,
    HEIGHT = 4
};

static void compress(const void *uniforms, uint32_t count, float *rgba) {
    for (uint32_t i = 0; i < count; i++) {
        rgba[i] /= rgba[i] + *(const float *)uniforms;
    }
}

// The triangle ends between the samples of column 10, and the second tile has only the clear colour.
static void check_tone_map(const rig *r) {
    const tagged_vertex left[] = {{10.5F, -99, 0.5F, 6}, {10.5F, 99, 0.5F, 6}, {-999, 0, 0.5F, 6}};
    fr_geometry *geometry = tagged_geometry(r, left, 3);
    const fr_instance pixels = pixel_instance(WIDTH, HEIGHT);
    for (int blends = 0; blends < 2; blends++) {
        const fr_draw draw = {
            .geometry = geometry, .instances = &pixels, .shader = &tag_shader, .blend = blends ? &fr_blend_add : NULL};
        const fr_pass pass = {
            .samples = 4, .clear_color.x = 1, .tone_map = compress, .tone_map_uniforms = &(float){2}, .draws = &draw};
        float *picture = rig_draw(r, pass, WIDTH, HEIGHT);
        const double inside = blends ? 7.0 / 9 : 6.0 / 8;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const double covered = i % WIDTH < 10 ? 1 : i % WIDTH == 10 ? 0.5 : 0;
            assert_near(picture[i], covered * inside + (1 - covered) / 3, 1e-6);
        }
        free(picture);
    }
    fr_geometry_destroy(geometry);
}

TEST(each_sample_is_mapped_once_before_the_mean) {
    on_each_isa(check_tone_map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_is_mapped_once_before_the_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
