#include "render/center_passes.h"
#include "base/error.h"
#include "image/image.h"
#include "render/workers.h"

typedef struct {
    lr_hit_owner owner;
    float depth;
} center_hit;

static double depth_of(const center_hit *hit)
{
    return hit->depth;
}

static double id_of(const center_hit *hit)
{
    return hit->owner.id;
}

static double element_of(const center_hit *hit)
{
    return (double)hit->owner.element + 1;
}

static const struct {
    lr_pass pass;
    double (*value)(const center_hit *hit);
    bool is_exact; /* a whole number, which must not be rounded */
} rows[] = {
    {LR_PASS_DEPTH, depth_of, false},
    {LR_PASS_ID, id_of, true},
    {LR_PASS_ELEMENT, element_of, true},
};

enum { ROW_COUNT = sizeof rows / sizeof *rows };

static bool write_pixel(const lr_job *job, lr_image *into, const lr_run *run,
                        const lr_first_hit *seen, lr_error *error)
{
    size_t pixel = (size_t)run->y * (size_t)job->film.width + run->x;
    center_hit hit = {.depth = seen->depth};
    hit.owner = lr_owner_of_hit(job->world, seen->instance, seen->groups, seen->primitive);
    for (size_t i = 0; i < ROW_COUNT; i++) {
        if (!lr_wants_pass(&job->options, rows[i].pass))
            continue;
        double value = rows[i].value(&hit);
        if (rows[i].is_exact && value > LR_MAX_ID)
            return lr_fail(
                error, LR_ERROR_LIMIT,
                "an id or element in view is past the limit of %d that a pass holds exactly",
                LR_MAX_ID);
        into->passes[rows[i].pass]->pixels[pixel] = (float)value;
    }
    return true;
}

typedef struct {
    lr_job *job;
    lr_image *into;
} task;

static bool trace_unit(void *context, lr_worker *worker, size_t unit, lr_error *error)
{
    const task *self = context;
    lr_job *job = self->job;
    size_t count = lr_tile_pixels(&job->round, &job->film, unit, worker->runs);
    job->kernel->identify(worker->batch, worker->runs, count, worker->first_hits);
    for (size_t i = 0; i < count; i++)
        if (worker->first_hits[i].instance != LR_NO_INDEX &&
            !write_pixel(job, self->into, &worker->runs[i], &worker->first_hits[i], error))
            return false;
    return true;
}

bool lr_blank_center_passes(const lr_render_options *options, lr_image **holder, lr_error *error)
{
    for (size_t i = 0; i < ROW_COUNT; i++) {
        if (!lr_wants_pass(options, rows[i].pass))
            continue;
        if (!*holder)
            *holder = lr_image_allocate(options->width, options->height, LR_PASS_DEPTH, error);
        if (!*holder || !lr_image_add_pass(*holder, rows[i].pass, error)) {
            lr_release(*holder);
            *holder = NULL;
            return false;
        }
    }
    return true;
}

bool lr_job_center_passes(lr_job *job, lr_error *error)
{
    lr_image *into = NULL;
    if (!lr_blank_center_passes(&job->options, &into, error))
        return false;
    if (into && !lr_for_each_unit(job, lr_plan_centers(&job->film), trace_unit, &(task){job, into},
                                  error)) {
        lr_release(into);
        return false;
    }
    pthread_mutex_lock(&job->lock);
    lr_release(job->center_passes);
    job->center_passes = into;
    pthread_mutex_unlock(&job->lock);
    return true;
}
