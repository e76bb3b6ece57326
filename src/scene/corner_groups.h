// Finding the corners round each point, by a counting sort in two steps: into a group for each block of points, and
// then, in the cache, each group by point. Both keep the corners in their order.
#ifndef FRUSTA_SCENE_CORNER_GROUPS_H
#define FRUSTA_SCENE_CORNER_GROUPS_H

#include "scene/blocks.h"

typedef struct fr_corner_groups {
    uint32_t *corners; // group after group
    uint16_t *fans;    // for each of those, its point's place in the block
    uint32_t *starts;  // each group's, and one for the end
} fr_corner_groups;

// False when there is no memory. Release the groups either way.
bool fr_group_corners(const fr_context *context, const uint32_t *points, size_t corner_count, size_t point_count,
                      fr_corner_groups *groups);
void fr_corner_groups_release(const fr_context *context, fr_corner_groups *groups);

#define FR_SPARE_FANS 32

typedef struct fr_fans {
    uint32_t *starts;  // each point's in the block, one for the end, and then those of FR_SPARE_FANS empty fans
    uint32_t *corners; // fan after fan, and then a corner 0
} fr_fans;

// False when there is no memory. Free `starts` alone.
bool fr_sort_group(const fr_context *context, const fr_corner_groups *groups, fr_block points, fr_fans *fans);

#endif
