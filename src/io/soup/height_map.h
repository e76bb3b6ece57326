// A height map, as the normal map that shades like it.
#ifndef FRUSTA_IO_SOUP_HEIGHT_MAP_H
#define FRUSTA_IO_SOUP_HEIGHT_MAP_H

#include "frusta/base.h"

// Both are of RGBA bytes, with no padding between rows, and a height is the mean of red, green and blue. Slopes at the
// borders are taken across them, unless the map `clamps`.
fr_status fr_normals_from_heights(fr_context *context, const fr_image *heights, bool clamps, fr_image *normals,
                                  fr_error *error);

#endif
