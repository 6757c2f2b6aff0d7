/* What the fuzz targets of the image readers share. */
#ifndef LR_TESTS_IMAGE_FUZZ_H
#define LR_TESTS_IMAGE_FUZZ_H

#include "io/codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool condition)
{
    if (!condition)
        abort();
}

/* A reader must give a reason, or an image that can be shown and comes back the same from
 * `format`. Releases the image. */
static inline void check_decoded(lr_image *image, const char *format, lr_error *error)
{
    if (!image) {
        require(error->status != LR_OK && error->message[0] != '\0');
        return;
    }
    lr_release(lr_image_visualize(image, error));
    lr_release(lr_image_freeze(image, error));
    lr_release(lr_image_merge(&image, 1, error));

    lr_buffer first, second;
    require(lr_image_encode(image, format, NULL, &first, error));
    lr_image *again = lr_image_decode(first.bytes, first.size, error);
    require(again && lr_image_encode(again, format, NULL, &second, error));
    require(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    lr_buffer_free(&first);
    lr_buffer_free(&second);
    lr_release(again);
    lr_release(image);
}

#endif
