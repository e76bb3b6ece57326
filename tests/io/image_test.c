// Image files. The decoders are held against files put together here from their specifications, or by libjpeg's
// and libwebp's encoders.
#include "support/metered_allocator.h"
#include "support/test.h"

#include "frusta/io.h"
#include "io/image/formats.h"
#include "io/image_file.h"
#include "support/posix.h"

#include <dirent.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <zlib.h>

#include <jpeglib.h>

#define WIDTH 19
#define HEIGHT 11

static meter counts;
static fr_context *context;
static char folder[] = "/tmp/frusta-image-test-XXXXXX";

// Returns how many files there were.
static int empty_folder(void) {
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    int count = 0;
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        count += unlink(entry->d_name) == 0;
    }
    return listing && closedir(listing) == 0 ? count : -1;
}

static int set_up(void **state) {
    (void)state;
    const fr_context_desc desc = {.allocator = metered_allocator(&counts)};
    return !mkdtemp(folder) || chdir(folder) != 0 || fr_context_create(&desc, &context, NULL) != FR_OK;
}

static int tear_down(void **state) {
    (void)state;
    fr_context_destroy(context);
    return chdir("..") != 0 || rmdir(folder) != 0;
}

typedef struct file {
    uint8_t bytes[8192];
    size_t size;
} file;

static void put_bytes(file *out, const void *bytes, size_t size) {
    assert_true(out->size + size <= sizeof out->bytes);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static fr_status decode(const file *in, fr_image *image, fr_error *error) {
    return fr_image_decode(context, in->bytes, in->size, "map", image, error);
}

// ---- Reading PNG ----------------------------------------------------------------------------------------------------

enum {
    GREY = 0,
    RGB = 2,
    PALETTE = 3,
    GREY_ALPHA = 4,
    RGBA = 6
};

typedef struct png_kind {
    uint8_t color_type, depth;
    bool interlaced, has_trns;
} png_kind;

static void put_number(file *out, uint32_t value, int size) {
    while (size--) {
        put_bytes(out, &(uint8_t){(uint8_t)(value >> 8 * size)}, 1);
    }
}

static void put_chunk(file *out, const char *type, const file *data) {
    put_number(out, (uint32_t)data->size, 4);
    const size_t start = out->size;
    put_bytes(out, type, 4);
    put_bytes(out, data->bytes, data->size);
    put_number(out, (uint32_t)crc32_z(0, out->bytes + start, out->size - start), 4);
}

static int channels_of(png_kind kind) {
    return (const int[]){[GREY] = 1, [RGB] = 3, [PALETTE] = 1, [GREY_ALPHA] = 2, [RGBA] = 4}[kind.color_type];
}

static uint32_t sample_at(png_kind kind, int x, int y, int channel) {
    uint64_t seed = (y * WIDTH + x) * 4 + channel;
    return (uint32_t)(random_bits(&seed) >> (64 - kind.depth));
}

static uint8_t palette_entry(uint32_t index, int channel) {
    return (uint8_t)(index * 37 + channel * 91);
}

static void put_line(file *lines, png_kind kind, int y, int first_x, int step_x) {
    size_t bit = 8 * (lines->size + 1); // after filter 0
    for (int x = first_x; x < WIDTH; x += step_x) {
        for (int channel = 0; channel < channels_of(kind); channel++) {
            for (int place = kind.depth - 1; place >= 0; place--, bit++) {
                lines->bytes[bit / 8] |= (uint8_t)((sample_at(kind, x, y, channel) >> place & 1) << (7 - bit % 8));
            }
        }
    }
    lines->size = (bit + 7) / 8;
}

static file compressed_samples(png_kind kind) {
    // First x and y, then their steps: the whole image, and Adam7's passes.
    static const int passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                    {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    file lines = {0};
    for (int pass = kind.interlaced; pass < (kind.interlaced ? 8 : 1); pass++) {
        for (int y = passes[pass][1]; y < HEIGHT; y += passes[pass][3]) {
            put_line(&lines, kind, y, passes[pass][0], passes[pass][2]);
        }
    }
    file data = {0};
    uLongf size = sizeof data.bytes;
    assert_int_equal(compress(data.bytes, &size, lines.bytes, (uLong)lines.size), Z_OK);
    data.size = size;
    return data;
}

// Without a palette, the transparent colour is the first pixel's.
static void put_palette_and_transparency(file *png, png_kind kind) {
    file palette = {0};
    file transparency = {0};
    if (kind.color_type == PALETTE) {
        for (uint32_t i = 0; i < 4U << kind.depth; i++) {
            put_number(i % 4 == 3 ? &transparency : &palette, palette_entry(i / 4, (int)(i % 4)), 1);
        }
        put_chunk(png, "PLTE", &palette);
    } else {
        for (int channel = 0; channel < channels_of(kind); channel++) {
            put_number(&transparency, sample_at(kind, 0, 0, channel), 2);
        }
    }
    if (kind.has_trns) {
        put_chunk(png, "tRNS", &transparency);
    }
}

static file make_png(png_kind kind, uint32_t claimed_width, uint32_t claimed_height) {
    file png = {0};
    file header = {0};
    put_bytes(&png, "\x89PNG\r\n\x1a\n", 8);
    put_number(&header, claimed_width, 4);
    put_number(&header, claimed_height, 4);
    put_bytes(&header, (uint8_t[]){kind.depth, kind.color_type, 0, 0, kind.interlaced}, 5);
    put_chunk(&png, "IHDR", &header);
    put_chunk(&png, "gAMA", &(file){{0x00, 0x01, 0x86, 0xa0}, 4}); // 1.0, which must change nothing
    put_palette_and_transparency(&png, kind);
    const file data = compressed_samples(kind);
    put_chunk(&png, "IDAT", &data);
    put_chunk(&png, "IEND", &(file){0});
    return png;
}

static long expected_byte(png_kind kind, int x, int y, int channel) {
    const int channels = channels_of(kind);
    if (kind.color_type == PALETTE) {
        return channel == 3 && !kind.has_trns ? 255 : palette_entry(sample_at(kind, x, y, 0), channel);
    }
    if (channel == 3 && channels % 2 == 1) {
        bool keyed = kind.has_trns;
        for (int i = 0; i < channels; i++) {
            keyed &= sample_at(kind, x, y, i) == sample_at(kind, 0, 0, i);
        }
        return keyed ? 0 : 255;
    }
    return lround(sample_at(kind, x, y, channels > 2 ? channel : channel / 3) * 255.0 / ((1 << kind.depth) - 1));
}

static void check_png(png_kind kind) {
    const file png = make_png(kind, WIDTH, HEIGHT);
    fr_image image;
    assert_ok(decode(&png, &image, &error));
    assert_true(image.width == WIDTH && image.height == HEIGHT && image.format == FR_FORMAT_RGBA8_SRGB);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
        assert_int_equal(((uint8_t *)image.pixels)[i], expected_byte(kind, i / 4 % WIDTH, i / 4 / WIDTH, i % 4));
    }
    fr_image_destroy(context, &image);
}

TEST(png_of_every_color_type_depth_and_interlace) {
    const uint8_t kinds[][2] = {{GREY, 1},    {GREY, 2},       {GREY, 4},        {GREY, 8},    {GREY, 16},
                                {RGB, 8},     {RGB, 16},       {PALETTE, 1},     {PALETTE, 2}, {PALETTE, 4},
                                {PALETTE, 8}, {GREY_ALPHA, 8}, {GREY_ALPHA, 16}, {RGBA, 8},    {RGBA, 16}};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        for (int variant = 0; variant < (kinds[i][0] < GREY_ALPHA ? 4 : 2); variant++) {
            check_png((png_kind){kinds[i][0], kinds[i][1], .interlaced = variant & 1, .has_trns = variant & 2});
        }
    }
}

