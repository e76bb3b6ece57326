#include "scene/normals/triangle_groups.h"

#include "scene/blocks.h"

#include <string.h>

// The triangles are counted in at most so many slices, or the table of counts would grow with the square of the mesh.
#define MOST_SLICES 256
#define RUN 16 // triangles, which are added at once if they are all in one group

_Static_assert((FR_GROUP_POINTS & (FR_GROUP_POINTS - 1)) == 0, "the points of a group differ only in their low bits");

typedef struct grouping {
    fr_welded_triangles surface;
    size_t row_size;     // a whole number of cache lines
    uint32_t *places;    // a row for each slice: how many triangles it has for each group, and then where the next goes
    uint32_t *triangles; // NULL while counting
} grouping;

static inline void add(uint32_t *triangles, uint32_t *place, size_t triangle) {
    const uint32_t taken = (*place)++;
    if (triangles) {
        triangles[taken] = (uint32_t)triangle;
    }
}

static inline void add_triangle(uint32_t *triangles, uint32_t *places, const uint32_t points[3], size_t triangle) {
    const uint32_t a = points[0] / FR_GROUP_POINTS;
    const uint32_t b = points[1] / FR_GROUP_POINTS;
    const uint32_t c = points[2] / FR_GROUP_POINTS;
    add(triangles, &places[a], triangle);
    if (b != a) {
        add(triangles, &places[b], triangle);
    }
    if (c != a && c != b) {
        add(triangles, &places[c], triangle);
    }
}

static bool is_in_one_group(const uint32_t *points) {
    uint32_t differences = 0;
    for (size_t i = 0; i < 3 * RUN; i++) {
        differences |= points[i] ^ points[0];
    }
    return differences < FR_GROUP_POINTS;
}

static void add_run(uint32_t *triangles, uint32_t *place, size_t first) {
    const size_t taken = *place;
    *place += RUN;
    for (uint32_t i = 0; triangles && i < RUN; i++) {
        triangles[taken + i] = (uint32_t)first + i;
    }
}

static void add_slice(void *user, fr_block slice) {
    const grouping job = *(const grouping *)user;
    uint32_t *places = job.places + slice.index * job.row_size;
    for (size_t first = slice.begin; first < slice.end; first += RUN) {
        const size_t count = FR_MIN(RUN, slice.end - first);
        const uint32_t *points = job.surface.indices + 3 * first;
        uint32_t looked_up[3 * RUN];
        if (job.surface.point_of) {
            for (size_t i = 0; i < count; i++) {
                for (size_t corner = 0; corner < 3; corner++) {
                    looked_up[3 * i + corner] = job.surface.point_of[points[3 * i + corner]];
                }
            }
            points = looked_up;
        }
        if (count == RUN && is_in_one_group(points)) {
            add_run(job.triangles, &places[points[0] / FR_GROUP_POINTS], first);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            add_triangle(job.triangles, places, points + 3 * i, first + i);
        }
    }
}

static void counts_to_places(const grouping *job, size_t slice_count, fr_triangle_groups *groups) {
    uint32_t place = 0;
    for (size_t group = 0; group < groups->count; group++) {
        groups->starts[group] = place;
        for (size_t slice = 0; slice < slice_count; slice++) {
            uint32_t *entry = &job->places[slice * job->row_size + group];
            const uint32_t count = *entry;
            *entry = place;
            place += count;
        }
    }
    groups->starts[groups->count] = place;
}

bool fr_group_triangles(const fr_context *context, const fr_welded_triangles *surface, fr_triangle_groups *groups) {
    *groups = (fr_triangle_groups){.count = fr_divide_up(surface->point_count, FR_GROUP_POINTS)};
    const size_t line = FR_ALIGNMENT / sizeof(uint32_t);
    grouping job = {.surface = *surface, .row_size = fr_divide_up(groups->count, line) * line};
    const size_t slice_size = FR_MAX(fr_divide_up(surface->triangle_count, MOST_SLICES), FR_BLOCK_SIZE);
    const size_t slice_count = fr_divide_up(surface->triangle_count, slice_size);
    job.places = fr_alloc_zeroed(context, slice_count * job.row_size, sizeof(uint32_t));
    groups->starts = fr_alloc(context, groups->count + 1, sizeof(uint32_t));
    if (job.places && groups->starts) {
        fr_for_blocks_of(context, slice_size, surface->triangle_count, add_slice, &job);
        counts_to_places(&job, slice_count, groups);
        job.triangles = groups->triangles =
            fr_alloc_to_fill(context, groups->starts[groups->count] + FR_SPARE_TRIANGLES, sizeof(uint32_t));
    }
    if (job.triangles) {
        memset(job.triangles + groups->starts[groups->count], 0, FR_SPARE_TRIANGLES * sizeof(uint32_t));
        fr_for_blocks_of(context, slice_size, surface->triangle_count, add_slice, &job);
    }
    fr_free(context, job.places);
    return groups->triangles != NULL;
}

void fr_triangle_groups_release(const fr_context *context, fr_triangle_groups *groups) {
    fr_free(context, groups->triangles);
    fr_free(context, groups->starts);
    *groups = (fr_triangle_groups){0};
}
