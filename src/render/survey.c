#include "render/survey.h"
#include "base/hash.h"
#include "render/workers.h"

typedef struct {
    const lr_job *job;
    lr_context context;
    uint32_t columns;
    lr_survey *survey;
} task;

static bool survey_tile(void *context, lr_worker *worker, size_t unit, lr_error *error)
{
    const task *self = context;
    lr_survey_tile *tile = &self->survey->tiles[unit];
    uint32_t left = (uint32_t)(unit % self->columns) * LR_SURVEY_TILE,
             top = (uint32_t)(unit / self->columns) * LR_SURVEY_TILE;
    for (uint32_t y = top; y < top + LR_SURVEY_TILE && y < (uint32_t)self->context.height; y++)
        for (uint32_t x = left; x < left + LR_SURVEY_TILE && x < (uint32_t)self->context.width; x++)
            worker->runs[tile->path_count++] = (lr_run){x, y, 0, 1};
    if (!self->job->kernel->survey(worker->batch, &self->context, worker->runs, tile->path_count,
                                   worker->sums, &tile->vertices, error))
        return false;
    for (size_t i = 0; i < tile->path_count; i++) {
        const double *color = worker->sums[i].color;
        tile->radiance[i] = (float)((color[0] + color[1] + color[2]) / 3);
    }
    for (size_t i = 0; i < tile->vertices.count; i++)
        tile->last_bounce[tile->vertices.items[i].slot] = tile->vertices.items[i].bounce;
    return true;
}

static int side_for(double pixels)
{
    return (int)fmin(fmax(round(pixels), 1), LR_MAX_IMAGE_SIDE);
}

bool lr_survey_scene(lr_job *job, const lr_guide *guide, size_t paths, uint64_t seed,
                     lr_survey *survey, lr_error *error)
{
    task self = {.job = job, .context = job->context, .survey = survey};
    lr_context *context = &self.context;
    double scale = sqrt((double)paths / (double)job->film.pixels);
    context->width = side_for(context->width * scale);
    context->height = side_for(context->height * scale);
    context->seed = lr_mix64(context->seed ^ seed);
    context->caustics = job->survey_caustics;
    context->guide = guide;
    context->transparent = context->squares = false;
    context->aovs = context->pass_aovs = 0;
    self.columns = (uint32_t)(context->width + LR_SURVEY_TILE - 1) / LR_SURVEY_TILE;
    size_t tiles =
        (size_t)self.columns * (size_t)((context->height + LR_SURVEY_TILE - 1) / LR_SURVEY_TILE);
    *survey = (lr_survey){.tiles = lr_alloc(tiles, sizeof *survey->tiles, error),
                          .path_count = (size_t)context->width * (size_t)context->height};
    if (!survey->tiles)
        return false;
    survey->tile_count = tiles;
    return lr_for_each_unit(job, (lr_round){.units = tiles}, survey_tile, &self, error);
}

void lr_survey_free(lr_survey *survey)
{
    for (size_t i = 0; i < survey->tile_count; i++)
        free(survey->tiles[i].vertices.items);
    free(survey->tiles);
    *survey = (lr_survey){0};
}
