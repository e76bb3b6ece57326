#include "raster/bins.h"

#include <string.h>

bool fr_bins_reset(fr_bins *bins, fr_box all_tiles, fr_box tiles, size_t budget) {
    bins->tiles = tiles;
    bins->columns = all_tiles.max[0] + 1;
    bins->budget = budget;
    bins->entries.count = bins->room = 0;
    bins->over_budget = bins->out_of_memory = false;
    bins->triangle_count = bins->fragment_count = 0;
    const size_t tile_count = (size_t)bins->columns * (all_tiles.max[1] + 1);
    if (!FR_RESERVE(bins->context, bins->last, tile_count)) {
        return false;
    }
    memset(bins->last.items, 0, tile_count * sizeof *bins->last.items);
    return true;
}

void fr_bins_free(fr_bins *bins) {
    fr_free(bins->context, bins->last.items);
    fr_free(bins->context, bins->entries.items);
    fr_free(bins->context, bins->previous.items);
}

bool fr_bins_grow(fr_bins *bins) {
    if (bins->entries.count >= bins->budget) {
        bins->over_budget = true;
    } else if (!bins->out_of_memory) {
        bins->previous.count = bins->entries.count;
        bins->out_of_memory = !FR_RESERVE(bins->context, bins->entries, bins->entries.count + 1) ||
                              !FR_RESERVE(bins->context, bins->previous, bins->entries.capacity);
        bins->room = FR_MIN(FR_MIN(bins->entries.capacity, bins->previous.capacity), bins->budget);
    }
    return !bins->over_budget && !bins->out_of_memory;
}

static uint64_t rank_of(const fr_bin_entry *entry) {
    // Floats sort as integers once the sign bit is flipped, and the others too if it was set. Adding zero makes -0 +0.
    const float depth = fr_phase_is_ordered(entry->phase) ? 0 : entry->nearest + 0.0F;
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return (uint64_t)entry->phase << 32 | (bits ^ (bits >> 31 ? UINT32_MAX : 1U << 31));
}

bool fr_bins_collect(const fr_bins *bins, int32_t column, int32_t row, fr_visits *visits) {
    for (uint32_t link = bins->last.items[row * bins->columns + column]; link; link = bins->previous.items[link - 1]) {
        const fr_bin_entry *entry = &bins->entries.items[link - 1];
        __builtin_prefetch(&entry->nearest);
        __builtin_prefetch(entry);
        if (!FR_PUSH(bins->context, *visits, (fr_visit){.entry = entry})) {
            return false;
        }
    }
    return FR_RESERVE(bins->context, *visits, 2 * visits->count);
}

static uint32_t place_in_cluster(const fr_bin_entry *entry) {
    fr_triangle_set triangles = entry->triangles;
    return entry->patch.part == FR_WHOLE_CLUSTER ? fr_set_take(&triangles) : entry->patch.part;
}

static bool goes_before(const fr_visit *a, const fr_visit *b) {
    if (a->rank != b->rank) {
        return a->rank < b->rank;
    }
    const fr_patch_name p = a->entry->patch;
    const fr_patch_name q = b->entry->patch;
    if (fr_instance_order(p) != fr_instance_order(q)) {
        return fr_instance_order(p) < fr_instance_order(q);
    }
    return p.cluster != q.cluster ? p.cluster < q.cluster : place_in_cluster(a->entry) < place_in_cluster(b->entry);
}

#define BUCKETS 256

// Deals the visits into buckets by rank, which takes no branch that could be mispredicted. Returns the most in one.
static size_t sort_roughly(fr_visits *visits, uint64_t least, uint64_t greatest) {
    const int shift = FR_MAX(56 - __builtin_clzll((greatest - least) | 1), 0);
    fr_visit *copy = memcpy(visits->items + visits->count, visits->items, visits->count * sizeof *copy);
    uint32_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < visits->count; i++) {
        starts[((copy[i].rank - least) >> shift) + 1]++;
    }
    uint32_t fullest = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        fullest = FR_MAX(fullest, starts[bucket + 1]);
        starts[bucket + 1] += starts[bucket];
    }
    for (size_t i = 0; i < visits->count; i++) {
        visits->items[starts[(copy[i].rank - least) >> shift]++] = copy[i];
    }
    return fullest;
}

// Shell's sort finishes the job, which for most tiles is plain insertion.
void fr_visits_sort(fr_visits *visits) {
    fr_visit *items = visits->items;
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (size_t i = 0; i < visits->count; i++) {
        items[i].rank = rank_of(items[i].entry);
        least = FR_MIN(least, items[i].rank);
        greatest = FR_MAX(greatest, items[i].rank);
    }
    const size_t disorder = visits->count > 12 ? sort_roughly(visits, least, greatest) : visits->count;
    size_t gap = 1;
    while (gap < disorder / 32) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (size_t i = gap; i < visits->count; i++) {
            const fr_visit moving = items[i];
            size_t place = i;
            for (; place >= gap && goes_before(&moving, &items[place - gap]); place -= gap) {
                items[place] = items[place - gap];
            }
            items[place] = moving;
        }
    }
}
