#include "scene/blocks.h"

#include "base/parallel.h"

typedef struct block_loop {
    size_t item_count;
    fr_block_job *job;
    void *user;
} block_loop;

static void run_block(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const block_loop *loop = user;
    const size_t begin = index * FR_BLOCK_SIZE;
    loop->job(loop->user, (fr_block){index, begin, FR_MIN(begin + FR_BLOCK_SIZE, loop->item_count)});
}

void fr_for_blocks(const fr_context *context, size_t item_count, fr_block_job *job, void *user) {
    fr_parallel_for(context, fr_block_count(item_count), run_block, &(block_loop){item_count, job, user});
}
