// A draw's description, from the file that docs/explain.md defines.
#ifndef FRUSTA_CLI_EXPLAIN_DRAW_FILE_H
#define FRUSTA_CLI_EXPLAIN_DRAW_FILE_H

#include "../models.h"
#include "frusta/explain.h"

// `desc` points into the rest, so it must stay where it is.
typedef struct cli_draw {
    fr_explain_desc desc;
    cli_models models; // has the context, and the mesh if there is one
    const char *path;
    json_t *root; // while the file is being read

    fr_mat4 matrices[3];
    fr_vec3 *vertices;
    uint32_t *indices;
    fr_viewport viewport;
    fr_rect scissor;
    fr_intent intent;
    fr_vec3 eye, target;
} cli_draw;

// Takes a zeroed struct. Close it even on failure.
cli_exit cli_draw_open(cli_draw *draw, const char *path);
void cli_draw_close(cli_draw *draw);

#endif
