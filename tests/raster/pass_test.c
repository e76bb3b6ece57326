// What a pass and its draws can ask for: conventions, viewports, culling, instances, shader inputs and a depth target.
#include "rig.h"

#include "support/shape.h"

#include <stdlib.h>

enum {
    WIDTH = 150,
    HEIGHT = 90,
    PIXELS = WIDTH * HEIGHT
};

static const fr_instance unmoved = {.model_to_clip.m = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
// Covers all of NDC, and runs counter-clockwise when +y is up.
static const tagged_vertex cover_all[] = {{-1, -1, 0.5F, 1}, {3, -1, 0.5F, 1}, {-1, 3, 0.5F, 1}};

// Columns `left` to `right` and rows `top` to `bottom`, the last of each excluded, have `tag`, and the rest 0.
static void assert_only_box(float *picture, int left, int top, int right, int bottom, float tag) {
    for (int i = 0; i < PIXELS; i++) {
        const bool inside = i % WIDTH >= left && i % WIDTH < right && i / WIDTH >= top && i / WIDTH < bottom;
        assert_near(picture[i], inside ? tag : 0, 0);
    }
    free(picture);
}

static void check_viewport_and_scissor(const rig *r) {
    fr_geometry *geometry = tagged_geometry(r, cover_all, 3);
    fr_draw draw = {.geometry = geometry, .instances = &unmoved, .shader = &tag_shader};
    const fr_pass top_down = {.draws = &draw, .samples = 4};
    const fr_pass bottom_up = {.draws = &draw, .convention = fr_convention_opengl()};
    draw.viewport = &(fr_viewport){13, 6, 101, 65, 0, 1};
    assert_only_box(rig_draw(r, top_down, WIDTH, HEIGHT), 13, 6, 114, 71, 1);
    assert_only_box(rig_draw(r, bottom_up, WIDTH, HEIGHT), 13, 19, 114, 84, 1);
    draw.scissor = &(fr_rect){-5, 30, 70, 1000};
    assert_only_box(rig_draw(r, top_down, WIDTH, HEIGHT), 13, 30, 65, 71, 1);
    assert_only_box(rig_draw(r, bottom_up, WIDTH, HEIGHT), 13, 19, 65, 60, 1);
    draw.scissor = &(fr_rect){20, 20, 0, 5};
    assert_only_box(rig_draw(r, top_down, WIDTH, HEIGHT), 0, 0, 0, 0, 1);
    fr_geometry_destroy(geometry);
}

TEST(the_viewport_and_the_scissor_bound_a_draw) {
    on_each_isa(check_viewport_and_scissor);
}

// The square of NDC from (0.012, 0.02) to (2, 2): its corner is 0.9 pixels from the middle each way.
static void check_conventions(const rig *r) {
    const tagged_vertex square[] = {{0.012F, 0.02F, 0.5F, 1}, {2, 0.02F, 0.5F, 1}, {2, 2, 0.5F, 1},
                                    {0.012F, 0.02F, 0.5F, 1}, {2, 2, 0.5F, 1},     {0.012F, 2, 0.5F, 1}};
    const struct {
        fr_convention convention;
        int left, top, bottom;
        bool front;
    } cases[] = {
        {fr_convention_opengl(), 76, 0, 44, true},         {fr_convention_direct3d(), 76, 0, 44, false},
        {fr_convention_xna(), 76, 0, 45, false},           {fr_convention_vulkan(), 76, 46, HEIGHT, false},
        {fr_convention_vulkan_flipped(), 76, 0, 44, true}, {fr_convention_opencv(), 76, 46, HEIGHT, false},
        {fr_convention_textbook(), 76, 0, 44, true},
    };
    fr_geometry *geometry = tagged_geometry(r, square, 6);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        for (fr_cull_mode cull = FR_CULL_NONE; cull <= FR_CULL_FRONT; cull++) {
            const fr_draw draw = {.geometry = geometry, .instances = &unmoved, .shader = &tag_shader, .cull = cull};
            const bool culled = cull == (cases[i].front ? FR_CULL_FRONT : FR_CULL_BACK);
            float *picture = rig_draw(r, (fr_pass){.convention = cases[i].convention, .draws = &draw}, WIDTH, HEIGHT);
            assert_only_box(picture, cases[i].left, cases[i].top, WIDTH, cases[i].bottom, culled ? 0 : 1);
        }
    }
    fr_geometry_destroy(geometry);
}

TEST(each_convention_places_and_culls_as_its_api_does) {
    on_each_isa(check_conventions);
}

