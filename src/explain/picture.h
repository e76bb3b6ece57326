// The geometry and the frustum from outside, beside what the camera sees.
#ifndef FRUSTA_EXPLAIN_PICTURE_H
#define FRUSTA_EXPLAIN_PICTURE_H

#include "explain/trial.h"

// A failure is left in the trial.
void fr_draw_picture(fr_trial *trial, const fr_setup *setup, const fr_image *picture);

#endif
