/* From linear light to the bytes that a screen shows. */
#ifndef LR_IMAGE_DISPLAY_H
#define LR_IMAGE_DISPLAY_H

#include "image/image.h"

bool lr_save_options_check(const lr_save_options *options, lr_error *error);

/* Whether every pixel of a picture has an alpha of 255 as a byte. */
bool lr_image_is_opaque(const lr_image *picture);

/* Writes `channels` bytes a pixel: 4 with straight alpha, or 3 as seen over black. The options
 * must have been checked. */
void lr_image_to_display(const lr_image *picture, const lr_save_options *options, int channels,
                         unsigned char *bytes);

#endif
