// The context's worker threads.
#ifndef FRUSTA_BASE_PARALLEL_H
#define FRUSTA_BASE_PARALLEL_H

#include "base/export.h"
#include "frusta/base.h"

// `worker` is below the context's thread count, and no two jobs of one fr_parallel_for run at once with the same one.
typedef void fr_job(void *user, size_t index, uint32_t worker);

// Runs `job` for each index below `count`, starting them in order, and returns when all are done. The caller works too,
// and works alone if the threads are busy (a nested call, or another caller's) or could not be started.
//
// So that results never depend on the thread count, split the work by its size alone.
FR_FOR_IO void fr_parallel_for(const fr_context *context, size_t count, fr_job *job, void *user);

// The threads start at the first call that can use them.
struct fr_pool *fr_pool_create(const fr_context *context);
void fr_pool_destroy(const fr_context *context);

#endif
