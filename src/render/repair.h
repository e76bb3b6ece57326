#ifndef FRUSTA_RENDER_REPAIR_H
#define FRUSTA_RENDER_REPAIR_H

#include "frame/backend.h"

// Warns that the frame showed nothing. If its camera has a pose, this draws the usual misreadings of it in the back
// end's free `slot`, and names those that show the scene.
void fr_warn_of_empty_frame(const fr_frame *frame, const fr_camera *camera, fr_culling culling, fr_backend *backend,
                            uint32_t slot);

#endif
