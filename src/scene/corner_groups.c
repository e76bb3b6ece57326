#include "scene/corner_groups.h"

#include "base/parallel.h"

#include <string.h>

// The corners are counted in at most so many slices, or the table of counts would grow with the square of the mesh.
#define MOST_SLICES 256

_Static_assert(FR_BLOCK_SIZE - 1 <= UINT16_MAX, "a place in a block fits `fans`");

typedef struct grouping {
    fr_corner_groups groups;
    const uint32_t *points;
    size_t corner_count, slice_size;
    size_t row_size;  // a whole number of cache lines
    uint32_t *places; // a row for each slice: how many corners it has for each group, and then where the next one goes
} grouping;

static void count_slice(void *user, size_t slice, uint32_t worker) {
    (void)worker;
    const grouping job = *(const grouping *)user;
    uint32_t *counts = job.places + slice * job.row_size;
    const size_t end = FR_MIN((slice + 1) * job.slice_size, job.corner_count);
    for (size_t corner = slice * job.slice_size; corner < end; corner++) {
        counts[job.points[corner] / FR_BLOCK_SIZE]++;
    }
}

static void place_slice(void *user, size_t slice, uint32_t worker) {
    (void)worker;
    const grouping job = *(const grouping *)user;
    uint32_t *places = job.places + slice * job.row_size;
    const size_t end = FR_MIN((slice + 1) * job.slice_size, job.corner_count);
    for (size_t corner = slice * job.slice_size; corner < end; corner++) {
        const uint32_t point = job.points[corner];
        const uint32_t place = places[point / FR_BLOCK_SIZE]++;
        job.groups.corners[place] = (uint32_t)corner;
        job.groups.fans[place] = point % FR_BLOCK_SIZE;
    }
}

static void counts_to_places(const grouping *job, size_t slice_count, size_t group_count) {
    uint32_t place = 0;
    for (size_t group = 0; group < group_count; group++) {
        job->groups.starts[group] = place;
        for (size_t slice = 0; slice < slice_count; slice++) {
            uint32_t *entry = &job->places[slice * job->row_size + group];
            const uint32_t count = *entry;
            *entry = place;
            place += count;
        }
    }
    job->groups.starts[group_count] = place;
}

bool fr_group_corners(const fr_context *context, const uint32_t *points, size_t corner_count, size_t point_count,
                      fr_corner_groups *groups) {
    const size_t group_count = fr_block_count(point_count);
    const size_t slice_size = FR_MAX(fr_divide_up(corner_count, MOST_SLICES), FR_BLOCK_SIZE);
    const size_t slice_count = fr_divide_up(corner_count, slice_size);
    const size_t line = FR_ALIGNMENT / sizeof(uint32_t);
    *groups = (fr_corner_groups){fr_alloc_to_fill(context, corner_count, sizeof(uint32_t)),
                                 fr_alloc_to_fill(context, corner_count, sizeof(uint16_t)),
                                 fr_alloc(context, group_count + 1, sizeof(uint32_t))};
    grouping job = {*groups, points, corner_count, slice_size, .row_size = fr_divide_up(group_count, line) * line};
    job.places = fr_alloc_zeroed(context, slice_count * job.row_size, sizeof(uint32_t));
    const bool has_room = groups->corners && groups->fans && groups->starts && job.places;
    if (has_room) {
        fr_parallel_for(context, slice_count, count_slice, &job);
        counts_to_places(&job, slice_count, group_count);
        fr_parallel_for(context, slice_count, place_slice, &job);
    }
    fr_free(context, job.places);
    return has_room;
}

void fr_corner_groups_release(const fr_context *context, fr_corner_groups *groups) {
    fr_free(context, groups->corners);
    fr_free(context, groups->fans);
    fr_free(context, groups->starts);
    *groups = (fr_corner_groups){0};
}

bool fr_sort_group(const fr_context *context, const fr_corner_groups *groups, fr_block points, fr_fans *fans) {
    const uint32_t *corners = groups->corners + groups->starts[points.index];
    const size_t count = groups->starts[points.index + 1] - groups->starts[points.index];
    const size_t start_count = points.end - points.begin + 1 + FR_SPARE_FANS;
    uint32_t *starts = fans->starts = fr_alloc(context, start_count + count + 1, sizeof(uint32_t));
    if (!starts) {
        return false;
    }
    const uint16_t *fan_of = groups->fans + groups->starts[points.index];
    uint32_t *sorted = fans->corners = starts + start_count;
    memset(starts, 0, start_count * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        starts[fan_of[i]]++;
    }
    for (size_t i = 1; i < start_count; i++) {
        starts[i] += starts[i - 1];
    }
    // Each fan is filled from its end, which leaves its start.
    for (size_t i = count; i-- > 0;) {
        sorted[--starts[fan_of[i]]] = corners[i];
    }
    sorted[count] = 0;
    return true;
}