static int predicted(int filter, int left, int above, int corner) {
    const int estimate = left + above - corner;
    const int off[] = {abs(estimate - left), abs(estimate - above), abs(estimate - corner)};
    const int nearest = off[0] <= off[1] && off[0] <= off[2] ? left : off[1] <= off[2] ? above : corner;
    return (const int[]){0, left, above, (left + above) / 2, nearest, 0}[filter];
}

// Its rows take the filters in turn, `run` rows each, and its stream is cut into chunks of 0, 1, 2... bytes.
static file make_filtered_png(png_kind kind, const uint8_t *samples, int width, int first_filter, int filter_count,
                              int run) {
    const int step = channels_of(kind);
    const int pitch = width * step;
    file lines = {0};
    for (int at = 0; at < pitch * HEIGHT; at++) {
        const int filter = (first_filter + at / pitch / run) % filter_count;
        const bool has_left = at % pitch >= step;
        const int guess = predicted(filter, has_left ? samples[at - step] : 0, at >= pitch ? samples[at - pitch] : 0,
                                    has_left && at >= pitch ? samples[at - pitch - step] : 0);
        put_number(&lines, filter, at % pitch == 0);
        put_number(&lines, samples[at] - guess, 1);
    }
    file stream = {0};
    uLongf size = sizeof stream.bytes;
    assert_int_equal(compress(stream.bytes, &size, lines.bytes, (uLong)lines.size), Z_OK);
    file png = make_png(kind, width, HEIGHT);
    png.size = 8 + 25; // the signature and the header
    for (size_t done = 0, length = 0; done < size; done += length++) {
        file part = {0};
        put_bytes(&part, stream.bytes + done, length < size - done ? length : size - done);
        put_chunk(&png, "IDAT", &part);
    }
    put_chunk(&png, "IEND", &(file){0});
    return png;
}

TEST(png_with_every_filter_in_many_chunks) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 4180; trial++) {
        const png_kind kind = {(const uint8_t[]){GREY, GREY_ALPHA, RGB, RGBA}[trial % 4], 8};
        const int channels = channels_of(kind);
        const int width = 1 + trial % WIDTH;
        uint8_t samples[WIDTH * HEIGHT * 4];
        for (size_t i = 0; i < sizeof samples; i++) {
            samples[i] = (uint8_t)(random_bits(&seed) % (trial % 3 ? 256 : 7)); // few values give Paeth's ties
        }
        file png = make_filtered_png(kind, samples, width, trial, 5, 1 + trial / 20 % HEIGHT);
        fr_image image;
        assert_ok(decode(&png, &image, &error));
        for (int i = 0; i < width * HEIGHT * 4; i++) {
            const int channel = i % 4 == 3 ? channels - 1 : channels > 2 ? i % 4 : 0;
            assert_int_equal(((uint8_t *)image.pixels)[i],
                             i % 4 == 3 && channels % 2 ? 255 : samples[i / 4 * channels + channel]);
        }
        fr_image_destroy(context, &image);
        png = make_filtered_png(kind, samples, width, trial, 6, 1);
        assert_fails(decode(&png, &image, &error), FR_ERROR_DAMAGED, "filter");
    }
}

