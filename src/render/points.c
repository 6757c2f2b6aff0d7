/* Every column holds Sobol's first two dimensions, Owen-scrambled by hashes (Burley, "Practical
 * hash-based Owen scrambling", 2020). Where Burley shuffles each column at random, here its order
 * is searched for, so that it also lies evenly beside the columns before it: a pixel that is half
 * sphere then sends evenly spread bounces from each half. */
#include "render/points.h"

#include "base/hash.h"

enum { MAX_CANDIDATES = 32 };
/* How much a dimension weighs in the search, and a column against the one before it. Noise hardly
 * changes over a wide range of both. */
static const float DIMENSION_WEIGHT = 0.25F, COLUMN_DECAY = 0.7F;

typedef struct {
    uint32_t sobol[LR_POINT_ROWS][2]; /* with their bits reversed */
    float closeness[LR_POINT_ROWS];   /* of each Sobol point to the first */
    float crowding[LR_POINT_ROWS];    /* the same for each row, over the columns so far */
    uint32_t order[LR_POINT_ROWS];
} search;

static uint32_t reversed(uint32_t x)
{
    x = __builtin_bswap32(x);
    x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
    x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
    return (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
}

/* Pascal's triangle modulo 2. */
static uint32_t second_dimension(uint32_t x)
{
    x ^= x >> 1 & 0x55555555U;
    x ^= x >> 2 & 0x33333333U;
    x ^= x >> 4 & 0x0f0f0f0fU;
    return x ^ (x >> 8 & 0x00ff00ffU);
}

/* Each bit is flipped by a hash of the bits below it, which is Owen's scramble in reverse order. */
static uint32_t scramble(uint32_t x, uint32_t seed)
{
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
}

/* How alike a function with edges tends to be at two points, by the first digit in which they
 * differ. Summed over a net, its product over dimensions predicts the variance. */
static float closeness_of(uint32_t digits)
{
    return 1 + DIMENSION_WEIGHT * (2 - (digits ? 3.F / (float)(digits & -digits) : 0));
}

/* Rows from `half` on repeat the order of those before, moved by the least crowding offset. */
static void double_order(search *self, uint32_t half)
{
    uint32_t best = 0;
    float least = 0;
    for (uint32_t i = 0; i < half && i < MAX_CANDIDATES; i++) {
        uint32_t offset = half | (i * 0x9e3779b9U & (half - 1));
        float sum = 0;
        for (uint32_t row = 0; row < half; row++)
            sum += self->crowding[half + row] * self->closeness[self->order[row] ^ offset];
        if (!i || sum < least) {
            best = offset;
            least = sum;
        }
    }
    for (uint32_t row = 0; row < half; row++)
        self->order[half + row] = self->order[row] ^ best;
}

static void fill_column(search *self, uint32_t rows, float weight, uint64_t seed,
                        lr_point_column *column)
{
    self->order[0] = 0;
    for (uint32_t half = 1; half < rows; half *= 2)
        double_order(self, half);
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t *point = self->sobol[self->order[row]];
        column->rows[row][0] = reversed(scramble(point[0], (uint32_t)seed));
        column->rows[row][1] = reversed(scramble(point[1], (uint32_t)(seed >> 32)));
        self->crowding[row] *= 1 + weight * (self->closeness[self->order[row]] - 1);
    }
}

lr_point_column *lr_spread_points(uint64_t seed, uint32_t end, lr_error *error)
{
    lr_point_column *columns = lr_alloc_raw(LR_POINT_COLUMNS, sizeof *columns, error);
    search *self = columns ? lr_alloc_raw(1, sizeof *self, error) : NULL;
    if (!self) {
        free(columns);
        return NULL;
    }
    uint32_t rows = 1;
    while (rows < end && rows < LR_POINT_ROWS)
        rows *= 2;
    for (uint32_t row = 0; row < rows; row++) {
        self->sobol[row][0] = row;
        self->sobol[row][1] = second_dimension(row);
        self->closeness[row] = closeness_of(row) * closeness_of(self->sobol[row][1]);
        self->crowding[row] = 1;
    }
    float weight = 1;
    for (uint32_t i = 0; i < LR_POINT_COLUMNS; i++) {
        fill_column(self, rows, weight, lr_mix64(seed + i), &columns[i]);
        weight *= COLUMN_DECAY;
    }
    free(self);
    return columns;
}
