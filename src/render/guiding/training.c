#include "render/guiding/training.h"
#include "kernel/integrators/guiding.h"
#include "render/guiding/regions.h"
#include "render/survey.h"

/* Where each stage starts, and the surveys that it has learnt from by then. */
static const struct {
    uint32_t first_sample, surveys;
} STAGES[] = {{0, 0}, {32, 3}, {128, 8}, {512, 20}, {UINT32_MAX, 0}};

enum { PILOT_PATHS = 2048, MIN_PATHS = 4096, MAX_PATHS = 65536 };
/* Unless it is asked for, guiding needs paths this long, which means that few escape. In an
 * open scene it costs more time than it saves noise. */
static const double MIN_BOUNCES = 3.8;
/* A path counts as at most this many times the mean, so that one firefly cannot mislead. */
static const double OUTLIER = 200;

struct lr_training {
    lr_guide guide;
    LR_ARRAY(lr_guide_sample) samples;
    uint32_t surveys;
    bool is_given_up;
    double mean, square; /* of the light that paths bring */
};

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The grid holds nearly all bounces, and its outer voxels reach on for ever. */
static void fit_grid(lr_guide *guide, const lr_survey *pilot)
{
    for (int axis = 0; axis < 3; axis++) {
        float values[PILOT_PATHS];
        size_t count = 0, seen = 0, total = 0;
        for (size_t i = 0; i < pilot->tile_count; i++)
            total += pilot->tiles[i].vertices.count;
        LR_EACH_VERTEX(pilot, tile, vertex)
        if (seen++ % (total / PILOT_PATHS + 1) == 0)
            values[count++] = vertex->point[axis];
        qsort(values, count, sizeof *values, compare_floats);
        float low = values[count / 100], size = fmaxf(values[count - 1 - count / 100] - low, 1e-9F);
        guide->origin[axis] = low - 0.013F * size;
        guide->scale[axis] = LR_GUIDE_VOXELS / (1.03F * size);
    }
}

static bool start(lr_job *job, lr_training *self, lr_error *error)
{
    lr_survey pilot = {0};
    bool healthy = lr_survey_scene(job, PILOT_PATHS, 1, &pilot, error);
    double bounces = 0;
    LR_EACH_VERTEX(&pilot, tile, vertex)
    bounces += vertex->pdf > 0;
    self->is_given_up = bounces == 0 || (job->options.guiding == LR_AUTO &&
                                         bounces < MIN_BOUNCES * (double)pilot.path_count);
    if (healthy && !self->is_given_up) {
        fit_grid(&self->guide, &pilot);
        self->guide.voxels =
            lr_alloc_raw(6 * (size_t)LR_GUIDE_VOXELS * LR_GUIDE_VOXELS * LR_GUIDE_VOXELS,
                         sizeof(uint32_t), error);
        healthy = self->guide.voxels != NULL;
    }
    lr_survey_free(&pilot);
    return healthy;
}

static bool add_samples(lr_training *self, const lr_survey_tile *tile, lr_error *error)
{
    const lr_vertex *vertices = tile->vertices.items;
    size_t count = tile->vertices.count;
    if (!lr_array_reserve(&self->samples, count, error))
        return false;
    for (size_t first = 0; first < count; first += LANES) {
        indices each = spill(vselect_u(vfirst_lanes(count - first), vlane_numbers(), vsplat_u(0)));
        LOAD_RECORD(row, lr_vertex, vertices + first, each.at);
        vf stretch;
        vu place = guide_voxel(&self->guide, VECTOR(row, point), VECTOR(row, normal)) << 8 |
                   guide_bin(VECTOR(row, direction), &stretch);
        for (size_t i = 0; i < LANES && first + i < count; i++) {
            const lr_vertex *vertex = &vertices[first + i];
            if (!(vertex->pdf > 0 && vertex->weight > 1e-9F))
                continue;
            float light = fminf((tile->radiance[vertex->slot] - vertex->collected) / vertex->weight,
                                (float)(OUTLIER * self->mean));
            self->samples.items[self->samples.count++] = (lr_guide_sample){
                place[i] | vertex->slot << 31, light * light * fminf(vertex->pdf, 10)};
        }
    }
    return true;
}

/* The mean of a power of each path's radiance, apart from what the camera sees glowing. */
static double moment(const lr_survey *survey, double ceiling, int power)
{
    double sum = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    if (!vertex->bounce && vertex->flags & (LR_VERTEX_RECEIVES | LR_VERTEX_CASTS)) {
        double light = fmin(tile->radiance[vertex->slot], ceiling);
        sum += power == 1 ? light : light * light;
    }
    return sum / (double)survey->path_count;
}

static bool learn_once(lr_job *job, lr_training *self, lr_error *error)
{
    lr_survey survey = {0};
    size_t paths = (size_t)fmin(fmax((double)job->film.pixels, MIN_PATHS), MAX_PATHS);
    bool healthy = lr_survey_scene(job, paths, 2 + self->surveys, &survey, error);
    if (healthy && !self->surveys) {
        self->mean = moment(&survey, INFINITY, 1);
        self->square = moment(&survey, OUTLIER * self->mean, 2);
    }
    for (size_t i = 0; healthy && i < survey.tile_count; i++)
        healthy = add_samples(self, &survey.tiles[i], error);
    lr_survey_free(&survey);
    self->surveys += healthy;
    return healthy;
}

static bool train(lr_job *job, lr_training *self, size_t stage, double deadline, lr_error *error)
{
    size_t next = 1;
    while (self->surveys < STAGES[stage].surveys && !self->is_given_up && lr_now() < deadline) {
        if (!learn_once(job, self, error))
            return false;
        while (STAGES[next].surveys < self->surveys)
            next++;
        if (self->surveys > 1 && self->surveys < STAGES[next].surveys)
            continue;
        if (!lr_build_regions(&self->guide, self->samples.items, self->samples.count,
                              sqrt(self->square), error))
            return false;
        self->is_given_up = !(self->mean > 0);
        job->context.guide = self->is_given_up ? NULL : &self->guide;
    }
    return true;
}

bool lr_guiding_prepare(lr_job *job, uint32_t sample, uint32_t *end, double deadline,
                        lr_error *error)
{
    size_t stage = 0;
    while (sample >= STAGES[stage + 1].first_sample)
        stage++;
    if (job->options.guiding == LR_OFF || job->options.mode != LR_MODE_PATH ||
        *end <= STAGES[1].first_sample)
        return true;
    if (!job->training) {
        job->training = lr_alloc(1, sizeof *job->training, error);
        if (!job->training || !start(job, job->training, error))
            return false;
    }
    lr_training *self = job->training;
    if (!train(job, self, stage, deadline, error))
        return false;
    if (!self->is_given_up && STAGES[stage + 1].first_sample < *end)
        *end = STAGES[stage + 1].first_sample;
    if (!self->is_given_up && self->surveys < STAGES[stage].surveys)
        *end = sample;
    return true;
}

void lr_guiding_free(lr_training *training)
{
    if (!training)
        return;
    free(training->guide.voxels);
    free(training->guide.regions);
    free(training->samples.items);
    free(training);
}