static void check_same_pixels(const file *clean, const file *other) {
    fr_image expected;
    fr_image image;
    assert_ok(decode(clean, &expected, &error));
    assert_ok(decode(other, &image, &error));
    assert_memory_equal(image.pixels, expected.pixels, expected.row_bytes * expected.height);
    fr_image_destroy(context, &expected);
    fr_image_destroy(context, &image);
}

// A file is read without the bytes after its pixels. Of the `slack` bytes before those, some may be needed.
static void check_cuts(file whole, size_t bytes_after_pixels, size_t slack) {
    const long live_blocks = counts.live_blocks;
    for (file cut = whole; cut.size >= 12; cut.size--) {
        const size_t lost = whole.size - cut.size;
        fr_image image;
        if (lost > bytes_after_pixels + slack) {
            assert_fails(decode(&cut, &image, &error), FR_ERROR_DAMAGED, "map: damaged");
            assert_null(image.pixels);
        } else if (decode(&cut, &image, NULL) == FR_OK || lost <= bytes_after_pixels) {
            fr_image_destroy(context, &image);
            check_same_pixels(&whole, &cut);
        }
    }
    assert_int_equal(counts.live_blocks, live_blocks);
}

TEST(png_is_read_whatever_is_wrong_outside_its_pixels) {
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        const file png = make_png((png_kind){RGB, 8, interlaced}, WIDTH, HEIGHT);
        check_cuts(png, 12 + 4 + 4, 2); // IEND, the CRC and the Adler sum; then the code that ends a block
        file other = png;
        other.bytes[8 + 25 + 8] ^= 1; // gAMA's value
        other.bytes[other.size - 1] ^= 1;
        check_same_pixels(&png, &other);
        fr_image image;
        other.bytes[other.size - 13] ^= 1; // the pixels' CRC
        assert_fails(decode(&other, &image, &error), FR_ERROR_DAMAGED, "CRC");
    }
}

TEST(damaged_png) {
    const png_kind kind = {RGB, 8, .interlaced = true};
    file png = make_png(kind, WIDTH, HEIGHT);
    fr_image image;
    png.bytes[png.size / 2] ^= 1;
    assert_fails(decode(&png, &image, &error), FR_ERROR_DAMAGED, "map: damaged PNG at byte");
    png = make_png(kind, 16384, 16384);
    assert_fails(decode(&png, &image, &error), FR_ERROR_DAMAGED, "too short for the size");
    png = make_png(kind, 16385, 1);
    assert_fails(decode(&png, &image, &error), FR_ERROR_LIMIT, "16385 pixels a side, and the limit is 16384");
}

// ---- Reading JPEG ---------------------------------------------------------------------------------------------------

typedef struct jpeg_kind {
    J_COLOR_SPACE given, stored;
    int components;
    uint8_t color[4], expected[4];
    bool progressive, unmarked, arithmetic, restarts, scan_each, noisy;
} jpeg_kind;

static file make_jpeg(const jpeg_kind *kind) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
    file jpeg = {0};
    unsigned char *bytes = jpeg.bytes;
    unsigned long size = sizeof jpeg.bytes;
    jpeg_create_compress(&codec);
    jpeg_mem_dest(&codec, &bytes, &size);
    codec.image_width = WIDTH;
    codec.image_height = HEIGHT;
    codec.input_components = kind->components;
    codec.in_color_space = kind->given;
    jpeg_set_defaults(&codec);
    jpeg_set_colorspace(&codec, kind->stored);
    jpeg_set_quality(&codec, 100, TRUE);
    codec.write_Adobe_marker &= !kind->unmarked;
    if (kind->progressive) {
        jpeg_simple_progression(&codec);
    }
    static const jpeg_scan_info scans[] = {{1, {0}, 0, 63}, {1, {1}, 0, 63}, {1, {2}, 0, 63}};
    if (kind->scan_each) {
        codec.scan_info = scans;
        codec.num_scans = 3;
    }
    codec.arith_code = kind->arithmetic;
    codec.restart_interval = kind->restarts;
    jpeg_start_compress(&codec, TRUE);
    uint64_t seed = 1;
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 4];
        for (int i = 0; i < WIDTH * kind->components; i++) {
            row[i] = kind->noisy ? (uint8_t)random_bits(&seed) : kind->color[i % kind->components];
        }
        jpeg_write_scanlines(&codec, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    jpeg.size = size;
    return jpeg;
}

static const jpeg_kind jpeg_kinds[] = {
    {JCS_RGB, JCS_YCbCr, 3, {200, 90, 30}, .expected = {200, 90, 30, 255}},
    {JCS_RGB, JCS_YCbCr, 3, {200, 90, 30}, {200, 90, 30, 255}, .progressive = true},
    {JCS_RGB, JCS_RGB, 3, {200, 90, 30}, .expected = {200, 90, 30, 255}},
    {JCS_GRAYSCALE, JCS_GRAYSCALE, 1, {77}, .expected = {77, 77, 77, 255}},
    {JCS_CMYK, JCS_CMYK, 4, {250, 100, 0, 204}, .expected = {200, 80, 0, 255}},
    {JCS_CMYK, JCS_YCCK, 4, {250, 100, 0, 204}, .expected = {200, 80, 0, 255}},
    {JCS_CMYK, JCS_CMYK, 4, {5, 155, 255, 51}, {200, 80, 0, 255}, .unmarked = true},
};

