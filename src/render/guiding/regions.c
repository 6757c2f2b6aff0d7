#include "render/guiding/regions.h"
#include "base/interrupt.h"
#include "base/vec3.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = LR_GUIDE_SIDE,
    BINS = LR_GUIDE_BINS,
    VOXELS = LR_GUIDE_VOXELS,
    BITS = 5,
    FACINGS = 6,
    CHANCES = 4
};
_Static_assert(1 << BITS == VOXELS && BINS == 256, "lr_guide_sample.place is read by its bits");

/* The weight of each neighbour in a bin, and what a block's parent counts as, in leaves. */
static const float BLUR = 0.05F, PRIOR = 0.3F;
/* Following the guide spoils the even spread of the samples, so it must gain this much. */
static const double MIN_GAIN = 1.3;
/* How much longer paths live than their expected light alone would say, since a guess can be low.
 */
static const double SURVIVAL = 2;

typedef struct {
    lr_guide *guide;
    LR_ARRAY(lr_guide_region) regions;
    size_t leaf_size;
    double typical;
    float solid_angles[BINS];
    float cosine_chances[BINS]; /* of each bin, for a diffuse surface with the current facing */
    lr_error *error;
} builder;

/* A block of voxels. Sizes are powers of two. */
typedef struct {
    uint32_t first, bits[3];
} block;

/* For each bin, the integral of the squared light over it, from each of two halves of the
 * samples. One half tests what the other has learnt. */
typedef struct {
    float halves[2][BINS];
} histogram;

static void measure_bins(builder *self, uint32_t facing)
{
    for (int bin = 0; bin < BINS; bin++) {
        int column = bin % SIDE, row = bin / SIDE;
        float u = ((float)column + 0.5F) * (2.F / SIDE) - 1,
              v = ((float)row + 0.5F) * (2.F / SIDE) - 1;
        float height = 1 - fabsf(u) - fabsf(v);
        float x = height < 0 ? copysignf(1 - fabsf(v), u) : u,
              z = height < 0 ? copysignf(1 - fabsf(u), v) : v;
        float length = sqrtf(x * x + height * height + z * z);
        float cosine = (const float[]){z, -z, x, -x, height, -height}[facing] / length;
        self->solid_angles[bin] = 4.F / BINS / (length * length * length);
        /* Surfaces that lean reach a little below the horizon. */
        self->cosine_chances[bin] = self->solid_angles[bin] * fmaxf(cosine, 0.2F) / (float)LR_PI;
    }
}

/* Over an edge of the octahedral map lies the same edge, reversed. */
static int neighbour(int x, int y)
{
    if (x < 0 || x >= SIDE)
        return (SIDE - 1 - y) * SIDE + (x < 0 ? 0 : SIDE - 1);
    if (y < 0 || y >= SIDE)
        return (y < 0 ? 0 : SIDE - 1) * SIDE + SIDE - 1 - x;
    return y * SIDE + x;
}

/* Bins in Morton order, so that evenly spread numbers give evenly spread directions. */
static int bin_at(int place)
{
    int x = 0, y = 0;
    for (int bit = 0; bit < 4; bit++) {
        x |= (place >> 2 * bit & 1) << bit;
        y |= (place >> (2 * bit + 1) & 1) << bit;
    }
    return y * SIDE + x;
}

static void deal_tickets(const float *weights, double total, lr_guide_region *region)
{
    size_t dealt = 0;
    double sum = 0;
    for (int place = 0; place < BINS; place++) {
        int bin = bin_at(place);
        sum += weights[bin];
        size_t due = (size_t)fmin(sum / total * LR_GUIDE_TICKETS + 0.5, LR_GUIDE_TICKETS);
        region->counts[bin] = (uint8_t)(due - dealt < UINT8_MAX ? due - dealt : UINT8_MAX);
        memset(region->tickets + dealt, bin, region->counts[bin]);
        dealt += region->counts[bin];
    }
    /* What one very bright bin could not hold goes to any with room. */
    for (int bin = 0; dealt < LR_GUIDE_TICKETS; bin = (bin + 1) % BINS)
        if (region->counts[bin] < UINT8_MAX) {
            region->counts[bin]++;
            region->tickets[dealt++] = (uint8_t)bin;
        }
}

/* Noise is least when directions follow the root of the mean square (Rath and others,
 * "Variance-aware path guiding", 2020). Gives the sum of the weights. */
static double weigh_bins(const builder *self, const float *squares, float *weights)
{
    double total = 0;
    for (int bin = 0; bin < BINS; bin++) {
        int x = bin % SIDE, y = bin / SIDE;
        float around = squares[neighbour(x - 1, y)] + squares[neighbour(x + 1, y)] +
                       squares[neighbour(x, y - 1)] + squares[neighbour(x, y + 1)];
        weights[bin] =
            sqrtf(self->solid_angles[bin] * ((1 - 4 * BLUR) * squares[bin] + BLUR * around));
        total += weights[bin];
    }
    return total;
}

