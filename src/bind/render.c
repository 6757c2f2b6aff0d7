/* rt.render, rt.start and the shots that rt.animate renders: their options, and starting a job. */
#include "bind/render.h"
#include "bind/bind.h"
#include "bind/camera.h"
#include "bind/image.h"
#include "bind/interrupt.h"
#include "bind/job.h"
#include "bind/kinds.h"
#include "bind/scene.h"

#include <inttypes.h>

/* ---- Options ---- */

typedef struct {
    lr_render_options core;
    bool denoise;
    int progress; /* the stack index of a function or false; 0 if not given */
} render_options;

static void store_progress(lua_State *L, const lrb_given *given, void *member)
{
    if (!lua_isfunction(L, given->index) && !lua_isboolean(L, given->index))
        lrb_raise_expected(L, given->index, given->function, "progress", "a function or false");
    bool is_true = lua_isboolean(L, given->index) && lua_toboolean(L, given->index);
    *(int *)member = is_true ? 0 : given->index;
}

static const lrb_kind lrb_progress_kind = {sizeof(int), .store = store_progress};

static void store_passes(lua_State *L, const lrb_given *given, void *member)
{
    size_t count = lrb_check_list(L, given->index, given->function, "passes", "a list of names");
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, given->index, (lua_Integer)i);
        *(unsigned *)member |= 1U << lrb_check_pass(L, -1, given->function);
        lua_pop(L, 1);
    }
}

static const lrb_kind lrb_passes_kind = {sizeof(unsigned), .store = store_passes};

#define OPTION(name, kind) LRB_FIELD(#name, kind, render_options, core.name)

static const lrb_field option_fields[] = {
    {OPTION(width, integer), .min = 1, .max = LR_MAX_IMAGE_SIDE},
    {OPTION(height, integer), .min = 1, .max = LR_MAX_IMAGE_SIDE},
    {OPTION(samples, integer), .min = 1, .max = LR_MAX_SAMPLES},
    {OPTION(first_sample, integer), .min = 0, .max = LR_MAX_SAMPLES - 1},
    {OPTION(max_depth, integer), .min = 1, .max = LR_MAX_DEPTH},
    {OPTION(seed, seed)},
    {OPTION(threads, integer), .min = 0, .max = LR_MAX_THREADS},
    {OPTION(mode, choice), .choices = LRB_NAMES("path", "normals", "phong")},
    {LRB_FIELD("progress", progress, render_options, progress)},
    {OPTION(progressive, boolean)},
    {OPTION(time_limit, positive)},
    {OPTION(noise, number)},
    {LRB_FIELD("denoise", boolean, render_options, denoise)},
    {OPTION(clamp, positive)},
    {OPTION(transparent, boolean)},
    {OPTION(caustics, boolean)},
    {OPTION(guiding, automatic)},
    {OPTION(passes, passes)},
    {OPTION(checkpoint, string)},
    {OPTION(checkpoint_seconds, number)},
    {0},
};

_Static_assert(sizeof option_fields / sizeof *option_fields <= LRB_MAX_FIELDS, "the longest list");

/* The options are the last argument. Their values stay on the stack. */
static render_options read_over(lua_State *L, int index, const char *function,
                                lr_render_options defaults)
{
    render_options options = {.core = defaults};
    lrb_limit_arguments(L, function, index);
    lrb_read_options(L, index, function, option_fields, &options);
    lr_error error;
    if (!lr_render_resolve(&options.core, &error))
        lrb_raise_error(L, function, &error);
    if (options.denoise)
        options.core.denoiser = lrb_denoiser(L, function);
    return options;
}

static render_options read_options(lua_State *L, int index, const char *function, bool progressive)
{
    lr_render_options defaults = lr_render_defaults();
    defaults.progressive = progressive;
    return read_over(L, index, function, defaults);
}

lr_render_options lrb_check_render_options(lua_State *L, int index, const char *function,
                                           lr_render_options defaults)
{
    return read_over(L, index, function, defaults).core;
}

static int check_render(lua_State *L)
{
    render_options options = read_options(L, 1, "render", false);
    lua_pushinteger(L, options.core.width);
    lua_pushinteger(L, options.core.height);
    return 2;
}

/* ---- Rendering ---- */

/* Gives a new reference to the shot that a function's first arguments describe. */
typedef lr_shot *shot_source(lua_State *L, double aspect, const char *function);

static double aspect_of(const render_options *options)
{
    return (double)options->core.width / options->core.height;
}

