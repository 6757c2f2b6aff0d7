#include "render/workers.h"

#include "base/error.h"
#include "render/progress.h"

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
        worker->batch = job->kernel->create_batch(&job->context, error);
    return worker->batch != NULL;
}

/* Under the lock. */
static bool claim_unit(lr_job *job, lr_worker *worker, double now)
{
    bool any = job->next_unit < job->round.units && now < job->deadline && !*job->context.cancel;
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
        job->samples_done += lr_film_add(&job->film, &worker->runs[i], &worker->sums[i]);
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
        size_t runs = lr_unit_runs(&job->round, &job->film, worker->unit, worker->runs);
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
    lr_unit_task *task;
    void *context;
    atomic_size_t next;
} unit_loop;

static bool take_units(void *context, size_t index, lr_error *error)
{
    unit_loop *loop = context;
    lr_job *job = loop->job;
    bool healthy = equip(job, job->workers[index], error);
    for (size_t unit; healthy && (unit = loop->next++) < job->round.units;)
        healthy = *job->context.cancel
                      ? lr_fail_cancelled(error)
                      : loop->task(loop->context, job->workers[index], unit, error);
    return healthy;
}

bool lr_for_each_unit(lr_job *job, lr_round round, lr_unit_task *task, void *context,
                      lr_error *error)
{
    unit_loop loop = {job, task, context, 0};
    return run_workers(job, round, take_units, &loop, error);
}
