/* A job from start to end: resume, build, label, sample in rounds, denoise. */
#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"
#include "io/denoise.h"
#include "io/film.h"
#include "render/job.h"
#include "render/points.h"

#include <string.h>

enum {
    LABEL_PASSES = 1 << LR_PASS_DEPTH | 1 << LR_PASS_ID | 1 << LR_PASS_ELEMENT,
    GUIDE_PASSES = 1 << LR_PASS_NORMAL | 1 << LR_PASS_ALBEDO
};

/* A cancelled job may take this long to give each pixel a first sample. */
static const double GRACE_SECONDS = 0.1;

static bool add_labels(lr_image *picture, unsigned passes, const lr_image *source, lr_error *error)
{
    for (lr_pass pass = 0; pass < LR_PASS_COUNT; pass++) {
        if (!((passes & LABEL_PASSES) >> pass & 1))
            continue;
        lr_image *added = lr_image_add_pass(picture, pass, error);
        if (!added)
            return false;
        if (source)
            memcpy(added->pixels, source->passes[pass]->pixels,
                   lr_image_value_count(added) * sizeof(float));
    }
    return true;
}

lr_image *lr_job_picture(const lr_job *job, unsigned passes, lr_error *error)
{
    lr_image *picture = lr_tally_image(&job->tally, passes, error);
    if (!picture || !add_labels(picture, passes, job->labels, error)) {
        lr_release(picture);
        return NULL;
    }
    picture->info.stats = job->stats;
    picture->info.stats.render_seconds = lr_now() - job->started - job->stats.build_seconds;
    return picture;
}

bool lr_job_save_checkpoint(lr_job *job, lr_error *error)
{
    if (!job->options.checkpoint)
        return true;
    double begun = lr_now();
    pthread_mutex_lock(&job->lock);
    void *sums = lr_duplicate(job->tally.header, job->tally.size, 1, error);
    lr_image *picture = sums ? lr_job_picture(job, 0, error) : NULL;
    pthread_mutex_unlock(&job->lock);
    bool saved = picture &&
                 lr_checkpoint_save(job->options.checkpoint, picture, sums, job->tally.size, error);
    lr_release(picture);
    free(sums);
    /* On a slow disk, writing still takes no more than about a tenth of the time. */
    double now = lr_now();
    pthread_mutex_lock(&job->lock);
    job->next_checkpoint = now + fmax(job->options.checkpoint_seconds, 10 * (now - begun));
    pthread_mutex_unlock(&job->lock);
    return saved;
}

static bool resume(lr_job *job, lr_error *error)
{
    bool found = false;
    pthread_mutex_lock(&job->lock);
    bool resumed = lr_tally_resume(&job->tally, job->options.checkpoint, &found, error);
    job->next_checkpoint = lr_now() + job->options.checkpoint_seconds;
    pthread_mutex_unlock(&job->lock);
    /* A path that cannot be written should fail now, not after hours. */
    return resumed && (found || lr_job_save_checkpoint(job, error));
}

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
    job->frame = (lr_frame){.world = job->world,
                            .width = options->width,
                            .height = options->height,
                            .mode = options->mode,
                            .max_depth = options->max_depth,
                            .seed = seed,
                            .points = job->points,
                            .clamp = (float)options->clamp,
                            .transparent = options->transparent,
                            .guides = job->tally.guides != NULL,
                            .squares = job->tally.squares != NULL,
                            .cancel = &job->cancelled};
    pthread_mutex_lock(&job->lock);
    job->stats.build_seconds = lr_now() - job->started;
    pthread_mutex_unlock(&job->lock);
    return lr_find_camera_media(job->kernel, &job->frame, error);
}

static bool label(lr_job *job, lr_error *error)
{
    if (!(job->options.passes & LABEL_PASSES))
        return true;
    lr_image *labels =
        lr_image_allocate(job->options.width, job->options.height, LR_PASS_DEPTH, error);
    if (!labels || !add_labels(labels, job->options.passes, NULL, error) ||
        !lr_job_label(job, labels, error)) {
        lr_release(labels);
        return false;
    }
    pthread_mutex_lock(&job->lock);
    job->labels = labels;
    pthread_mutex_unlock(&job->lock);
    return true;
}

/* A pixel that adaptive sampling has stopped counts as done. */
static void count_progress(lr_job *job)
{
    const lr_tally *tally = &job->tally;
    uint64_t done = 0;
    for (size_t i = 0; i < tally->pixels; i++)
        done += tally->targets && tally->counts[i] >= tally->targets[i]
                    ? (uint32_t)job->options.samples
                    : tally->counts[i];
    pthread_mutex_lock(&job->lock);
    job->samples_done = done;
    pthread_mutex_unlock(&job->lock);
}

static bool sample_up_to(lr_job *job, uint32_t goal, double deadline, lr_error *error)
{
    bool progressive = job->options.progressive || job->options.time_limit > 0;
    while (!*job->frame.cancel && lr_now() < deadline) {
        lr_round round = lr_plan_round(&job->tally, goal, progressive);
        if (!round.units && job->tally.targets && goal > 1) {
            if (!lr_tally_raise_targets(&job->tally, goal, error))
                return false;
            round = lr_plan_round(&job->tally, goal, progressive);
        }
        if (!round.units)
            break;
        count_progress(job);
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
    job->frame.cancel = &job->abandoned;
    return sample_up_to(job, 1, lr_now() + GRACE_SECONDS, error);
}

static bool denoise(lr_job *job, lr_image *picture, lr_error *error)
{
    lr_image **passes = picture->passes;
    bool done = job->cancelled ||
                lr_denoise(job->options.denoiser, picture, passes[LR_PASS_ALBEDO],
                           passes[LR_PASS_NORMAL], &job->cancelled, error) ||
                error->status == LR_ERROR_CANCELLED;
    for (lr_pass pass = 0; pass < LR_PASS_COUNT; pass++)
        if (!lr_wants_pass(&job->options, pass)) {
            lr_release(passes[pass]);
            passes[pass] = NULL;
        }
    picture->info.stats.render_seconds = lr_now() - job->started - job->stats.build_seconds;
    return done;
}

lr_image *lr_job_run(lr_job *job, lr_error *error)
{
    if (job->options.checkpoint && !resume(job, error))
        return NULL;
    bool rendered = build(job, error) && label(job, error) && sample(job, error);
    if ((!rendered && error->status != LR_ERROR_CANCELLED) || !lr_job_save_checkpoint(job, error))
        return NULL;
    if (job->abandoned) {
        lr_fail_cancelled(error);
        return NULL;
    }
    lr_denoiser *denoiser = job->options.denoiser;
    pthread_mutex_lock(&job->lock);
    lr_image *picture =
        lr_job_picture(job, job->options.passes | (denoiser ? GUIDE_PASSES : 0), error);
    pthread_mutex_unlock(&job->lock);
    if (picture && rendered && !job->cancelled)
        job->warning = lr_explain_darkness(job->kernel, &job->frame, picture);
    if (picture && denoiser && !denoise(job, picture, error)) {
        lr_release(picture);
        return NULL;
    }
    return picture;
}
