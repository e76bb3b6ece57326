// Bins hold patches, not triangles. The benchmark's frame of 2 million triangles needs under 2 MB of them, where its
// surviving triangles, once set up, would be over 30 MB to write and read back.
#include "raster/bins.h"

#include <string.h>

void fr_bins_reset(fr_bins *bins, fr_box all_tiles, fr_box tiles, size_t budget) {
    bins->tiles = tiles;
    bins->columns = all_tiles.max[0] + 1;
    bins->budget = budget;
    bins->entries.count = bins->room = 0;
    bins->over_budget = false;
    bins->fragment_count = 0;
    const size_t tile_count = (size_t)bins->columns * (all_tiles.max[1] + 1);
    bins->out_of_memory = !FR_RESERVE(bins->context, bins->last, tile_count);
    if (!bins->out_of_memory) {
        memset(bins->last.items, 0, tile_count * sizeof *bins->last.items);
    }
}

void fr_bins_free(fr_bins *bins) {
    fr_free(bins->context, bins->last.items);
    fr_free(bins->context, bins->entries.items);
    fr_free(bins->context, bins->previous.items);
}

bool fr_bins_grow(fr_bins *bins, size_t needed) {
    if (needed > bins->budget) {
        bins->over_budget = true;
    } else if (!bins->out_of_memory) {
        bins->previous.count = bins->entries.count;
        bins->out_of_memory = !FR_RESERVE(bins->context, bins->entries, needed) ||
                              !FR_RESERVE(bins->context, bins->previous, bins->entries.capacity);
        bins->room = FR_MIN(FR_MIN(bins->entries.capacity, bins->previous.capacity), bins->budget);
    }
    return !bins->over_budget && !bins->out_of_memory;
}

static uint64_t rank_of(const fr_bin_entry *entry) {
    return (uint64_t)entry->phase << 32 | fr_sortable_bits(fr_phase_is_ordered(entry->phase) ? 0 : entry->nearest);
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

static inline bool goes_before(const fr_visit *a, const fr_visit *b) {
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

#define MOST_DIGIT_BITS 11

// A radix sort by two digits at the top of the ranks' range, which takes no branch that could be mispredicted. Returns
// the size of the fullest bucket of the low digit, which bounds how far any visit is from its place.
static size_t sort_roughly(fr_visits *visits, uint64_t least, uint64_t greatest) {
    const size_t count = visits->count;
    const int bits = FR_MIN((72 - __builtin_clzll(count)) / 2, MOST_DIGIT_BITS);
    const int shift = FR_MAX(64 - __builtin_clzll((greatest - least) | 1) - 2 * bits, 0);
    const size_t mask = ((size_t)1 << bits) - 1;
    uint32_t starts[1 << MOST_DIGIT_BITS][2];
    memset(starts, 0, (mask + 1) * sizeof *starts);
    fr_visit *items = visits->items;
    fr_visit *copy = items + count;
    for (size_t i = 0; i < count; i++) {
        const size_t digits = (size_t)((items[i].rank - least) >> shift);
        starts[digits & mask][0]++;
        starts[digits >> bits][1]++;
    }
    uint32_t sums[2] = {0};
    uint32_t fullest = 0;
    for (size_t digit = 0; digit <= mask; digit++) {
        fullest = FR_MAX(fullest, starts[digit][0]);
        for (int place = 0; place < 2; place++) {
            const uint32_t more = starts[digit][place];
            starts[digit][place] = sums[place];
            sums[place] += more;
        }
    }
    for (size_t i = 0; i < count; i++) {
        copy[starts[(items[i].rank - least) >> shift & mask][0]++] = items[i];
    }
    for (size_t i = 0; i < count; i++) {
        items[starts[(copy[i].rank - least) >> shift >> bits][1]++] = copy[i];
    }
    return fullest;
}

// Shell's sort finishes the job, which for most tiles is plain insertion.
void fr_visits_sort(fr_visits *visits) {
    fr_visit *items = visits->items;
    const size_t count = visits->count;
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        items[i].rank = rank_of(items[i].entry);
        least = FR_MIN(least, items[i].rank);
        greatest = FR_MAX(greatest, items[i].rank);
    }
    const size_t disorder = count > 8 ? sort_roughly(visits, least, greatest) : count;
    size_t gap = 1;
    while (gap < disorder / 32) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            if (!goes_before(&items[i], &items[i - gap])) {
                continue;
            }
            const fr_visit moving = items[i];
            size_t place = i;
            do {
                items[place] = items[place - gap];
                place -= gap;
            } while (place >= gap && goes_before(&moving, &items[place - gap]));
            items[place] = moving;
        }
    }
}
