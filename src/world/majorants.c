#include "world/majorants.h"

#include "base/vec3.h"

#include <float.h>

enum { MAX_SIDE = 256, MAX_SKIP = 12 };
/* Blocks of cells are bounded first, since many are empty or even. */
enum { BLOCK = 4, BLOCK_CELLS = BLOCK * BLOCK * BLOCK };

/* Boxes on their way through the interval interpreter. */
typedef struct {
    size_t count;
    uint32_t first[BLOCK_CELLS][3];                  /* cell */
    float low[4][BLOCK_CELLS], high[4][BLOCK_CELLS]; /* x, y, z and the density */
    uint32_t nan[BLOCK_CELLS];
} box_list;

static void add_box(const lr_majorant_grid *grid, box_list *list, const uint32_t first[3], int side)
{
    for (int axis = 0; axis < 3; axis++) {
        double from = (double)first[axis] - LR_CELL_OVERLAP, to = from + side + 2 * LR_CELL_OVERLAP;
        list->first[list->count][axis] = first[axis];
        list->low[axis][list->count] = (float)(grid->corner[axis] + from * grid->cell[axis]);
        list->high[axis][list->count] = (float)(grid->corner[axis] + to * grid->cell[axis]);
    }
    list->count++;
}

static void bound_boxes(const lr_majorant_grid *grid, box_list *list)
{
    lr_intervals columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = (lr_intervals){list->low[i], list->high[i], i == 3 ? list->nan : NULL};
    lr_formula_bound(grid->density, columns, &columns[3], list->count);
    for (size_t i = 0; i < list->count; i++) {
        float *high = &list->high[3][i];
        *high = list->nan[i] == LR_NAN_EVERYWHERE || *high < FLT_MIN ? 0 : fminf(*high, FLT_MAX);
    }
}

static float *cell_at(lr_majorant_grid *grid, const uint32_t at[3])
{
    return &grid->bounds[at[0] + grid->size[0] * (at[1] + grid->size[1] * at[2])];
}

static void fill_block(lr_majorant_grid *grid, const uint32_t first[3], float low, float high)
{
    bool is_even = high == 0 || low > 0.9F * high;
    box_list cells;
    cells.count = 0;
    for (uint32_t i = 0; i < BLOCK_CELLS; i++) {
        uint32_t at[3] = {first[0] + i % BLOCK, first[1] + i / BLOCK % BLOCK,
                          first[2] + i / (BLOCK * BLOCK)};
        if (is_even)
            *cell_at(grid, at) = high;
        else
            add_box(grid, &cells, at, 1);
    }
    bound_boxes(grid, &cells);
    for (size_t i = 0; i < cells.count; i++)
        *cell_at(grid, cells.first[i]) = fminf(cells.high[3][i], high);
}

_Static_assert(MAX_SIDE / BLOCK <= BLOCK_CELLS, "a row of blocks is one list");

static bool fill_grid(lr_builder *self, lr_majorant_grid *grid)
{
    for (uint32_t z = 0; z < grid->size[2]; z += BLOCK) {
        for (uint32_t y = 0; y < grid->size[1]; y += BLOCK) {
            if (!lr_builder_goes_on(self))
                return false;
            box_list row;
            row.count = 0;
            for (uint32_t x = 0; x < grid->size[0]; x += BLOCK)
                add_box(grid, &row, (uint32_t[]){x, y, z}, BLOCK);
            bound_boxes(grid, &row);
            for (size_t i = 0; i < row.count; i++)
                fill_block(grid, row.first[i], row.low[3][i], row.high[3][i]);
        }
    }
    return true;
}

/* One axis of the distance, in the maximum norm, to the nearest cell that is not empty. Empty cells
 * hold minus the distance so far. */
static void spread_distances(float *line, size_t stride, int count)
{
    int before[MAX_SIDE];
    for (int i = 0; i < count; i++)
        before[i] = line[i * stride] > 0 ? 0 : (int)-line[i * stride];
    for (int i = 0; i < count; i++) {
        int least = before[i];
        for (int step = 1; step < least; step++) {
            int left = i >= step ? before[i - step] : least;
            int right = i + step < count ? before[i + step] : least;
            int nearer = left < right ? left : right;
            least = nearer >= least ? least : nearer > step ? nearer : step;
        }
        if (before[i])
            line[i * stride] = (float)-least;
    }
}

static void mark_empty_space(lr_majorant_grid *grid, size_t cells)
{
    for (size_t i = 0; i < cells; i++)
        grid->bounds[i] = grid->bounds[i] > 0 ? grid->bounds[i] : -MAX_SKIP;
    for (size_t axis = 0, stride = 1; axis < 3; stride *= grid->size[axis++])
        for (size_t slab = 0; slab < cells; slab += stride * grid->size[axis])
            for (size_t i = 0; i < stride; i++)
                spread_distances(grid->bounds + slab + i, stride, (int)grid->size[axis]);
    for (size_t i = 0; i < cells; i++)
        grid->bounds[i] += grid->bounds[i] < 0;
}

const lr_majorant_grid *lr_bound_density(lr_builder *self, const lr_formula *density, lr_bounds box,
                                         double cells)
{
    /* Rounding may put the shape a little outside its bounds. */
    double margin = 1e-4 * vec3_max_abs(vec3_sub(box.max, box.min)) + 1e-6 * vec3_max_abs(box.min);
    lr_vec3 corner = vec3_sub(box.min, vec3_splat(margin));
    lr_vec3 span = vec3_add(vec3_sub(box.max, corner), vec3_splat(margin + FLT_MIN));
    double spans[3] = {span.x, span.y, span.z}, side = cbrt(span.x * span.y * span.z / cells);
    lr_majorant_grid head = {.density = density};
    vec3_to_floats(corner, head.corner);
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        double blocks = fmax(1, round(fmin(spans[axis] / side, MAX_SIDE) / BLOCK));
        head.size[axis] = BLOCK * (uint32_t)blocks;
        head.cell[axis] = (float)(spans[axis] / head.size[axis]);
        count *= head.size[axis];
    }
    lr_majorant_grid *grid = lr_builder_alloc(self, 1, sizeof head + count * sizeof(float));
    if (!grid)
        return NULL;
    *grid = head;
    if (!fill_grid(self, grid))
        return NULL;
    mark_empty_space(grid, count);
    return grid;
}
