// OpenEXR, by tinyexr. A file's colour is multiplied by its alpha, and an fr_image's is not.
#include "io/image/formats.h"

#include "base/error.h"
#include "base/half.h"
#include "base/image.h"
#include "base/limits.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

// ---- Reading --------------------------------------------------------------------------------------------------------

#define MAX_COMPRESSION_RATIO 1032 // deflate's; the other methods reach less
#define MOST_ROWS_A_CHUNK 32
#define ABSENT (-1)

static fr_status reading_status(int code, const char *const *message, fr_error *error) {
    if (code == TINYEXR_SUCCESS) {
        return FR_OK;
    }
    const char *cause = *message ? *message : "it cannot be decoded";
    const int length = (int)strcspn(cause, "\n");
    const fr_status status =
        code == TINYEXR_ERROR_UNSUPPORTED_FORMAT || strstr(cause, "ompression")
            ? FR_FAIL(error, FR_ERROR_UNSUPPORTED, "an OpenEXR image must be uncompressed, or use RLE, ZIP or PIZ")
            : FR_FAIL(error, FR_ERROR_DAMAGED, "damaged OpenEXR image: %.*s", length, cause);
    FreeEXRErrorMessage(*message);
    return status;
}

// Finds R, G, B and A. A file with no colour but one other channel has that as its first.
static fr_status choose_channels(const EXRHeader *header, int chosen[4], fr_error *error) {
    int others = 0;
    int other = ABSENT;
    for (int i = 0; i < header->num_channels; i++) {
        const EXRChannelInfo *channel = &header->channels[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) {
            return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "an OpenEXR image with subsampled channels cannot be read");
        }
        if (channel->pixel_type != TINYEXR_PIXELTYPE_HALF && channel->pixel_type != TINYEXR_PIXELTYPE_FLOAT) {
            continue;
        }
        header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        const size_t place = strlen(channel->name) == 1 ? strcspn("RGBA", channel->name) : 4;
        *(place < 4 ? &chosen[place] : &other) = i;
        others += place == 4;
    }
    const int colors = (chosen[0] != ABSENT) + (chosen[1] != ABSENT) + (chosen[2] != ABSENT);
    if (colors == 0 && others == 1) {
        chosen[0] = other;
    }
    return colors == 3 || (colors + others == 1 && chosen[0] != ABSENT)
               ? FR_OK
               : FR_FAIL(error, FR_ERROR_UNSUPPORTED,
                         "an OpenEXR image must have R, G and B, or one channel of floats");
}

static uint32_t extent(int first, int last) {
    return (uint32_t)FR_MIN(FR_MAX((int64_t)last - first + 1, 0), UINT32_MAX);
}

// tinyexr allocates whatever the header claims, and aborts if it cannot.
static fr_status check_claims(const EXRHeader *header, const fr_image *shape, size_t size, fr_error *error) {
    uint64_t width = shape->width;
    uint64_t height = shape->height;
    if (header->tiled) {
        if (FR_MIN(header->tile_size_x, header->tile_size_y) < 1 ||
            FR_MAX(header->tile_size_x, header->tile_size_y) > FR_MAX_IMAGE_SIZE ||
            (unsigned)header->tile_level_mode > TINYEXR_TILE_RIPMAP_LEVELS) {
            return FR_FAIL(error, FR_ERROR_DAMAGED, "damaged OpenEXR image: its tiles are of an impossible kind");
        }
        width = fr_divide_up(width, header->tile_size_x);
        height = fr_divide_up(height, header->tile_size_y);
    }
    const uint64_t chunks = header->tiled ? width * height : (uint64_t)FR_MAX(header->chunk_count, 0);
    const double least_bytes = (double)shape->width * shape->height * header->num_channels * sizeof(uint16_t);
    return least_bytes / MAX_COMPRESSION_RATIO > (double)size || chunks > size / sizeof(uint64_t)
               ? FR_FAIL(error, FR_ERROR_DAMAGED, "damaged OpenEXR image: the file is too short for the size it claims")
               : FR_OK;
}

