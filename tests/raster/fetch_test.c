// Texel fetch, against the images that the textures were made from.
#include "pixels.h"
#include "rig.h"

#define LEVELS 3

typedef struct query {
    int32_t x[FR_BATCH], y[FR_BATCH], level[FR_BATCH];
    fr_lanes rgba[4];
    uint32_t integers[FR_BATCH];
} query;

// Mostly from just below 0 to just past `size`.
static int32_t random_coordinate(uint64_t *seed, uint32_t size) {
    static const int32_t wild[] = {INT32_MIN, INT32_MAX, 1 << 16, -(1 << 16), 16, 17};
    const uint64_t bits = random_bits(seed);
    return bits % 16 ? (int32_t)(bits / 16 % (size + 2)) - 1 : wild[bits / 16 % 6];
}

static void assert_lane(const fr_texture_desc *desc, const query *q, int lane, int32_t level) {
    const size_t faces = desc->cube ? 6 : 1;
    const fr_format format = desc->image->format;
    const fr_image *image = (uint32_t)level < desc->level_count ? &desc->image[level * faces] : NULL;
    const uint32_t x = (uint32_t)q->x[lane];
    const uint32_t y = (uint32_t)q->y[lane];
    const uint32_t *pixel = image && x < image->width && y < image->height * faces
                                ? pixel_in(image + y / image->height, x, y % image->height)
                                : NULL;
    for (int channel = 0; channel < 4; channel++) {
        const double expected = pixel && format != FR_FORMAT_R32U ? channel_of(format, pixel, channel) : 0;
        // sRGB is decoded by a polynomial, to a sixteenth of a step.
        const bool srgb = format == FR_FORMAT_RGBA8_SRGB || format == FR_FORMAT_BGRA8_SRGB;
        const double tolerance = srgb                                                     ? 6e-4 * sqrt(expected)
                                 : format <= FR_FORMAT_BGRA8 || format == FR_FORMAT_D24S8 ? 1e-7
                                                                                          : 0;
        assert_near(q->rgba[channel][lane], expected, tolerance);
    }
    assert_int_equal(q->integers[lane], !pixel                      ? 0
                                        : format == FR_FORMAT_R32U  ? *pixel
                                        : format == FR_FORMAT_D24S8 ? *pixel >> 24
                                                                    : 0);
}

static void check_texture(const rig *r, const fr_texture_desc *desc, uint64_t *seed) {
    fr_texture *texture = NULL;
    assert_ok(fr_texture_create(r->context, desc, &texture, &error));
    for (uint32_t count = 1; count <= FR_BATCH; count++) {
        query q;
        for (int lane = 0; lane < FR_BATCH; lane++) {
            q.x[lane] = random_coordinate(seed, desc->image->width);
            q.y[lane] = random_coordinate(seed, desc->image->height * (desc->cube ? 6 : 1));
            q.level[lane] = random_coordinate(seed, LEVELS);
        }
        const int32_t *level = count % 3 ? q.level : NULL;
        fr_texture_fetch(texture, count, q.x, q.y, level, (float *)q.rgba);
        fr_texture_fetch_integer(texture, count, q.x, q.y, level, q.integers);
        for (uint32_t lane = 0; lane < count; lane++) {
            assert_lane(desc, &q, (int)lane, level ? level[lane] : 0);
        }
    }
    fr_texture_destroy(texture);
}

static void make_opaque(const fr_image *image) {
    for (size_t i = 0; i < image->row_bytes / 4 * image->height && image->format <= FR_FORMAT_BGRA8; i++) {
        ((uint32_t *)image->pixels)[i] |= 0xff000000;
    }
}

static void check_every_format(const rig *r) {
    uint64_t seed = 1;
    for (uint32_t variant = 0; variant < 4 * (FR_FORMAT_R32U + 1); variant++) {
        const fr_format format = (fr_format)(variant / 4);
        const bool cube = variant % 2;
        const uint32_t faces = cube ? 6 : 1;
        const uint32_t levels = format == FR_FORMAT_D24S8 ? 1 : LEVELS;
        fr_image images[6 * LEVELS];
        for (uint32_t i = 0; i < faces * levels; i++) {
            images[i] = random_image(&seed, (cube ? 7 : 21) >> i / faces, 7 >> i / faces, format, 1);
            if (variant / 2 % 2) { // which is stored in another way
                make_opaque(&images[i]);
            }
        }
        check_texture(r, &(fr_texture_desc){images, cube, levels, .levels_given = true}, &seed);
        for (uint32_t i = 0; i < faces * levels; i++) {
            test_free(images[i].pixels);
        }
    }
}

TEST(a_fetch_gives_the_texel_or_zeros) {
    on_each_isa(check_every_format);
}

