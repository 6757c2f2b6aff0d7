/* Denoises a picture on a thread of its own, so that the window goes on answering. */
#ifndef LR_VIEW_DENOISE_TASK_H
#define LR_VIEW_DENOISE_TASK_H

#include "base/threads.h"

/* Starts as {0}. */
typedef struct {
    lr_denoiser *denoiser; /* made on first use, unless one was put here */
    lr_image *input;       /* not NULL from start to finish */
    lr_image *output;
    int threads;
    lr_error error;
    pthread_t thread;
    atomic_bool cancelled, done;
} lr_denoise_task;

/* The task must be idle, and nobody may edit the picture. */
bool lr_denoise_task_start(lr_denoise_task *task, lr_image *picture, int threads, lr_error *error);
/* Never waits. Once the task has ended it becomes idle, and *result is a new reference unless it
 * was cancelled. False if it failed. */
bool lr_denoise_task_collect(lr_denoise_task *task, lr_image **result, lr_error *error);
void lr_denoise_task_free(lr_denoise_task *task);

#endif