// A plane of floats for every channel, in whole tiles at every level, and room to unpack a chunk twice over.
static uint64_t own_bytes_to_read(const EXRHeader *header, const fr_image *shape) {
    const uint32_t chunk_width = header->tiled ? (uint32_t)header->tile_size_x : shape->width;
    const uint32_t chunk_height = header->tiled ? (uint32_t)header->tile_size_y : MOST_ROWS_A_CHUNK;
    double across = (double)fr_divide_up(shape->width, FR_MAX(chunk_width, 1));
    double down = (double)fr_divide_up(shape->height, chunk_height);
    if (header->tiled && header->tile_level_mode != TINYEXR_TILE_ONE_LEVEL) {
        across = 2 * across + 32 - __builtin_clz(shape->width | 1);
        down = 2 * down + 32 - __builtin_clz(shape->height | 1);
    }
    const double bytes = (across * down + 2) * chunk_width * chunk_height * header->num_channels * sizeof(float);
    return (uint64_t)FR_MIN(bytes, 0x1p63);
}

// A tile's planes are `stride` wide.
static void copy_tile(const EXRTile *tile, size_t stride, size_t left, size_t top, const int chosen[4],
                      const fr_image *image) {
    for (size_t y = 0; y < (size_t)tile->height && top + y < image->height; y++) {
        float *row = fr_image_row(image, top + y);
        for (size_t x = 0; x < (size_t)tile->width && left + x < image->width; x++) {
            float texel[4] = {0, 0, 0, 1};
            for (int i = 0; i < 4; i++) {
                if (chosen[i] != ABSENT) {
                    memcpy(&texel[i], tile->images[chosen[i]] + (y * stride + x) * sizeof(float), sizeof(float));
                }
            }
            if (image->format == FR_FORMAT_R32F) {
                row[left + x] = texel[0];
                continue;
            }
            for (int i = 0; i < 4; i++) {
                row[4 * (left + x) + i] = i < 3 && texel[3] > 0 ? texel[i] / texel[3] : texel[i];
            }
        }
    }
}

static void copy_pixels(const EXRHeader *header, const EXRImage *decoded, const int chosen[4], const fr_image *image) {
    if (!header->tiled) {
        const EXRTile whole = {.width = decoded->width, .height = decoded->height, .images = decoded->images};
        copy_tile(&whole, image->width, 0, 0, chosen, image);
        return;
    }
    memset(image->pixels, 0, image->row_bytes * image->height);
    for (int i = 0; i < decoded->num_tiles; i++) {
        const EXRTile *tile = &decoded->tiles[i];
        copy_tile(tile, header->tile_size_x, (size_t)(uint32_t)tile->offset_x * header->tile_size_x,
                  (size_t)(uint32_t)tile->offset_y * header->tile_size_y, chosen, image);
    }
}

static fr_status read_pixels(fr_context *context, const uint8_t *bytes, size_t size, EXRHeader *header, fr_image *image,
                             fr_error *error) {
    int chosen[4] = {ABSENT, ABSENT, ABSENT, ABSENT};
    FR_TRY(choose_channels(header, chosen, error));
    const EXRBox2i window = header->data_window;
    const fr_image shape = {.width = extent(window.min_x, window.max_x),
                            .height = extent(window.min_y, window.max_y),
                            .format = chosen[1] == ABSENT ? FR_FORMAT_R32F : FR_FORMAT_RGBA32F};
    FR_TRY(fr_check_limit(context, FR_LIMIT_TEXTURE_SIZE, FR_MAX(shape.width, shape.height), NULL, error));
    FR_TRY(check_claims(header, &shape, size, error));
    FR_TRY(fr_decoded_image_create(context, shape.width, shape.height, shape.format, image, error));
    const uint64_t own_bytes = own_bytes_to_read(header, &shape);
    if (!fr_memory_reserve(context, own_bytes)) {
        return FR_OUT_OF_MEMORY(error);
    }
    header->line_order = 0; // it tells only how rows are stored, but tinyexr would turn the picture over
    EXRImage decoded = {.num_channels = header->num_channels}; // or else a failure would not free them
    const char *message = NULL;
    const fr_status status =
        reading_status(LoadEXRImageFromMemory(&decoded, header, bytes, size, &message), &message, error);
    if (status == FR_OK) {
        copy_pixels(header, &decoded, chosen, image);
        FreeEXRImage(&decoded);
    }
    fr_memory_give_back(context, own_bytes);
    return status;
}

