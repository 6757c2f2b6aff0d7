#include "render/caustics/aim.h"
#include "base/hash.h"

enum { LEAF_SAMPLES = 32, MAX_LEVELS = 18 };
typedef struct {
    lr_aim *aim;
    bool by_count;
    lr_error *error;
    bool failed;
} builder;

typedef enum { BY_SOURCE, BY_U, BY_V } sort_key;

/* Moves the samples below a bound to the front, and counts them. */
static size_t partition(lr_aim_sample *samples, size_t count, sort_key key, float bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        lr_aim_sample sample = samples[i];
        if ((key == BY_U ? sample.u : key == BY_V ? sample.v : (float)sample.source) < bound) {
            samples[i] = samples[below];
            samples[below++] = sample;
        }
    }
    return below;
}

/* Noise is least when photons follow the root of the mean square. Gives the cell's mass. */
static double add_cell(builder *self, lr_aim_cell cell, lr_aim_sample *samples, size_t count,
                       int level)
{
    if (count <= LEAF_SAMPLES || level == MAX_LEVELS) {
        for (size_t i = 0; i < count; i++)
            cell.mass += samples[i].square;
        cell.mass = self->by_count ? (double)count : cell.size * sqrt(cell.mass);
        self->failed |= !lr_array_push(self->aim, cell, self->error);
        return cell.mass;
    }
    float half = cell.size / 2;
    size_t middle = partition(samples, count, BY_V, cell.v + half);
    size_t starts[] = {0, partition(samples, middle, BY_U, cell.u + half), middle,
                       middle + partition(samples + middle, count - middle, BY_U, cell.u + half),
                       count};
    size_t leaves[4], leaf_count = 0;
    double mass = 0;
    for (int i = 0; i < 4; i++) {
        lr_aim_cell child = {
            cell.u + (i & 1 ? half : 0), cell.v + (i & 2 ? half : 0), half, cell.source, 0, 0};
        size_t before = self->aim->count;
        mass += add_cell(self, child, samples + starts[i], starts[i + 1] - starts[i], level + 1);
        if (self->aim->count == before + 1)
            leaves[leaf_count++] = before;
    }
    /* A leaf may be empty by chance, the more likely the fewer samples its siblings have. */
    double least = mass / 4 * (0.02 + fmin(0.3, 12.0 / (double)count));
    for (size_t i = 0; i < leaf_count; i++)
        self->aim->items[leaves[i]].mass = fmax(self->aim->items[leaves[i]].mass, least);
    return mass;
}

bool lr_learn_aim(lr_aim *aim, lr_aim_sample *samples, size_t count, size_t source_count,
                  bool by_count, double exploring, lr_error *error)
{
    builder self = {aim, by_count, error, false};
    aim->count = 0;
    for (uint32_t source = 0; source < source_count; source++) {
        size_t own = partition(samples, count, BY_SOURCE, (float)source + 1);
        add_cell(&self, (lr_aim_cell){.size = 1, .source = source}, samples, own, 0);
        samples += own;
        count -= own;
    }
    double total = 0, before = 0;
    for (size_t i = 0; i < aim->count; i++)
        total += aim->items[i].mass;
    bool has_learnt = total > 0 && isfinite(total);
    for (size_t i = 0; i < aim->count; i++) {
        lr_aim_cell *cell = &aim->items[i];
        double even = (double)cell->size * cell->size / (double)source_count;
        cell->mass = has_learnt ? (1 - exploring) * cell->mass / total + exploring * even : even;
        cell->mass_before = before;
        before += cell->mass;
    }
    return !self.failed;
}

static double fraction(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

void lr_fill_launches(const lr_aim *aim, const lr_photon_sources *sources, uint64_t seed,
                      size_t first, size_t count, size_t total, lr_launch *launches)
{
    const float below_one = 1 - 0x1p-24F;
    const uint64_t v_shift = lr_mix64(seed + 1), pick_shift = lr_mix64(seed + 2);
    const lr_aim_cell *cell = aim->items, *last = aim->items + aim->count - 1;
    double step = 1 / (double)total, shift = fraction(lr_mix64(seed));
    for (size_t i = first; i < first + count; i++) {
        double place = ((double)i + shift) * step;
        while (cell < last && cell[1].mass_before <= place)
            cell++;
        /* Within a cell, a golden-ratio lattice. */
        double inverse = 1 / cell->mass;
        float u = cell->u + cell->size * (float)((place - cell->mass_before) * inverse);
        float v = cell->v + cell->size * (float)fraction(i * 0x9e3779b97f4a7c15U + v_shift);
        lr_launch *launch = &launches[i - first];
        *launch = (lr_launch){.u = u < below_one ? u : below_one,
                              .v = v < below_one ? v : below_one,
                              .weight = (float)(cell->size * cell->size * inverse * step),
                              .source = cell->source};
        lr_pick_emitter(sources, fraction(i * 0x6a09e667f3bcc909U + pick_shift), launch);
    }
}
