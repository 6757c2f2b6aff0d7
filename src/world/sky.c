/* Where the background is bright, so that light sampling can aim there. A smooth sky is not
 * sampled: its shadow rays would cost more than they save. */
#include "world/sky.h"

#include "base/vec3.h"
#include "image/image.h"
#include "world/daylight.h"
#include "world/formula_sky.h"

enum { MAX_COLUMNS = LR_FORMULA_SKY_COLUMNS, MAX_ROWS = LR_FORMULA_SKY_ROWS, MIN_CELLS = 32 };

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

static double bitmap_cell(const void *source, const lr_sky_density *grid, uint32_t column,
                          uint32_t row)
{
    const lr_bitmap *bitmap = source;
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

static double surveyed_cell(const void *source, const lr_sky_density *grid, uint32_t column,
                            uint32_t row)
{
    return ((const float *)source)[(size_t)row * grid->columns + column];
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

typedef double cell_brightness(const void *source, const lr_sky_density *grid, uint32_t column,
                               uint32_t row);

static density_block *create_density(uint32_t columns, uint32_t row_count,
                                     cell_brightness *brightness, const void *source,
                                     lr_error *error)
{
    size_t count = row_count + 1 + (size_t)row_count * (columns + 1);
    density_block *block = lr_handle_create(sizeof *block + count * sizeof(float), NULL, error);
    if (!block)
        return NULL;
    lr_sky_density *grid = &block->grid;
    *grid = (lr_sky_density){columns, row_count, block->sums, block->sums + row_count + 1, block};
    double cells[MAX_COLUMNS], rows[MAX_ROWS];
    for (uint32_t row = 0; row < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++)
            cells[column] = brightness(source, grid, column, row);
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
        density_block *made =
            create_density(grid_size(bitmap->width, MAX_COLUMNS),
                           grid_size(bitmap->height, MAX_ROWS), bitmap_cell, bitmap, self->error);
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

static bool add_formula_density(lr_builder *self, const lr_formula *formula)
{
    float *cells;
    if (!lr_survey_formula_sky(formula, self->effort, &cells, self->error))
        return false;
    if (!cells)
        return true;
    density_block *made = create_density(MAX_COLUMNS, MAX_ROWS, surveyed_cell, cells, self->error);
    free(cells);
    if (made)
        self->world->sky_density = made->grid;
    return made != NULL;
}

bool lr_measure_sky(lr_builder *self)
{
    const lr_sky *sky = &self->shot->sky;
    if (sky->strength == 0)
        return true;
    if (sky->kind == LR_BACKGROUND_SKY)
        return lr_add_daylight(self);
    if (sky->kind == LR_BACKGROUND_FORMULA)
        return add_formula_density(self, sky->formula);
    return add_image_density(self, self->shot->material_table.maps.bitmaps.items[sky->bitmap]);
}
