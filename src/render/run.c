/* A job from start to end: resume, build, sample in rounds, denoise. */
#include "render/run.h"

#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"
#include "io/denoise.h"
#include "render/adaptive.h"
#include "render/caustics/passes.h"
#include "render/center_passes.h"
#include "render/darkness.h"
#include "render/guiding/training.h"
#include "render/points.h"
#include "render/progress.h"
#include "render/viewpoint.h"
#include "render/workers.h"

/* A cancelled job may take this long to give each pixel a first sample. */
static const double GRACE_SECONDS = 0.1;

static bool build(lr_job *job, lr_error *error)
{
    const lr_render_options *options = &job->options;
    job->world = lr_world_build(job->shot, job->kernel->lanes,
                                (lr_effort){options->threads, &job->cancelled}, error);
    uint64_t seed = lr_mix64((uint64_t)options->seed + 1);
    uint32_t end = (uint32_t)options->first_sample + (uint32_t)options->samples;
    job->points = job->world ? lr_spread_points(seed, end, error) : NULL;
    if (!job->points)
        return false;
    job->context = (lr_context){.world = job->world,
                                .width = options->width,
                                .height = options->height,
                                .mode = options->mode,
                                .max_depth = options->max_depth,
                                .seed = seed,
                                .points = job->points,
                                .clamp = (float)options->clamp,
                                .transparent = options->transparent,
                                .aovs = job->film.aov_count,
                                .pass_aovs = job->film.pass_count,
                                .passes_panes = options->caustics,
                                .squares = job->film.squares != NULL,
                                .cancel = &job->cancelled};
    pthread_mutex_lock(&job->lock);
    job->stats.build_seconds = lr_now() - job->started;
    pthread_mutex_unlock(&job->lock);
    return lr_find_media(job->kernel, &job->context, lr_eye_of(job->world),
                         &job->context.camera_media, error);
}

/* A pixel that adaptive sampling has stopped counts as done. */
static void count_progress(lr_job *job)
{
    const lr_film *film = &job->film;
    uint64_t done = 0;
    for (size_t i = 0; i < film->pixels; i++)
        done += film->targets && film->counts[i] >= film->targets[i]
                    ? (uint32_t)job->options.samples
                    : film->counts[i];
    pthread_mutex_lock(&job->lock);
    job->samples_done = done;
    pthread_mutex_unlock(&job->lock);
}

/* Makes what the first of the samples needs, and ends the span where that stops holding. */
static bool prepare(lr_job *job, lr_sample_span *due, double deadline, lr_error *error)
{
    uint32_t first = (uint32_t)job->options.first_sample, end = first + due->end;
    if (job->photons && !lr_caustics_prepare(job, first + due->begin, &end, deadline, error))
        return false;
    if (end > first + due->begin &&
        !lr_guiding_prepare(job, first + due->begin, &end, deadline, error))
        return false;
    due->end = end - first;
    return true;
}

static bool sample_up_to(lr_job *job, uint32_t goal, double deadline, lr_error *error)
{
    bool progressive = job->options.progressive || job->options.time_limit > 0;
    while (!*job->context.cancel && lr_now() < deadline) {
        lr_sample_span due = lr_samples_due(&job->film, goal);
        if (job->film.targets && goal > 1 && (!due.end || !job->film.targets[0])) {
            if (!lr_raise_targets(&job->film, goal, lr_caustics_cost(job->photons), error))
                return false;
            due = lr_samples_due(&job->film, goal);
        }
        uint32_t wanted = due.end;
        if (due.end && !prepare(job, &due, deadline, error))
            return false;
        if (due.begin == due.end)
            break;
        count_progress(job);
        lr_round round = lr_plan_round(
            &job->film, due, job->photons || due.end < wanted || job->context.guide ? 0 : goal,
            progressive);
        if (!lr_job_sample(job, round, deadline, error))
            return false;
    }
    return true;
}

static bool sample(lr_job *job, lr_error *error)
{
    uint32_t samples = (uint32_t)job->options.samples;
    double limit = job->options.time_limit;
    if (limit > 0 && !sample_up_to(job, 1, INFINITY, error))
        return false;
    if (!sample_up_to(job, samples, limit > 0 ? job->started + limit : INFINITY, error))
        return false;
    if (!job->cancelled || job->longest_unit == 0 || job->longest_unit > GRACE_SECONDS)
        return true;
    job->context.cancel = &job->abandoned;
    return sample_up_to(job, 1, lr_now() + GRACE_SECONDS, error);
}

/* Gives back the film first, since the denoiser needs as much memory again. If it fails, the
 * picture stays as it is. */
static void denoise(lr_job *job, lr_image *picture)
{
    lr_film_develop_guides(&job->film, job->guide_normal, job->guide_albedo);
    lr_image guided = {
        .info = picture->info,
        .pixels = picture->pixels,
        .passes = {[LR_PASS_NORMAL] = job->guide_normal, [LR_PASS_ALBEDO] = job->guide_albedo}};
    pthread_mutex_lock(&job->lock);
    free(job->film.header);
    job->film.header = NULL;
    pthread_mutex_unlock(&job->lock);
    lr_error cause = {.status = LR_ERROR_CANCELLED};
    lr_effort effort = {job->options.threads, &job->cancelled};
    float *clean =
        job->cancelled ? NULL : lr_denoise_compute(job->options.denoiser, &guided, effort, &cause);
    if (!clean && cause.status != LR_ERROR_CANCELLED)
        lr_set_error(&job->warning, cause.status, "the picture is not denoised: %s", cause.message);
    pthread_mutex_lock(&job->lock);
    if (clean)
        lr_denoise_apply(picture, clean);

    picture->info.stats.render_seconds = lr_now() - job->started - job->stats.build_seconds;
    pthread_mutex_unlock(&job->lock);
}

/* Before any work, so that want of memory cannot cost a finished render. */
static bool allocate_results(lr_job *job, lr_error *error)
{
    const lr_render_options *options = &job->options;
    job->result = lr_job_blank_picture(job, options->passes, error);
    if (!job->result || !options->denoiser)
        return job->result != NULL;
    job->guide_normal = lr_image_allocate(options->width, options->height, LR_PASS_NORMAL, error);
    job->guide_albedo = lr_image_allocate(options->width, options->height, LR_PASS_ALBEDO, error);
    return job->guide_normal && job->guide_albedo;
}

bool lr_job_run(lr_job *job, lr_error *error)
{
    if (!allocate_results(job, error) || (job->options.checkpoint && !lr_job_resume(job, error)))
        return false;
    bool rendered = build(job, error) && lr_job_center_passes(job, error) &&
                    lr_caustics_start(job, error) && sample(job, error);
    if (!rendered && error->status != LR_ERROR_CANCELLED)
        return false;
    bool finished = rendered && !job->cancelled;
    if (!lr_job_save_checkpoint(job, finished ? &job->warning : error) && !finished)
        return false;
    if (job->abandoned)
        return lr_fail_cancelled(error);
    pthread_mutex_lock(&job->lock);
    lr_job_develop(job, job->result);
    pthread_mutex_unlock(&job->lock);
    const char *darkness =
        finished ? lr_explain_darkness(job->kernel, &job->context, job->result) : NULL;
    if (job->warning.status != LR_OK)
        lr_prefix_error(&job->warning, "the last checkpoint was not written: ");
    else if (darkness)
        lr_set_error(&job->warning, LR_ERROR_ARGUMENT, "%s", darkness);
    if (job->options.denoiser)
        denoise(job, job->result);
    return true;
}