TEST(jpeg_of_every_color_space_whole_and_cut_short) {
    for (size_t k = 0; k < sizeof jpeg_kinds / sizeof jpeg_kinds[0]; k++) {
        const file jpeg = make_jpeg(&jpeg_kinds[k]);
        fr_image image;
        assert_ok(decode(&jpeg, &image, &error));
        assert_true(image.width == WIDTH && image.height == HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
            assert_near(((uint8_t *)image.pixels)[i], jpeg_kinds[k].expected[i % 4], 1);
        }
        fr_image_destroy(context, &image);
        check_cuts(jpeg, 2, 0);
    }
}

TEST(jpeg_is_read_whatever_is_wrong_after_its_pixels) {
    static const file endings[] = {{"\0\0\0\0", 4}, {"junk\xff\xd9", 6}, {"\xff\xd8\xff", 3}, {"\xff\xfe\x7f\0a", 5}};
    for (int variant = 0; variant < 6; variant++) {
        const file jpeg =
            make_jpeg(&(jpeg_kind){JCS_RGB, JCS_YCbCr, 3, .progressive = variant / 2 == 1, .restarts = variant % 2,
                                   .scan_each = variant / 2 == 2, .noisy = true});
        check_cuts(jpeg, 2, 0);
        for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
            file other = jpeg;
            other.size -= 2;
            put_bytes(&other, endings[i].bytes, endings[i].size);
            check_same_pixels(&jpeg, &other);
        }
    }
    // Arithmetic coding may leave out its last bytes, so nothing but the end marker shows that it is whole.
    check_cuts(make_jpeg(&(jpeg_kind){JCS_RGB, JCS_YCbCr, 3, .arithmetic = true, .noisy = true}), 0, 0);
}

TEST(jpeg_with_a_false_header) {
    file jpeg = make_jpeg(&jpeg_kinds[0]);
    uint8_t *frame = jpeg.bytes; // its marker, and then length, precision, height and width
    while (memcmp(frame, "\xff\xc0", 2) != 0) {
        assert_true(++frame < jpeg.bytes + jpeg.size);
    }
    fr_image image;
    frame[5] = frame[7] = 0x3f;
    assert_fails(decode(&jpeg, &image, &error), FR_ERROR_DAMAGED, "too short for the size");
    frame[1] = 0xc5; // hierarchical
    assert_fails(decode(&jpeg, &image, &error), FR_ERROR_UNSUPPORTED, "cannot be read");
}

TEST(other_files_are_named) {
    fr_image image;
    assert_fails(decode(&(file){"GIF89a", 6}, &image, &error), FR_ERROR_UNSUPPORTED, "map: a GIF image");
    assert_fails(decode(&(file){"#?RADIANCE\n", 11}, &image, &error), FR_ERROR_UNSUPPORTED,
                 "map: a Radiance image, not");
    assert_fails(decode(&(file){0}, &image, &error), FR_ERROR_UNSUPPORTED, "map: not a PNG, JPEG, WebP");
    assert_fails(fr_image_load(context, "absent.png", &image, &error), FR_ERROR_FILE, "absent.png");
}

// ---- Reading WebP ---------------------------------------------------------------------------------------------------

TEST(lossy_webp_whole_and_cut_short) {
    uint8_t pixels[WIDTH * HEIGHT * 4];
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
        pixels[i] = (uint8_t[]){200, 90, 30, (uint8_t)(i / 4 + 9)}[i % 4];
    }
    uint8_t *bytes = NULL;
    const size_t size = WebPEncodeRGBA(pixels, WIDTH, HEIGHT, WIDTH * 4, 100, &bytes);
    file webp = {0};
    put_bytes(&webp, bytes, size);
    WebPFree(bytes);
    fr_image image;
    assert_ok(decode(&webp, &image, &error));
    assert_true(image.width == WIDTH && image.height == HEIGHT && image.format == FR_FORMAT_RGBA8_SRGB);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
        assert_near(((uint8_t *)image.pixels)[i], pixels[i], i % 4 == 3 ? 0 : 3);
    }
    fr_image_destroy(context, &image);
    check_cuts(webp, 0, 3);
}

TEST(webp_is_read_whatever_is_wrong_after_its_pixels) {
    uint8_t pixels[WIDTH * HEIGHT * 3];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)random_bits(&seed);
    }
    for (int lossless = 0; lossless < 2; lossless++) {
        uint8_t *bytes = NULL;
        const size_t size = lossless ? WebPEncodeLosslessRGB(pixels, WIDTH, HEIGHT, WIDTH * 3, &bytes)
                                     : WebPEncodeRGB(pixels, WIDTH, HEIGHT, WIDTH * 3, 90, &bytes);
        file webp = {0};
        put_bytes(&webp, bytes, size);
        WebPFree(bytes);
        put_bytes(&webp, "EXIF\4\0\0\0II*", 12);
        memcpy(webp.bytes + 4, &(uint32_t){(uint32_t)webp.size - 8}, 4);
        check_cuts(webp, 12, 3);
    }
}

