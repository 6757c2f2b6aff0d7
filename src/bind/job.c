#include "bind/job.h"

#include "bind/bind.h"
#include "bind/image.h"
#include "bind/interrupt.h"
#include "platform/clock.h"

#include <math.h>
#include <stdio.h>

enum { SLOT_PROGRESS = 1 };
enum { FILM_BYTES_PER_PIXEL = 32 };

static const double poll_seconds = 0.05;
/* Progress reaches 1 only when the job has ended: denoising or a checkpoint may follow the last
 * sample. */
static const double almost_done = 0.999;

typedef struct {
    lrb_box box; /* the lr_job; once `ended`, its image instead, which frees the threads and film */
    bool ended, cancelled;
    double fraction; /* never falls */
} job_box;

/* After RAISED, the error is on top of the stack. */
typedef enum { ENDED, TIMED_OUT, INTERRUPTED, RAISED } outcome;

static const lrb_class job_class;

lrb_box *lrb_new_job(lua_State *L, int progress)
{
    job_box *job = lrb_new(L, &job_class, sizeof *job, SLOT_PROGRESS);
    if (progress) {
        lua_pushvalue(L, progress);
        lua_setiuservalue(L, -2, SLOT_PROGRESS);
    }
    return &job->box;
}

void lrb_start_job(lua_State *L, lrb_box *box, lr_shot *shot, const lr_render_options *options,
                   const char *function)
{
    lr_error error;
    box->handle = lr_job_start(shot, options, &error);
    lr_release(shot);
    if (!box->handle)
        lrb_raise_error(L, function, &error);
    lrb_charge(L, box, (size_t)options->width * (size_t)options->height * FILM_BYTES_PER_PIXEL);
}

static void update_fraction(job_box *job)
{
    if (!job->ended)
        job->fraction = fmax(job->fraction, fmin(lr_job_progress(job->box.handle), almost_done));
}

static void cancel(job_box *job)
{
    if (job->ended || job->box.closed || lr_job_wait(job->box.handle, 0))
        return;
    job->cancelled = true;
    lr_job_cancel(job->box.handle);
}

/* Lets the workers end, and write their checkpoint. */
static void stop(job_box *job)
{
    cancel(job);
    if (!job->ended && !job->box.closed)
        lr_job_wait(job->box.handle, -1);
}

/* Swaps an lr_job that has ended for its image. If it failed, `note` gets the error; if not, its
 * warning or "". */
static bool take_result(job_box *job, lr_error *note)
{
    note->message[0] = '\0';
    if (job->ended)
        return true;
    lr_image *image = lr_job_image(job->box.handle, note);
    if (!image)
        return false;
    const char *warning = lr_job_warning(job->box.handle);
    snprintf(note->message, sizeof note->message, "%s", warning && !job->cancelled ? warning : "");
    update_fraction(job);
    if (!job->cancelled)
        job->fraction = 1;
    lr_release(job->box.handle);
    job->box.handle = image;
    job->ended = true;
    return true;
}

/* ---- Waiting ---- */

static void forget_progress(lua_State *L, int index)
{
    lua_pushnil(L);
    lua_setiuservalue(L, index, SLOT_PROGRESS);
}

/* Calls the progress function of the job at `index`. If it raises, the error is pushed. */
static bool report(lua_State *L, int index)
{
    job_box *job = lua_touserdata(L, index);
    if (lua_getiuservalue(L, index, SLOT_PROGRESS) == LUA_TNIL || job->cancelled) {
        lua_pop(L, 1);
        return true;
    }
    lua_pushnumber(L, job->fraction);
    lua_pushvalue(L, index);
    if (job->ended)
        forget_progress(L, index);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK)
        return false;
    if (lua_isboolean(L, -1) && !lua_toboolean(L, -1)) {
        forget_progress(L, index);
        cancel(job);
    }
    lua_pop(L, 1);
    return true;
}

/* Never raises. A progress function that closes the job ends the wait. */
static outcome wait_for(lua_State *L, int index, double seconds)
{
    job_box *job = lua_touserdata(L, index);
    double deadline = lr_now() + seconds;
    while (!job->ended && !job->box.closed) {
        lrb_hook before = lrb_get_hook(L);
        bool over = lr_job_wait(job->box.handle, fmax(0, fmin(poll_seconds, deadline - lr_now())));
        if (lrb_interrupted(L, before))
            return INTERRUPTED;
        if (over)
            break;
        update_fraction(job);
        if (!report(L, index))
            return RAISED;
        if (lr_now() >= deadline)
            return TIMED_OUT;
    }
    return ENDED;
}

