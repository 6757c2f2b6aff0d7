/* What the window shows: a picture stretched to its size, with panels of text over it. */
#ifndef LR_VIEW_CANVAS_H
#define LR_VIEW_CANVAS_H

#include "base/memory.h"

/* Starts as {0}. */
typedef struct {
    int width, height;
    LR_ARRAY(uint32_t) pixels;    /* 0xRRGGBB */
    LR_ARRAY(unsigned char) rgba; /* the picture's display bytes */
} lr_canvas;

typedef enum { LR_PANEL_TOP, LR_PANEL_BOTTOM } lr_panel_place;

void lr_canvas_free(lr_canvas *canvas);
/* Fills it, at this size. Transparent parts show a checkerboard, and a NULL picture is all grey. */
bool lr_canvas_draw_picture(lr_canvas *canvas, int width, int height, const lr_image *picture,
                            const lr_save_options *display, lr_error *error);
/* White text on a band of colour. Long lines wrap, a tab moves to a second column, and a character
 * outside ASCII shows as '?'. Empty text draws nothing. */
void lr_canvas_draw_panel(lr_canvas *canvas, lr_panel_place place, uint32_t color,
                          const char *text);

#endif
