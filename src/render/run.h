/* A job from start to end. */
#ifndef LR_RENDER_RUN_H
#define LR_RENDER_RUN_H

#include "render/job.h"

bool lr_job_run(lr_job *job, lr_error *error);

#endif
