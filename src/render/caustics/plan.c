/* A survey finds the specular surfaces and the places that matter. A first round of photons aims at
 * those surfaces, and each later round aims where the one before did most good. */
#include "render/caustics/plan.h"
#include "base/hash.h"
#include "render/caustics/importance.h"
#include "render/caustics/photon_map.h"
#include "render/points.h"
#include "render/viewpoint.h"
#include "render/workers.h"

#include <string.h>

enum {
    MIN_ROUNDS = 2,
    MAX_ROUNDS = 4,
    MAX_SEARCHES = 7,
    MAX_PATHS = 32768,
    UNIT_SIZE = 1024,
    MEDIAN_SAMPLES = 255
};
/* Cells are a pixel wide, or in a smaller picture this many to its height. */
static const double MIN_CELLS_ACROSS = 192;

typedef LR_ARRAY(const lr_vertex *) vertex_list;

typedef struct {
    lr_job *job;
    lr_photon_plan *plan;
    lr_context context;
    lr_importance importance;
    vertex_list casters, receivers;
    double image_mean, usual;
    /* The round in progress. */
    uint64_t seed;
    size_t photons;
    bool is_aimed;
    atomic_size_t in_view;  /* photons that landed there */
    lr_aim_sample *samples; /* one for each photon */
    double *brightness;     /* what each unit adds to the picture */
} planner;