fr_status fr_exr_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    EXRVersion version;
    const char *message = NULL;
    FR_TRY(reading_status(ParseEXRVersionFromMemory(&version, bytes, size), &message, error));
    if (version.multipart || version.non_image) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "an OpenEXR file of deep pixels or several parts cannot be read");
    }
    EXRHeader header = {0};
    fr_status status =
        reading_status(ParseEXRHeaderFromMemory(&header, &version, bytes, size, &message), &message, error);
    status = status == FR_OK ? read_pixels(context, bytes, size, &header, image, error) : status;
    FreeEXRHeader(&header);
    return status;
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Into planes of A, B, G and R, or the last `count` of those, as a file lists its channels by name.
static void split_channels(const fr_image *image, size_t count, float *planes) {
    const size_t area = (size_t)image->width * image->height;
    for (size_t y = 0; y < image->height; y++) {
        const void *row = fr_image_row(image, y);
        float *to = planes + y * image->width;
        if (image->format == FR_FORMAT_R32F) {
            memcpy(to, row, image->width * sizeof *to);
            continue;
        }
        for (size_t x = 0; x < image->width; x++) {
            for (size_t plane = 0; plane < count; plane++) {
                const size_t at = 4 * x + count - 1 - plane;
                const float value = image->format == FR_FORMAT_RGBA16F ? fr_half_value(((const uint16_t *)row)[at])
                                                                       : ((const float *)row)[at];
                to[plane * area + x] = plane == 0 || count < 4 ? value : value * to[x];
            }
        }
    }
}

// `names` has a letter for each channel.
static fr_status write_channels(fr_context *context, const fr_image *image, const char *names, fr_output_file *file,
                                fr_error *error) {
    const int count = (int)strlen(names);
    const size_t area = (size_t)image->width * image->height;
    float *planes = fr_alloc(context, area * count, sizeof *planes);
    // tinyexr holds the packed chunks and then the whole file, and aborts if it cannot.
    const size_t own_bytes = 2 * area * count * sizeof *planes;
    if (!planes || !fr_memory_reserve(context, own_bytes)) {
        fr_free(context, planes);
        return FR_OUT_OF_MEMORY(error);
    }
    split_channels(image, count, planes);
    EXRChannelInfo channels[4] = {0};
    unsigned char *starts[4];
    int given_types[4];
    int stored_types[4];
    for (int i = 0; i < count; i++) {
        channels[i].name[0] = names[i];
        starts[i] = (unsigned char *)(planes + i * area);
        given_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        stored_types[i] = image->format == FR_FORMAT_RGBA16F ? TINYEXR_PIXELTYPE_HALF : TINYEXR_PIXELTYPE_FLOAT;
    }
    const EXRHeader header = {.channels = channels,
                              .pixel_types = given_types,
                              .num_channels = count,
                              .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP,
                              .requested_pixel_types = stored_types};
    const EXRImage planar = {
        .images = starts, .width = (int)image->width, .height = (int)image->height, .num_channels = count};
    unsigned char *bytes = NULL;
    const size_t size = SaveEXRImageToMemory(&planar, &header, &bytes, NULL);
    const fr_status status = size && bytes ? fr_output_file_write(file, bytes, size, error) : FR_OUT_OF_MEMORY(error);
    free(bytes);
    fr_memory_give_back(context, own_bytes);
    fr_free(context, planes);
    return status;
}

// Depth belongs in Z, but OpenCV 4.6 reads a lone Z as zeros and says nothing. Every reader takes Y.
fr_status fr_exr_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    return write_channels(context, image, image->format == FR_FORMAT_R32F ? "Y" : "ABGR", file, error);
}

fr_status fr_exr_encode_without_alpha(fr_context *context, const fr_image *image, fr_output_file *file,
                                      fr_error *error) {
    return write_channels(context, image, "BGR", file, error);
}
