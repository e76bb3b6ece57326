// The side of a wooden crate, painted by formula. Its arrows point to v = 0, the top.
#ifndef EXAMPLES_COMMON_CRATE_TEXTURE_H
#define EXAMPLES_COMMON_CRATE_TEXTURE_H

#include <frusta/raster.h>

// Reads the PNG or JPEG at `path` instead, if there is one. NULL on failure.
fr_texture *crate_texture_create(fr_context *context, const char *path, fr_error *error);

#endif
