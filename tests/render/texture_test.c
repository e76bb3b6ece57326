// Sampling sRGB textures.
#include "support/picture.h"
#include "support/test.h"

#include <stdlib.h>

typedef bool pattern(uint32_t x, uint32_t y);

static fr_image create_noise(uint32_t width, uint32_t height, uint8_t darkest) {
    uint64_t seed = width;
    uint8_t *bytes = must_allocate(NULL, (size_t)width * height, 4);
    for (size_t i = 0; i < (size_t)width * height * 4; i++) {
        bytes[i] = (uint8_t)(i % 4 == 3 ? 255 : darkest + random_bits(&seed) % (256U - darkest));
    }
    return (fr_image){.pixels = bytes, .width = width, .height = height};
}

static fr_image create_black_and_white(uint32_t width, uint32_t height, pattern *is_white) {
    rgba *texels = must_allocate(NULL, (size_t)width * height, sizeof(rgba));
    for (uint32_t i = 0; i < width * height; i++) {
        texels[i] = is_white(i % width, i / width) ? (rgba){255, 255, 255, 255} : (rgba){0, 0, 0, 255};
    }
    return (fr_image){.pixels = texels, .width = width, .height = height};
}

// Unlit, with the texture's quad filling the picture.
static picture render_flat(prop_desc look, uint32_t width, uint32_t height, uint32_t samples) {
    stage *set = stage_create((fr_context_desc){0});
    shape quad = {0};
    shape_add_grid(&quad, (grid_desc){.across = {width, 0, 0}, .upward = {0, height, 0}});
    stage_add(set, quad, look);
    const fr_render_desc desc = {
        .camera = pixel_camera(width, height), .shading = FR_SHADING_UNLIT, .samples = samples};
    const picture shot = picture_render(set, desc, width, height);
    stage_destroy(set);
    return shot;
}

static void assert_red_near(const picture *shot, uint32_t index, double expected, double tolerance) {
    if (fabs(shot->color[index].r - expected) > tolerance) {
        fail_msg("pixel (%u, %u) of %ux%u is %d, not %.1f", index % shot->width, index / shot->width, shot->width,
                 shot->height, shot->color[index].r, expected);
    }
}

TEST(a_texel_for_a_pixel_returns_the_bytes) {
    const uint32_t sizes[][2] = {{1, 1}, {64, 64}, {37, 23}, {1, 9}, {701, 130}};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        const fr_image noise = create_noise(sizes[i][0], sizes[i][1], 0);
        for (int variant = 0; variant < 4; variant++) {
            const prop_desc look = {.texture = &noise, .map = {.address_u = variant & 1, .address_v = variant & 1}};
            picture shot = render_flat(look, noise.width, noise.height, variant & 2 ? 4 : 1);
            picture expected = shot;
            expected.color = noise.pixels;
            assert_same_picture(&shot, &expected);
            picture_free(&shot);
        }
        free(noise.pixels);
    }
}

// The texels are bright, where a filter weight of eight bits is worth less than one step of sRGB.
TEST(magnified_textures_are_bilinear_and_perspective_correct) {
    uint64_t seed = 1;
    const fr_image square = create_noise(4, 4, 100);
    const fr_image odd = create_noise(3, 5, 100);
    const fr_material_map shifted = {.uv_scale = {1.5F, -1.25F}, .uv_offset = {-0.3F, 1.1F}};
    fr_material_map clamped = shifted;
    clamped.address_u = clamped.address_v = FR_ADDRESS_CLAMP;
    const prop_desc looks[] = {
        {.texture = &square},
        {.texture = &odd, .map = shifted},
        {.texture = &square, .map = clamped},
        {.texture = &odd, .map = {.uv_offset = {-7, 12}}, .color = &(fr_vec3){1, 0.5F, 0.8F}, .vertex_colors = true},
    };
    for (size_t i = 0; i < sizeof looks / sizeof looks[0]; i++) {
        stage *set = stage_create((fr_context_desc){0});
        shape room = shape_cube(1, NULL);
        shape_paint_at_random(&room, &seed);
        stage_add(set, room, looks[i]);
        for (int view = 0; view < 4; view++) {
            fr_render_desc desc = {.camera = random_camera(&seed, 0.7), .samples = view % 2 ? 1 : 4};
            desc.shading = view < 2 ? FR_SHADING_UNLIT : FR_SHADING_BASIC;
            assert_true(assert_matches_ray_cast(set, desc, 96, 72) > 6000);
        }
        stage_destroy(set);
    }
    free(square.pixels);
    free(odd.pixels);
}

static bool checker(uint32_t x, uint32_t y) {
    return (x + y) % 2 == 0;
}