/* Raises unless the outcome is ENDED or TIMED_OUT. */
static void raise_outcome(lua_State *L, outcome result, const char *function)
{
    if (result == RAISED)
        lua_error(L);
    if (result == INTERRUPTED)
        lrb_raise(L, "%s: interrupted!", function);
}

static void pass_on_warning(lua_State *L, const lr_error *note)
{
    if (note->message[0] && !lrb_warn(L, note->message))
        lua_error(L);
}

/* Calls the progress function with nil. Ctrl-C's pending hook is lifted meanwhile, since the
 * protected call would swallow its error. */
static void report_stop(lua_State *L, int index, outcome result)
{
    lrb_hook hook = lrb_get_hook(L);
    int top = lua_gettop(L);
    if (lua_getiuservalue(L, index, SLOT_PROGRESS) != LUA_TNIL) {
        if (result == INTERRUPTED)
            lrb_set_hook(L, (lrb_hook){0});
        lua_pushnil(L);
        lua_pcall(L, 1, 0, 0);
        if (result == INTERRUPTED)
            lrb_set_hook(L, hook);
    }
    lua_settop(L, top);
}

void lrb_finish_job(lua_State *L, bool announce_stop, const char *function)
{
    int index = lua_gettop(L);
    job_box *job = lua_touserdata(L, index);
    outcome result = wait_for(L, index, INFINITY);
    stop(job);
    lr_error note = {.message = ""};
    bool failed = result == ENDED && !job->box.closed && !take_result(job, &note);
    if (result == ENDED && !failed && !report(L, index))
        result = RAISED;
    if (announce_stop)
        report_stop(L, index, result);
    if (result != ENDED || failed)
        lrb_close(L, &job->box);
    raise_outcome(L, result, function);
    if (failed)
        lrb_raise_error(L, function, &note);

    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    if (job->box.closed)
        lrb_raise(L, "%s: the job was closed before it gave its image", function);
    lr_image *image = lr_retain(job->box.handle);
    lrb_close(L, &job->box);
    lrb_fill_image(L, box, image, function, NULL);
    pass_on_warning(L, &note);
}

/* ---- Methods ---- */

/* The job at index 1, with its result taken if it has ended. Raises if it has failed. */
static job_box *self(lua_State *L, const char *function)
{
    job_box *job = lrb_self(L, &job_class, function);
    if (job->ended || !lr_job_wait(job->box.handle, 0))
        return job;
    lr_error note;
    if (!take_result(job, &note))
        lrb_raise_error(L, function, &note);
    pass_on_warning(L, &note);
    return lrb_self(L, &job_class, function);
}

static int job_progress(lua_State *L)
{
    job_box *job = self(L, "job:progress");
    update_fraction(job);
    lua_pushnumber(L, job->fraction);
    return 1;
}

static int job_image(lua_State *L)
{
    lrb_self(L, &job_class, "job:image");
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    const job_box *job = self(L, "job:image");
    lr_error error;
    lr_image *image =
        job->ended ? lr_retain(job->box.handle) : lr_job_image(job->box.handle, &error);
    lrb_fill_image(L, box, image, "job:image", &error);
    return 1;
}

static int job_wait(lua_State *L)
{
    job_box *job = lrb_self(L, &job_class, "job:wait");
    lrb_limit_arguments(L, "job:wait", 2);
    double seconds = lua_isnil(L, 2) ? INFINITY : lua_tonumber(L, 2);
    if (!lua_isnil(L, 2) && (lua_type(L, 2) != LUA_TNUMBER || !(seconds >= 0)))
        lrb_raise_expected(L, 2, "job:wait", "seconds", "a number of at least 0");
    outcome result = wait_for(L, 1, seconds);
    if (result == INTERRUPTED || result == RAISED)
        stop(job);
    raise_outcome(L, result, "job:wait");
    bool ended = self(L, "job:wait")->ended;
    if (ended && !report(L, 1))
        lua_error(L);
    lua_pushboolean(L, ended);
    return 1;
}

static int job_cancel(lua_State *L)
{
    cancel(lrb_self(L, &job_class, "job:cancel"));
    return 0;
}

static const luaL_Reg methods[] = {
    {"progress", job_progress}, {"image", job_image}, {"wait", job_wait},
    {"cancel", job_cancel},     {NULL, NULL},
};

static const lrb_class job_class = {"job", .methods = methods, .boxed = true, .closable = true};

void lrb_open_job(lua_State *L)
{
    lrb_register(L, &job_class);
}
