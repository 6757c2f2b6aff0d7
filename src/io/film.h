/* The .film format: a lossless image with its passes and sample counts. A checkpoint is a film
 * that also carries the renderer's running sums, as bytes that this layer does not interpret. */
#ifndef LR_IO_FILM_H
#define LR_IO_FILM_H

#include "luaray.h"

bool lr_checkpoint_save(const char *path, const lr_image *image, const void *sums, size_t size,
                        lr_error *error);
/* `sums` comes back empty from a film that is no checkpoint. */
lr_image *lr_checkpoint_load(const char *path, lr_buffer *sums, lr_error *error);

#endif
