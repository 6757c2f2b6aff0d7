/* A render in progress. Its own thread runs lr_job_run, and is joined by workers for each round. */
#ifndef LR_RENDER_JOB_H
#define LR_RENDER_JOB_H

#include "render/options.h"
#include "render/round.h"

typedef struct {
    lr_batch *batch;
    uint64_t unit; /* the one it is working on, or UINT64_MAX */
    lr_run runs[LR_BATCH_SIZE];
    union {
        lr_sums sums[LR_BATCH_SIZE];
        lr_first_hit first_hits[LR_BATCH_SIZE];
        lr_launch launches[LR_BATCH_SIZE];
    };
} lr_worker;

typedef struct lr_photon_passes lr_photon_passes;
typedef struct lr_training lr_training;

struct lr_job {
    lr_handle handle;
    lr_shot *shot;
    lr_render_options options; /* resolved; owns its denoiser and checkpoint path */
    const lr_kernel *kernel;
    double started;
    pthread_t thread;
    bool has_thread;
    atomic_bool cancelled, abandoned; /* an abandoned job's picture is wanted by nobody */

    /* Only the job's thread changes these, and only between rounds. */
    lr_world *world;
    lr_point_column *points;
    lr_context context;
    lr_photon_passes *photons;             /* NULL if there are no caustics */
    const lr_caustics *survey_caustics;    /* the same for every slice of the samples */
    lr_training *training;                 /* NULL until guiding is first needed */
    lr_image *guide_normal, *guide_albedo; /* for the denoiser */
    lr_worker **workers;                   /* options.threads of them, made when first needed */
    size_t worker_count;                   /* in this round */
    lr_round round;
    double deadline; /* after which no unit is begun */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t unit_done, job_done;
    lr_film film;
    lr_image
        *center_passes; /* holds the passes taken at pixel centres; zero until they are complete */
    uint64_t next_unit;
    uint64_t samples_done;
    double longest_unit; /* seconds */
    double progress;
    double next_checkpoint;
    lr_stats stats;
    bool ended;
    lr_image *result; /* blank until the samples are done; NULL if the job failed */
    lr_error error;
    lr_error warning; /* LR_OK: none */
};

#endif
