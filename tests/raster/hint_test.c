// A geometry's hints change how it is arranged, and nothing that is drawn.
#include "rig.h"

#include "support/shape.h"

#include <math.h>
#include <stdlib.h>

#define SIDE 64

static const fr_instance unmoved = {.model_to_clip.m = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};

static float *draw_depths(const rig *r, const fr_geometry_desc *desc, fr_cull_mode cull) {
    fr_geometry *geometry = NULL;
    assert_ok(fr_geometry_create(r->context, desc, &geometry, &error));
    float *depths = must_allocate(NULL, (size_t)SIDE * SIDE, sizeof *depths);
    const fr_pass pass = {
        fr_convention_webgpu(),
        .depth = &(fr_image){depths, SIDE, SIDE, FR_FORMAT_R32F},
        .draws = &(fr_draw){geometry, .instances = &unmoved, .cull = cull},
        .draw_count = 1,
    };
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    fr_geometry_destroy(geometry);
    return depths;
}

// The ball has a radius of 0.4 and is centred at a depth of 0.5. `half` is -1 for its near half, and 1 for its far one.
static void assert_shows_half(const float *depths, double half) {
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const double off_axis = hypot(2 * (column + 0.5) / SIDE - 1, 2 * (row + 0.5) / SIDE - 1);
            if (fabs(off_axis - 0.4) > 0.02) {
                const double expected = off_axis < 0.4 ? 0.5 + half * sqrt(0.16 - off_axis * off_axis) : 1;
                assert_near(depths[row * SIDE + column], expected, 2e-3);
            }
        }
    }
}

static void check_hints(const rig *r) {
    shape ball = shape_sphere((fr_dvec3){0, 0, 0.5}, 0.4, 32);
    for (fr_cull_mode cull = FR_CULL_NONE; cull <= FR_CULL_FRONT; cull++) {
        fr_geometry_desc desc = {
            FR_TRIANGLE_LIST, ball.vertex_count, {{ball.positions, 3}}, ball.index_count, ball.indices,
        };
        float *plain = draw_depths(r, &desc, cull);
        // Depth grows away from the eye, which mirrors the ball: its far half is the one that faces front.
        assert_shows_half(plain, cull == FR_CULL_BACK ? 1 : -1);
        for (int hints = 1; hints < 4; hints++) {
            desc.reorder = hints & 1;
            desc.two_sided = hints & 2;
            float *hinted = draw_depths(r, &desc, cull);
            assert_memory_equal(hinted, plain, sizeof(float[SIDE][SIDE]));
            free(hinted);
        }
        free(plain);
    }
    shape_free(&ball);
}

TEST(hints_change_no_depth_whichever_side_is_culled) {
    on_each_isa(check_hints);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_change_no_depth_whichever_side_is_culled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
