/* Pictures in DEC's sixel format, which many terminals can show. */
#ifndef LR_VIEW_SIXEL_H
#define LR_VIEW_SIXEL_H

#include "luaray.h"

/* The whole escape sequence for rows of 8-bit red, green and blue, dithered to 256 colours. */
bool lr_sixel_encode(const unsigned char *rgb, int width, int height, lr_buffer *text,
                     lr_error *error);

#endif
