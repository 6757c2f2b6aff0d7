#include "formula/grid.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/vec3.h"

/* A box is bounded by up to this many blocks a side. More are tighter, and slower. */
enum { BLOCKS_ACROSS = 4 };

lr_grid_def lr_grid_defaults(void)
{
    return (lr_grid_def){.max = {1, 1, 1}};
}

const lr_grid_def *lr_grid_definition(const lr_grid *grid)
{
    return &grid->def;
}

static size_t point_count(const lr_grid_def *def)
{
    return (size_t)def->size[0] * (size_t)def->size[1] * (size_t)def->size[2];
}

bool lr_grid_check_size(const long long size[3], lr_error *error)
{
    if (size[0] < 2 || size[1] < 2 || size[2] < 2)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "size must be at least 2 along each axis, got {%lld, %lld, %lld}", size[0],
                       size[1], size[2]);
    return (double)size[0] * (double)size[1] * (double)size[2] <= LR_MAX_GRID_POINTS ||
           lr_fail(error, LR_ERROR_LIMIT, "size {%lld, %lld, %lld} is past the limit of %d points",
                   size[0], size[1], size[2], LR_MAX_GRID_POINTS);
}

static bool check_grid(const lr_grid_def *def, lr_error *error)
{
    lr_vec3 min = def->min, max = def->max;
    if (!lr_grid_check_size((long long[]){def->size[0], def->size[1], def->size[2]}, error))
        return false;
    if (!def->values)
        return lr_fail(error, LR_ERROR_ARGUMENT, "values are missing");
    if (!(min.x < max.x && min.y < max.y && min.z < max.z) ||
        fmax(vec3_max_abs(min), vec3_max_abs(max)) > LR_MAX_MAGNITUDE)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "min must be below max along each axis, and both within %g, got "
                       "{%g, %g, %g} and {%g, %g, %g}",
                       LR_MAX_MAGNITUDE, min.x, min.y, min.z, max.x, max.y, max.z);
    size_t row = (size_t)def->size[0], slice = row * (size_t)def->size[1];
    for (size_t i = 0, count = point_count(def); i < count; i++)
        if (!isfinite(def->values[i]))
            return lr_fail(error, LR_ERROR_ARGUMENT,
                           "values must be finite, got %g at x = %zu, y = %zu, z = %zu (counted "
                           "from 0)",
                           def->values[i], i % row, i % slice / row, i / slice);
    return true;
}

/* Over items of `stride` floats, whose first is the least and whose last the greatest. */
static lr_extremes extremes_in(const float *items, size_t stride, const size_t size[3],
                               const size_t first[3], const size_t last[3])
{
    lr_extremes found = {INFINITY, -INFINITY};
    for (size_t z = first[2]; z <= last[2] && z < size[2]; z++)
        for (size_t y = first[1]; y <= last[1] && y < size[1]; y++)
            for (size_t x = first[0]; x <= last[0] && x < size[0]; x++) {
                const float *item = items + ((z * size[1] + y) * size[0] + x) * stride;
                found.low = item[0] < found.low ? item[0] : found.low;
                found.high = item[stride - 1] > found.high ? item[stride - 1] : found.high;
            }
    return found;
}

static bool add_level(lr_grid *grid, lr_error *error)
{
    const lr_grid_level *finer = grid->level_count ? &grid->levels[grid->level_count - 1] : NULL;
    lr_grid_level *level = &grid->levels[grid->level_count++];
    size_t size[3], count = 1;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = finer ? finer->size[axis] : (size_t)grid->def.size[axis];
        count *= level->size[axis] = (size[axis] + (finer != NULL)) / 2;
    }
    lr_extremes *block = level->blocks = lr_alloc_raw(count, sizeof *block, error);
    if (!block)
        return false;
    const float *items = finer ? (const float *)finer->blocks : grid->def.values;
    size_t reach = finer ? 1 : 2; /* two cells have three points */
    for (size_t z = 0; z < 2 * level->size[2]; z += 2) {
        if (!lr_keep_going(error))
            return false;
        for (size_t y = 0; y < 2 * level->size[1]; y += 2)
            for (size_t x = 0; x < 2 * level->size[0]; x += 2)
                *block++ = extremes_in(items, finer ? 2 : 1, size, (size_t[]){x, y, z},
                                       (size_t[]){x + reach, y + reach, z + reach});
    }
    return count == 1 || add_level(grid, error);
}

lr_extremes lr_grid_extremes(const lr_grid *grid, const uint32_t first[3], const uint32_t last[3])
{
    for (int level = 0;; level++) {
        size_t from[3], to[3];
        bool few = true;
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = first[axis] >> (level + 1);
            to[axis] = last[axis] >> (level + 1);
            few = few && to[axis] < from[axis] + BLOCKS_ACROSS;
        }
        if (few || level == grid->level_count - 1)
            return extremes_in((const float *)grid->levels[level].blocks, 2,
                               grid->levels[level].size, from, to);
    }
}

static void clear_grid(void *self)
{
    lr_grid *grid = self;
    free((void *)grid->def.values);
    for (int i = 0; i < grid->level_count; i++)
        free(grid->levels[i].blocks);
}

lr_grid *lr_grid_adopt(const lr_grid_def *def, lr_error *error)
{
    lr_grid *grid =
        check_grid(def, error) ? lr_handle_create(sizeof *grid, clear_grid, error) : NULL;
    if (!grid) {
        free((void *)def->values);
        return NULL;
    }
    grid->def = *def;
    lr_key_add_value(&grid->key, def->size);
    lr_key_add(&grid->key, def->values, point_count(def) * sizeof *def->values);
    if (add_level(grid, error))
        return grid;
    lr_release(grid);
    return NULL;
}

lr_grid *lr_grid_create(const lr_grid_def *def, lr_error *error)
{
    if (!lr_grid_check_size((long long[]){def->size[0], def->size[1], def->size[2]}, error))
        return NULL;
    lr_grid_def copy = *def;
    if (def->values)
        copy.values = lr_duplicate(def->values, point_count(def), sizeof *def->values, error);
    return def->values && !copy.values ? NULL : lr_grid_adopt(&copy, error);
}
