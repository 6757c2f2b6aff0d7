/* Sharing a round's units among threads. */
#include "base/error.h"
#include "image/image.h"
#include "render/job.h"

#define NO_UNIT UINT64_MAX

static bool run_workers(lr_job *job, lr_round round, bool (*work)(void *, size_t, lr_error *),
                        void *context, lr_error *error)
{
    size_t threads = (size_t)job->options.threads;
    job->round = round;
    job->next_unit = 0;
    job->worker_count = round.units < threads ? round.units : threads;
    for (size_t i = 0; i < job->worker_count; i++) {
        if (job->workers[i])
            continue;
        job->workers[i] = lr_alloc_raw(1, sizeof(lr_worker), error);
        if (!job->workers[i])
            return false;
        job->workers[i]->batch = NULL;
        job->workers[i]->unit = NO_UNIT;
    }
    return lr_parallel_for(job->worker_count, job->options.threads, work, context, error);
}

/* On the worker's own thread, so that its memory lies near the core that uses it. */
static bool equip(const lr_job *job, lr_worker *worker, lr_error *error)
{
    if (!worker->batch)
        worker->batch = job->kernel->create_batch(&job->frame, error);
    return worker->batch != NULL;
}

/* Under the lock. */
static bool claim_unit(lr_job *job, lr_worker *worker, double now)
{
    bool any = job->next_unit < job->round.units && now < job->deadline && !*job->frame.cancel;
    worker->unit = any ? job->next_unit++ : NO_UNIT;
    return any;
}

/* A tile's slices are summed in order, whichever finishes first. */
static bool must_wait(const lr_job *job, uint64_t unit)
{
    uint64_t tiles = job->round.tiles;
    for (size_t i = 0; unit >= tiles && i < job->worker_count; i++)
        if (job->workers[i]->unit == unit - tiles)
            return true;
    return false;
}

static void deliver(lr_job *job, lr_worker *worker, size_t runs, uint64_t rays)
{
    while (must_wait(job, worker->unit))
        pthread_cond_wait(&job->unit_done, &job->lock);
    for (size_t i = 0; rays && i < runs; i++)
        job->samples_done += lr_tally_add(&job->tally, &worker->runs[i], &worker->sums[i]);
    job->stats.rays += rays;
    worker->unit = NO_UNIT;
    pthread_cond_broadcast(&job->unit_done);
}

static bool sample_units(void *context, size_t index, lr_error *error)
{
    lr_job *job = context;
    lr_worker *worker = job->workers[index];
    bool healthy = equip(job, worker, error);
    double begun = lr_now();
    pthread_mutex_lock(&job->lock);
    while (healthy && claim_unit(job, worker, begun)) {
        size_t runs = lr_unit_runs(&job->round, &job->tally, worker->unit, worker->runs);
        pthread_mutex_unlock(&job->lock);
        uint64_t rays =
            runs ? job->kernel->sample(worker->batch, worker->runs, runs, worker->sums) : 0;
        double now = lr_now();
        pthread_mutex_lock(&job->lock);
        deliver(job, worker, runs, rays);
        if (rays)
            job->longest_unit = fmax(job->longest_unit, now - begun);
        if (job->options.checkpoint && now >= job->next_checkpoint) {
            job->next_checkpoint = INFINITY;
            pthread_mutex_unlock(&job->lock);
            healthy = lr_job_save_checkpoint(job, error);
            now = lr_now();
            pthread_mutex_lock(&job->lock);
        }
        begun = now;
    }
    if (!healthy)
        job->next_unit = job->round.units;
    pthread_mutex_unlock(&job->lock);
    return healthy;
}

bool lr_job_sample(lr_job *job, lr_round round, double deadline, lr_error *error)
{
    job->deadline = deadline;
    return run_workers(job, round, sample_units, job, error);
}

typedef struct {
    lr_job *job;
    lr_image *picture;
} labelling;

static bool write_label(const labelling *self, const lr_run *run, const lr_sighting *seen,
                        lr_error *error)
{
    size_t element, pixel = (size_t)run->y * (size_t)self->picture->info.width + run->x;
    const lr_item *item =
        lr_world_identify(self->job->world, seen->instance, seen->primitive, &element);
    lr_image **passes = self->picture->passes;
    if (passes[LR_PASS_DEPTH])
        passes[LR_PASS_DEPTH]->pixels[pixel] = seen->depth;
    if (passes[LR_PASS_ID])
        passes[LR_PASS_ID]->pixels[pixel] = (float)item->id;
    if (passes[LR_PASS_ELEMENT])
        passes[LR_PASS_ELEMENT]->pixels[pixel] = (float)(element + 1);
    if ((passes[LR_PASS_ID] && item->id > LR_MAX_ID) ||
        (passes[LR_PASS_ELEMENT] && element >= LR_MAX_ID))
        return lr_fail(error, LR_ERROR_LIMIT,
                       "an id or element in view is past the limit of %d that a pass holds exactly",
                       LR_MAX_ID);
    return true;
}

static bool label_units(void *context, size_t index, lr_error *error)
{
    const labelling *self = context;
    lr_job *job = self->job;
    lr_worker *worker = job->workers[index];
    if (!equip(job, worker, error))
        return false;
    for (uint64_t unit = index; unit < job->round.units && !job->cancelled;
         unit += job->worker_count) {
        size_t count = lr_tile_pixels(&job->round, &job->tally, unit, worker->runs);
        job->kernel->identify(worker->batch, worker->runs, count, worker->sightings);
        for (size_t i = 0; i < count; i++)
            if (worker->sightings[i].instance != LR_NO_INDEX &&
                !write_label(self, &worker->runs[i], &worker->sightings[i], error))
                return false;
    }
    return true;
}

bool lr_job_label(lr_job *job, lr_image *picture, lr_error *error)
{
    labelling self = {job, picture};
    return run_workers(job, lr_plan_survey(&job->tally), label_units, &self, error);
}
