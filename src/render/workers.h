/* Sharing a round's units among threads. */
#ifndef LR_RENDER_WORKERS_H
#define LR_RENDER_WORKERS_H

#include "render/job.h"

typedef bool lr_unit_task(void *context, lr_worker *worker, size_t unit, lr_error *error);

/* Runs the task for each of the round's units, in any order. Fails if the job is cancelled. */
bool lr_for_each_unit(lr_job *job, lr_round round, lr_unit_task *task, void *context,
                      lr_error *error);
bool lr_job_sample(lr_job *job, lr_round round, double deadline, lr_error *error);

#endif
