#include "scene/blocks.h"

#include "base/parallel.h"

typedef struct block_loop {
    size_t block_size, item_count;
    fr_block_job *job;
    void *user;
} block_loop;

static void run_block(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const block_loop *loop = user;
    const size_t begin = index * loop->block_size;
    loop->job(loop->user, (fr_block){index, begin, FR_MIN(begin + loop->block_size, loop->item_count)});
}

void fr_for_blocks_of(const fr_context *context, size_t block_size, size_t item_count, fr_block_job *job, void *user) {
    block_loop loop = {block_size, item_count, job, user};
    fr_parallel_for(context, fr_divide_up(item_count, block_size), run_block, &loop);
}

void fr_for_blocks(const fr_context *context, size_t item_count, fr_block_job *job, void *user) {
    fr_for_blocks_of(context, FR_BLOCK_SIZE, item_count, job, user);
}
