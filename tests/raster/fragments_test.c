// A pass's count of fragments, against the fragments that blending adds up.
#include "rig.h"

#include "support/shape.h"

#include <stdlib.h>

#define SIDE 512
#define TRIANGLES 300

typedef struct scene {
    fr_geometry *geometry;
    fr_instance instance;
    fr_draw draw;
    fr_pass pass;
    fr_pass_stats stats;
} scene;

// Each triangle adds 1 to the pixels that it covers. They are `reach` across, and many cross the picture's edges.
static void scatter(const rig *r, double reach, scene *s) {
    static const fr_blend adding = {.color = {FR_FACTOR_ONE, FR_FACTOR_ONE}};
    tagged_vertex vertices[3 * TRIANGLES];
    uint64_t seed = 5;
    double middle[2] = {0};
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        float place[2];
        for (int axis = 0; axis < 2; axis++) {
            middle[axis] = i % 3 ? middle[axis] : random_between(&seed, 0, SIDE);
            place[axis] = (float)(middle[axis] + random_between(&seed, -reach / 2, reach / 2));
        }
        vertices[i] = (tagged_vertex){place[0], place[1], 0.5F, 1};
    }
    s->geometry = tagged_geometry(r, vertices, 3 * TRIANGLES);
    s->instance = pixel_instance(SIDE, SIDE);
    s->draw = (fr_draw){s->geometry, .instances = &s->instance, .shader = &tag_shader, .blend = &adding,
                        .depth_compare = FR_COMPARE_ALWAYS};
    s->pass = (fr_pass){fr_convention_webgpu(), .draws = &s->draw, .draw_count = 1, .stats = &s->stats};
}

static void check_counts(const rig *r) {
    static const double reaches[] = {40, 200, 2000, 200000};
    static uint64_t first_counts[4]; // by the first instruction set
    for (size_t i = 0; i < sizeof reaches / sizeof reaches[0]; i++) {
        scene s;
        scatter(r, reaches[i], &s);
        float *layers = rig_draw(r, s.pass, SIDE, SIDE);
        double drawn = 0;
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
            drawn += layers[pixel];
        }
        assert_near((double)s.stats.fragments / drawn, 1, reaches[i] < 1000 ? 0.05 : 0.005);
        first_counts[i] = first_counts[i] ? first_counts[i] : s.stats.fragments;
        assert_int_equal(s.stats.fragments, first_counts[i]);
        free(layers);
        fr_geometry_destroy(s.geometry);
    }
}

TEST(the_count_is_that_of_the_pixels_covered) {
    on_each_isa(check_counts);
}

static void check_limit(const rig *r) {
    scene s;
    scatter(r, 200, &s);
    float *pixels = must_allocate(NULL, (size_t)SIDE * SIDE, sizeof *pixels);
    memset(pixels, 0, (size_t)SIDE * SIDE * sizeof *pixels);
    s.pass.color = &(fr_image){pixels, SIDE, SIDE, FR_FORMAT_R32F};
    s.pass.clear_color.x = 7;
    s.pass.only_count = true;
    assert_ok(fr_rasterize(r->rasterizer, &s.pass, &error));
    const uint64_t count = s.stats.fragments;

    s.pass.only_count = false;
    s.pass.max_fragments = count - 1;
    assert_fails(fr_rasterize(r->rasterizer, &s.pass, &error), FR_ERROR_LIMIT, "max_fragments");
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        assert_true(pixels[pixel] == 0);
    }
    s.pass.max_fragments = count;
    assert_ok(fr_rasterize(r->rasterizer, &s.pass, &error));
    assert_true(pixels[0] >= 7);
    free(pixels);
    fr_geometry_destroy(s.geometry);
}

TEST(a_pass_that_only_counts_or_is_past_its_limit_draws_nothing) {
    on_each_isa(check_limit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_is_that_of_the_pixels_covered),
        cmocka_unit_test(a_pass_that_only_counts_or_is_past_its_limit_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
