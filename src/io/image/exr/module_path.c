// A bare name, which the loader looks for. It is in a file of its own so that Frusta's programs can link a path in its
// place: see cmake/Libraries.cmake.
#include "io/image/exr/module.h"

const char fr_exr_module_path[] = FR_EXR_MODULE_PATH;
