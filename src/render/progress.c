#include "render/progress.h"
#include "image/image.h"
#include "io/film.h"

#include <string.h>

static bool copy_passes(lr_image *picture, const lr_image *source, lr_error *error)
{
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        const lr_image *from = lr_image_pass(source, pass);
        lr_image *added = from ? lr_image_add_pass(picture, pass, error) : NULL;
        if (from && !added)
            return false;
        if (from)
            memcpy(added->pixels, from->pixels, lr_image_value_count(added) * sizeof(float));
    }
    return true;
}

lr_image *lr_job_picture(const lr_job *job, unsigned passes, lr_error *error)
{
    lr_image *picture = lr_film_image(&job->film, passes, error);
    if (!picture ||
        (passes && job->center_passes && !copy_passes(picture, job->center_passes, error))) {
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
