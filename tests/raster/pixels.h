// Every format's pixels, read by the formulas of the specifications in double.
#ifndef FRUSTA_TESTS_RASTER_PIXELS_H
#define FRUSTA_TESTS_RASTER_PIXELS_H

#include "support/test.h"

static inline size_t words_in_pixel(fr_format format) {
    return format == FR_FORMAT_RGBA32F ? 4 : format == FR_FORMAT_RGB32F ? 3 : format == FR_FORMAT_RGBA16F ? 2 : 1;
}

static inline uint32_t *pixel_in(const fr_image *image, size_t x, size_t y) {
    const size_t words = words_in_pixel(image->format);
    return (uint32_t *)image->pixels + y * (image->row_bytes ? image->row_bytes / 4 : image->width * words) + x * words;
}

// An integer is its own red. Half floats must be finite and not negative.
static inline double channel_of(fr_format format, const uint32_t *pixel, int channel) {
    if (format <= FR_FORMAT_BGRA8) {
        const int place = format >= FR_FORMAT_BGRA8_SRGB && channel < 3 ? 2 - channel : channel;
        const double code = (pixel[0] >> 8 * place & 0xff) / 255.0;
        const bool curved = channel < 3 && (format == FR_FORMAT_RGBA8_SRGB || format == FR_FORMAT_BGRA8_SRGB);
        return !curved ? code : code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4);
    }
    if (format == FR_FORMAT_RGBA16F) {
        const int half = (int)(pixel[channel / 2] >> channel % 2 * 16 & 0xffff);
        return half < 1024 ? ldexp(half, -24) : ldexp(1024 + half % 1024, half / 1024 - 25);
    }
    if ((size_t)channel >= words_in_pixel(format)) {
        return channel == 3;
    }
    float value = 0;
    memcpy(&value, pixel + channel, sizeof value);
    return format == FR_FORMAT_R32U ? pixel[0] : format == FR_FORMAT_D24S8 ? (pixel[0] & 0xffffff) / 16777215.0 : value;
}

// Any bytes or integers, or floats from 0 to 1. The caller frees the pixels.
static inline fr_image random_image(uint64_t *seed, uint32_t width, uint32_t height, fr_format format, size_t padding) {
    const size_t row_words = width * words_in_pixel(format) + padding;
    uint32_t *words = test_malloc(row_words * height * sizeof *words);
    for (size_t i = 0; i < row_words * height; i++) {
        words[i] = (uint32_t)random_bits(seed) & (format == FR_FORMAT_RGBA16F ? 0x37ff37ff : UINT32_MAX);
        if (format == FR_FORMAT_RGBA32F || format == FR_FORMAT_RGB32F || format == FR_FORMAT_R32F) {
            memcpy(&words[i], &(float){(float)random_between(seed, 0, 1)}, sizeof(float));
        }
    }
    return (fr_image){words, width, height, format, row_words * sizeof *words};
}

#endif
