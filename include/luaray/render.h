/* Rendering, at once or in the background. Part of luaray.h. */
#ifndef LUARAY_RENDER_H
#define LUARAY_RENDER_H

#include "camera.h"
#include "image.h"

typedef enum { LR_MODE_PATH, LR_MODE_NORMALS, LR_MODE_PHONG } lr_mode;

typedef struct {
    int width, height; /* height 0: width * 9 / 16 */
    int samples, first_sample;
    int max_depth; /* ray segments */
    int64_t seed;
    int threads;     /* 0: LUARAY_THREADS, or the CPUs this process may use */
    const char *isa; /* NULL: LUARAY_ISA, or the best that the CPU has */
    lr_mode mode;
    double time_limit; /* seconds; 0: none */
    double noise;      /* adaptive sampling down to this relative error; 0: off */
    double clamp;      /* ceiling on indirect samples; 0: none */
    bool transparent;
    bool progressive;          /* cover the image early, for previews; a little slower */
    unsigned passes;           /* 1 << lr_pass, for each that is wanted */
    lr_denoiser *denoiser;     /* optional */
    const char *checkpoint;    /* optional: a file that holds the work so far */
    double checkpoint_seconds; /* between writes */
    bool caustics;             /* trace light from small lamps through glass and off mirrors */
    lr_choice guiding;         /* learn where light comes from; auto: where that pays */
} lr_render_options;

lr_render_options lr_render_defaults(void);
/* Checks the options and fills in height, threads and isa. Rendering does so by itself. */
bool lr_render_resolve(lr_render_options *options, lr_error *error);

/* Open Image Denoise's device, which is costly to start: keep it from frame to frame. */
lr_denoiser *lr_denoiser_create(lr_error *error);

/* Renders and waits. A NULL camera means lr_camera_overview, NULL options the defaults. */
lr_image *lr_render(const lr_scene *scene, const lr_camera *camera,
                    const lr_render_options *options, lr_error *error);

/* A shot is a copy of a scene and a camera, which later edits do not reach. */
lr_shot *lr_shot_create(const lr_scene *scene, const lr_camera *camera, lr_error *error);
/* Adds a later moment. Poses are spread evenly over the shutter, and must have the same objects
 * in the same places of the scene. Not allowed once a job has started on the shot. */
bool lr_shot_add_pose(lr_shot *shot, const lr_scene *scene, const lr_camera *camera,
                      lr_error *error);
/* Covers all that decides the picture: contents, options and release, but not threads,
 * instruction set, paths or names. */
lr_key lr_shot_key(const lr_shot *shot, const lr_render_options *options);

/* Renders in the background. Releasing the job cancels it and joins its threads. */
lr_job *lr_job_start(lr_shot *shot, const lr_render_options *options, lr_error *error);
/* From 0 to 1. */
double lr_job_progress(lr_job *job);
/* True once the job has ended. Negative seconds wait for ever. */
bool lr_job_wait(lr_job *job, double seconds);
/* Asks the job to stop soon. It writes its checkpoint, and keeps the picture so far. */
void lr_job_cancel(lr_job *job);
/* The picture so far, or the result once the job has ended. NULL if the job failed. */
lr_image *lr_job_image(lr_job *job, lr_error *error);
/* Once the job has ended: NULL, or what is amiss with its picture: the likely reason why it is all
 * black, or why it is not denoised, or why the last checkpoint was not written. */
const char *lr_job_warning(lr_job *job);

#endif