TEST(webp_counts_what_its_encoder_allocates) {
    static uint32_t pixels[1000][1000];
    const fr_image picture = {pixels, 1000, 1000};
    fr_context *small = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.limits.memory = 10 << 20}, &small, &error));
    assert_fails(fr_image_save(small, &picture, "a.webp", NULL, &error), FR_ERROR_MEMORY, "out of memory");
    fr_context_destroy(small);
    assert_int_equal(empty_folder(), 0);
}

// ---- Reading floats -------------------------------------------------------------------------------------------------

static fr_status load(const file *in, fr_image *image, fr_error *error) {
    FILE *stream = fopen("sky", "wb");
    assert_true(stream && fwrite(in->bytes, 1, in->size, stream) == in->size && fclose(stream) == 0);
    const fr_status status = fr_image_load(context, "sky", image, error);
    assert_int_equal(unlink("sky"), 0);
    return status;
}

static void check_float_cuts_fail(file whole) {
    for (whole.size--; whole.size >= 4; whole.size--) {
        fr_image image;
        assert_fails(load(&whole, &image, &error), FR_ERROR_DAMAGED, "sky: damaged");
    }
}

// Pixel (x, y) is (128 + x, 64, y) times 2^(y - 5).
static file make_radiance(const char *size_line, bool runs) {
    file hdr = {0};
    hdr.size = sprintf((char *)hdr.bytes, "#?RADIANCE\n# a remark\nFORMAT=32-bit_rle_rgbe\n\n%s\n", size_line);
    for (uint8_t y = 0; y < HEIGHT; y++) {
        const uint8_t exponent = 128 + 8 + y - 5;
        put_bytes(&hdr, (uint8_t[]){2, 2, 0, WIDTH, WIDTH}, runs ? 5 : 0);
        for (uint8_t x = 0; x < WIDTH; x++) {
            put_bytes(&hdr, (uint8_t[]){128 + x, 64, y, exponent}, runs ? 1 : 4);
        }
        put_bytes(&hdr, (uint8_t[]){128 + WIDTH, 64, 128 + WIDTH, y, 128 + WIDTH, exponent}, runs ? 6 : 0);
    }
    return hdr;
}

TEST(radiance_with_and_without_runs_whole_and_damaged) {
    fr_image image;
    for (int runs = 0; runs < 2; runs++) {
        const file hdr = make_radiance("-Y 11 +X 19", runs);
        assert_ok(load(&hdr, &image, &error));
        assert_true(image.width == WIDTH && image.height == HEIGHT && image.format == FR_FORMAT_RGBA32F);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const int y = i / WIDTH;
            const float unit = ldexpf(1, y - 5);
            const float expected[] = {(float)(128 + i % WIDTH) * unit, 64 * unit, (float)y * unit, 1};
            assert_memory_equal((fr_vec4 *)image.pixels + i, expected, sizeof expected);
        }
        fr_image_destroy(context, &image);
        check_float_cuts_fail(hdr);
    }
    file hdr = make_radiance("-Y 16000 +X 16000", true);
    assert_fails(load(&hdr, &image, &error), FR_ERROR_DAMAGED, "too short for the size");
    hdr = make_radiance("-Y 1 +X 20000", true);
    assert_fails(load(&hdr, &image, &error), FR_ERROR_LIMIT, "20000 pixels a side");
    hdr = make_radiance("+X 19 +Y 11", true);
    assert_fails(load(&hdr, &image, &error), FR_ERROR_DAMAGED, "-Y HEIGHT +X WIDTH");
}

static void put_attribute(file *exr, const char *name, const char *type, const void *value, int32_t size) {
    put_bytes(exr, name, strlen(name) + 1);
    put_bytes(exr, type, strlen(type) + 1);
    put_bytes(exr, &size, 4);
    put_bytes(exr, value, size);
}

typedef struct exr_kind {
    uint8_t compression, line_order;
    int32_t tile_width; // 0 for rows; a tile is one row high
    int32_t claimed_side;
} exr_kind;

