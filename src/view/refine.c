#include "view/refine.h"

#include <math.h>
#include <stdio.h>

/* Leaves room, in a thirtieth of a second, to start the job and to show its picture. */
static const double DRAFT_SECONDS = 0.018;
static const double FIRST_DRAFT_PIXELS = 60000, MAX_DRAFT_SHRINK = 12;
/* Longer than the gaps between a moving mouse's events. */
static const double REST_SECONDS = 0.06;
/* Taking and showing a picture slows the render, so the pauses between them grow with its age. */
static const double MIN_SNAPSHOT_PAUSE = 0.04, MAX_SNAPSHOT_PAUSE = 0.5, PAUSE_PER_AGE = 0.3;
/* Denoising is slow too. It runs again when there are this many times the samples. */
static const double DENOISE_GROWTH = 4;

static void replace(lr_image **slot, lr_image *image)
{
    lr_release(*slot);
    *slot = image;
}

static void stop(lr_refiner *refiner)
{
    lr_release(refiner->job);
    refiner->job = NULL;
    refiner->phase = LR_REFINE_IDLE;
}

void lr_refiner_free(lr_refiner *refiner)
{
    stop(refiner);
    lr_denoise_task_free(&refiner->denoiser);
    lr_release(refiner->picture);
    lr_release(refiner->denoised);
    lr_release(refiner->shot);
    lr_release(refiner->scene);
}

void lr_refiner_restart(lr_refiner *refiner)
{
    refiner->outdated = true;
    refiner->changed_at = lr_now();
    refiner->denoiser.cancelled = true;
    /* A draft runs to its end, or a camera that keeps moving would never get a picture. */
    if (refiner->phase != LR_REFINE_DRAFT)
        stop(refiner);
}

bool lr_refiner_set_scene(lr_refiner *refiner, lr_scene *scene, const lr_camera *camera,
                          lr_error *error)
{
    lr_shot *shot = lr_shot_create(scene, camera, error);
    if (!shot)
        return false;
    stop(refiner);
    lr_retain(scene);
    lr_release(refiner->scene);
    lr_release(refiner->shot);
    refiner->scene = scene;
    refiner->shot = shot;
    lr_refiner_restart(refiner);
    return true;
}

static lr_shot *take_shot(const lr_refiner *refiner, lr_refine_phase phase, lr_error *error)
{
    lr_camera camera = refiner->camera;
    if (phase == LR_REFINE_DRAFT) /* at one sample, defocus is only noise */
        camera.defocus_angle = 0;
    return lr_shot_with_camera(refiner->shot, &camera, error);
}

static bool start(lr_refiner *refiner, lr_refine_phase phase, lr_render_options options,
                  lr_error *error)
{
    options.time_limit = 0; /* it would make the job's progress no measure of its samples */
    refiner->outdated = false;
    refiner->started_at = refiner->next_snapshot = lr_now();
    lr_shot *shot = take_shot(refiner, phase, error);
    refiner->job = shot ? lr_job_start(shot, &options, error) : NULL;
    refiner->phase = refiner->job ? phase : LR_REFINE_IDLE;
    lr_release(shot);
    return refiner->job != NULL;
}

/* ---- Drafts ---- */

static bool start_draft(lr_refiner *refiner, lr_error *error)
{
    lr_render_options options = refiner->options;
    double pixels = refiner->seconds_per_pixel > 0 ? DRAFT_SECONDS / refiner->seconds_per_pixel
                                                   : FIRST_DRAFT_PIXELS;
    double shrink =
        fmin(ceil(sqrt((double)options.width * options.height / pixels)), MAX_DRAFT_SHRINK);
    options.width = (int)ceil(options.width / shrink);
    options.height = (int)ceil(options.height / shrink);
    options.samples = 1;
    options.noise = 0;
    options.passes = 0;
    options.caustics = false; /* these two take time to prepare */
    options.guiding = LR_OFF;
    return start(refiner, LR_REFINE_DRAFT, options, error);
}

