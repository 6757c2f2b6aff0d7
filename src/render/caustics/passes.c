#include "render/caustics/passes.h"
#include "base/hash.h"
#include "render/caustics/photon_map.h"
#include "render/caustics/plan.h"
#include "render/workers.h"

/* A pass holds this many photons for each pixel: the first, and the longest. */
enum { FIRST_PHOTONS = 4, MOST_PHOTONS = 64 };
/* And it spans this many samples. A pixel's rays trace faster the more of them go together. */
enum { MIN_LENGTH = 4, MAX_FIRST_LENGTH = 32, MAX_LENGTH = 256 };
enum { WAVE_UNITS = 32, MIN_PHOTONS = 4096 };
/* Bounds a map's memory. */
static const double MAX_PHOTONS = 3e6;

typedef struct {
    uint32_t begin, end;
} pass;

struct lr_photon_passes {
    lr_job *job;
    lr_photon_plan plan;
    lr_context context;
    double per_sample; /* photons for one sample of every pixel */
    uint32_t first_length, max_length;
    lr_caustics for_surveys; /* with an empty map */
    pass ready;
    /* The wave in progress. */
    uint64_t seed;
    size_t photons, first_unit;
    lr_photon_bins bins[WAVE_UNITS];
};

/* The longest power of two, from MIN_LENGTH to `longest`, that needs at most so many photons. */
static uint32_t length_for(const lr_photon_passes *self, double per_pixel, uint32_t longest)
{
    double photons = fmin(per_pixel * (double)self->job->film.pixels, MAX_PHOTONS);
    while (longest > MIN_LENGTH && longest * self->per_sample > photons)
        longest /= 2;
    return longest;
}

bool lr_caustics_start(lr_job *job, lr_error *error)
{
    const lr_world *world = job->world;
    if (!job->options.caustics || job->options.mode != LR_MODE_PATH || job->options.max_depth < 3 ||
        !(world->material_table->traits & LR_TRAIT_SPECULAR) ||
        !(world->lights.count || world->suns.count || world->sky_density.rows))
        return true;
    lr_photon_passes *self = lr_alloc(1, sizeof *self, error);
    bool planned = self && lr_plan_photons(job, &self->plan, error);
    if (!planned || self->plan.share == 0) {
        lr_caustics_free(self);
        return planned;
    }
    self->job = job;
    self->plan.caustics.lookup_chance = (float)fmin(fmax(2 * sqrt(self->plan.share), 0.125), 1);
    self->for_surveys = self->plan.caustics;
    self->per_sample =
        (double)job->film.pixels * fmin(fmax(1.2 * sqrt(self->plan.share), 1.0 / 128), 1);
    self->first_length = length_for(self, FIRST_PHOTONS, MAX_FIRST_LENGTH);
    self->max_length = length_for(self, MOST_PHOTONS, MAX_LENGTH);
    job->photons = self;
    job->survey_caustics = &self->for_surveys;
    return lr_photon_map_clear(self->for_surveys.shards, error);
}

/* The first passes are short, so that a preview or a quick render does not wait for a long one. */
static pass pass_of(const lr_photon_passes *self, uint32_t sample)
{
    uint32_t length = self->first_length;
    while (2 * length <= sample && length < self->max_length)
        length *= 2;
    return (pass){sample - sample % length, sample - sample % length + length};
}

static lr_photon_grid grid_for(const lr_photon_passes *self, pass range)
{
    lr_photon_grid grid = self->for_surveys.grid;
    /* Cells shrink slowly from pass to pass, so that both blur and noise go to zero. */
    double shrink = pow(1 + range.begin / 256.0, -1.0 / 6);
    uint64_t bits = lr_mix64(self->seed + 3);
    grid.scale = 1 + (float)(bits & 0xffff) * 0x1p-16F;
    for (int i = 0; i < 3; i++)
        grid.offset[i] = (float)(bits >> 16 * (i + 1) & 0xffff) * 0x1p-15F;
    grid.wide_phase = (uint32_t)lr_mix64(bits) & 3;
    grid.angle *= (float)shrink;
    grid.least_size *= (float)shrink;
    double per_sample = 1.5 * self->plan.cells_per_pixel * shrink * shrink * shrink;
    grid.dense = (uint32_t)(4 + per_sample * (range.end - range.begin));
    return grid;
}

static bool shoot_unit(void *context, lr_worker *worker, size_t unit, lr_error *error)
{
    lr_photon_passes *self = context;
    size_t first = (self->first_unit + unit) * LR_BATCH_SIZE, left = self->photons - first;
    lr_volley volley = {worker->launches, left < LR_BATCH_SIZE ? left : LR_BATCH_SIZE,
                        lr_mix64(self->seed + first), false, self->plan.sources.media};
    lr_fill_launches(&self->plan.aim, &self->plan.sources, self->seed, first, volley.count,
                     self->photons, volley.launches);
    return self->job->kernel->shoot(worker->batch, &self->context, &volley, NULL, &self->bins[unit],
                                    error);
}

bool lr_caustics_prepare(lr_job *job, uint32_t sample, uint32_t *end, double deadline,
                         lr_error *error)
{
    lr_photon_passes *self = job->photons;
    pass range = pass_of(self, sample);
    *end = range.end < *end ? range.end : *end;
    if (range.end == self->ready.end)
        return true;
    self->ready = (pass){0};
    self->seed = lr_mix64(job->context.seed + 2 + range.begin);
    self->photons =
        (size_t)fmin(fmax(self->per_sample * (range.end - range.begin), MIN_PHOTONS), MAX_PHOTONS);
    lr_caustics *caustics = &self->plan.caustics;
    caustics->grid = grid_for(self, range);
    self->context = lr_photon_context(job, &self->plan);
    if (!lr_photon_map_clear(caustics->shards, error))
        return false;
    size_t units = (self->photons + LR_BATCH_SIZE - 1) / LR_BATCH_SIZE;
    for (self->first_unit = 0; self->first_unit < units; self->first_unit += WAVE_UNITS) {
        if (lr_now() >= deadline) {
            *end = sample;
            return true;
        }
        size_t left = units - self->first_unit, count = left < WAVE_UNITS ? left : WAVE_UNITS;
        if (!lr_for_each_unit(job, (lr_round){.units = count}, shoot_unit, self, error) ||
            !lr_photon_map_add(caustics->shards, self->bins, count, job->options.threads, error))
            return false;
    }
    self->ready = range;
    job->context.caustics = caustics;
    return true;
}

double lr_caustics_cost(const lr_photon_passes *photons)
{
    /* A photon takes about half as long as a path from the camera. */
    return photons ? photons->per_sample / 2 : 0;
}

void lr_caustics_free(lr_photon_passes *photons)
{
    if (!photons)
        return;
    for (size_t i = 0; i < WAVE_UNITS; i++)
        for (size_t shard = 0; shard < LR_SHARDS; shard++)
            free(photons->bins[i].shards[shard].items);
    lr_photon_map_free(photons->for_surveys.shards);
    lr_photon_plan_free(&photons->plan);
    free(photons);
}