/* The mean square of a bounce's light, for each chance of following the guide. */
static void cross_validate(const builder *self, const histogram *light, double squares[CHANCES])
{
    float weights[BINS];
    for (int half = 0; half < 2; half++) {
        float scale = (float)(1 / (weigh_bins(self, light->halves[half], weights) + 1e-30));
        for (int i = 0; i < CHANCES; i++) {
            float chance = (float)i / CHANCES, sum = 0;
            for (int bin = 0; bin < BINS; bin++)
                sum += light->halves[!half][bin] * self->solid_angles[bin] /
                       ((1 - chance) * self->cosine_chances[bin] + chance * scale * weights[bin]);
            squares[i] += sum;
        }
    }
}

static lr_guide_region region_of(const builder *self, const histogram *light, bool is_known)
{
    float both[BINS], weights[BINS];
    for (int bin = 0; bin < BINS; bin++)
        both[bin] = light->halves[0][bin] + light->halves[1][bin];
    double total = weigh_bins(self, both, weights), squares[CHANCES] = {0};
    lr_guide_region region = {.worth = 1};
    if (!(total > 0 && isfinite(total)) || !is_known)
        return region;
    cross_validate(self, light, squares);
    int best = 0;
    for (int i = 1; i < CHANCES; i++)
        if (squares[i] < squares[best] && MIN_GAIN * squares[i] < squares[0])
            best = i;
    region.chance = (float)best / CHANCES;
    region.worth = (float)(SURVIVAL * total / self->typical);
    deal_tickets(weights, total, &region);
    return region;
}

static bool add_leaf(builder *self, block at, const histogram *light, bool is_known)
{
    for (uint32_t z = 0; z < 1U << at.bits[2]; z++)
        for (uint32_t y = 0; y < 1U << at.bits[1]; y++)
            for (uint32_t x = 0; x < 1U << at.bits[0]; x++)
                self->guide->voxels[at.first + (z * VOXELS + y) * VOXELS + x] =
                    (uint32_t)self->regions.count;
    return lr_keep_going(self->error) &&
           lr_array_push(&self->regions, region_of(self, light, is_known), self->error);
}

/* Moves the samples without a bit of their place to the front, and counts them. */
static size_t partition(lr_guide_sample *samples, size_t count, uint32_t bit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        lr_guide_sample sample = samples[i];
        samples[i] = samples[below];
        samples[below] = sample;
        below += !(sample.place >> bit & 1);
    }
    return below;
}

/* A block starts from what its parent learnt. */
static bool add_block(builder *self, block at, lr_guide_sample *samples, size_t count,
                      const histogram *parent, size_t parent_count)
{
    histogram light = {0};
    for (size_t i = 0; i < count; i++)
        light.halves[samples[i].place >> 31][samples[i].place % BINS] += samples[i].square;
    float prior = parent_count ? PRIOR * (float)self->leaf_size : 0,
          scale = 1 / ((float)count + prior + 1e-9F);
    for (int half = 0; half < 2; half++)
        for (int bin = 0; bin < BINS; bin++)
            light.halves[half][bin] =
                (light.halves[half][bin] + prior * parent->halves[half][bin]) * scale;

    int axis = 0;
    float longest = 0;
    for (int i = 0; i < 3; i++) {
        float length = at.bits[i] ? (float)(1U << at.bits[i]) / self->guide->scale[i] : 0;
        axis = length > longest ? i : axis;
        longest = fmaxf(longest, length);
    }
    if (count <= self->leaf_size || longest == 0)
        return add_leaf(self, at, &light, count + parent_count >= 64);
    uint32_t bit = BITS * (uint32_t)axis + --at.bits[axis];
    size_t below = partition(samples, count, bit + 8);
    block upper = at;
    upper.first += 1U << bit;
    return add_block(self, at, samples, below, &light, count) &&
           add_block(self, upper, samples + below, count - below, &light, count);
}

bool lr_build_regions(lr_guide *guide, lr_guide_sample *samples, size_t count, double typical,
                      lr_error *error)
{
    /* More samples make regions both smaller and better known. */
    builder self = {.guide = guide,
                    .leaf_size = (size_t)fmax(3 * sqrt((double)count), 256),
                    .typical = typical,
                    .error = error};

    const histogram none = {0};
    bool built = true;
    for (uint32_t facing = 0; built && facing < FACINGS; facing++) {
        measure_bins(&self, facing);
        size_t own = 0;
        for (size_t i = 0; i < count; i++) {
            lr_guide_sample sample = samples[i];
            samples[i] = samples[own];
            samples[own] = sample;
            own += (sample.place >> (3 * BITS + 8) & 7) == facing;
        }
        built = add_block(&self, (block){facing << 3 * BITS, {BITS, BITS, BITS}}, samples, own,
                          &none, 0);
        samples += own;
        count -= own;
    }
    free(guide->regions);
    guide->regions = self.regions.items;
    return built;
}
