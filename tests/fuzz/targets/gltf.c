// A glTF or GLB file, a buffer and a texture.
#include "fuzz/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model((const char *const[]){"model.gltf", "a.bin", "image", NULL}, data, size);
    return 0;
}
