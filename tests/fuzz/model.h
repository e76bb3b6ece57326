// Loading a model, and doing with it what a program would.
#ifndef FRUSTA_TESTS_FUZZ_MODEL_H
#define FRUSTA_TESTS_FUZZ_MODEL_H

#include "frusta/scene.h"
#include "harness.h"

// `names` is as for write_files, and the first is the model. Beside them are opaque.png, clear.png and normal.png.
void fuzz_model(const char *const *names, const uint8_t *data, size_t size);

// A picture of a few pixels, in any look. Whether the camera was accepted.
bool render_tiny(fr_context *context, const fr_scene *scene, const fr_camera *camera, choices *from);

#endif
