// Takes the place of image_file.c in a build with no image codecs, whose models load without their textures.
#include "base/error.h"
#include "io/image_file.h"

fr_status fr_image_decode(fr_context *context, const void *bytes, size_t size, const char *name, fr_image *image,
                          fr_error *error) {
    (void)context, (void)bytes, (void)size;
    *image = (fr_image){0};
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: this build of Frusta reads no images", name);
}

fr_image fr_image_measure(const void *bytes, size_t size) {
    (void)bytes, (void)size;
    return (fr_image){0};
}
