/* Keeps a picture up to date with a camera that moves. After each change it renders a draft: one
 * sample a pixel, at whatever size can be had in time. Once the camera rests, it renders in full,
 * and takes the picture so far from time to time. */
#ifndef LR_VIEW_REFINE_H
#define LR_VIEW_REFINE_H

#include "view/denoise_task.h"

typedef enum {
    LR_REFINE_IDLE, /* finished, or failed */
    LR_REFINE_DRAFT,
    LR_REFINE_PAUSE, /* the draft is shown, and another move may be about to come */
    LR_REFINE_FULL
} lr_refine_phase;

/* Starts as {0}. Set `camera` and `options`, then call lr_refiner_restart. */
typedef struct {
    lr_camera camera;
    lr_render_options options; /* resolved, and without a denoiser */
    bool denoise;              /* may change at any time */

    lr_scene *scene;
    lr_shot *shot; /* each job takes it with its own camera, and so shares its built world */
    lr_job *job;
    lr_refine_phase phase;
    bool outdated; /* the camera or the options have changed since the job started */
    double changed_at, started_at, next_snapshot;
    double seconds_per_pixel; /* of recent drafts */

    lr_image *picture, *denoised; /* the latest of each, or NULL */
    double progress;              /* of `picture`: 0 for a draft, 1 when finished */
    double denoised_progress;     /* of the last picture sent to the denoiser */
    double samples_per_second;
    char warning[256]; /* why the last draft is all black, or "" */
    lr_denoise_task denoiser;
} lr_refiner;

void lr_refiner_free(lr_refiner *refiner);
/* Takes a copy of the scene as it is now. A failure changes nothing. */
bool lr_refiner_set_scene(lr_refiner *refiner, lr_scene *scene, const lr_camera *camera,
                          lr_error *error);
void lr_refiner_restart(lr_refiner *refiner);
/* Moves the work on, and waits up to `seconds` for a draft that is under way. Sets *changed if
 * there is a new picture to show. */
bool lr_refiner_advance(lr_refiner *refiner, double seconds, bool *changed, lr_error *error);
/* The picture to show, borrowed, or NULL. */
lr_image *lr_refiner_picture(const lr_refiner *refiner);
/* Whether that picture is the last that will come. */
bool lr_refiner_is_finished(const lr_refiner *refiner);

#endif