static bool read_survey(planner *self, const lr_survey *survey, lr_error *error)
{
    double light = 0, weight = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    {
        bool is_seen = !(~vertex->flags & (LR_VERTEX_RECEIVES | LR_VERTEX_IS_FIRST));
        if ((vertex->flags & LR_VERTEX_CASTS && !lr_array_push(&self->casters, vertex, error)) ||
            (is_seen && !lr_array_push(&self->receivers, vertex, error)))
            return false;
    }
    /* The mean radiance of what is lit, twice: the second time without the fireflies. */
    double ceiling = INFINITY;
    for (int i = 0; i < 2; i++) {
        light = weight = 0;
        LR_EACH_VERTEX(survey, tile, vertex)
        if (!(~vertex->flags & (LR_VERTEX_RECEIVES | LR_VERTEX_IS_FIRST))) {
            light += fmin(tile->radiance[vertex->slot], ceiling);
            weight += vertex->weight;
        }
        ceiling = 8 * light / fmax((double)self->receivers.count, 1);
    }
    self->image_mean = light / (double)survey->path_count;
    self->usual = weight > 0 ? light / weight : 0;
    return true;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of one coordinate, or with an axis of 3, of the distance from a point. */
static double median(const vertex_list *list, int axis, lr_vec3 from)
{
    double values[MEDIAN_SAMPLES];
    for (size_t i = 0; i < MEDIAN_SAMPLES; i++) {
        const float *point = list->items[i * list->count / MEDIAN_SAMPLES]->point;
        values[i] = axis < 3 ? point[axis] : vec3_length(vec3_sub(vec3_from_floats(point), from));
    }
    qsort(values, MEDIAN_SAMPLES, sizeof *values, compare_doubles);
    return values[MEDIAN_SAMPLES / 2];
}

/* Gives the number of cells to the picture's height. */
static double measure_scene(planner *self)
{
    const lr_world *world = self->job->world;
    lr_caustics *caustics = &self->plan->caustics;
    const vertex_list *targets = self->casters.count ? &self->casters : &self->receivers;
    lr_vec3 eye = lr_eye_of(world),
            center = {median(targets, 0, eye), median(targets, 1, eye), median(targets, 2, eye)};
    double distance = fmax(median(&self->receivers, 3, eye), 1e-12);
    const vertex_list *seen = &self->receivers;
    lr_vec3 middle = {median(seen, 0, eye), median(seen, 1, eye), median(seen, 2, eye)};
    self->importance.view_center = middle;
    self->importance.view_radius = fmax(1.5 * median(seen, 3, middle), 1e-9 * distance);
    vec3_to_floats(center, caustics->center);
    caustics->radius = (float)fmax(1.5 * median(targets, 3, center), 1e-3 * distance);
    caustics->start_distance = (float)fmin(200 * fmax(distance, caustics->radius), 1e14);

    const lr_flat_view *view = world->views.items;
    double across = fmax(self->job->options.height, MIN_CELLS_ACROSS);
    /* Rounding down to a level makes cells smaller by the root of 2, on average. */
    double cell = sqrt(2) * 2 * view->half_height / across;
    lr_photon_grid *grid = &caustics->grid;
    vec3_to_floats(eye, grid->eye);
    self->plan->cells_per_pixel = pow(across / self->job->options.height, 2);
    grid->angle =
        (float)fmin(world->shot->projection == LR_PANORAMA ? INFINITY : cell / view->focus,
                    sqrt(2) * LR_PI / across);
    grid->least_size = (float)(0.05 * distance * grid->angle);
    if (world->shot->projection == LR_ORTHOGRAPHIC) {
        grid->least_size = (float)cell;
        grid->angle = (float)fmin(0.25 * cell / distance, 0.25 / across);
    }
    grid->angle = fmaxf(grid->angle, 1e-5F);
    return across;
}

static void aim_at_casters(const planner *self, size_t first, lr_launch *launches)
{
    for (size_t i = 0; i < UNIT_SIZE; i++) {
        uint64_t bits = lr_mix64(self->seed + first + i);
        const vertex_list *list = &self->casters;
        const lr_vertex *target = list->items[(first + i) * list->count / self->photons];
        launches[i] =
            (lr_launch){.weight = 1, .source = (uint32_t)(bits % self->plan->sources.count)};
        memcpy(launches[i].target, target->point, sizeof target->point);
        lr_pick_emitter(&self->plan->sources, (double)(bits >> 40) * 0x1p-24, &launches[i]);
    }
}

static bool try_unit(void *context, lr_worker *worker, size_t unit, lr_error *error)
{
    planner *self = context;
    lr_launch *launches = worker->launches;
    size_t first = unit * UNIT_SIZE;
    if (self->is_aimed)
        aim_at_casters(self, first, launches);
    else
        lr_fill_launches(&self->plan->aim, &self->plan->sources, self->seed, first, UNIT_SIZE,
                         self->photons, launches);
    lr_volley volley = {launches, UNIT_SIZE, lr_mix64(self->seed + unit), self->is_aimed,
                        self->plan->sources.media};
    lr_vertices landed = {0};
    bool traced =
        self->job->kernel->shoot(worker->batch, &self->context, &volley, &landed, NULL, error);
    double worth[UNIT_SIZE] = {0};
    self->brightness[unit] = 0;
    size_t in_view = 0;
    for (size_t i = 0; traced && i < landed.count; i++) {
        lr_photon_value value = lr_importance_at(&self->importance, landed.items[i].point);
        worth[landed.items[i].slot] += landed.items[i].weight * value.worth;
        self->brightness[unit] += landed.items[i].weight * value.brightness;
        in_view += value.is_in_view;
    }
    self->in_view += in_view;
    free(landed.items);
    for (size_t i = 0; i < UNIT_SIZE; i++)
        self->samples[first + i] = (lr_aim_sample){launches[i].u, launches[i].v, launches[i].source,
                                                   worth[i] * worth[i] / launches[i].weight};
    return traced;
}

/* Sets the plan's share by what the round brings. */
static bool try_round(planner *self, size_t units, bool is_last, lr_error *error)
{
    self->photons = units * UNIT_SIZE;
    self->in_view = 0;
    self->seed = lr_mix64(self->seed + 1);
    if (!lr_for_each_unit(self->job, (lr_round){.units = units}, try_unit, self, error))
        return false;
    size_t useful = 0;
    for (size_t i = 0; i < self->photons; i++)
        if (self->samples[i].square > 0)
            self->samples[useful++] = self->samples[i];
    double brightness = 0;
    for (size_t unit = 0; unit < units; unit++)
        brightness += self->brightness[unit];
    self->plan->share = useful ? fmax(brightness / (brightness + self->image_mean), 1e-9) : 0;
    return lr_learn_aim(&self->plan->aim, self->samples, useful, self->plan->sources.count,
                        self->is_aimed, is_last ? 0.03 : 0.2, error);
}

static bool learn(planner *self, size_t paths, lr_error *error)
{
    lr_photon_plan *plan = self->plan;
    const size_t most_units = MAX_PATHS / UNIT_SIZE;
    size_t units = paths / UNIT_SIZE / 2;
    plan->points = lr_spread_points(self->seed, LR_PHOTON_ROWS, error);
    self->context = lr_photon_context(self->job, plan);
    self->samples = lr_alloc_raw(most_units * UNIT_SIZE, sizeof *self->samples, error);
    self->brightness = lr_alloc_raw(most_units, sizeof *self->brightness, error);
    bool healthy = plan->points && self->samples && self->brightness &&
                   lr_learn_aim(&plan->aim, self->samples, 0, plan->sources.count, false, 1, error);
    /* A view that is small beside the casters is closed in on step by step. Otherwise the first way
     * there that photons found would hide all fainter ones. */
    lr_importance *importance = &self->importance;
    importance->search_radius =
        0.5 *
        (plan->caustics.radius +
         vec3_length(vec3_sub(importance->view_center, vec3_from_floats(plan->caustics.center))));
    bool is_last = false;
    for (int round = !self->casters.count, plain = 0; healthy; round++) {
        if (importance->search_radius < 2 * importance->view_radius || round > MAX_SEARCHES)
            importance->search_radius = 0;
        else
            units = most_units / 2;
        self->is_aimed = !round;
        healthy = try_round(self, is_last ? 2 * units : units, is_last, error);
        if (is_last || (round && plan->share == 0))
            break;
        plain += round && importance->search_radius == 0;
        is_last = plain >= MAX_ROUNDS || (plain >= MIN_ROUNDS && self->in_view > self->photons / 8);
        importance->search_radius /= round ? 3 : 1;
    }
    /* Light brighter than both the scene's usual and the lights' own has been focused. */
    double usual = LR_PI * self->usual / fmax(1 - plan->share, 1e-3);
    plan->caustics.grid.bright = (float)fmax(2 * usual, 1.3 * plan->sources.irradiance);
    return healthy;
}

bool lr_plan_photons(lr_job *job, lr_photon_plan *plan, lr_error *error)
{
    planner self = {.job = job, .plan = plan, .seed = lr_mix64(job->context.seed + 1)};
    size_t paths = (size_t)fmin(fmax((double)job->film.pixels, 4096), MAX_PATHS);
    lr_survey survey = {0};
    bool healthy = lr_survey_scene(job, NULL, paths / 2, self.seed, &survey, error) &&
                   read_survey(&self, &survey, error);
    if (healthy && self.receivers.count) {
        double across = measure_scene(&self);
        healthy =
            lr_list_sources(job, self.usual, &plan->caustics, &plan->sources, error) &&
            (!plan->sources.count ||
             (lr_importance_build(&self.importance, &survey, &plan->caustics.grid, across, error) &&
              learn(&self, paths, error)));
    }
    lr_survey_free(&survey);
    lr_importance_free(&self.importance);
    free(self.casters.items);
    free(self.receivers.items);
    free(self.samples);
    free(self.brightness);
    return healthy;
}

void lr_photon_plan_free(lr_photon_plan *plan)
{
    lr_photon_map_free(plan->caustics.shards);
    free(plan->caustics.carries_light);
    free(plan->sources.emitters.items);
    free(plan->aim.items);
    free(plan->points);
}
