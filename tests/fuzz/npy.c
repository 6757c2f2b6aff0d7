#include "image_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lr_error error = {0};
    check_decoded(lr_npy_decode(bytes, size, &error), "npy", &error);
    return 0;
}
