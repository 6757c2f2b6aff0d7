#include "image_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lr_error error = {0};
    check_decoded(lr_pfm_decode(bytes, size, &error), "pfm", &error);
    return 0;
}
