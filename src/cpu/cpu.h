// The back end that draws a frame with the rasterizer.
#ifndef FRUSTA_CPU_CPU_H
#define FRUSTA_CPU_CPU_H

#include "frame/backend.h"

fr_status fr_cpu_backend_create(fr_context *context, fr_backend **backend, fr_error *error);
// Draws nothing, but refuses a frame that would pass `limits.overdraw`. `backend` is one that the call above made.
fr_status fr_cpu_backend_count(fr_backend *backend, const fr_frame *frame, fr_render_stats *stats, fr_error *error);

#endif
