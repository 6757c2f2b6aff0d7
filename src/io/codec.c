#include "io/codec.h"

bool lr_cursor_number(lr_cursor *cursor, long long *number)
{
    const long long huge = 1000000000000000;
    const unsigned char *start = cursor->next;
    *number = 0;
    while (cursor->next < cursor->end && *cursor->next >= '0' && *cursor->next <= '9') {
        long long longer = *number * 10 + (*cursor->next++ - '0');
        *number = longer < huge ? longer : huge;
    }
    return cursor->next > start;
}

bool lr_cursor_require(const lr_cursor *cursor, size_t size, lr_error *error)
{
    return size <= lr_cursor_left(cursor) ||
           lr_fail(error, LR_ERROR_FORMAT, "the file is truncated: %zu bytes are missing",
                   size - lr_cursor_left(cursor));
}

unsigned char *lr_begin_file(lr_buffer *file, const void *header, size_t header_size,
                             size_t body_size, lr_error *error)
{
    unsigned char *bytes = lr_alloc_raw(header_size + body_size, 1, error);
    if (!bytes)
        return NULL;
    memcpy(bytes, header, header_size);
    *file = (lr_buffer){bytes, header_size + body_size};
    return bytes + header_size;
}
