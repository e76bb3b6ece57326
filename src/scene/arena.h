// Small things that live as long as a scene, packed into large blocks. Any number of owners may point at one.
#ifndef FRUSTA_SCENE_ARENA_H
#define FRUSTA_SCENE_ARENA_H

#include "base/memory.h"

typedef struct fr_arena_block fr_arena_block;

// Zeroed, it is empty. A copy marks how far it had grown.
typedef struct fr_arena {
    fr_arena_block *last;
    size_t used; // of that block
} fr_arena;

// Aligned for a pointer or a double. NULL when there is no memory.
FR_FOR_IO void *fr_arena_copy(const fr_context *context, fr_arena *arena, const void *items, size_t count,
                              size_t item_size);
// Frees what was added since `mark`.
void fr_arena_roll_back(const fr_context *context, fr_arena *arena, fr_arena mark);

#endif
