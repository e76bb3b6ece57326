// In the libraries this is a bare name, which the loader finds by the run path. Frusta's programs compile this file
// again with a path from their own folder, since a run path would be searched at every start, for every library.
#include "io/image/exr/module.h"

const char fr_exr_module_path[] = FR_EXR_MODULE_PATH;