/* The camera at `index` or, for nil, one that frames the scene. */
static lr_camera choose_camera(lua_State *L, int index, const lr_scene *scene, double aspect,
                               const char *function)
{
    const lr_camera *given = lrb_opt_camera(L, index, function);
    if (given)
        return *given;
    lr_camera overview;
    lr_error error;
    if (!lr_camera_overview(scene, aspect, &overview, &error))
        lrb_raise_error(L, function, &error);
    return overview;
}

static lr_shot *create_shot(lua_State *L, double aspect, const char *function)
{
    const lr_scene *scene = lrb_check_scene(L, 1, function);
    lr_camera camera = choose_camera(L, 2, scene, aspect, function);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    lr_shot *shot = lr_shot_create(scene, &camera, &error);
    lrb_end_watch(&watch);

    if (!shot)
        lrb_raise_error(L, function, &error);
    return shot;
}

static void push_job(lua_State *L, shot_source *source, const render_options *options,
                     const char *function)
{
    bool reports = options->progress && lua_isfunction(L, options->progress);
    lrb_box *job = lrb_new_job(L, reports ? options->progress : 0);
    lrb_start_job(L, job, source(L, aspect_of(options), function), &options->core, function);
}

/* Pushes the progress bar's function, or nil. */
static void push_default_progress(lua_State *L)
{
    lrb_push_native(L);
    if (lua_getfield(L, -1, "default_progress") != LUA_TNIL)
        lua_call(L, 0, 1);
}

static int render_and_wait(lua_State *L, shot_source *source, int options_index)
{
    render_options options = read_options(L, options_index, "render", false);
    bool default_progress = !options.progress;
    if (default_progress) {
        push_default_progress(L);
        options.progress = lua_gettop(L);
    }
    push_job(L, source, &options, "render");
    lrb_finish_job(L, default_progress, "render");
    return 1;
}

/* A wrong scene or camera is reported before the options that may have slipped into its place. */
static void check_subject(lua_State *L, const char *function)
{
    lrb_check(L, 1, &lrb_scene_class, function, "scene");
    lrb_opt_camera(L, 2, function);
}

static int render(lua_State *L)
{
    check_subject(L, "render");
    return render_and_wait(L, create_shot, 3);
}

static int start(lua_State *L)
{
    check_subject(L, "start");
    render_options options = read_options(L, 3, "start", true);
    push_job(L, create_shot, &options, "start");
    return 1;
}

/* ---- Shots ---- */

typedef struct {
    lrb_box box;
    double aspect; /* for poses that have no camera */
} shot_box;

static const lrb_class shot_class;

static lr_shot *self(lua_State *L, const char *function)
{
    return ((lrb_box *)lrb_self(L, &shot_class, function))->handle;
}

static lr_shot *retain_self(lua_State *L, double aspect, const char *function)
{
    (void)aspect;
    return lr_retain(self(L, function));
}

static int shot_new(lua_State *L)
{
    render_options options = read_options(L, 3, "render", false);
    shot_box *shot = lrb_new(L, &shot_class, sizeof *shot, 0);
    shot->aspect = aspect_of(&options);
    shot->box.handle = create_shot(L, shot->aspect, "render");
    return 1;
}

static int shot_add_pose(lua_State *L)
{
    const shot_box *shot = lrb_self(L, &shot_class, "shot:add_pose");
    const lr_scene *scene = lrb_check_scene(L, 2, "render");
    lr_camera camera = choose_camera(L, 3, scene, shot->aspect, "render");
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool added = lr_shot_add_pose(shot->box.handle, scene, &camera, &error);
    lrb_end_watch(&watch);
    if (!added)
        lrb_raise_error(L, "render", &error);
    return 0;
}

static int shot_key(lua_State *L)
{
    self(L, "shot:key");
    render_options options = read_options(L, 2, "render", false);
    lr_key key = lr_shot_key(self(L, "shot:key"), &options.core);
    lua_pushstring(L, lrb_format("%016" PRIx64 "%016" PRIx64, key.high, key.low).text);
    return 1;
}

static int shot_render(lua_State *L)
{
    self(L, "shot:render");
    return render_and_wait(L, retain_self, 2);
}

static const luaL_Reg shot_methods[] = {
    {"add_pose", shot_add_pose},
    {"key", shot_key},
    {"render", shot_render},
    {NULL, NULL},
};

static const lrb_class shot_class = {"shot", .methods = shot_methods, .boxed = true,
                                     .closable = true};

void lrb_open_render(lua_State *L, int rt, int native)
{
    lrb_open_job(L);
    lrb_register(L, &shot_class);
    lrb_add_functions(L, rt, (const luaL_Reg[]){{"render", render}, {"start", start}, {0}});
    lrb_add_functions(L, native,
                      (const luaL_Reg[]){{"shot", shot_new}, {"check_render", check_render}, {0}});
}
