// An STL file.
#include "fuzz/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model((const char *const[]){"model.stl", NULL}, data, size);
    return 0;
}
