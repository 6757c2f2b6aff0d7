#include "render/guiding/training.h"
#include "render/guiding/evidence.h"

/* The first picture of a preview does not wait for a guide. */
enum { FIRST_GUIDED_SAMPLE = 1 };
enum { PILOT_PATHS = 1024, MIN_PATHS = 8192, MAX_PATHS = 65536 };
/* Unless it is asked for, guiding needs paths this long, which means that few escape. */
static const double MIN_BOUNCES = 3.8;
/* The most that a path counts for, over the mean. */
static const double OUTLIER = 500;
/* Below this variance, over the squared mean, light comes from all round. */
static const double MIN_SPREAD = 2;
/* How much less variance pays for the time that guided samples take. Windows cost more where they
 * bring the first shadow rays. */
static const double MIN_GAIN = 1.6, MIN_GAIN_WITH_NEW_RAYS = 2.5;

typedef enum { PILOT, PLAIN, WINDOWS, FOCI, DONE } training_step;

struct lr_training {
    training_step next;
    lr_guide guide;
    lr_survey survey; /* with the guide as it stands */
    lr_moments moments;
    lr_room room;
    double ceiling;
    lr_bright_ray rays[LR_MAX_BRIGHT_RAYS];
};

static bool survey_with_guide(lr_job *job, lr_training *self, lr_survey *survey, lr_error *error)
{
    size_t paths = (size_t)fmin(fmax((double)job->film.pixels, MIN_PATHS), MAX_PATHS);
    return lr_survey_scene(job, &self->guide, paths, 2, survey, error);
}

static bool run_pilot(lr_job *job, lr_training *self, lr_error *error)
{
    lr_survey pilot = {0};
    bool healthy = lr_survey_scene(job, NULL, PILOT_PATHS, 1, &pilot, error);
    if (healthy && lr_mean_bounces(&pilot) <= (job->options.guiding == LR_AUTO ? MIN_BOUNCES : 0))
        self->next = DONE;
    else if (healthy)
        self->room = lr_room_of(&pilot);
    lr_survey_free(&pilot);
    return healthy;
}

static bool survey_plainly(lr_job *job, lr_training *self, lr_error *error)
{
    lr_survey_free(&self->survey);
    if (!survey_with_guide(job, self, &self->survey, error))
        return false;
    self->ceiling = OUTLIER * lr_moments_of(&self->survey, INFINITY).mean;
    self->moments = lr_moments_of(&self->survey, self->ceiling);
    self->guide.sky = (float)self->moments.sky;
    if (!(self->moments.variance > 0 && isfinite(self->ceiling)))
        self->next = DONE;
    return true;
}

static bool try_portals(lr_job *job, lr_training *self, lr_portals *portals, double min_gain,
                        lr_error *error)
{
    bool windows = portals == &self->guide.windows;
    lr_moments now = self->moments;
    portals->count = 0;
    if (job->options.guiding == LR_ON)
        min_gain = 1.1;
    else if (now.variance < MIN_SPREAD * now.mean * now.mean)
        return true;
    size_t count = lr_bright_rays(&self->survey, &self->room, self->ceiling, windows, self->rays);
    double saving = lr_fit_portals(&self->room, self->rays, count, windows ? 1 : LR_FOCUS_CHANCE,
                                   now.variance, portals);
    /* The promise is on the hopeful side, so one that falls short needs no trial. */
    if (!(min_gain * (now.variance - saving) < now.variance)) {
        portals->count = 0;
        return true;
    }
    lr_survey trial = {0};
    bool healthy = survey_with_guide(job, self, &trial, error);
    lr_moments found = healthy ? lr_moments_of(&trial, self->ceiling) : now;
    if (min_gain * found.variance < now.variance) {
        lr_survey_free(&self->survey);
        self->survey = trial;
        self->moments = found;
    } else {
        lr_survey_free(&trial);
        portals->count = 0;
    }
    return healthy;
}

static bool take_step(lr_job *job, lr_training *self, lr_error *error)
{
    const lr_world *world = job->context.world;
    switch (self->next) {
    case PILOT:
        return run_pilot(job, self, error);
    case PLAIN:
        return survey_plainly(job, self, error);
    case WINDOWS:
        /* A shadow catcher weighs its own samples of the sky. */
        return world->material_table->traits & LR_CATCHES_SHADOWS ||
               try_portals(job, self, &self->guide.windows,
                           world->suns.count || world->lights.count || world->sky_density.rows
                               ? MIN_GAIN
                               : MIN_GAIN_WITH_NEW_RAYS,
                           error);
    case FOCI:
        return try_portals(job, self, &self->guide.foci, MIN_GAIN, error);
    case DONE:
        break;
    }
    return true;
}

bool lr_guiding_prepare(lr_job *job, uint32_t sample, uint32_t *end, double deadline,
                        lr_error *error)
{
    job->context.guide = NULL;
    if (job->options.guiding == LR_OFF || job->options.mode != LR_MODE_PATH ||
        *end <= FIRST_GUIDED_SAMPLE)
        return true;
    if (!job->training)
        job->training = lr_alloc(1, sizeof *job->training, error);
    lr_training *self = job->training;
    if (!self)
        return false;
    while (self->next != DONE && lr_now() < deadline) {
        if (!take_step(job, self, error))
            return false;
        if (self->next != DONE)
            self->next++;
    }
    if (self->next != DONE) {
        *end = sample;
        return true;
    }
    lr_survey_free(&self->survey);
    if (!self->guide.windows.count && !self->guide.foci.count)
        return true;
    if (sample < FIRST_GUIDED_SAMPLE)
        *end = FIRST_GUIDED_SAMPLE;
    else
        job->context.guide = &self->guide;
    return true;
}

void lr_guiding_free(lr_training *training)
{
    if (training)
        lr_survey_free(&training->survey);
    free(training);
}
