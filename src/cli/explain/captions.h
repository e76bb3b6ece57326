// The words on an explanation's picture.
#ifndef FRUSTA_CLI_EXPLAIN_CAPTIONS_H
#define FRUSTA_CLI_EXPLAIN_CAPTIONS_H

#include "frusta/explain.h"

#define CLI_CAPTION_HEIGHT 48 // pixels

// Fills `band`, which goes above the picture.
void cli_write_captions(const fr_image *band, const fr_explanation *explanation);

#endif
