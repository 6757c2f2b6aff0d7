/* A job as its owner sees it. */
#include "render/job.h"

#include "base/error.h"
#include "render/caustics/passes.h"
#include "render/center_passes.h"
#include "render/guiding/training.h"
#include "render/progress.h"
#include "render/run.h"

#include <string.h>

static void *run_job(void *argument)
{
    lr_job *job = argument;
    lr_error error = {0};
    bool succeeded = lr_job_run(job, &error);
    for (int i = 0; i < job->options.threads; i++) {
        if (job->workers[i])
            lr_free_aligned(job->workers[i]->batch);
        free(job->workers[i]);
    }
    lr_caustics_free(job->photons);
    lr_guiding_free(job->training);
    lr_release(job->guide_normal);
    lr_release(job->guide_albedo);
    lr_world_free(job->world);
    free(job->points);

    pthread_mutex_lock(&job->lock);
    free(job->film.header);
    job->film.header = NULL;
    if (!succeeded) {
        lr_release(job->result);
        job->result = NULL;
    }
    job->error = error;
    job->ended = true;
    if (succeeded && !job->cancelled)
        job->progress = 1;
    pthread_cond_broadcast(&job->job_done);
    pthread_mutex_unlock(&job->lock);
    return NULL;
}

static void clear_job(void *self)
{
    lr_job *job = self;
    job->abandoned = job->cancelled = true;
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    pthread_cond_destroy(&job->job_done);
    pthread_cond_destroy(&job->unit_done);
    pthread_mutex_destroy(&job->lock);
    lr_release(job->result);
    lr_release(job->center_passes);
    lr_release(job->options.denoiser);
    lr_release(job->shot);
    free(job->film.header);
    free(job->workers);
    free((char *)job->options.checkpoint);
}

static bool prepare(lr_job *job, const char *checkpoint, lr_error *error)
{
    lr_render_options *options = &job->options;
    if (checkpoint) {
        options->checkpoint = lr_duplicate(checkpoint, strlen(checkpoint) + 1, 1, error);
        if (!options->checkpoint)
            return false;
    }
    job->kernel = lr_choose_kernel(options->isa, error);
    job->stats = (lr_stats){.threads = options->threads, .isa = options->isa};
    job->workers = lr_alloc((size_t)options->threads, sizeof(lr_worker *), error);
    return job->workers && lr_blank_center_passes(options, &job->center_passes, error) &&
           lr_film_create(&job->film, options, lr_render_key(job->shot, options), error);
}

lr_job *lr_job_start(lr_shot *shot, const lr_render_options *options, lr_error *error)
{
    lr_render_options resolved = options ? *options : lr_render_defaults();
    if (!lr_render_resolve(&resolved, error))
        return NULL;
    lr_job *job = lr_handle_create(sizeof *job, clear_job, error);
    if (!job)
        return NULL;
    pthread_mutex_init(&job->lock, NULL);
    lr_condition_init(&job->unit_done);
    lr_condition_init(&job->job_done);
    job->shot = lr_retain(shot);
    /* Copying the scene is part of the first job's build. */
    job->started = lr_now() - (atomic_exchange(&shot->started, true) ? 0 : shot->capture_seconds);
    job->options = resolved;
    job->options.checkpoint = NULL;
    lr_retain(resolved.denoiser);
    job->has_thread = prepare(job, resolved.checkpoint, error) &&
                      lr_thread_start(&job->thread, run_job, job, error);
    if (job->has_thread)
        return job;
    lr_release(job);
    return NULL;
}

double lr_job_progress(lr_job *job)
{
    const double almost = 0.999; /* 1 is kept for a job that has ended */
    pthread_mutex_lock(&job->lock);
    if (!job->ended) {
        double part = (double)job->samples_done / ((double)job->film.pixels * job->options.samples);
        if (job->options.time_limit > 0)
            part = fmax(part, (lr_now() - job->started) / job->options.time_limit);
        job->progress = fmax(job->progress, fmin(part, almost));
    }
    double progress = job->progress;
    pthread_mutex_unlock(&job->lock);
    return progress;
}

bool lr_job_wait(lr_job *job, double seconds)
{
    double deadline = seconds < 0 ? INFINITY : lr_now() + seconds;
    pthread_mutex_lock(&job->lock);
    while (!job->ended && lr_now() < deadline)
        lr_condition_wait(&job->job_done, &job->lock, deadline);
    bool ended = job->ended;
    pthread_mutex_unlock(&job->lock);
    return ended;
}

void lr_job_cancel(lr_job *job)
{
    lr_job_progress(job);
    job->cancelled = true;
}

lr_image *lr_job_image(lr_job *job, lr_error *error)
{
    pthread_mutex_lock(&job->lock);
    lr_image *image =
        job->ended ? lr_retain(job->result) : lr_job_picture(job, job->options.passes, error);
    if (job->ended && !image && error)
        *error = job->error;
    pthread_mutex_unlock(&job->lock);
    return image;
}

const char *lr_job_warning(lr_job *job)
{
    return lr_job_wait(job, 0) && job->warning.status != LR_OK ? job->warning.message : NULL;
}

lr_image *lr_render(const lr_scene *scene, const lr_camera *camera,
                    const lr_render_options *options, lr_error *error)
{
    lr_render_options resolved = options ? *options : lr_render_defaults();
    lr_camera overview;
    if (!lr_render_resolve(&resolved, error) ||
        (!camera &&
         !lr_camera_overview(scene, (double)resolved.width / resolved.height, &overview, error)))
        return NULL;
    lr_shot *shot = lr_shot_create(scene, camera ? camera : &overview, error);
    lr_job *job = shot ? lr_job_start(shot, &resolved, error) : NULL;
    lr_image *image = job && lr_job_wait(job, -1) ? lr_job_image(job, error) : NULL;
    lr_release(job);
    lr_release(shot);
    return image;
}