static void put_exr_header(file *exr, exr_kind kind) {
    put_bytes(exr, (int32_t[]){20000630, kind.tile_width ? 0x202 : 2}, 8);
    file channels = {0};
    for (int i = 0; i < 4; i++) {
        put_bytes(&channels, (char[]){"ABGR"[i], 0}, 2);
        put_bytes(&channels, (int32_t[]){i == 0 ? 1 : 2, 0, 1, 1}, 16); // alpha is a half float
    }
    put_attribute(exr, "channels", "chlist", channels.bytes, (int32_t)channels.size + 1);
    put_attribute(exr, "compression", "compression", &kind.compression, 1);
    const int32_t window[] = {0, 0, kind.claimed_side - 1, kind.claimed_side - 1};
    put_attribute(exr, "dataWindow", "box2i", window, 16);
    put_attribute(exr, "displayWindow", "box2i", window, 16);
    put_attribute(exr, "lineOrder", "lineOrder", &kind.line_order, 1);
    put_attribute(exr, "pixelAspectRatio", "float", &(float){1}, 4);
    put_attribute(exr, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    put_attribute(exr, "screenWindowWidth", "float", &(float){1}, 4);
    if (kind.tile_width) {
        put_attribute(exr, "tiles", "tiledesc", (int32_t[]){kind.tile_width, 1, 0}, 9);
    }
    put_bytes(exr, "", 1);
}

// 3x3 pixels, of which (x, y) is stored as (x, y, 7, 0.25).
static file make_exr(exr_kind kind) {
    file exr = {0};
    put_exr_header(&exr, kind);
    const int32_t step = kind.tile_width ? kind.tile_width : 3;
    const int32_t across = (3 + step - 1) / step;
    uint8_t *offsets = exr.bytes + exr.size;
    exr.size += sizeof(uint64_t) * 3 * across;
    for (int32_t chunk = 0; chunk < 3 * across; chunk++) {
        const int32_t y = kind.line_order ? 2 - chunk / across : chunk / across;
        const int32_t left = chunk % across * step;
        const int32_t count = left + step > 3 ? 3 - left : step;
        memcpy(offsets + sizeof(uint64_t) * (y * across + chunk % across), &(uint64_t){exr.size}, 8);
        put_bytes(&exr, kind.tile_width ? (int32_t[]){chunk % across, y, 0, 0} : &y, kind.tile_width ? 16 : 4);
        put_bytes(&exr, &(int32_t){14 * count}, 4);
        put_bytes(&exr, (uint16_t[]){0x3400, 0x3400, 0x3400}, sizeof(uint16_t) * count);
        put_bytes(&exr, (float[]){7, 7, 7}, sizeof(float) * count);
        put_bytes(&exr, (float[]){(float)y, (float)y, (float)y}, sizeof(float) * count);
        put_bytes(&exr, (float[]){0, 1, 2} + left, sizeof(float) * count);
    }
    return exr;
}

TEST(exr_in_rows_of_either_order_or_in_tiles_whole_and_damaged) {
    static const exr_kind kinds[] = {{0, 0, 0, 3}, {0, 1, 0, 3}, {0, 0, 2, 3}};
    fr_image image;
    for (size_t k = 0; k < 3; k++) {
        const file exr = make_exr(kinds[k]);
        assert_ok(load(&exr, &image, &error));
        assert_true(image.width == 3 && image.height == 3 && image.format == FR_FORMAT_RGBA32F);
        for (int i = 0; i < 9; i++) {
            const int y = i / 3;
            const float expected[] = {(float)(i % 3 * 4), (float)(y * 4), 28, 0.25F};
            assert_memory_equal((fr_vec4 *)image.pixels + i, expected, sizeof expected);
        }
        fr_image_destroy(context, &image);
        check_float_cuts_fail(exr);
    }
    file exr = make_exr((exr_kind){.claimed_side = 16000});
    assert_fails(load(&exr, &image, &error), FR_ERROR_DAMAGED, "too short for the size");
    exr = make_exr((exr_kind){.claimed_side = 100000});
    assert_fails(load(&exr, &image, &error), FR_ERROR_LIMIT, "100000 pixels a side");
    exr = make_exr((exr_kind){.compression = 99, .claimed_side = 3});
    assert_fails(load(&exr, &image, &error), FR_ERROR_DAMAGED, "compression");
}

// The reader, which the last test holds to the format, divides by alpha. So the writer must have multiplied.
TEST(exr_keeps_colour_of_either_precision) {
    const fr_vec4 expected[] = {{3, -0.5F, 0x1p-20F, 0.5F}, {65504, 0, 1, 1}};
    _Alignas(4) uint16_t halves[] = {0x4200, 0xb800, 0x0010, 0x3800, 0x7bff, 0, 0x3c00, 0x3c00};
    fr_vec4 floats[] = {expected[0], {9, 9, 9, 9}, expected[1]};
    const fr_image pictures[] = {{halves, 1, 2, FR_FORMAT_RGBA16F}, {floats, 1, 2, FR_FORMAT_RGBA32F, 32}};
    for (int i = 0; i < 2; i++) {
        fr_image loaded;
        assert_ok(fr_image_save(context, &pictures[i], "a.exr", NULL, &error));
        assert_ok(fr_image_load(context, "a.exr", &loaded, &error));
        assert_memory_equal(loaded.pixels, expected, sizeof expected);
        fr_image_destroy(context, &loaded);
    }
    assert_int_equal(empty_folder(), 1);
}

TEST(exr_rounds_halves_times_alpha_to_the_nearest) {
    // With an alpha of 0.5, two ties between subnormals; with 1.5, a tie that carries, and a product past the range.
    _Alignas(4) uint16_t halves[] = {0x0001, 0x8003, 0x3c01, 0x3800, 0x3d55, 0x7bff, 0x3c01, 0x3e00};
    const fr_vec4 expected[] = {{0, -0x1p-22F, 1 + 0x1p-10F, 0.5F},
                                {2 / 1.5F, INFINITY, (1.5F + 0x1p-9F) / 1.5F, 1.5F}};
    fr_image loaded;
    assert_ok(fr_image_save(context, &(fr_image){halves, 2, 1, FR_FORMAT_RGBA16F}, "a.exr", NULL, &error));
    assert_ok(fr_image_load(context, "a.exr", &loaded, &error));
    assert_memory_equal(loaded.pixels, expected, sizeof expected);
    fr_image_destroy(context, &loaded);
    assert_int_equal(empty_folder(), 1);
}

TEST(exr_is_written_without_a_copy_of_the_picture) {
    static fr_vec4 pixels[1000][1000];
    fr_context *small = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.thread_count = 2, .limits.memory = 2 << 20}, &small, &error));
    assert_ok(fr_image_save(small, &(fr_image){pixels, 1000, 1000, FR_FORMAT_RGBA32F}, "a.exr", NULL, &error));
    fr_context_destroy(small);
    assert_int_equal(empty_folder(), 1);
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

