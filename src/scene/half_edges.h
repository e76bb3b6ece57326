// Which triangles are neighbours. A half-edge has the number of the corner where it starts, and ends at the next.
#ifndef FRUSTA_SCENE_HALF_EDGES_H
#define FRUSTA_SCENE_HALF_EDGES_H

#include "scene/soup.h"

static inline uint32_t fr_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t fr_previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

// For each half-edge, the one that runs the other way between the same two points, or FR_NO_INDEX. `points` has one a
// corner, below `point_count`. Where more than two triangles share an edge, the nth half-edge one way pairs with the
// nth the other way. One that ends where it starts has no opposite.
//
// It takes linear time, however many triangles meet at a point. NULL when there is no memory.
uint32_t *fr_opposite_half_edges(const fr_context *context, const uint32_t *points, uint32_t corner_count,
                                 uint32_t point_count);

#endif