// Averaging the encoded bytes would give 128, and no filtering would give noise.
TEST(a_minified_checker_is_half_as_bright_in_linear_light) {
    const uint32_t sizes[][4] = {{256, 256, 128, 128}, {256, 256, 37, 29}, {256, 256, 1, 1},
                                 {256, 64, 200, 16},   {250, 190, 40, 30}, {255, 129, 16, 8}};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        const fr_image board = create_black_and_white(sizes[i][0], sizes[i][1], checker);
        picture shot = render_flat((prop_desc){.texture = &board}, sizes[i][2], sizes[i][3], 1);
        for (uint32_t pixel = 0; pixel < shot.width * shot.height; pixel++) {
            assert_red_near(&shot, pixel, srgb_encode(0.5), 1.5);
        }
        picture_free(&shot);
        free(board.pixels);
    }
}

static bool last_of_five_columns(uint32_t x, uint32_t y) {
    (void)y;
    return x == 4;
}

TEST(halving_an_odd_size_drops_no_texel) {
    const fr_image edge = create_black_and_white(5, 5, last_of_five_columns);
    picture shot = render_flat((prop_desc){.texture = &edge, .map.uv_scale = {4, 4}}, 1, 1, 1);
    assert_red_near(&shot, 0, srgb_encode(0.2), 1.5);
    picture_free(&shot);
    free(edge.pixels);
}

static bool stripes_two_wide(uint32_t x, uint32_t y) {
    (void)y;
    return x % 4 < 2;
}

// Level 1 still has the stripes and level 2 is grey. Across them a pixel is always one texel of level 1, so the scale
// along them picks the level, and the contrast shows the blend.
TEST(levels_blend_by_the_logarithm_of_the_longer_derivative) {
    const fr_image stripes = create_black_and_white(64, 64, stripes_two_wide);
    for (int step = -2; step <= 6; step++) {
        const double level = 1 + step / 4.0;
        const prop_desc look = {.texture = &stripes, .map.uv_scale = {1, (float)(exp2(level) / 2)}};
        picture shot = render_flat(look, 32, 32, 1);
        const double contrast = fmin(fmax(2 - level, 0), 1);
        const double tolerance = contrast == 0 || contrast == 1 ? 0.005 : 0.05;
        for (uint32_t pixel = 0; pixel < 32 * 32; pixel++) {
            assert_near(srgb_decode(shot.color[pixel].r), 0.5 + (pixel % 2 ? -contrast : contrast) / 2, tolerance);
        }
        picture_free(&shot);
    }
    free(stripes.pixels);
}

// With triangles smaller than a pixel, the level cannot come from differences between neighbouring pixels.
TEST(the_level_does_not_depend_on_the_size_of_the_triangles) {
    const fr_image noise = create_noise(128, 128, 100);
    const fr_render_desc desc = {.camera = {.eye = {0.2, -1.5, 1.2}, .fov_y = 0.3}, .samples = 1};
    picture shots[2];
    for (int fine = 0; fine < 2; fine++) {
        stage *set = stage_create((fr_context_desc){0});
        shape floor = {0};
        shape_add_grid(&floor, (grid_desc){{-1, -1, 0}, {2, 0, 0}, {0, 2, 0}, .cells = fine ? 128 : 1});
        stage_add(set, floor, (prop_desc){.texture = &noise});
        shots[fine] = picture_render(set, desc, 24, 24);
        stage_destroy(set);
    }
    assert_int_equal(picture_count_hits(&shots[0]), 24 * 24);
    for (uint32_t pixel = 0; pixel < 24 * 24; pixel++) {
        assert_red_near(&shots[1], pixel, shots[0].color[pixel].r, 2);
    }
    picture_free(&shots[0]);
    picture_free(&shots[1]);
    free(noise.pixels);
}

TEST(coordinates_past_any_integer_stay_inside_the_texture) {
    rgba texels[] = {{10, 20, 30, 255}, {10, 20, 30, 255}, {10, 20, 30, 255}};
    const fr_image plain = {.pixels = texels, .width = 3, .height = 1};
    const float extremes[] = {1e-30F, 3e9F, -1e20F, 3e38F};
    for (size_t i = 0; i < 4 * sizeof extremes / sizeof extremes[0]; i++) {
        const fr_vec2 extreme = {extremes[i / 4], -extremes[i / 4]};
        prop_desc look = {.texture = &plain, .map = {.address_u = i & 1, .address_v = i & 1}};
        *(i & 2 ? &look.map.uv_scale : &look.map.uv_offset) = extreme;
        picture shot = render_flat(look, 8, 8, 1);
        assert_int_equal(picture_count_color(&shot, 0x0a141e), 8 * 8);
        picture_free(&shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texel_for_a_pixel_returns_the_bytes),
        cmocka_unit_test(magnified_textures_are_bilinear_and_perspective_correct),
        cmocka_unit_test(a_minified_checker_is_half_as_bright_in_linear_light),
        cmocka_unit_test(halving_an_odd_size_drops_no_texel),
        cmocka_unit_test(levels_blend_by_the_logarithm_of_the_longer_derivative),
        cmocka_unit_test(the_level_does_not_depend_on_the_size_of_the_triangles),
        cmocka_unit_test(coordinates_past_any_integer_stay_inside_the_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
