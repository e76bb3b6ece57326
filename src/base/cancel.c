#include "base/cancel.h"

#include "base/context.h"
#include "base/os.h"

// A call stays on the thread that made it, so this is that call's own, though many may share one context.
static _Thread_local struct {
    fr_cancel_relay relay;
    double next_poll; // by fr_os_seconds; 0 once it is cancelled, since only the callback knows when a new call starts
} own;

fr_cancel_relay fr_cancel_relay_swap(fr_cancel_relay relay) {
    const fr_cancel_relay earlier = own.relay;
    own.relay = relay;
    return earlier;
}

static bool poll(const fr_context *context, bool only_if_due) {
    const fr_cancel_relay *relay = own.relay.context == context ? &own.relay : NULL;
    if (relay && relay->is_worker) {
        return atomic_load_explicit(relay->flag, memory_order_relaxed);
    }
    const double now = fr_os_seconds();
    if (only_if_due && now < own.next_poll) {
        return false;
    }
    const bool cancelled = context->should_cancel(context->cancel_user);
    own.next_poll = cancelled ? 0 : now + FR_CANCEL_POLL_SECONDS;
    if (cancelled && relay) {
        *relay->flag = true;
    }
    return cancelled;
}

bool fr_is_cancelled(const fr_context *context) {
    return context->should_cancel && poll(context, true);
}

bool fr_is_cancelled_now(const fr_context *context) {
    return context->should_cancel && poll(context, false);
}
