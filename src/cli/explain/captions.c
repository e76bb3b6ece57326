#include "captions.h"

#include <inttypes.h>
#include <stb_easy_font.h>
#include <stdio.h>
#include <string.h>

#define DOT_PIXELS 2
#define LEFT_MARGIN 20
#define TOP_MARGIN 15
#define MAX_STROKES 1024

// As stb_easy_font_print writes them: four to a stroke, clockwise from the top left.
typedef struct stroke_corner {
    float x, y, z;
    unsigned char color[4];
} stroke_corner;

static void fill(const fr_image *image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom, uint8_t grey) {
    for (uint32_t y = top; y < bottom && y < image->height; y++) {
        for (uint32_t x = left; x < right && x < image->width; x++) {
            memcpy((uint8_t *)image->pixels + (4 * (((size_t)y * image->width) + x)),
                   (uint8_t[]){grey, grey, grey, 255}, 4);
        }
    }
}

static void write_text(const fr_image *band, uint32_t left, char *text) {
    static stroke_corner corners[4 * MAX_STROKES];
    const int strokes = stb_easy_font_print(0, 0, text, NULL, corners, sizeof corners);
    for (int i = 0; i < strokes; i++) {
        const stroke_corner *from = &corners[4 * i];
        const stroke_corner *to = from + 2;
        fill(band, left + (uint32_t)(DOT_PIXELS * from->x), (uint32_t)(TOP_MARGIN + (DOT_PIXELS * from->y)),
             left + (uint32_t)(DOT_PIXELS * to->x), (uint32_t)(TOP_MARGIN + (DOT_PIXELS * to->y)), 235);
    }
}

void cli_write_captions(const fr_image *band, const fr_explanation *explanation) {
    char outside[] = "From outside. The picture's top edge is white";
    char seen[96];
    if (explanation->lost_at) {
        (void)snprintf(seen, sizeof seen, "The camera sees nothing. Lost at: %s", explanation->lost_at);
    } else {
        (void)snprintf(seen, sizeof seen, "The camera sees %" PRIu64 " pixels. Back faces are red",
                       explanation->pixels);
    }
    fill(band, 0, 0, band->width, band->height, 28);
    write_text(band, LEFT_MARGIN, outside);
    write_text(band, (band->width / 2) + LEFT_MARGIN, seen);
}
