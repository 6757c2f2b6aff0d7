#include "image_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lr_error error = {0};
    lr_bitmap *bitmap = lr_ppm_decode(bytes, size, &error);
    check_decoded(bitmap ? lr_bitmap_to_image(bitmap, &error) : NULL, "ppm", &error);
    lr_release(bitmap);
    return 0;
}
