// The back end that draws a frame with the rasterizer.
#ifndef FRUSTA_CPU_CPU_H
#define FRUSTA_CPU_CPU_H

#include "frame/backend.h"

fr_status fr_cpu_backend_create(fr_context *context, fr_backend **backend, fr_error *error);
// Puts a check of `limits.overdraw` before a device's back end, which it takes over even on failure. A device cannot be
// stopped once it has a frame.
fr_status fr_cpu_guard_backend(fr_context *context, fr_backend **backend, fr_error *error);

#endif
