/* Reading the header and the items of a NumPy .npy file, whatever its shape means. */
#ifndef LR_IO_NPY_ARRAY_H
#define LR_IO_NPY_ARRAY_H

#include "io/codec.h"

enum { LR_NPY_MAX_SIDES = 4 };

typedef struct {
    char kind; /* f, i, u or b, as NumPy names them */
    size_t item_size;
    bool big_endian, fortran_order;
    int side_count; /* 0 if the shape is unreadable, or has too many sides */
    long long sides[LR_NPY_MAX_SIDES];
} lr_npy_header;

/* Leaves the cursor at the first item. */
bool lr_npy_read_header(lr_cursor *cursor, lr_npy_header *header, lr_error *error);
double lr_npy_item(const lr_npy_header *header, const unsigned char *items, size_t index);

#endif