static bool finish_draft(lr_refiner *refiner, lr_error *error)
{
    lr_image *draft = lr_job_image(refiner->job, error);
    const char *warning = lr_job_warning(refiner->job);
    snprintf(refiner->warning, sizeof refiner->warning, "%s", warning ? warning : "");
    stop(refiner);
    if (!draft)
        return false;
    const lr_image_info *info = lr_image_describe(draft);
    double cost = info->stats.render_seconds / ((double)info->width * info->height);
    refiner->seconds_per_pixel =
        refiner->seconds_per_pixel > 0 ? 0.7 * refiner->seconds_per_pixel + 0.3 * cost : cost;
    replace(&refiner->picture, draft);
    replace(&refiner->denoised, NULL);
    refiner->progress = refiner->denoised_progress = 0;
    refiner->phase = LR_REFINE_PAUSE;
    /* The next draft renders while this one is being shown. */
    return !refiner->outdated || start_draft(refiner, error);
}

/* ---- The full render ---- */

static bool start_full(lr_refiner *refiner, lr_error *error)
{
    lr_render_options options = refiner->options;
    options.progressive = true;
    if (lr_has_denoise()) /* so that it can be switched on without starting again */
        options.passes |= 1U << LR_PASS_ALBEDO | 1U << LR_PASS_NORMAL;
    return start(refiner, LR_REFINE_FULL, options, error);
}

static bool take_snapshot(lr_refiner *refiner, bool *changed, lr_error *error)
{
    const lr_render_options *options = &refiner->options;
    bool ended = lr_job_wait(refiner->job, 0);
    double progress = lr_job_progress(refiner->job), age = lr_now() - refiner->started_at;
    bool covered = progress * options->samples >= 1; /* every pixel has a sample */
    if (covered && options->time_limit > 0 && age >= options->time_limit)
        lr_job_cancel(refiner->job);
    if (!ended && (!covered || lr_now() < refiner->next_snapshot))
        return true;
    lr_image *picture = lr_job_image(refiner->job, error);
    if (ended || !picture)
        stop(refiner);
    if (!picture)
        return false;
    replace(&refiner->picture, picture);
    refiner->progress = ended ? 1 : progress;
    refiner->samples_per_second =
        progress * options->samples * options->width * options->height / age;
    refiner->next_snapshot =
        lr_now() + fmax(MIN_SNAPSHOT_PAUSE, fmin(PAUSE_PER_AGE * age, MAX_SNAPSHOT_PAUSE));
    *changed = true;
    return true;
}

/* ---- Denoising ---- */

static bool wants_denoising(const lr_refiner *refiner)
{
    return refiner->denoise && refiner->options.mode == LR_MODE_PATH;
}

static bool advance_denoising(lr_refiner *refiner, bool *changed, lr_error *error)
{
    lr_image *denoised;
    if (!lr_denoise_task_collect(&refiner->denoiser, &denoised, error)) {
        refiner->denoise = false;
        return false;
    }
    if (denoised) {
        replace(&refiner->denoised, denoised);
        *changed = true;
    }
    bool due = refiner->progress > refiner->denoised_progress &&
               refiner->progress >= fmin(1, DENOISE_GROWTH * refiner->denoised_progress);
    if (!due || !wants_denoising(refiner) || refiner->denoiser.input || refiner->outdated ||
        refiner->phase == LR_REFINE_DRAFT)
        return true;
    refiner->denoised_progress = refiner->progress;
    return lr_denoise_task_start(&refiner->denoiser, refiner->picture, refiner->options.threads,
                                 error);
}

static bool advance_render(lr_refiner *refiner, double seconds, bool *changed, lr_error *error)
{
    if (refiner->phase == LR_REFINE_DRAFT) {
        *changed = lr_job_wait(refiner->job, seconds);
        return !*changed || finish_draft(refiner, error);
    }
    if (refiner->outdated)
        return start_draft(refiner, error);
    if (refiner->phase == LR_REFINE_PAUSE && lr_now() >= refiner->changed_at + REST_SECONDS)
        return start_full(refiner, error);
    return refiner->phase != LR_REFINE_FULL || take_snapshot(refiner, changed, error);
}

bool lr_refiner_advance(lr_refiner *refiner, double seconds, bool *changed, lr_error *error)
{
    *changed = false;
    return advance_render(refiner, seconds, changed, error) &&
           advance_denoising(refiner, changed, error);
}

lr_image *lr_refiner_picture(const lr_refiner *refiner)
{
    return wants_denoising(refiner) && refiner->denoised ? refiner->denoised : refiner->picture;
}

bool lr_refiner_is_finished(const lr_refiner *refiner)
{
    bool denoised = refiner->denoised_progress == 1 && !refiner->denoiser.input;
    return refiner->progress == 1 && !refiner->outdated && refiner->phase == LR_REFINE_IDLE &&
           (denoised || !wants_denoising(refiner));
}
