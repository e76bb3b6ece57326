// The PNG writer's own compressor, held against libdeflate's decompressor, which also checks the stream's Adler-32.
#include "support/test.h"

#include "frusta/io.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The bytes that the compressor is to see: a row less the one above.
typedef uint8_t pattern(size_t index, uint64_t *seed);

static uint8_t noise(size_t index, uint64_t *seed) {
    (void)index;
    return (uint8_t)(random_bits(seed) >> 56);
}

// Each value is half as common as the last, which makes the deepest Huffman tree.
static uint8_t skewed(size_t index, uint64_t *seed) {
    return index % 4 == 0 ? noise(index, seed) % 64 : (uint8_t)(64 + __builtin_ctzll(random_bits(seed) | 1ULL << 40));
}

static uint8_t runs(size_t index, uint64_t *seed) {
    return random_bits(seed) % 400 == 0 ? noise(index, seed) : 0;
}

// Repeats at distances on both sides of the furthest that a match may reach.
static uint8_t echoes(size_t index, uint64_t *seed) {
    const size_t pixel = index / 4;
    return pixel % (8190 + pixel / 20000 % 5) == 0 ? 7 : random_bits(seed) % 5000 == 0;
}

static uint32_t big_endian(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

// Returns the size of the IDAT chunks' data, which is moved to the start of `file`.
static size_t save_and_join(const fr_image *image, uint32_t threads, uint8_t *file, size_t capacity) {
    char path[] = "/tmp/frusta-png-test-XXXXXX.png";
    const int descriptor = mkstemps(path, 4);
    assert_true(descriptor >= 0 && close(descriptor) == 0);
    fr_context *context = NULL;
    assert_int_equal(fr_context_create(&(fr_context_desc){.thread_count = threads}, &context, NULL), FR_OK);
    assert_int_equal(fr_image_save(context, image, path, NULL, NULL), FR_OK);
    fr_context_destroy(context);
    FILE *in = fopen(path, "rb");
    const size_t size = in ? fread(file, 1, capacity, in) : 0;
    assert_true(in && fclose(in) == 0 && unlink(path) == 0 && size < capacity);

    size_t joined = 0;
    for (size_t at = 8, length = 0; at < size; at += 12 + length) {
        length = big_endian(file + at);
        assert_int_equal(libdeflate_crc32(0, file + at + 4, 4 + length), big_endian(file + at + 8 + length));
        if (memcmp(file + at + 4, "IDAT", 4) == 0) {
            memmove(file + joined, file + at + 8, length);
            joined += length;
        }
    }
    return joined;
}

// Returns the compressed share of the size.
static double round_trip(uint32_t width, uint32_t height, pattern *difference) {
    enum {
        CAPACITY = 2 << 20
    };
    static uint32_t words[CAPACITY / 4];
    static uint8_t expected[CAPACITY];
    static uint8_t found[CAPACITY];
    static uint8_t streams[2][CAPACITY];
    uint8_t *pixels = (uint8_t *)words;
    const size_t row = (size_t)4 * width;
    uint64_t seed = width;
    size_t size = 0;
    for (size_t i = 0; i < row * height; i++) {
        if (i % row == 0) {
            expected[size++] = i ? 2 : 0; // the filters Up and None
        }
        expected[size] = difference(i, &seed);
        pixels[i] = (uint8_t)(expected[size++] + (i < row ? 0 : pixels[i - row]));
    }
    const fr_image image = {pixels, width, height, FR_FORMAT_RGBA8_SRGB, row};
    const size_t compressed = save_and_join(&image, 1, streams[0], CAPACITY);
    assert_int_equal(save_and_join(&image, 3, streams[1], CAPACITY), compressed);
    assert_memory_equal(streams[0], streams[1], compressed);

    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_zlib_decompress(decompressor, streams[0], compressed, found, size, NULL),
                     LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(decompressor);
    assert_memory_equal(found, expected, size);
    return (double)compressed / (double)size;
}

static void every_shape_and_content_comes_back_alike_on_any_threads(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {2, 3}, {1, 16384}, {129, 300}, {700, 640}, {16384, 9}};
    pattern *const patterns[] = {noise, skewed, runs, echoes};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        for (size_t j = 0; j < sizeof patterns / sizeof patterns[0]; j++) {
            (void)round_trip(sizes[i][0], sizes[i][1], patterns[j]);
        }
    }
}

static void sizes_are_near_the_entropy(void **state) {
    (void)state;
    assert_true(round_trip(512, 512, noise) < 1.01);
    assert_true(round_trip(512, 512, skewed) < 0.55); // 3.8 bits a byte
    assert_true(round_trip(512, 512, runs) < 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_and_content_comes_back_alike_on_any_threads),
        cmocka_unit_test(sizes_are_near_the_entropy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
