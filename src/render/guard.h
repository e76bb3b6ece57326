// A device cannot be stopped once it has a frame, so the CPU first checks what the device is given.
#ifndef FRUSTA_RENDER_GUARD_H
#define FRUSTA_RENDER_GUARD_H

#include "frame/backend.h"

// Replaces a device's back end by one that refuses lenses and checks `limits.overdraw` before it passes a frame on. It
// takes over the device's even on failure.
fr_status fr_guard_backend(fr_context *context, fr_backend **backend, fr_error *error);

#endif
