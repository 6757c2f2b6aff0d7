/* From linear light to the bytes that a screen shows. */
#ifndef LR_IMAGE_DISPLAY_H
#define LR_IMAGE_DISPLAY_H

#include "image/image.h"

bool lr_save_options_check(const lr_save_options *options, lr_error *error);

/* Whether every pixel of a picture is shown with an alpha of 255. */
bool lr_image_is_opaque(const lr_image *picture, const lr_save_options *options);

/* Writes `channels` bytes a pixel: 4 with straight alpha, or 3 as seen over the background,
 * which is black by default. The options must have been checked. Fails only if interrupted. */
bool lr_image_to_display(const lr_image *picture, const lr_save_options *options, int channels,
                         unsigned char *bytes, lr_error *error);

#endif
