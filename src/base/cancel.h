// Stopping a call part way, when the context's `should_cancel` says so.
//
// Every allocation fails from then on, so a call unwinds by the paths that it has for a lack of memory, and fr_conclude
// gives the true cause. Only a long loop that allocates nothing has to ask.
#ifndef FRUSTA_BASE_CANCEL_H
#define FRUSTA_BASE_CANCEL_H

#include "base/export.h"
#include "frusta/base.h"

#include <stdatomic.h>

#define FR_CANCEL_POLL_SECONDS 0.05 // a callback into an interpreter may have to wait for its lock

// Of the call that this thread is working for. It costs a look at the clock.
FR_FOR_IO bool fr_is_cancelled(const fr_context *context);
// The same, but it asks the callback however recently that was asked.
FR_FOR_IO bool fr_is_cancelled_now(const fr_context *context);

// Only the thread that called the library may ask the callback. While workers help it, it tells them through `flag`.
typedef struct fr_cancel_relay {
    const fr_context *context;
    atomic_bool *flag;
    bool is_worker;
} fr_cancel_relay;

// Sets this thread's, and returns the one that it had.
fr_cancel_relay fr_cancel_relay_swap(fr_cancel_relay relay);

#endif
