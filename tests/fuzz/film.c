#include "image_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lr_error error = {0};
    check_decoded(lr_film_decode(bytes, size, &error), "film", &error);
    if (size < sizeof(lr_key))
        return 0;

    /* Once more with the right checksum, which no mutation would find. */
    unsigned char *sealed = lr_duplicate(bytes, size, 1, &error);
    require(sealed != NULL);
    lr_key checksum = lr_key_of_bytes(bytes, size - sizeof checksum);
    memcpy(sealed + size - sizeof checksum, &checksum, sizeof checksum);
    check_decoded(lr_film_decode(sealed, size, &error), "film", &error);
    free(sealed);
    return 0;
}
