// How many fragments a triangle costs, for fr_pass's `max_fragments`.
#ifndef FRUSTA_RASTER_FRAGMENTS_H
#define FRUSTA_RASTER_FRAGMENTS_H

#include "raster/patch.h"

// The area, in pixels, of the part of a patch's triangle that is inside `box`.
double fr_area_within(const fr_patch *patch, int32_t triangle, fr_box box);

#endif
