#include "scene/arena.h"

#include <string.h>

// Blocks double between these sizes, so that a small scene stays small.
#define LEAST_BLOCK_BYTES 1024
#define MOST_BLOCK_BYTES 65536

struct fr_arena_block {
    fr_arena_block *previous;
    size_t size;
    char bytes[];
};

void *fr_arena_copy(const fr_context *context, fr_arena *arena, const void *items, size_t count, size_t item_size) {
    const size_t size = fr_divide_up(count * item_size, sizeof(double)) * sizeof(double);
    if (!arena->last || size > arena->last->size - arena->used) {
        const size_t usual = arena->last ? 2 * FR_MIN(arena->last->size, MOST_BLOCK_BYTES / 2) : LEAST_BLOCK_BYTES;
        fr_arena_block *block = fr_alloc(context, sizeof *block + FR_MAX(size, usual), 1);
        if (!block) {
            return NULL;
        }
        block->previous = arena->last;
        block->size = FR_MAX(size, usual);
        *arena = (fr_arena){.last = block};
    }
    char *copy = arena->last->bytes + arena->used;
    arena->used += size;
    return memcpy(copy, items, count * item_size);
}

void fr_arena_roll_back(const fr_context *context, fr_arena *arena, fr_arena mark) {
    while (arena->last != mark.last) {
        fr_arena_block *block = arena->last;
        arena->last = block->previous;
        fr_free(context, block);
    }
    arena->used = mark.used;
}
