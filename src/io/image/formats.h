// The image formats, one source file each.
#ifndef FRUSTA_IO_IMAGE_FORMATS_H
#define FRUSTA_IO_IMAGE_FORMATS_H

#include "frusta/io.h"
#include "io/output_file.h"

#define FR_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define FR_EXR_SIGNATURE "v/1\x01"

// Fills in `image`, which starts zeroed and which the caller destroys on failure. Messages leave out the file's name.
typedef fr_status fr_image_decoder(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image,
                                   fr_error *error);
fr_image_decoder fr_png_decode, fr_jpeg_decode, fr_webp_decode, fr_radiance_decode, fr_exr_decode;

// As fr_image_measure.
typedef fr_image fr_image_measurer(const uint8_t *bytes, size_t size);
fr_image_measurer fr_png_measure, fr_jpeg_measure, fr_webp_measure;

// For a decoder: as fr_image_create, but as large as `limits.texture_size` allows.
fr_status fr_decoded_image_create(fr_context *context, uint32_t width, uint32_t height, fr_format format,
                                  fr_image *image, fr_error *error);
// Replaces an image past FR_MAX_IMAGE_SIZE by the means of its blocks of pixels.
fr_status fr_decoded_image_fit(fr_context *context, fr_image *image, fr_error *error);

// The image is valid, and of a kind that the format holds.
typedef fr_status fr_image_encoder(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error);
fr_image_encoder fr_png_encode, fr_jpeg_encode, fr_webp_encode, fr_exr_encode, fr_npy_encode, fr_raw_encode;
fr_image_encoder fr_exr_encode_without_alpha;

// Of depths or ids, if they fit.
fr_status fr_png_encode_words(fr_context *context, const fr_image *image, double depth_scale, fr_output_file *file,
                              fr_error *error);
fr_status fr_normals_encode(fr_context *context, const fr_image *image, fr_image_file kind, fr_output_file *file,
                            fr_error *error);

// Pixels just as a file has them.
typedef struct fr_samples {
    const uint8_t *bytes;
    uint32_t width, height;
    uint32_t channels, bytes_each;
    size_t row_bytes; // default: no padding
} fr_samples;

fr_status fr_png_write(fr_context *context, const fr_samples *samples, fr_output_file *file, fr_error *error);
// `type` is 'f' or 'u', of four bytes. One channel makes an array of two dimensions.
fr_status fr_npy_write_header(char type, uint32_t height, uint32_t width, uint32_t channels, fr_output_file *file,
                              fr_error *error);

#endif
