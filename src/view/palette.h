/* Reducing a picture to 256 colours. */
#ifndef LR_VIEW_PALETTE_H
#define LR_VIEW_PALETTE_H

#include "luaray.h"

enum { LR_PALETTE_SIZE = 256 };

typedef struct {
    int count;
    unsigned char colors[LR_PALETTE_SIZE][3];
} lr_color_palette;

/* Chooses a palette by splitting the colours again and again where they vary most, and gives each
 * pixel an index into it, with Floyd-Steinberg dithering. `rgb` has three bytes a pixel. */
bool lr_quantize_colors(const unsigned char *rgb, int width, int height, lr_color_palette *palette,
                        unsigned char *indices, lr_error *error);

#endif
