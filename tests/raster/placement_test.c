// Where a picture lands: in a viewport that is upside down, on the faces that a draw calls front, and in padded rows.
#include "rig.h"

#include "base/image.h"

#include <stdlib.h>

enum {
    WIDTH = 75,
    HEIGHT = 70,
};

static const fr_instance unmoved = {.model_to_clip.m = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
// The quarter of NDC where x and y are positive. It runs counter-clockwise when +y is up.
static const tagged_vertex quarter[] = {{0, 0, 0.25F, 1}, {2.5F, 0, 0.25F, 1}, {0, 2.5F, 0.25F, 1}};

typedef struct flip {
    fr_convention convention;
    float y, height;
    int top; // of the quarter's 20 rows
    fr_winding seen;
} flip;

static void check_flip(const rig *r, const fr_geometry *geometry, flip f, fr_winding front_face, fr_cull_mode cull) {
    float depths[HEIGHT * WIDTH];
    const fr_draw draw = {
        geometry,
        .instances = &unmoved,
        .shader = &tag_shader,
        .viewport = &(fr_viewport){10, f.y, 60, f.height, 0.75F, 0.25F},
        .cull = cull,
        .front_face = front_face,
    };
    const fr_pass pass = {f.convention, .depth = &(fr_image){depths, WIDTH, HEIGHT, FR_FORMAT_R32F}, .draws = &draw};
    float *picture = rig_draw(r, pass, WIDTH, HEIGHT);
    const bool drawn = (f.seen == front_face) == (cull == FR_CULL_BACK);
    const double depth = 0.75 - 0.5 * (f.convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? 0.625 : 0.25);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const bool inside = drawn && i % WIDTH >= 40 && i % WIDTH < 70 && i / WIDTH >= f.top && i / WIDTH < f.top + 20;
        assert_near(picture[i], inside, 0);
        assert_near(depths[i], inside ? depth : 1, 1e-6);
    }
    free(picture);
}

static void check_flips(const rig *r) {
    const flip flips[] = {
        {fr_convention_vulkan(), 5, 40, 25, FR_CLOCKWISE},
        {fr_convention_vulkan(), 45, -40, 5, FR_COUNTER_CLOCKWISE},
        {fr_convention_direct3d(), 5, 40, 5, FR_COUNTER_CLOCKWISE},
        {fr_convention_direct3d(), 45, -40, 25, FR_CLOCKWISE},
        {fr_convention_opengl(), 5, 40, 25, FR_COUNTER_CLOCKWISE},
        {fr_convention_opengl(), 45, -40, 45, FR_CLOCKWISE},
    };
    fr_geometry *geometry = tagged_geometry(r, quarter, 3);
    for (size_t i = 0; i < 4 * sizeof flips / sizeof *flips; i++) {
        check_flip(r, geometry, flips[i / 4], i & 1 ? FR_CLOCKWISE : FR_COUNTER_CLOCKWISE,
                   i & 2 ? FR_CULL_BACK : FR_CULL_FRONT);
    }
    fr_geometry_destroy(geometry);
}

TEST(a_negative_height_turns_the_picture_and_its_winding_over) {
    on_each_isa(check_flips);
}

// The memory ends with the last pixel.
static fr_image padded_image(fr_format format, size_t padding) {
    const size_t row_bytes = WIDTH * fr_pixel_bytes(format) + padding;
    void *pixels = malloc(HEIGHT * row_bytes - padding);
    assert_non_null(pixels);
    memset(pixels, 0xA5, HEIGHT * row_bytes - padding);
    return (fr_image){pixels, WIDTH, HEIGHT, format, row_bytes};
}

static void assert_same_rows_and_free(fr_image padded, fr_image tight) {
    for (size_t y = 0; y < HEIGHT; y++) {
        const uint8_t *row = (const uint8_t *)padded.pixels + y * padded.row_bytes;
        assert_memory_equal(row, (const uint8_t *)tight.pixels + y * tight.row_bytes, tight.row_bytes);
        for (size_t i = tight.row_bytes; y + 1 < HEIGHT && i < padded.row_bytes; i++) {
            assert_int_equal(row[i], 0xA5);
        }
    }
    free(padded.pixels);
    free(tight.pixels);
}

// An opaque pass that clears, then a blended one that loads.
static void draw_twice(const rig *r, const fr_geometry *geometry, uint32_t samples, const fr_image targets[2]) {
    fr_effect effect = {.color = &(fr_vec4){0.9F, 0.5F, 0.2F, 0.5F}};
    fr_draw draw = {geometry, &effect};
    fr_pass pass = {fr_convention_vulkan(), &targets[0],    &targets[1], samples, .clear_color = {0.1F, 0.2F, 0.3F, 1},
                    .draws = &draw,         .draw_count = 1};
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    effect.world = fr_mat4_translation((fr_vec3){-1, -1, 0.5F});
    draw.blend = &fr_blend_premultiplied_over;
    pass.load_color = pass.load_depth = true;
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
}

static void check_padding(const rig *r) {
    fr_geometry *geometry = tagged_geometry(r, quarter, 3);
    for (int i = 0; i < 4 * (FR_FORMAT_R32F + 1); i++) {
        const fr_format depth_format = i & 1 ? FR_FORMAT_D24S8 : FR_FORMAT_R32F;
        const fr_image tight[2] = {padded_image((fr_format)(i / 4), 0), padded_image(depth_format, 0)};
        const fr_image padded[2] = {padded_image((fr_format)(i / 4), 12), padded_image(depth_format, 4)};
        draw_twice(r, geometry, i & 2 ? 4 : 1, tight);
        draw_twice(r, geometry, i & 2 ? 4 : 1, padded);
        assert_same_rows_and_free(padded[0], tight[0]);
        assert_same_rows_and_free(padded[1], tight[1]);
    }
    fr_geometry_destroy(geometry);
}

TEST(padded_rows_get_the_same_pixels_and_keep_their_padding) {
    on_each_isa(check_padding);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_negative_height_turns_the_picture_and_its_winding_over),
        cmocka_unit_test(padded_rows_get_the_same_pixels_and_keep_their_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
