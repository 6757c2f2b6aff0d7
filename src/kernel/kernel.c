/* The kernel's entry points for this instruction set. */
#include "base/error.h"
#include "kernel/camera.h"
#include "kernel/formula/interpreter.h"
#include "kernel/integrators/catcher.h"
#include "kernel/integrators/integrators.h"
#include "kernel/shading/ggx.h"
#include "kernel/shading/lookahead.h"

typedef double vd __attribute__((vector_size(8 * LANES)));

static lr_batch *create_batch(const lr_context *context, lr_error *error)
{
    size_t branches = context->mode == LR_MODE_PHONG ? phong_branches_size : 0;
    lr_batch *batch = lr_alloc_aligned(1, sizeof *batch + sizeof(lookahead) + branches, error);
    if (!batch)
        return NULL;
    batch->context = context;
    batch->world = context->world;
    batch->ray_count = 0;
    batch->bounce = batch->stage = 0;
    batch->log = NULL;
    batch->bins = NULL;
    batch->lookahead = (lookahead *)(batch + 1);
    batch->branches = (phong_branches *)(batch->lookahead + 1);
    batch->traversal.instance_queue.count = batch->traversal.primitive_queue.count = 0;
    if (context->world->material_table->traits & LR_HAS_MICROFACETS &&
        context->mode != LR_MODE_NORMALS)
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
    for (size_t slot = first; batch->context->squares && slot < first + count; slot++) {
        const float *color = batch->radiance[slot];
        double total = (double)color[0] + color[1] + color[2];
        sums.square += total * total;
    }
    sums.square /= 9; /* of the channels' mean */
    for (size_t aov = 0; aov < batch->context->aovs; aov++)
        for (size_t slot = first; slot < first + count; slot++)
            for (size_t i = 0; i < 3; i++)
                sums.aovs[aov][i] += batch->aovs[slot][aov][i];
    return sums;
}

static uint64_t sample(lr_batch *batch, const lr_run *runs, size_t count, lr_sums *sums)
{
    lr_mode mode = batch->context->mode;
    batch->ray_count = 0;
    batch->shadowed.count = 0;
    start_paths(batch, runs, count, mode == LR_MODE_PHONG ? AIM_EVEN : AIM_RANDOM);
    switch (mode) {
    case LR_MODE_PATH:
        trace_paths(batch);
        break;
    case LR_MODE_PHONG:
        trace_phong(batch);
        break;
    case LR_MODE_NORMALS:
        trace_normals(batch);
        break;
    }
    if (lr_cancelled(batch->context->cancel))
        return 0;
    for (size_t i = 0, first = 0; i < count; first += runs[i++].count) {
        if (mode == LR_MODE_PATH && has_catchers(batch))
            resolve_catcher(batch, first, runs[i].count);
        sums[i] = sum_run(batch, first, runs[i].count);
    }
    return batch->ray_count;
}

static bool survey(lr_batch *batch, const lr_context *context, const lr_run *runs, size_t count,
                   lr_sums *sums, lr_vertices *log, lr_error *error)
{
    const lr_context *own = batch->context;
    batch->context = context;
    batch->log = log;
    batch->out_of_memory = false;
    uint64_t rays = sample(batch, runs, count, sums);
    batch->context = own;
    batch->log = NULL;
    return batch->out_of_memory ? lr_fail_memory(error) : rays || lr_fail_cancelled(error);
}

static bool shoot(lr_batch *batch, const lr_context *context, const lr_volley *volley,
                  lr_vertices *log, lr_photon_bins *bins, lr_error *error)
{
    const lr_context *own = batch->context;
    batch->context = context;
    batch->log = log;
    batch->bins = bins;
    batch->out_of_memory = false;
    trace_photons(batch, volley);
    batch->context = own;
    batch->log = NULL;
    batch->bins = NULL;
    return batch->out_of_memory ? lr_fail_memory(error)
                                : !lr_cancelled(context->cancel) || lr_fail_cancelled(error);
}

static void identify(lr_batch *batch, const lr_run *runs, size_t count, lr_first_hit *first_hits)
{
    batch->first_hits = first_hits;
    start_paths(batch, runs, count, AIM_CENTER);
    trace_first_hits(batch);
}

const lr_kernel LR_JOIN(lr_kernel_, LR_ISA) = {LR_QUOTE(LR_ISA), LANES,        create_batch, sample,
                                               identify,         survey,       shoot,        probe,
                                               evaluate_formula, bound_formula};
