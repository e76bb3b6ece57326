// Filtering mixes the colour of hidden texels into their visible neighbours, as a rim round a cut-out. Bleeding gives
// hidden texels the visible colours near them, far enough out for every mipmap.
#ifndef FRUSTA_IO_SOUP_BLEED_H
#define FRUSTA_IO_SOUP_BLEED_H

#include "frusta/base.h"

typedef struct fr_cutout {
    const fr_image *mask; // of four bytes a texel and any size; may be the image itself
    int channel;
    int least_shown;
} fr_cutout;

// Changes only the red, green and blue bytes of hidden texels. Returns false when there is no memory.
bool fr_bleed_colors(fr_context *context, const fr_image *image, fr_cutout cutout);

#endif
