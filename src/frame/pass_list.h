// Adds to a frame's passes. The round has reserved room for them and for their draws.
#ifndef FRUSTA_FRAME_PASS_LIST_H
#define FRUSTA_FRAME_PASS_LIST_H

#include "frame/frame.h"

// A pass by the camera, whose draws are those added next.
fr_frame_pass *fr_add_pass(fr_frame *frame, fr_frame_pass_kind kind, uint32_t reads, uint32_t writes);
fr_frame_draw *fr_add_draw(fr_frame *frame, fr_frame_draw draw);
// As the camera sees it, reading no more maps than its alpha test needs.
fr_frame_draw *fr_add_batch(fr_frame *frame, const fr_frame_batch *batch, float least_alpha);

// Adds the passes that make the images which a shot's colour reads, and FR_TARGET_AO. Only the last shot has edges.
void fr_add_images(fr_frame *frame, bool is_last);
// What a round that samples the sky does with its shadow maps.
void fr_add_sampling(fr_frame *frame);

// Adds the colour pass, after one for the backdrop if glass needs it, and before one that averages if there are many
// shots.
void fr_add_color_passes(fr_frame *frame, uint32_t samples);
// Adds no pass unless there is a mean of shots to show, or something to draw over the colour.
void fr_add_overlay_pass(fr_frame *frame);

#endif
