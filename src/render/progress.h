/* A job's work so far, as a picture or a checkpoint. */
#ifndef LR_RENDER_PROGRESS_H
#define LR_RENDER_PROGRESS_H

#include "render/job.h"

/* Room for a picture with the given passes, and filling it, which cannot fail. The caller of the
 * second holds the lock. */
lr_image *lr_job_blank_picture(const lr_job *job, unsigned passes, lr_error *error);
void lr_job_develop(const lr_job *job, lr_image *picture);
/* The picture so far with the given passes. The caller holds the lock. */
lr_image *lr_job_picture(const lr_job *job, unsigned passes, lr_error *error);
/* For both, the caller does not hold the lock. */
bool lr_job_save_checkpoint(lr_job *job, lr_error *error);
bool lr_job_resume(lr_job *job, lr_error *error);

#endif
