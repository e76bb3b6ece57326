// The parts of a pass, chosen at will. Most are valid, since one wrong field has the whole pass refused.
#ifndef FRUSTA_TESTS_FUZZ_DRAW_PARTS_H
#define FRUSTA_TESTS_FUZZ_DRAW_PARTS_H

#include "draw_shaders.h"
#include "harness.h"

// Free its pixels. They end where their block does, and a row may have padding.
fr_image choose_image(choices *from, uint32_t width, uint32_t height, fr_format format);
size_t image_bytes(const fr_image *image);
// NULL if it was refused.
fr_texture *choose_texture(fr_context *context, choices *from, bool cube);
fr_convention choose_convention(choices *from);

// `draw` points into the rest, so it must stay where it is.
typedef struct chosen_draw {
    fr_draw draw;
    fr_geometry *geometry;
    fr_texture *textures[2];

    fr_instance instances[3];
    draw_uniforms uniforms;
    fr_effect effect;
    fr_effect_lighting lighting;
    fr_effect_fog fog;
    fr_vec4 color;

    fr_viewport viewport;
    fr_rect scissor;
    fr_stencil stencils[2];
    fr_blend blend;
} chosen_draw;

void choose_draw(fr_context *context, choices *from, chosen_draw *chosen);
void choose_target_states(choices *from, const fr_pass *pass, fr_draw *draw);
void release_draw(chosen_draw *chosen);

#endif
