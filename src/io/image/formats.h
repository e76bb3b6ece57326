// The image formats.
#ifndef FRUSTA_IO_IMAGE_FORMATS_H
#define FRUSTA_IO_IMAGE_FORMATS_H

#include "base/error.h"
#include "base/image.h"
#include "io/image/palette.h"
#include "io/save.h"

#define FR_EXR_SIGNATURE "v/1\x01"

// Fills in `image`, which starts zeroed and which the caller destroys on failure. Messages leave out the file's name.
typedef fr_status fr_image_decoder(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image,
                                   fr_error *error);
fr_image_decoder fr_png_decode, fr_jpeg_decode, fr_webp_decode, fr_radiance_decode, fr_exr_decode;
fr_image_decoder fr_tga_decode, fr_bmp_decode, fr_tiff_decode;

// As fr_image_measure.
typedef fr_image fr_image_measurer(const uint8_t *bytes, size_t size);
fr_image_measurer fr_png_measure, fr_jpeg_measure, fr_webp_measure, fr_tga_measure, fr_bmp_measure, fr_tiff_measure;

// For a decoder: as fr_image_create, but as large as `limits.texture_size` allows.
fr_status fr_decoded_image_create(fr_context *context, uint32_t width, uint32_t height, fr_format format,
                                  fr_image *image, fr_error *error);

// The image is valid, and of a kind that the format holds.
typedef fr_status fr_image_encoder(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error);
fr_image_encoder fr_png_encode, fr_jpeg_encode, fr_webp_encode, fr_exr_encode, fr_npy_encode, fr_raw_encode;
fr_image_encoder fr_gif_encode, fr_exr_encode_without_alpha;

// FR_IMAGE_FILE_BY_EXTENSION if it has none that is known.
fr_image_file fr_image_file_by_extension(const char *path);

// Of a frame in an animation.
typedef struct fr_frame_place {
    bool is_first, is_last;
    uint32_t ticks; // that it shows for: hundredths of a second in GIF, and thousandths in WebP
} fr_frame_place;

// The frames' bytes, one after another, are the whole file. The first frame sets `first`, which later ones only read.
fr_status fr_gif_encode_frame(fr_context *context, const fr_image *image, fr_frame_place place, fr_palette *first,
                              fr_output_file *file, fr_error *error);

#define FR_WEBP_HEADER_BYTES 44

// The file is this header and then the frames' bytes. A frame's `file` must hold them in memory, and start empty.
void fr_webp_animation_header(uint32_t width, uint32_t height, bool has_alpha, uint64_t file_size,
                              uint8_t header[FR_WEBP_HEADER_BYTES]);
fr_status fr_webp_encode_frame(fr_context *context, const fr_image *image, fr_frame_place place, bool *has_alpha,
                               fr_output_file *file, fr_error *error);

// `type` is 'f' or 'u', of four bytes. One channel makes an array of two dimensions.
fr_status fr_npy_write_header(char type, uint32_t height, uint32_t width, uint32_t channels, fr_output_file *file,
                              fr_error *error);

// Writes normals in any format but OpenEXR, or depths or ids as a 16-bit PNG. Fails if those do not fit.
fr_status fr_measures_encode(fr_context *context, const fr_image *image, const fr_save_desc *desc, fr_output_file *file,
                             fr_error *error);

// Pixels just as a file has them.
typedef struct fr_samples {
    const uint8_t *bytes;
    uint32_t width, height;
    uint32_t channels, bytes_each;
    size_t row_bytes; // default: no padding
} fr_samples;

fr_status fr_png_write(fr_context *context, const fr_samples *samples, fr_output_file *file, fr_error *error);

#endif
