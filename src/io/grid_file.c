/* Grids from .npy files. The array's last index is x, so that in C order x runs fastest. */
#include "base/interrupt.h"
#include "formula/grid.h"
#include "io/file.h"
#include "io/npy_array.h"

#include <float.h>
#include <math.h>

static bool read_values(const lr_npy_header *header, const unsigned char *items, float *values,
                        lr_error *error)
{
    size_t nz = (size_t)header->sides[0], ny = (size_t)header->sides[1];
    size_t nx = (size_t)header->sides[2];
    for (size_t row = 0; row < nz * ny; row++) {
        if (!lr_keep_going(error))
            return false;
        for (size_t x = 0; x < nx; x++) {
            size_t index =
                header->fortran_order ? (x * ny + row % ny) * nz + row / ny : row * nx + x;
            double item = lr_npy_item(header, items, index);
            *values++ = (float)(fabs(item) > FLT_MAX ? copysign(INFINITY, item) : item);
        }
    }
    return true;
}

static lr_grid *decode(const lr_buffer *file, lr_grid_def def, lr_error *error)
{
    lr_cursor cursor = {file->bytes, file->bytes + file->size};
    lr_npy_header header;
    if (!lr_npy_read_header(&cursor, &header, error))
        return NULL;
    if (header.side_count != 3) {
        lr_set_error(error, LR_ERROR_FORMAT, "the array's shape must be (nz, ny, nx)");
        return NULL;
    }
    const long long size[3] = {header.sides[2], header.sides[1], header.sides[0]};
    if (!lr_grid_check_size(size, error))
        return NULL;
    size_t count = (size_t)(size[0] * size[1] * size[2]);
    float *values = lr_cursor_require(&cursor, count * header.item_size, error)
                        ? lr_alloc_raw(count, sizeof *values, error)
                        : NULL;
    if (!values || !read_values(&header, cursor.next, values, error)) {
        free(values);
        return NULL;
    }
    for (int axis = 0; axis < 3; axis++)
        def.size[axis] = (int)size[axis];
    def.values = values;
    return lr_grid_adopt(&def, error);
}

lr_grid *lr_grid_load(const char *path, lr_vec3 min, lr_vec3 max, lr_error *error)
{
    lr_buffer file;
    if (!lr_read_file(path, &file, error))
        return NULL;
    lr_grid *grid = decode(&file, (lr_grid_def){.min = min, .max = max}, error);
    lr_buffer_free(&file);
    if (!grid)
        lr_prefix_error(error, "%s: ", path);
    return grid;
}