static uint32_t noise[150][WIDTH + 2]; // tall enough for several jobs, with padded rows

static fr_image noise_image(fr_format format, uint32_t forced_bits) {
    uint64_t seed = 1;
    for (int i = 0; i < 150 * (WIDTH + 2); i++) {
        noise[i / (WIDTH + 2)][i % (WIDTH + 2)] = (uint32_t)random_bits(&seed) | forced_bits;
    }
    return (fr_image){noise, WIDTH, 150, format, sizeof noise[0]};
}

static void check_is_noise(const void *rows) {
    for (size_t y = 0; y < 150; y++) {
        assert_memory_equal((const char *)rows + y * WIDTH * 4, noise[y], WIDTH * 4);
    }
}

static void check_loads_as_noise(const char *path) {
    fr_image loaded;
    assert_ok(fr_image_load(context, path, &loaded, &error));
    check_is_noise(loaded.pixels);
    fr_image_destroy(context, &loaded);
}

static void check_file_is_noise(const char *path, size_t header_size) {
    static char bytes[sizeof noise];
    FILE *stream = fopen(path, "rb");
    assert_int_equal(fread(bytes, 1, sizeof bytes, stream), header_size + 150 * WIDTH * 4);
    assert_int_equal(fclose(stream), 0);
    check_is_noise(bytes + header_size);
}

TEST(lossless_formats_keep_every_byte_of_padded_rows) {
    const fr_image picture = noise_image(FR_FORMAT_RGBA8_SRGB, 0);
    const fr_image floats = noise_image(FR_FORMAT_R32F, 0);
    assert_ok(fr_image_save(context, &picture, "a.PNG", NULL, &error));
    assert_ok(fr_image_save(context, &picture, "bare.png", &(fr_save_desc){.file = FR_IMAGE_FILE_RAW}, &error));
    assert_ok(fr_image_save(context, &floats, "a.npy", NULL, &error));
    assert_ok(fr_image_save(context, &floats, "a.exr", NULL, &error));
    assert_ok(fr_image_save(context, &picture, "a.webp", NULL, &error));
    check_loads_as_noise("a.exr");
    check_loads_as_noise("a.webp");
    check_loads_as_noise("a.PNG");
    check_file_is_noise("bare.png", 0);
    check_file_is_noise("a.npy", 128);
    assert_int_equal(empty_folder(), 5);
}

// In Turkish the lower case of "I" has no dot.
TEST(an_extension_in_capitals_is_known_in_any_locale) {
    assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
    if (!setlocale(LC_CTYPE, "tr_TR") && !setlocale(LC_CTYPE, "Turkish")) {
        assert_null(getenv("CI"));
        skip();
    }
    const fr_image_file chosen = fr_image_file_by_extension("a.GIF");
    assert_non_null(setlocale(LC_CTYPE, "C"));
    assert_int_equal(chosen, FR_IMAGE_FILE_GIF);
}

// libjpeg's own file of the whole picture is the answer.
TEST(jpeg_in_strips_has_the_pixels_of_one_in_a_piece) {
    static uint32_t pixels[700000];
    uint64_t seed = 1;
    for (size_t i = 0; i < 700000; i++) {
        pixels[i] = (uint32_t)random_bits(&seed) | 0xff000000;
    }
    const uint32_t sizes[][2] = {{1, 1}, {1, 16384}, {1021, 677}, {256, 256}, {256, 257}, {16384, 33}};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        const fr_image picture = {pixels, sizes[i][0], sizes[i][1]};
        struct jpeg_error_mgr errors;
        struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
        unsigned char *bytes = NULL;
        unsigned long size = 0;
        jpeg_create_compress(&codec);
        jpeg_mem_dest(&codec, &bytes, &size);
        codec.image_width = picture.width;
        codec.image_height = picture.height;
        codec.input_components = 4;
        codec.in_color_space = JCS_EXT_RGBA;
        jpeg_set_defaults(&codec);
        jpeg_set_quality(&codec, 92, TRUE);
        codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&codec, TRUE);
        for (size_t y = 0; y < picture.height; y++) {
            jpeg_write_scanlines(&codec, &(JSAMPROW){(JSAMPROW)&pixels[y * picture.width]}, 1);
        }
        jpeg_finish_compress(&codec);
        jpeg_destroy_compress(&codec);
        fr_image expected;
        fr_image image;
        assert_ok(fr_image_decode(context, bytes, size, "whole", &expected, &error));
        free(bytes);
        assert_ok(fr_image_save(context, &picture, "a.jpg", NULL, &error));
        assert_ok(fr_image_load(context, "a.jpg", &image, &error));
        assert_true(image.width == picture.width && image.height == picture.height);
        assert_memory_equal(image.pixels, expected.pixels, expected.row_bytes * expected.height);
        fr_image_destroy(context, &expected);
        fr_image_destroy(context, &image);
    }
    assert_int_equal(empty_folder(), 1);
}

