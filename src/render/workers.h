/* Sharing a round's units among threads. */
#ifndef LR_RENDER_WORKERS_H
#define LR_RENDER_WORKERS_H

#include "render/job.h"

/* Calls work(context, i) for each of job->worker_count workers. */
bool lr_run_workers(lr_job *job, lr_round round, bool (*work)(void *, size_t, lr_error *),
                    void *context, lr_error *error);
/* Gives a worker its batch, if it has none yet. */
bool lr_equip_worker(const lr_job *job, lr_worker *worker, lr_error *error);
bool lr_job_sample(lr_job *job, lr_round round, double deadline, lr_error *error);

#endif