static void check_order(const rig *r) {
    fr_geometry *geometry = tagged_geometry(r, cover_all, 3);
    fr_instance instances[4] = {unmoved, unmoved, unmoved, unmoved};
    instances[0].model_to_clip.m[14] = 0.25F;
    fr_draw draws[2] = {{.geometry = geometry, .instances = instances, .instance_count = 4, .shader = &tag_shader},
                        {.geometry = geometry, .instances = &unmoved, .shader = &tag_shader}};
    fr_pass pass = {.convention = fr_convention_webgpu(), .draws = draws, .draw_count = 2};
    assert_only_box(rig_draw(r, pass, WIDTH, HEIGHT), 0, 0, WIDTH, HEIGHT, 1001);
    pass.convention.reversed_depth = true;
    assert_only_box(rig_draw(r, pass, WIDTH, HEIGHT), 0, 0, WIDTH, HEIGHT, 1);
    fr_geometry_destroy(geometry);
}

TEST(the_nearest_wins_and_then_the_first_draw_and_instance) {
    on_each_isa(check_order);
}

// z is x in NDC, so half of the picture is behind a near plane at 0, and none of it behind one at -1.
static void check_depth_target(const rig *r) {
    const tagged_vertex ramp[] = {{-1, -1, -1, 1}, {3, -1, 3, 1}, {-1, 3, -1, 1}};
    fr_geometry *geometry = tagged_geometry(r, ramp, 3);
    const fr_viewport viewport = {0, 0, WIDTH, HEIGHT, 0.25F, 0.75F};
    static float depths[PIXELS];
    for (int variant = 0; variant < 4; variant++) {
        const bool opengl = variant & 1;
        fr_pass pass = {
            .convention = opengl ? fr_convention_opengl() : fr_convention_webgpu(),
            .depth = &(fr_image){.pixels = depths, .width = WIDTH, .height = HEIGHT, .format = FR_FORMAT_R32F},
            .draws = &(fr_draw){.geometry = geometry, .instances = &unmoved, .viewport = &viewport},
            .draw_count = 1,
        };
        pass.convention.reversed_depth = variant & 2;
        assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
        for (int i = 0; i < PIXELS; i++) {
            const double z = (i % WIDTH + 0.5) / WIDTH * 2 - 1;
            const double share = opengl ? (z + 1) / 2 : z;
            assert_near(depths[i], share < 0 ? !pass.convention.reversed_depth : 0.25 + 0.5 * share, 1e-6);
        }
    }
    fr_geometry_destroy(geometry);
}

TEST(a_depth_target_needs_no_shader_and_gets_window_depth) {
    on_each_isa(check_depth_target);
}

// ---- Shader inputs --------------------------------------------------------------------------------------------------

typedef enum input {
    VARYING,
    DDX,
    DDY,
    W,
    DEPTH,
    X,
    Y,
    FACING,
    INPUT_COUNT
} input;

static void input_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const float *inputs[] = {batch->varyings[0], batch->ddx[0], batch->ddy[0], batch->w,
                             batch->depth,       batch->x,      batch->y,      batch->facing};
    memcpy(batch->color[0], inputs[*(const input *)uniforms], batch->count * sizeof(float));
}

// The wall z = -(4 + x / 2 + y / 4), seen through a 90-degree lens, with the varying 3 x + y.
static double wall_distance(double column, double row) {
    return 4 / (1 - (column / WIDTH * 2 - 1) * 0.5 - (1 - row / HEIGHT * 2) * 0.25);
}

static double wall_varying(double column, double row) {
    return (3 * (column / WIDTH * 2 - 1) + (1 - row / HEIGHT * 2)) * wall_distance(column, row);
}

static double expected_input(input which, double x, double y) {
    const double step = 1e-4;
    const double values[] = {
        wall_varying(x, y),
        (wall_varying(x + step, y) - wall_varying(x - step, y)) / (2 * step),
        (wall_varying(x, y + step) - wall_varying(x, y - step)) / (2 * step),
        wall_distance(x, y),
        1 - 1 / wall_distance(x, y),
        x - 0.5,
        y - 0.5,
        -1,
    };
    return values[which];
}

static void check_inputs(const rig *r) {
    tagged_vertex wall[] = {{-100, -100, 0, 0}, {-100, 300, 0, 0}, {300, -100, 0, 0}};
    for (int i = 0; i < 3; i++) {
        wall[i].z = -(4 + wall[i].x * 0.5F + wall[i].y * 0.25F);
        wall[i].tag = 3 * wall[i].x + wall[i].y;
    }
    const fr_instance instance = {fr_perspective(fr_convention_webgpu(), (float)M_PI_2, 1, 1, INFINITY, NULL),
                                  {0, 0, 0}};
    const fr_shader shader = {tag_shader.vertex, input_pixel, 1, .derivative_count = 1, .reads_depth = true};
    fr_geometry *geometry = tagged_geometry(r, wall, 3);
    for (input which = VARYING; which < INPUT_COUNT; which++) {
        const fr_draw draw = {.geometry = geometry, .instances = &instance, .shader = &shader, .uniforms = &which};
        float *picture = rig_draw(r, (fr_pass){.draws = &draw}, WIDTH, HEIGHT);
        for (int row = 0; row < HEIGHT; row++) {
            for (int column = 0; column < WIDTH; column++) {
                const double expected = expected_input(which, column + 0.5, row + 0.5);
                // Varyings follow the snapped triangle, which may be 1/362 of a pixel away.
                const double tolerance = which <= DDY ? 1e-3 * (1 + fabs(expected)) : 4e-6 * fabs(expected);
                assert_near(picture[row * WIDTH + column], expected, tolerance);
            }
        }
        free(picture);
    }
    fr_geometry_destroy(geometry);
}

