// The same frame from the CPU and from the best Vulkan device, and how alike they are.
#ifndef FRUSTA_TESTS_VULKAN_TWINS_H
#define FRUSTA_TESTS_VULKAN_TWINS_H

#include "frusta/render.h"

// These leave room for how a device filters a texture, and where it shades a pixel that a triangle partly covers.
#define LEAST_DECIBELS 40
#define MOST_MEAN_ERROR 2.5
#define MOST_PATCH_BIAS 4
#define LEAST_AGREEMENT 0.999

// Every output of a frame.
typedef struct shot {
    fr_image color, depth, ids, face_ids, normals;
    fr_render_stats stats;
} shot;

// Its rows are padded, and its bytes hold a pattern that no test expects.
shot shot_create(uint32_t width, uint32_t height, fr_format color);
void shot_free(shot *taken);
fr_render_desc shot_aim(shot *taken, fr_render_desc desc);
bool shots_are_same(const shot *a, const shot *b);

typedef struct likeness {
    // Of premultiplied colour and alpha, in 255ths, where both show the same surface or both show none.
    double decibels;   // over the pixels that show a surface
    double mean_error; // over the pixels of one id, in the worst channel of the worst id
    double patch_bias; // the mean with its sign, over a patch of 8x8 pixels, in the worst channel of the worst patch
    double depth, ids, face_ids, normals; // the share of pixels that agree: to 0.01%, exactly, and to a degree
    double covered;                       // the share that show the scene on the CPU
} likeness;

typedef struct twins {
    fr_renderer *cpu, *gpu;
} twins;

twins twins_create(fr_context *context);
void twins_destroy(twins pair);
likeness twins_compare(twins pair, const fr_scene *scene, fr_render_desc desc, uint32_t width, uint32_t height,
                       fr_format color);
// Prints the figures, and says whether they are within the bounds above.
bool is_alike(likeness found, const char *name);

// For `main`: 0 if there is a device. Otherwise it says why, and gives the status for a skip, or under CI a failure.
int status_without_device(void);

#endif
