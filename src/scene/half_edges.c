// A half-edge rises if it ends at a point of a higher number, and falls if at a lower. Both kinds are listed at their
// lower point, and then paired by their higher one.
#include "scene/half_edges.h"

#include "base/memory.h"

#include <string.h>

// The heads of a point's linked lists.
typedef struct edge_lists {
    uint32_t rising;  // from here, first to last
    uint32_t falling; // to here, last to first
    uint32_t waiting; // falling from here: those to the point being paired, first to last, then any left from before
} edge_lists;

static void push(uint32_t *list, uint32_t *links, uint32_t edge) {
    links[edge] = *list;
    *list = edge;
}

static uint32_t pop(uint32_t *list, const uint32_t *links) {
    const uint32_t edge = *list;
    *list = links[edge];
    return edge;
}

static void list_edges(const uint32_t *points, uint32_t corner_count, edge_lists *lists, uint32_t *links) {
    for (uint32_t first = 0; first < corner_count; first += 3) {
        const uint32_t last = corner_count - 3 - first;
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t end = points[first + (i + 1) % 3];
            if (points[first + i] > end) {
                push(&lists[end].falling, links, first + i);
            }
            const uint32_t start = points[last + i];
            if (start < points[last + (i + 1) % 3]) {
                push(&lists[start].rising, links, last + i);
            }
        }
    }
}

static void pair_edges_at(uint32_t point, const uint32_t *points, edge_lists *lists, uint32_t *links,
                          uint32_t *opposites) {
    for (uint32_t falling = lists[point].falling; falling != FR_NO_INDEX;) {
        const uint32_t edge = pop(&falling, links);
        push(&lists[points[edge]].waiting, links, edge);
    }
    for (uint32_t edge = lists[point].rising; edge != FR_NO_INDEX; edge = links[edge]) {
        uint32_t *waiting = &lists[points[fr_next_corner(edge)]].waiting;
        if (*waiting != FR_NO_INDEX && points[fr_next_corner(*waiting)] == point) {
            const uint32_t opposite = pop(waiting, links);
            opposites[edge] = opposite;
            opposites[opposite] = edge;
        }
    }
}

uint32_t *fr_opposite_half_edges(const fr_context *context, const uint32_t *points, uint32_t corner_count,
                                 uint32_t point_count) {
    edge_lists *lists = fr_alloc(context, point_count, sizeof *lists);
    uint32_t *links = fr_alloc(context, corner_count, sizeof *links);
    uint32_t *opposites = lists && links ? fr_alloc(context, corner_count, sizeof *opposites) : NULL;
    if (opposites) {
        memset(lists, 0xff, point_count * sizeof *lists);
        memset(opposites, 0xff, corner_count * sizeof *opposites);
        list_edges(points, corner_count, lists, links);
        for (uint32_t point = 0; point < point_count; point++) {
            pair_edges_at(point, points, lists, links, opposites);
        }
    }
    fr_free(context, lists);
    fr_free(context, links);
    return opposites;
}