TEST(a_pixel_shader_gets_perspective_correct_inputs_on_a_clipped_triangle) {
    on_each_isa(check_inputs);
}

// ---- Bad input ------------------------------------------------------------------------------------------------------

static void check_wild_vertices(const rig *r) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-42F, 0, 1, -1, 0.3F};
    enum {
        COUNT = 3000
    };
    static tagged_vertex vertices[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        vertices[i] = (tagged_vertex){.z = 0.75F, .tag = 2};
        vertices[i].x = wild[random_bits(&seed) % 10];
        vertices[i].y = wild[random_bits(&seed) % 10];
        vertices[i].z = i % 7 ? 0.75F : wild[random_bits(&seed) % 3];
    }
    memcpy(&vertices[COUNT / 2], cover_all, sizeof cover_all);
    fr_geometry *geometry = tagged_geometry(r, vertices, COUNT);
    const fr_draw draw = {.geometry = geometry, .instances = &unmoved, .shader = &tag_shader};
    assert_only_box(rig_draw(r, (fr_pass){.draws = &draw}, WIDTH, HEIGHT), 0, 0, WIDTH, HEIGHT, 1);
    fr_geometry_destroy(geometry);
}

TEST(vertices_that_are_not_finite_spoil_no_other_triangle) {
    on_each_isa(check_wild_vertices);
}

static void check_geometry_errors(const rig *r) {
    fr_geometry *geometry = NULL;
    const uint32_t indices[] = {0, 1, 2, 2, 3, 0};
    const fr_geometry_desc good = {.vertex_count = 3, .attributes = {{&cover_all->x, 3, 16}}};
    fr_geometry_desc desc = good;
    desc.indices = indices;
    desc.index_count = 6;
    assert_fails(fr_geometry_create(r->context, &desc, &geometry, &error), FR_ERROR_ARGUMENT, "indices[4] is 3");
    desc.index_count = 4;
    assert_fails(fr_geometry_create(r->context, &desc, &geometry, &error), FR_ERROR_ARGUMENT, "index_count");
    desc = good;
    desc.attributes[1].components = 2;
    assert_fails(fr_geometry_create(r->context, &desc, &geometry, &error), FR_ERROR_ARGUMENT, "attributes[1].values");
    desc.attributes[0].components = 5;
    assert_fails(fr_geometry_create(r->context, &desc, &geometry, &error), FR_ERROR_ARGUMENT, "attributes[0]");
    assert_null(geometry);
}

static void check_pass_errors(const rig *r) {
    float pixel = 7;
    fr_geometry *geometry = tagged_geometry(r, cover_all, 3);
    const fr_draw good = {.geometry = geometry, .instances = &unmoved, .shader = &tag_shader};
    fr_draw draws[2] = {good, good};
    fr_pass pass = {.color = &(fr_image){&pixel, 1, 1, FR_FORMAT_R32F, 0}, .draws = draws, .draw_count = 2};
    assert_fails(fr_rasterize(r->rasterizer, &pass, &error), FR_ERROR_ARGUMENT, "convention");
    pass.convention = fr_convention_vulkan();
    draws[1].shader = NULL;
    assert_fails(fr_rasterize(r->rasterizer, &pass, &error), FR_ERROR_ARGUMENT, "draws[1].shader");
    draws[1] = good;
    draws[1].viewport = &(fr_viewport){0, 0, NAN, 1, 0, 1};
    assert_fails(fr_rasterize(r->rasterizer, &pass, &error), FR_ERROR_ARGUMENT, "draws[1].viewport");
    draws[1] = good;
    pass.samples = 2;
    assert_fails(fr_rasterize(r->rasterizer, &pass, &error), FR_ERROR_ARGUMENT, "samples");
    assert_near(pixel, 7, 0);
    fr_geometry_destroy(geometry);
}

TEST(a_wrong_descriptor_is_named_and_draws_nothing) {
    on_each_isa(check_geometry_errors);
    on_each_isa(check_pass_errors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_viewport_and_the_scissor_bound_a_draw),
        cmocka_unit_test(each_convention_places_and_culls_as_its_api_does),
        cmocka_unit_test(the_nearest_wins_and_then_the_first_draw_and_instance),
        cmocka_unit_test(a_depth_target_needs_no_shader_and_gets_window_depth),
        cmocka_unit_test(a_pixel_shader_gets_perspective_correct_inputs_on_a_clipped_triangle),
        cmocka_unit_test(vertices_that_are_not_finite_spoil_no_other_triangle),
        cmocka_unit_test(a_wrong_descriptor_is_named_and_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
