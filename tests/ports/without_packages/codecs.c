// What the OBJ, STL and PLY readers and their tests refer to, but a cross build has no libraries for.
#include "base/error.h"
#include "io/formats/table.h"
#include "support/test.h"

bool fr_probe_gltf(const fr_input_file *file, fr_evidence evidence, const char *word) {
    (void)file, (void)evidence, (void)word;
    return false;
}

fr_status fr_read_gltf(fr_builder *builder, fr_input_file *file, fr_error *error) {
    (void)builder;
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: this build reads no glTF", file->name);
}

// A test that writes a texture needs it read.
fr_status fr_image_save(fr_context *context, const fr_image *image, const char *path, const fr_save_desc *desc,
                        fr_error *error) {
    (void)context, (void)image, (void)path, (void)desc, (void)error;
    skip();
    return FR_ERROR_UNSUPPORTED;
}
