// Parallel loops over long arrays, in blocks whose size does not depend on the thread count.
#ifndef FRUSTA_SCENE_BLOCKS_H
#define FRUSTA_SCENE_BLOCKS_H

#include "base/export.h"
#include "base/memory.h"

#define FR_BLOCK_SIZE 16384

typedef struct fr_block {
    size_t index;
    size_t begin, end;
} fr_block;

static inline size_t fr_block_count(size_t item_count) {
    return fr_divide_up(item_count, FR_BLOCK_SIZE);
}

typedef void fr_block_job(void *user, fr_block block);

FR_FOR_IO void fr_for_blocks(const fr_context *context, size_t item_count, fr_block_job *job, void *user);
void fr_for_blocks_of(const fr_context *context, size_t block_size, size_t item_count, fr_block_job *job, void *user);

#endif
