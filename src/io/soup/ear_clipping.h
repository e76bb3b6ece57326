// Cutting a polygon in the plane into triangles that cover exactly its inside.
#ifndef FRUSTA_IO_SOUP_EAR_CLIPPING_H
#define FRUSTA_IO_SOUP_EAR_CLIPPING_H

#include "frusta/base.h"

typedef struct fr_ring_corner {
    double x, y; // set by the caller; the rest is working room
    uint32_t previous, next;
    uint32_t next_in_cell, first_in_cell; // the latter, of the grid's cell with this number
    uint32_t next_in_queue;
    bool is_clipped, is_queued, is_deferred;
} fr_ring_corner;

// The `count` corners, at least three, run counter-clockwise. The outline may touch itself, as where a cut leads to a
// hole. Writes `count` - 2 triangles as numbers of corners, always, but returns false if the outline was too tangled
// to finish in time proportional to `count`, and then they may stray outside it.
bool fr_clip_ears(fr_ring_corner *corners, uint32_t count, uint32_t *triangles);

#endif
