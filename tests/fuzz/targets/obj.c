// An OBJ file, its material library and a texture.
#include "fuzz/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model((const char *const[]){"model.obj", "a.mtl", "image", NULL}, data, size);
    return 0;
}
