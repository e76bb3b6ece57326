#ifndef FRUSTA_RENDER_DEVICES_H
#define FRUSTA_RENDER_DEVICES_H

#include "frame/backend.h"

// `device` is as in fr_renderer_desc.
fr_status fr_backend_create(fr_context *context, const char *device, fr_backend **backend, fr_error *error);

#endif
