// Mipmaps and trilinear filtering against the same formulas in double.
#include "rig.h"

#include "base/memory.h"
#include "raster/texture.h"
#include "support/ray_cast.h"

// Not powers of two, and odd at several levels.
enum {
    WIDTH = 45,
    HEIGHT = 14
};

typedef struct level {
    const uint8_t *bytes;
    int width, height;
    bool srgb;
} level;

static level level_of(const fr_texture *texture, uint32_t i) {
    return (level){(const uint8_t *)(texture->texels + texture->starts[i]), FR_MAX(WIDTH >> i, 1),
                   FR_MAX(HEIGHT >> i, 1), texture->srgb};
}

static double texel(level l, int x, int y, int channel) {
    const double code = l.bytes[(y * l.width + x) * 4 + channel];
    return l.srgb && channel < 3 ? srgb_decode(code) : code / 255;
}

static double to_code(double value, bool srgb, int channel) {
    return srgb && channel < 3 ? srgb_encode(value) : value * 255;
}

static fr_texture *noise_texture(const rig *r, fr_format format) {
    uint32_t pixels[HEIGHT][WIDTH + 3];
    uint64_t seed = 9;
    for (int i = 0; i < HEIGHT * (WIDTH + 3); i++) {
        pixels[i / (WIDTH + 3)][i % (WIDTH + 3)] = (uint32_t)random_bits(&seed);
    }
    const fr_image image = {pixels, WIDTH, HEIGHT, format, sizeof pixels[0]};
    fr_texture *texture = NULL;
    assert_ok(fr_texture_create(r->context, &(fr_texture_desc){.image = &image}, &texture, &error));
    assert_int_equal(texture->level_count, 6);
    assert_memory_equal(texture->texels + (HEIGHT - 1) * WIDTH, pixels[HEIGHT - 1], WIDTH * sizeof(uint32_t));
    return texture;
}

// The share of small texel `i` that large texel `j` lies under.
static double overlap(int i, int small_size, int j, int large_size) {
    const double scale = (double)small_size / large_size;
    return fmax(0, fmin(i + 1, (j + 1) * scale) - fmax(i, j * scale));
}

static double area_mean(level large, level small, int x, int y, int channel) {
    double mean = 0;
    for (int j = 0; j < large.height; j++) {
        for (int i = 0; i < large.width; i++) {
            mean += overlap(x, small.width, i, large.width) * overlap(y, small.height, j, large.height) *
                    texel(large, i, j, channel);
        }
    }
    return mean;
}

static void check_mipmaps(const rig *r) {
    for (fr_format format = FR_FORMAT_RGBA8_SRGB; format <= FR_FORMAT_RGBA8; format++) {
        fr_texture *texture = noise_texture(r, format);
        for (uint32_t i = 1; i < texture->level_count; i++) {
            const level small = level_of(texture, i);
            for (int byte = 0; byte < small.width * small.height * 4; byte++) {
                const int place = byte / 4;
                const double mean =
                    area_mean(level_of(texture, i - 1), small, place % small.width, place / small.width, byte % 4);
                assert_near(small.bytes[byte], to_code(mean, small.srgb, byte % 4), 0.57);
            }
        }
        fr_texture_destroy(texture);
    }
}

TEST(each_mipmap_texel_is_the_mean_of_its_area_in_linear_light) {
    on_each_isa(check_mipmaps);
}

static int wrap(double i, int size, fr_address_mode mode) {
    return (int)(mode == FR_ADDRESS_CLAMP ? fmin(fmax(i, 0), size - 1) : i - size * floor(i / size));
}

static double bilinear(level l, const fr_sampler *sampler, double u, double v, int channel) {
    const double x = u * l.width - 0.5;
    const double y = v * l.height - 0.5;
    double sum = 0;
    for (int j = 0; j < 2; j++) {
        for (int i = 0; i < 2; i++) {
            sum += (1 - fabs(floor(x) + i - x)) * (1 - fabs(floor(y) + j - y)) *
                   texel(l, wrap(floor(x) + i, l.width, sampler->address_u),
                         wrap(floor(y) + j, l.height, sampler->address_v), channel);
        }
    }
    return sum;
}

static void check_batch(const fr_texture *texture, const fr_sampler *sampler, uint64_t *seed) {
    float uv[2][FR_BATCH];
    float ddx[2][FR_BATCH];
    float ddy[2][FR_BATCH];
    float rgba[4][FR_BATCH];
    for (int i = 0; i < FR_BATCH; i++) {
        const double step = exp2(random_between(seed, -8, 1));
        for (int axis = 0; axis < 2; axis++) {
            uv[axis][i] = (float)random_between(seed, -1.5, 2.5);
            ddx[axis][i] = (float)random_between(seed, -step, step);
            ddy[axis][i] = (float)random_between(seed, -step, step);
        }
    }
    fr_texture_sample(texture, sampler, FR_BATCH, uv[0], ddx[0], ddy[0], rgba[0]);
    for (int i = 0; i < FR_BATCH; i++) {
        const double texels = fmax(hypot((double)ddx[0][i] * WIDTH, (double)ddx[1][i] * HEIGHT),
                                   hypot((double)ddy[0][i] * WIDTH, (double)ddy[1][i] * HEIGHT));
        const double detail = fmin(fmax(log2(texels), 0), 5);
        for (int channel = 0; channel < 4; channel++) {
            const double fine = bilinear(level_of(texture, (uint32_t)detail), sampler, uv[0][i], uv[1][i], channel);
            const double coarse =
                bilinear(level_of(texture, (uint32_t)ceil(detail)), sampler, uv[0][i], uv[1][i], channel);
            assert_near(to_code(rgba[channel][i], texture->srgb, channel),
                        to_code(fine + (detail - floor(detail)) * (coarse - fine), texture->srgb, channel), 0.1);
        }
    }
}

static void check_filtering(const rig *r) {
    uint64_t seed = 3;
    for (fr_format format = FR_FORMAT_RGBA8_SRGB; format <= FR_FORMAT_RGBA8; format++) {
        fr_texture *texture = noise_texture(r, format);
        for (int round = 0; round < 40; round++) {
            check_batch(texture, &(fr_sampler){.address_u = round & 1, .address_v = round >> 1 & 1}, &seed);
        }
        fr_texture_destroy(texture);
    }
}

TEST(sampling_is_trilinear_in_linear_light) {
    on_each_isa(check_filtering);
}

static void check_wild_coordinates(const rig *r) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, -1e-42F, 0, 1};
    float values[2][FR_BATCH];
    float rgba[4][FR_BATCH];
    for (int i = 0; i < FR_BATCH; i++) {
        values[0][i] = wild[i % 8];
        values[1][i] = wild[i / 8];
    }
    fr_texture *texture = noise_texture(r, FR_FORMAT_RGBA8_SRGB);
    fr_texture_sample(texture, &(fr_sampler){.address_v = FR_ADDRESS_CLAMP}, FR_BATCH, values[0], values[0], values[0],
                      rgba[0]);
    for (int i = 0; i < 4 * FR_BATCH; i++) {
        assert_near(rgba[i / FR_BATCH][i % FR_BATCH], 0.5, 0.5);
    }
    fr_texture_destroy(texture);
}

TEST(any_coordinate_gives_a_colour_from_the_texture) {
    on_each_isa(check_wild_coordinates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mipmap_texel_is_the_mean_of_its_area_in_linear_light),
        cmocka_unit_test(sampling_is_trilinear_in_linear_light),
        cmocka_unit_test(any_coordinate_gives_a_colour_from_the_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
