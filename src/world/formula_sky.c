/* A sun can be far smaller than a cell of the grid. So the sky is first looked at in blocks, and
 * those in which interval arithmetic allows something bright are then sampled finely. The result
 * only steers samples: what it misses is still found by bounces. */
#include "world/formula_sky.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vec3.h"

enum { COLUMNS = LR_FORMULA_SKY_COLUMNS, ROWS = LR_FORMULA_SKY_ROWS };
enum { BLOCK = 8, BLOCK_COLUMNS = COLUMNS / BLOCK, BLOCK_ROWS = ROWS / BLOCK };
/* A cell gets up to FINEST by FINEST samples, as far as the budget goes. */
enum { FINEST = 8, SAMPLE_BUDGET = 1 << 20, MAX_POINTS = BLOCK * FINEST * FINEST };
_Static_assert((int)BLOCK_COLUMNS <= (int)MAX_POINTS, "a row of blocks is evaluated at once");

/* Bright is this many times the mean. A sky is sampled if its mean square is as many times the
 * square of its mean; one that is even above the horizon and black below has 2. */
static const double CONTRAST = 4;

typedef struct {
    const lr_formula *formula;
    /* Of each block: the brightness at its middle, and a bound on that of all of it. */
    float middle[BLOCK_ROWS][BLOCK_COLUMNS], highest[BLOCK_ROWS][BLOCK_COLUMNS];
    float direction[3][MAX_POINTS], direction_high[3][MAX_POINTS];
    float color[3][MAX_POINTS], color_high[3][MAX_POINTS];
} survey;

/* A direction is the product, by component, of a factor for its column and one for its row. */
static lr_vec3 column_factor(double column)
{
    double around = 2 * LR_PI * (column / COLUMNS - 0.5);
    return (lr_vec3){sin(around), 1, -cos(around)};
}

static lr_vec3 row_factor(double row)
{
    double tilt = LR_PI * row / ROWS;
    return (lr_vec3){sin(tilt), cos(tilt), sin(tilt)};
}

/* The share of the sphere that one cell of a row covers. */
static double cell_share(double row)
{
    return LR_PI / 2 * sin(LR_PI * row / ROWS) / (COLUMNS * ROWS);
}

static void set_point(float (*columns)[MAX_POINTS], size_t index, lr_vec3 point)
{
    columns[0][index] = (float)point.x;
    columns[1][index] = (float)point.y;
    columns[2][index] = (float)point.z;
}

/* As the kernel sees it: a NaN counts as 0. */
static float brightness(const survey *self, float (*color)[MAX_POINTS], size_t index)
{
    size_t channels = lr_formula_output_count(self->formula);
    float sum = 0;
    for (size_t i = 0; i < channels; i++)
        sum += color[i][index] > 0 ? fminf(color[i][index], (float)LR_MAX_MAGNITUDE) : 0;
    return sum / (float)channels;
}

static void evaluate(survey *self, size_t count)
{
    const float *inputs[LR_INPUT_COUNT] = {self->direction[0], self->direction[1],
                                           self->direction[2]};
    float *outputs[] = {self->color[0], self->color[1], self->color[2]};
    lr_formula_evaluate(self->formula, inputs, outputs, count);
}

/* No block crosses a plane of the axes, so its corners bound its directions. */
static void look_at_blocks(survey *self, int row, const lr_vec3 *edges)
{
    lr_vec3 top = row_factor(BLOCK * row), bottom = row_factor(BLOCK * (row + 1));
    for (size_t i = 0; i < BLOCK_COLUMNS; i++) {
        lr_bounds box = bounds_empty();
        for (size_t corner = 0; corner < 4; corner++)
            box =
                bounds_with_point(box, vec3_mul(edges[i + corner % 2], corner / 2 ? top : bottom));
        set_point(self->direction, i, box.min);
        set_point(self->direction_high, i, box.max);
    }
    lr_intervals inputs[LR_INPUT_COUNT] = {0}, outputs[3];
    for (int i = 0; i < 3; i++) {
        inputs[i] = (lr_intervals){self->direction[i], self->direction_high[i], NULL};
        outputs[i] = (lr_intervals){self->color[i], self->color_high[i], NULL};
    }
    lr_formula_bound(self->formula, inputs, outputs, BLOCK_COLUMNS);
    for (size_t i = 0; i < BLOCK_COLUMNS; i++) {
        self->highest[row][i] = brightness(self, self->color_high, i);
        lr_vec3 sum = vec3_mul(vec3_add(edges[i], edges[i + 1]), vec3_add(top, bottom));
        set_point(self->direction, i, vec3_normalize(sum));
    }
    evaluate(self, BLOCK_COLUMNS);
    for (size_t i = 0; i < BLOCK_COLUMNS; i++)
        self->middle[row][i] = brightness(self, self->color, i);
}

