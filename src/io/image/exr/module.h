// The part of the OpenEXR reader that links OpenEXR's C++ library. That takes milliseconds to load, so it is a module
// that is opened when a file needs it. It calls nothing of Frusta's, and no exception leaves it.
#ifndef FRUSTA_IO_IMAGE_EXR_MODULE_H
#define FRUSTA_IO_IMAGE_EXR_MODULE_H

#include "frusta/base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FR_EXR_NAME_BYTES 256

typedef struct fr_exr_file {
    const uint8_t *bytes;
    size_t size;
    // Asked before the library allocates that much more for the file's headers.
    bool (*admit)(void *user, uint64_t bytes);
    void *user;
} fr_exr_file;

typedef struct fr_exr_window {
    int32_t left, top;
    uint32_t width, height;
} fr_exr_window;

typedef enum fr_exr_color {
    FR_EXR_GREY,
    FR_EXR_RGB,
    FR_EXR_LUMINANCE_CHROMA, // RY, Y and BY, in the places of red, green and blue
} fr_exr_color;

// The one picture that is read, of all a file's parts and layers.
typedef struct fr_exr_picture {
    int part;
    fr_exr_color color;
    char channels[4][FR_EXR_NAME_BYTES]; // for a pixel's floats; an empty name gives 1
    uint32_t chroma_step;                // chroma is stored only where both coordinates are multiples of this
    float luminance_weights[3];          // of red, green and blue
    fr_exr_window data, display;
    uint32_t chunk_rows;   // that are compressed together
    uint64_t reader_bytes; // the most that the library allocates for one reader
} fr_exr_picture;

// For one thread at a time.
typedef struct fr_exr_reader fr_exr_reader;

typedef struct fr_exr_module {
    // From the headers alone.
    fr_status (*choose_picture)(const fr_exr_file *file, fr_exr_picture *picture, fr_error *error);
    // `image` has the data window's size, and one float a pixel if it is grey, or else four.
    fr_status (*open)(const fr_exr_file *file, const fr_exr_picture *picture, const fr_image *image,
                      fr_exr_reader **reader, fr_error *error);
    fr_status (*read_rows)(fr_exr_reader *reader, uint32_t first, uint32_t end, fr_error *error); // of the image
    void (*close)(fr_exr_reader *reader);                                                         // which may be NULL
} fr_exr_module;

// The module's only export.
__attribute__((visibility("default"))) const fr_exr_module *fr_exr_module_get(void);

// What to give the loader.
extern const char fr_exr_module_path[];

#ifdef __cplusplus
}
#endif

#endif