TEST(a_format_that_would_lose_something_is_refused) {
    const fr_image picture = noise_image(FR_FORMAT_RGBA8_SRGB, 0);
    const fr_image floats = noise_image(FR_FORMAT_R32F, 0);
    assert_fails(fr_image_save(context, &picture, "a.jpg", NULL, &error), FR_ERROR_ARGUMENT, "transparent");
    assert_fails(fr_image_save(context, &picture, "a.npy", NULL, &error), FR_ERROR_ARGUMENT, "JPEG, WebP, GIF or raw");
    assert_fails(fr_image_save(context, &floats, "a.jpg", NULL, &error), FR_ERROR_ARGUMENT, ".png or raw");
    assert_fails(fr_image_save(context, &picture, "a.exr", NULL, &error), FR_ERROR_ARGUMENT, "a picture of bytes");
    static uint32_t wide[FR_MAX_IMAGE_SIZE];
    assert_fails(fr_image_save(context, &(fr_image){wide, FR_MAX_IMAGE_SIZE, 1}, "a.webp", NULL, &error),
                 FR_ERROR_LIMIT, "16383");
    assert_fails(fr_image_save(context, &picture, "a.bmp", NULL, &error), FR_ERROR_ARGUMENT, "a.bmp: the extension");
    assert_fails(fr_image_save(context, &picture, "a", &(fr_save_desc){.file = 9}, &error), FR_ERROR_ARGUMENT, "file");
    assert_int_equal(empty_folder(), 0);
}

TEST(a_group_appears_only_when_committed) {
    const fr_image picture = noise_image(FR_FORMAT_RGBA8_SRGB, 0);
    fr_image corner = picture;
    corner.height = 1;
    fr_save_desc desc = {0};
    assert_ok(fr_save_group_create(context, &desc.group, &error));
    assert_ok(fr_image_save(context, &picture, "a.png", &desc, &error));
    assert_int_not_equal(access("a.png", F_OK), 0);
    assert_ok(fr_save_group_commit(desc.group, &error));
    assert_ok(fr_image_save(context, &corner, "a.png", &desc, &error));
    assert_ok(fr_image_save(context, &corner, "b.png", &desc, &error));
    fr_save_group_destroy(desc.group);
    check_loads_as_noise("a.png");
    assert_int_equal(empty_folder(), 1);
}

static fr_status save_and_load(const fr_image *picture, const char *path) {
    fr_save_desc desc = {0};
    fr_image loaded = {0};
    fr_status status = fr_save_group_create(context, &desc.group, NULL);
    status = status == FR_OK ? fr_image_save(context, picture, path, &desc, NULL) : status;
    status = status == FR_OK ? fr_save_group_commit(desc.group, NULL) : status;
    status = status == FR_OK ? fr_image_load(context, path, &loaded, NULL) : status;
    fr_save_group_destroy(desc.group);
    fr_image_destroy(context, &loaded);
    return status;
}

TEST(each_refused_allocation_is_an_error_that_leaves_nothing) {
    const fr_image picture = noise_image(FR_FORMAT_RGBA8_SRGB, 0xff0000ff);
    const long live_blocks = counts.live_blocks;
    fr_image floats = picture;
    floats.format = FR_FORMAT_R32F;
    for (int kind = 0; kind < 4; kind++) {
        const char *path = (const char *[]){"a.exr", "a.png", "a.jpg", "a.webp"}[kind];
        bool refused = true;
        for (long nth = 1; refused; nth++) {
            meter_refuse(&counts, nth);
            const fr_status status = save_and_load(kind == 0 ? &floats : &picture, path);
            refused = meter_relent(&counts);
            assert_int_equal(status, refused ? FR_ERROR_MEMORY : FR_OK);
            assert_int_equal(counts.live_blocks, live_blocks);
            (void)unlink(path);
            assert_int_equal(empty_folder(), 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_of_every_color_type_depth_and_interlace),
        cmocka_unit_test(png_with_every_filter_in_many_chunks),
        cmocka_unit_test(damaged_png),
        cmocka_unit_test(png_is_read_whatever_is_wrong_outside_its_pixels),
        cmocka_unit_test(jpeg_of_every_color_space_whole_and_cut_short),
        cmocka_unit_test(jpeg_with_a_false_header),
        cmocka_unit_test(jpeg_is_read_whatever_is_wrong_after_its_pixels),
        cmocka_unit_test(other_files_are_named),
        cmocka_unit_test(lossy_webp_whole_and_cut_short),
        cmocka_unit_test(webp_is_read_whatever_is_wrong_after_its_pixels),
        cmocka_unit_test(webp_counts_what_its_encoder_allocates),
        cmocka_unit_test(radiance_with_and_without_runs_whole_and_damaged),
        cmocka_unit_test(exr_in_rows_of_either_order_or_in_tiles_whole_and_damaged),
        cmocka_unit_test(exr_keeps_colour_of_either_precision),
        cmocka_unit_test(exr_rounds_halves_times_alpha_to_the_nearest),
        cmocka_unit_test(exr_is_written_without_a_copy_of_the_picture),
        cmocka_unit_test(lossless_formats_keep_every_byte_of_padded_rows),
        cmocka_unit_test(an_extension_in_capitals_is_known_in_any_locale),
        cmocka_unit_test(jpeg_in_strips_has_the_pixels_of_one_in_a_piece),
        cmocka_unit_test(a_format_that_would_lose_something_is_refused),
        cmocka_unit_test(a_group_appears_only_when_committed),
        cmocka_unit_test(each_refused_allocation_is_an_error_that_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