/* Gives the mean brightness, as far as the blocks' middles show it. */
static double look_at_all_blocks(survey *self)
{
    lr_vec3 edges[BLOCK_COLUMNS + 1];
    for (int i = 0; i <= BLOCK_COLUMNS; i++)
        edges[i] = column_factor(BLOCK * i);
    double mean = 0;
    for (int row = 0; row < BLOCK_ROWS; row++) {
        look_at_blocks(self, row, edges);
        double share = BLOCK * BLOCK * cell_share(BLOCK * (row + 0.5));
        for (int i = 0; i < BLOCK_COLUMNS; i++)
            mean += share * self->middle[row][i];
    }
    return mean;
}

/* Sets the cells of one block, each from `side` by `side` samples. */
static void sample_block(survey *self, int top, int left, int side, float (*cells)[COLUMNS])
{
    lr_vec3 levels[BLOCK * FINEST];
    for (int i = 0; i < BLOCK * side; i++)
        levels[i] = column_factor(left + (i + 0.5) / side);
    int rows_at_once = MAX_POINTS / (BLOCK * side), rows = BLOCK * side;
    for (int first = 0; first < rows; first += rows_at_once) {
        int end = first + rows_at_once < rows ? first + rows_at_once : rows;
        size_t count = 0;
        for (int y = first; y < end; y++) {
            lr_vec3 tilt = row_factor(top + (y + 0.5) / side);
            for (int x = 0; x < BLOCK * side; x++)
                set_point(self->direction, count++, vec3_mul(levels[x], tilt));
        }
        evaluate(self, count);
        count = 0;
        for (int y = first; y < end; y++)
            for (int x = 0; x < BLOCK * side; x++)
                cells[top + y / side][left + x / side] +=
                    brightness(self, self->color, count++) / (float)(side * side);
    }
}

static bool fill_cells(survey *self, double bright, int side, lr_effort effort,
                       float (*cells)[COLUMNS], lr_error *error)
{
    for (int row = 0; row < BLOCK_ROWS; row++)
        for (int column = 0; column < BLOCK_COLUMNS; column++) {
            if (lr_cancelled(effort.cancel))
                return lr_fail_cancelled(error);
            if (self->highest[row][column] > bright) {
                sample_block(self, BLOCK * row, BLOCK * column, side, cells);
                continue;
            }
            for (int i = 0; i < BLOCK * BLOCK; i++)
                cells[BLOCK * row + i / BLOCK][BLOCK * column + i % BLOCK] =
                    self->middle[row][column];
        }
    return true;
}

/* Gives the mean, or 0 if the sky is too even to be sampled. */
static double mean_if_uneven(float (*cells)[COLUMNS])
{
    double mean = 0, mean_square = 0;
    for (int row = 0; row < ROWS; row++) {
        double share = cell_share(row + 0.5);
        for (int i = 0; i < COLUMNS; i++) {
            mean += share * cells[row][i];
            mean_square += share * cells[row][i] * cells[row][i];
        }
    }
    return mean_square > CONTRAST * mean * mean ? mean : 0;
}

static void raise_to(float *cell, float least)
{
    *cell = *cell < least ? least : *cell;
}

/* The samples can miss the sliver of a sun that reaches into a cell, and it would give fireflies.
 * So each cell gets a share of its neighbours' brightness, and of the mean. */
static void spread_brightness(float (*cells)[COLUMNS], double mean)
{
    const float share = 1.F / 16;
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < COLUMNS; i++) {
            raise_to(&cells[row][i], share * (float)mean);
            if (cells[row][i] <= CONTRAST * mean)
                continue;
            for (int y = row - (row > 0); y <= row + (row < ROWS - 1); y++)
                for (int x = i + COLUMNS - 1; x <= i + COLUMNS + 1; x++)
                    raise_to(&cells[y][x % COLUMNS], share * cells[row][i]);
        }
}

static bool survey_sky(survey *self, lr_effort effort, float **result, lr_error *error)
{
    double bright = CONTRAST * look_at_all_blocks(self), bright_cells = 0;
    for (int row = 0; row < BLOCK_ROWS; row++)
        for (int i = 0; i < BLOCK_COLUMNS; i++)
            bright_cells += self->highest[row][i] > bright ? BLOCK * BLOCK : 0;
    if (bright_cells == 0)
        return true;
    int side = (int)fmin(sqrt(SAMPLE_BUDGET / bright_cells), FINEST);
    float(*cells)[COLUMNS] = lr_alloc(ROWS, sizeof *cells, error);
    bool filled = cells && fill_cells(self, bright, side, effort, cells, error);
    double mean = filled ? mean_if_uneven(cells) : 0;
    if (mean > 0) {
        spread_brightness(cells, mean);
        *result = cells[0];
    } else {
        free(cells);
    }
    return filled;
}

bool lr_survey_formula_sky(const lr_formula *formula, lr_effort effort, float **cells,
                           lr_error *error)
{
    *cells = NULL;
    survey *self = lr_alloc_raw(1, sizeof *self, error);
    if (!self)
        return false;
    self->formula = formula;
    bool surveyed = survey_sky(self, effort, cells, error);
    free(self);
    return surveyed;
}
