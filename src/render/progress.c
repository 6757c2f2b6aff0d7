#include "render/progress.h"
#include "image/image.h"
#include "io/film.h"

#include <string.h>

lr_image *lr_job_blank_picture(const lr_job *job, unsigned passes, lr_error *error)
{
    lr_image *picture = lr_image_allocate(job->film.width, job->film.height, LR_PASS_COLOR, error);
    if (picture)
        picture->sample_counts = lr_alloc(job->film.pixels, sizeof *picture->sample_counts, error);
    bool ok = picture && picture->sample_counts;
    for (lr_pass pass = 0; ok && pass < LR_PASS_LIMIT; pass++)
        ok = !(passes >> pass & 1) || lr_image_add_pass(picture, pass, error);
    if (ok)
        return picture;
    lr_release(picture);
    return NULL;
}

static void copy_passes(lr_image *picture, const lr_image *source)
{
    for (lr_pass pass = 0; source && pass < LR_PASS_LIMIT; pass++) {
        lr_image *to = picture->passes[pass];
        if (to && source->passes[pass])
            memcpy(to->pixels, source->passes[pass]->pixels,
                   lr_image_value_count(to) * sizeof(float));
    }
}

void lr_job_develop(const lr_job *job, lr_image *picture)
{
    lr_film_develop(&job->film, picture);
    copy_passes(picture, job->center_passes);
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++)
        if (picture->passes[pass]) {
            picture->passes[pass]->info.samples = picture->info.samples;
            picture->passes[pass]->info.first_sample = picture->info.first_sample;
        }
    picture->info.stats = job->stats;
    picture->info.stats.render_seconds = lr_now() - job->started - job->stats.build_seconds;
}

lr_image *lr_job_picture(const lr_job *job, unsigned passes, lr_error *error)
{
    bool is_denoising = !job->film.header;
    lr_image *picture =
        is_denoising ? lr_image_copy(job->result, error) : lr_job_blank_picture(job, passes, error);
    if (picture && !is_denoising)
        lr_job_develop(job, picture);
    return picture;
}

bool lr_job_save_checkpoint(lr_job *job, lr_error *error)
{
    if (!job->options.checkpoint)
        return true;
    double begun = lr_now();
    pthread_mutex_lock(&job->lock);
    void *sums = lr_duplicate(job->film.header, job->film.size, 1, error);
    lr_image *picture = sums ? lr_job_picture(job, 0, error) : NULL;
    pthread_mutex_unlock(&job->lock);
    bool saved = picture &&
                 lr_checkpoint_save(job->options.checkpoint, picture, sums, job->film.size, error);
    lr_release(picture);
    free(sums);
    /* On a slow disk, writing still takes no more than about a tenth of the time. */
    double now = lr_now();
    pthread_mutex_lock(&job->lock);
    job->next_checkpoint = now + fmax(job->options.checkpoint_seconds, 10 * (now - begun));
    pthread_mutex_unlock(&job->lock);
    return saved;
}

bool lr_job_resume(lr_job *job, lr_error *error)
{
    bool found = false;
    pthread_mutex_lock(&job->lock);
    bool resumed = lr_film_resume(&job->film, job->options.checkpoint, &found, error);
    job->next_checkpoint = lr_now() + job->options.checkpoint_seconds;
    pthread_mutex_unlock(&job->lock);
    /* A path that cannot be written should fail now, not after hours. */
    return resumed && (found || lr_job_save_checkpoint(job, error));
}