static void check_bits_survive(const rig *r) {
    uint32_t words[4] = {0x80000000, 0x00000001, 0xff800000, 0x7fc12345};
    fr_texture *texture = NULL;
    assert_ok(fr_texture_create(r->context, &(fr_texture_desc){&(fr_image){words, 1, 1, FR_FORMAT_RGBA32F}}, &texture,
                                &error));
    query q = {0};
    fr_texture_fetch(texture, 1, q.x, q.y, NULL, (float *)q.rgba);
    for (int channel = 0; channel < 4; channel++) {
        assert_memory_equal(q.rgba[channel], &words[channel], sizeof(float));
    }
    fr_texture_destroy(texture);
}

TEST(a_float_keeps_its_bits) {
    on_each_isa(check_bits_survive);
}

static void write_place(const void *uniforms, fr_pixel_batch *batch) {
    (void)uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->targets[0].integer[i] = 0xffff0000 + (uint32_t)(batch->x[i] + 256 * batch->y[i]);
    }
}

static void read_next_column(const void *uniforms, fr_pixel_batch *batch) {
    query q = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        q.x[i] = (int32_t)batch->x[i] + 1;
        q.y[i] = (int32_t)batch->y[i];
    }
    fr_texture_fetch_integer(uniforms, batch->count, q.x, q.y, NULL, batch->targets[0].integer);
}

static void check_two_passes(const rig *r) {
    static uint32_t read[70][100];
    const fr_image image = {read, 100, 70, FR_FORMAT_R32U};
    fr_texture *texture = NULL;
    assert_ok(fr_texture_create(r->context, &(fr_texture_desc){&image, .as_target = true}, &texture, &error));
    const fr_image drawn = fr_texture_target(texture, 0);
    fr_geometry *all = tagged_geometry(r, (tagged_vertex[]){{-1, -1}, {3, -1}, {-1, 3}}, 3);
    fr_draw draw = {all, .instances = &(fr_instance){fr_mat4_identity()}, .shader = &(fr_shader){.pixel = write_place}};
    fr_pass pass = {fr_convention_opengl(), .draws = &draw, .draw_count = 1, .targets = {{&drawn}}};
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    draw.shader = &(fr_shader){.pixel = read_next_column};
    draw.uniforms = texture;
    pass.targets[0].image = &image;
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    for (uint32_t i = 0; i < 70 * 100; i++) {
        assert_int_equal(read[i / 100][i % 100], i % 100 == 99 ? 0 : 0xffff0001 + i % 100 + 256 * (i / 100));
    }
    fr_geometry_destroy(all);
    fr_texture_destroy(texture);
}

TEST(a_pass_fetches_what_the_last_one_drew) {
    on_each_isa(check_two_passes);
}

static void check_integers_are_not_filtered(const rig *r) {
    uint32_t ones[4] = {0x3f800000, 0x3f800000, 0x3f800000, 0x3f800000};
    fr_image image = {ones, 2, 2, FR_FORMAT_R32U};
    fr_texture *integers = NULL;
    assert_fails(fr_texture_create(r->context, &(fr_texture_desc){&image, .level_count = 2}, &integers, &error),
                 FR_ERROR_ARGUMENT, "level_count is 2 without levels_given");
    assert_ok(fr_texture_create(r->context, &(fr_texture_desc){&image}, &integers, &error));
    image.format = FR_FORMAT_R32F;
    fr_texture *floats = NULL;
    assert_ok(fr_texture_create(r->context, &(fr_texture_desc){&image, .level_count = 1}, &floats, &error));

    const float zeros[2 * FR_BATCH] = {0};
    float rgba[3][4 * FR_BATCH] = {{9}, {9}, {9}};
    fr_texture_sample_each((const fr_texture *[]){floats, integers, floats}, 3, NULL, 1, zeros, zeros, zeros,
                           (float *[]){rgba[0], rgba[1], rgba[2]});
    assert_near(rgba[0][0], 1, 0);
    assert_near(rgba[1][0], 0, 0);
    assert_near(rgba[2][0], 1, 0);

    fr_geometry *geometry = tagged_geometry(r, (tagged_vertex[3]){{0}}, 3);
    const fr_draw draw = {geometry, &(fr_effect){.texture = integers}};
    const fr_pass pass = {fr_convention_opengl(), &image, .draws = &draw, .draw_count = 1};
    assert_fails(fr_rasterize(r->rasterizer, &pass, &error), FR_ERROR_ARGUMENT, "effect.texture is FR_FORMAT_R32U");
    fr_geometry_destroy(geometry);
    fr_texture_destroy(floats);
    fr_texture_destroy(integers);
}

TEST(integers_are_never_filtered) {
    on_each_isa(check_integers_are_not_filtered);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fetch_gives_the_texel_or_zeros),
        cmocka_unit_test(a_float_keeps_its_bits),
        cmocka_unit_test(a_pass_fetches_what_the_last_one_drew),
        cmocka_unit_test(integers_are_never_filtered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
