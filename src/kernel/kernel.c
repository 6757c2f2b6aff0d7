/* The kernel's entry points for this instruction set. */
#include "kernel/camera.h"
#include "kernel/ggx.h"
#include "kernel/modes.h"

typedef double vd __attribute__((vector_size(8 * LANES)));

static lr_batch *create_batch(const lr_frame *frame, lr_error *error)
{
    size_t branches = frame->mode == LR_MODE_PHONG ? SLOTS * sizeof(branch[PHONG_BRANCHES]) : 0;
    lr_batch *batch = lr_alloc_aligned(1, sizeof *batch + branches, error);
    if (!batch)
        return NULL;
    batch->frame = frame;
    batch->world = frame->world;
    batch->ray_count = 0;
    batch->stage = 0;
    batch->among_instances.count = batch->among_primitives.count = 0;
    if (frame->world->palette->traits & LR_TRAIT_GGX && frame->mode != LR_MODE_NORMALS)
        fill_ggx_albedo(batch);
    return batch;
}

INLINE void sum_colors(const float *samples, size_t count, double sum[4])
{
    vd partial = {0};
    size_t i = 0;
    for (; i + LANES <= 4 * count; i += LANES)
        partial += __builtin_convertvector(vload(samples + i), vd);
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) sum[lane % 4] += partial[lane];
    for (; i < 4 * count; i += 4)
        UNROLLED for (size_t channel = 0; channel < 4; channel++) sum[channel] +=
            samples[i + channel];
}

static lr_sums sum_run(const lr_batch *batch, size_t first, size_t count)
{
    lr_sums sums = {0};
    sum_colors(batch->radiance[first], count, sums.color);
    for (size_t slot = first; batch->frame->squares && slot < first + count; slot++) {
        const float *color = batch->radiance[slot];
        double brightness = ((double)color[0] + color[1] + color[2]) / 3;
        sums.square += brightness * brightness;
    }
    for (size_t slot = first; batch->frame->guides && slot < first + count; slot++)
        for (size_t i = 0; i < 3; i++) {
            sums.normal[i] += batch->guides[slot].fields[i];
            sums.albedo[i] += batch->guides[slot].fields[3 + i];
        }
    return sums;
}

static uint64_t sample(lr_batch *batch, const lr_run *runs, size_t count, lr_sums *sums)
{
    lr_mode mode = batch->frame->mode;
    batch->ray_count = 0;
    batch->shadowed.count = 0;
    start_paths(batch, runs, count, mode == LR_MODE_PHONG ? AIM_EVEN : AIM_RANDOM);
    if (mode == LR_MODE_PATH)
        trace_paths(batch);
    else if (mode == LR_MODE_PHONG)
        trace_phong(batch);
    else
        trace_normals(batch);
    if (lr_cancelled(batch->frame->cancel))
        return 0;
    for (size_t i = 0, first = 0; i < count; first += runs[i++].count)
        sums[i] = sum_run(batch, first, runs[i].count);
    return batch->ray_count;
}

static void identify(lr_batch *batch, const lr_run *runs, size_t count, lr_sighting *sightings)
{
    batch->sightings = sightings;
    start_paths(batch, runs, count, AIM_CENTER);
    trace_sightings(batch);
}

const lr_kernel LR_JOIN(lr_kernel_, LR_ISA) = {LR_QUOTE(LR_ISA), LANES,    create_batch,
                                               sample,           identify, probe};
