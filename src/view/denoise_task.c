#include "view/denoise_task.h"

#include "base/interrupt.h"

static bool is_cancelled(void *context)
{
    const lr_denoise_task *task = context;
    return task->cancelled;
}

static void *run(void *argument)
{
    lr_denoise_task *task = argument;
    lr_set_watch((lr_watch){is_cancelled, task});
    if (!task->denoiser)
        task->denoiser = lr_denoiser_create(&task->error);
    if (task->denoiser)
        task->output = lr_image_denoise(task->input, task->denoiser, task->threads, &task->error);
    task->done = true;
    return NULL;
}

bool lr_denoise_task_start(lr_denoise_task *task, lr_image *picture, int threads, lr_error *error)
{
    task->input = picture;
    task->output = NULL;
    task->threads = threads;
    task->cancelled = task->done = false;
    bool started = lr_thread_start(&task->thread, run, task, error);
    if (started)
        lr_retain(picture);
    else
        task->input = NULL;
    return started;
}

static void join(lr_denoise_task *task)
{
    pthread_join(task->thread, NULL);
    lr_release(task->input);
    task->input = NULL;
    if (task->cancelled) {
        lr_release(task->output);
        task->output = NULL;
    }
}

bool lr_denoise_task_collect(lr_denoise_task *task, lr_image **result, lr_error *error)
{
    *result = NULL;
    if (!task->input || !task->done)
        return true;
    join(task);
    *result = task->output;
    if (*result || task->cancelled)
        return true;
    *error = task->error;
    return false;
}

void lr_denoise_task_free(lr_denoise_task *task)
{
    task->cancelled = true;
    if (task->input)
        join(task);
    lr_release(task->denoiser);
}
