// A harp shell, grown as the animal grows it: one outline, carried along a logarithmic spiral.
//
// The whole surface is one sheet. `along` runs from the apex (0) down the outside, over the lip and back into the mouth
// (1), and `around` runs once round the outline. They are the texture coordinates too.
#ifndef FRUSTA_EXAMPLES_DEMO_SHELL_H
#define FRUSTA_EXAMPLES_DEMO_SHELL_H

#include "frusta/math.h"

enum {
    SHELL_ALONG = 840, // vertices
    SHELL_AROUND = 128,
    SHELL_TEXTURE_WIDTH = 3072,
    SHELL_TEXTURE_HEIGHT = 768,
    SHELL_VERTICES = SHELL_ALONG * SHELL_AROUND,
    SHELL_TRIANGLES = 2 * (SHELL_ALONG - 1) * (SHELL_AROUND - 1),
};

// Vertex `SHELL_ALONG * around + along`, so that the arrays lie as the texture does.
typedef struct shell {
    fr_vec3 positions[SHELL_VERTICES]; // within the unit sphere
    fr_vec3 normals[SHELL_VERTICES];
    float light[SHELL_VERTICES]; // about 1 where the lamp shines straight on the surface
    uint32_t indices[3 * SHELL_TRIANGLES];
} shell;

// When a line across the sheet was laid down.
typedef struct growth {
    float age;    // turns behind the lip
    float inside; // 0 on the outside, rising over the lip to 1 in the mouth
    float ribs;   // the age counted in ribs, whose crests are at whole numbers
    float crest;  // 1 on a rib's crest, and 0 between ribs
} growth;

// shape.c
growth growth_at(float along);
float glaze_at(growth line, float around); // 1 where the animal has smoothed its shell with a coat of enamel
void shell_shape(shell *model);

// light.c
fr_status shell_light(shell *model, fr_context *context, fr_error *error);

// paint.c: fills a texture of the size above.
void shell_paint(const shell *model, const fr_image *texture);

// obj.c: writes shell.obj, shell.mtl and the texture into the current folder.
fr_status shell_save(const shell *model, const fr_image *texture, fr_context *context, fr_error *error);

#endif
