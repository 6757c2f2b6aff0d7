/* Where an image background is bright, so that light sampling can aim there. A gradient is not
 * sampled: under a smooth sky, shadow rays cost more than they save. */
#include "world/sky.h"

#include "base/vec3.h"
#include "image/image.h"
#include "world/daylight.h"

enum { MAX_COLUMNS = 1024, MAX_ROWS = 512, MIN_CELLS = 32 };

/* Squaring is near enough to the sRGB curve for steering samples. */
static float texel_brightness(const lr_bitmap *bitmap, size_t index)
{
    float sum = 0;
    for (size_t i = 4 * index; i < 4 * index + 3; i++) {
        if (bitmap->format == LR_TEXELS_F32) {
            sum += ((const float *)bitmap->texels)[i];
            continue;
        }
        float level = bitmap->format == LR_TEXELS_U8
                          ? (float)((const uint8_t *)bitmap->texels)[i] / UINT8_MAX
                          : (float)((const uint16_t *)bitmap->texels)[i] / UINT16_MAX;
        sum += level * level;
    }
    return sum;
}

static uint32_t grid_size(int texels, uint32_t most)
{
    uint32_t size = MIN_CELLS;
    while (size < (uint32_t)texels && size < most)
        size *= 2;
    return size;
}

/* The texels that bilinear filtering reaches from a cell: first, and one past the last. */
static void texel_span(uint32_t cell, uint32_t cells, int texels, int span[2])
{
    span[0] = (int)floor((double)cell * texels / cells - 0.5);
    span[1] = (int)ceil((double)(cell + 1) * texels / cells + 0.5);
}

static double cell_brightness(const lr_bitmap *bitmap, const lr_sky_density *grid, uint32_t column,
                              uint32_t row)
{
    int xs[2], ys[2];
    texel_span(column, grid->columns, bitmap->width, xs);
    texel_span(row, grid->rows, bitmap->height, ys);
    ys[0] += ys[0] < 0;
    ys[1] -= ys[1] > bitmap->height;
    double sum = 0;
    for (int y = ys[0]; y < ys[1]; y++)
        for (int x = xs[0]; x < xs[1]; x++) {
            int wrapped = x < 0 ? bitmap->width - 1 : x < bitmap->width ? x : 0;
            sum += texel_brightness(bitmap, (size_t)y * (size_t)bitmap->width + (size_t)wrapped);
        }
    return sum / ((xs[1] - xs[0]) * (ys[1] - ys[0]));
}

/* Turns `count` weights into count + 1 running sums from 0 to 1, and returns their total. */
static double accumulate(const double *weights, uint32_t count, float *sums)
{
    double total = 0, running = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    for (uint32_t i = 0; i < count; i++) {
        sums[i] = (float)(total > 0 ? running / total : (double)i / count);
        running += weights[i];
    }
    sums[count] = 1;
    return total;
}

/* The handle that owns a density's sums. */
typedef struct {
    lr_handle handle;
    lr_sky_density grid;
    float sums[];
} density_block;

static density_block *create_density(uint32_t columns, uint32_t rows, lr_error *error)
{
    size_t count = rows + 1 + (size_t)rows * (columns + 1);
    density_block *block = lr_handle_create(sizeof *block + count * sizeof(float), NULL, error);
    if (block)
        block->grid = (lr_sky_density){columns, rows, block->sums, block->sums + rows + 1, block};
    return block;
}

static density_block *measure_bitmap(const lr_builder *self, const lr_bitmap *bitmap)
{
    density_block *block = create_density(grid_size(bitmap->width, MAX_COLUMNS),
                                          grid_size(bitmap->height, MAX_ROWS), self->error);
    if (!block)
        return NULL;
    lr_sky_density *grid = &block->grid;
    double cells[MAX_COLUMNS], rows[MAX_ROWS];
    for (uint32_t row = 0; row < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++)
            cells[column] = cell_brightness(bitmap, grid, column, row);
        rows[row] =
            accumulate(cells, grid->columns, grid->across + (size_t)row * (grid->columns + 1)) *
            sin(LR_PI * (row + 0.5) / grid->rows);
    }
    accumulate(rows, grid->rows, grid->down);
    return block;
}

/* The density stays with the bitmap, for later renders. */
static bool add_image_density(lr_builder *self, lr_bitmap *bitmap)
{
    void *kept = atomic_load(&bitmap->sky_density);
    if (!kept) {
        density_block *made = measure_bitmap(self, bitmap);
        if (!made)
            return false;
        if (atomic_compare_exchange_strong(&bitmap->sky_density, &kept, made))
            kept = made;
        else
            lr_release(made); /* another render was first */
    }
    self->world->sky_density = ((density_block *)lr_retain(kept))->grid;
    return true;
}

bool lr_measure_sky(lr_builder *self)
{
    const lr_sky *sky = &self->shot->sky;
    if (sky->strength == 0)
        return true;
    if (sky->kind == LR_BACKGROUND_SKY)
        return lr_add_daylight(self);
    return add_image_density(self, self->shot->material_table.maps.bitmaps.items[sky->bitmap]);
}
