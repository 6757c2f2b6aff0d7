/* A viewer's life and its loop: input, then rendering, then drawing. */
#include "base/error.h"
#include "base/interrupt.h"
#include "base/vec3.h"
#include "view/controls.h"
#include "view/screen.h"

#include <stdio.h>

static const double STEP_SECONDS = 0.05;
/* Between looks at the input, the loop waits for the draft if there is one, and otherwise sleeps.
 */
static const double DRAFT_WAIT = 0.005, IDLE_WAIT = 0.008;

lr_viewer_options lr_viewer_defaults(void)
{
    lr_viewer_options options = {.render = lr_render_defaults(), .save = lr_save_defaults()};
    options.render.width = 960;
    options.render.samples = 1024;
    return options;
}

/* The user's view, with the changes that the program has made to its lens. */
static lr_camera keep_view(const lr_viewer *viewer, const lr_camera *given)
{
    const lr_camera *before = &viewer->given_camera;
    lr_camera camera = viewer->refiner.camera;
    if (given->projection != before->projection)
        camera.projection = given->projection;
    if (given->vfov != before->vfov)
        camera.vfov = given->vfov;
    if (given->defocus_angle != before->defocus_angle)
        camera.defocus_angle = given->defocus_angle;
    if (given->focus_dist != before->focus_dist)
        camera.focus_dist = given->focus_dist;
    return camera;
}

/* What keys and resizing have set is replaced only where the program's options have changed. */
static void take_options(lr_viewer *viewer, const lr_viewer_options *options)
{
    const lr_viewer_options *before = &viewer->given;
    lr_refiner *refiner = &viewer->refiner;
    lr_render_options render = options->render;
    lr_save_options display = options->save;
    bool denoise = render.denoiser != NULL;
    if (viewer->window) {
        render.width = refiner->options.width;
        render.height = refiner->options.height;
        if (render.mode == before->render.mode)
            render.mode = refiner->options.mode;
        if (display.exposure == before->save.exposure)
            display.exposure = viewer->display.exposure;
        if (denoise == (before->render.denoiser != NULL))
            denoise = refiner->denoise;
    } else {
        refiner->denoiser.denoiser = lr_retain(render.denoiser);
    }
    render.denoiser = NULL;
    render.checkpoint = NULL;
    refiner->options = render;
    refiner->denoise = denoise;
    viewer->display = display;
    viewer->given = *options;
    snprintf(viewer->name, sizeof viewer->name, "%s", options->title ? options->title : "luaray");
    snprintf(viewer->output, sizeof viewer->output, "%s", options->output ? options->output : "");
}

bool lr_viewer_update(lr_viewer *viewer, lr_scene *scene, const lr_camera *camera,
                      const lr_viewer_options *options, lr_error *error)
{
    lr_viewer_options chosen = options ? *options : lr_viewer_defaults();
    if (!lr_render_resolve(&chosen.render, error) ||
        (chosen.output && !lr_image_check_path(chosen.output, error)))
        return false;
    const lr_render_options *size = viewer->window ? &viewer->refiner.options : &chosen.render;
    lr_camera given = camera ? *camera : lr_camera_defaults();
    if ((!camera &&
         !lr_camera_overview(scene, (double)size->width / size->height, &given, error)) ||
        !lr_refiner_set_scene(&viewer->refiner, scene, &given, error))
        return false;
    viewer->refiner.camera = viewer->moved ? keep_view(viewer, &given) : given;
    viewer->given_camera = given;
    take_options(viewer, &chosen);
    lr_release(viewer->probe);
    viewer->probe = NULL;
    lr_viewer_show_error(viewer, "");
    return true;
}

static void clear_viewer(void *self)
{
    lr_viewer *viewer = self;
    lr_window_close(viewer->window);
    lr_refiner_free(&viewer->refiner);
    lr_canvas_free(&viewer->canvas);
    lr_release(viewer->probe);
}

static bool open_window(lr_viewer *viewer, lr_error *error)
{
    /* The first draft renders while the window opens. */
    bool changed;
    if (!lr_refiner_advance(&viewer->refiner, 0, &changed, error))
        return false;
    const lr_render_options *size = &viewer->refiner.options;
    viewer->window = lr_window_open(viewer->name, size->width, size->height, error);
    if (viewer->window)
        lr_controls_fit_window(viewer);
    return viewer->window != NULL;
}

lr_viewer *lr_viewer_open(lr_scene *scene, const lr_camera *camera,
                          const lr_viewer_options *options, lr_error *error)
{
    lr_viewer *viewer = lr_handle_create(sizeof *viewer, clear_viewer, error);
    if (viewer && lr_viewer_update(viewer, scene, camera, options, error) &&
        open_window(viewer, error))
        return viewer;
    lr_release(viewer);
    return NULL;
}

static void handle_input(lr_viewer *viewer, lr_viewer_event *event)
{
    const lr_refiner *refiner = &viewer->refiner;
    bool busy = refiner->phase == LR_REFINE_DRAFT || refiner->outdated || viewer->needs_drawing;
    lr_input input;
    if (!busy)
        lr_sleep(IDLE_WAIT);
    while (event->kind == LR_VIEWER_NOTHING && lr_window_poll(viewer->window, &input))
        lr_controls_handle(viewer, &input, event);
}

bool lr_viewer_step(lr_viewer *viewer, lr_viewer_event *event, lr_error *error)
{
    lr_refiner *refiner = &viewer->refiner;
    *event = (lr_viewer_event){.kind = LR_VIEWER_NOTHING};
    for (double end = lr_now() + STEP_SECONDS; lr_now() < end;) {
        handle_input(viewer, event);
        if (event->kind != LR_VIEWER_NOTHING)
            return true;
        bool new_picture;
        if (!lr_refiner_advance(refiner, DRAFT_WAIT, &new_picture, error) ||
            !lr_screen_update(viewer, new_picture, error))
            return false;
        if (new_picture) {
            event->kind = LR_VIEWER_PICTURE;
            event->progress = lr_refiner_is_finished(refiner) ? 1 : fmin(refiner->progress, 0.999);
            return true;
        }
    }
    return true;
}

lr_camera lr_viewer_camera(const lr_viewer *viewer)
{
    return viewer->refiner.camera;
}

lr_image *lr_viewer_picture(const lr_viewer *viewer)
{
    return lr_refiner_picture(&viewer->refiner);
}

bool lr_viewer_run(lr_scene *scene, lr_camera *camera, const lr_viewer_options *options,
                   lr_error *error)
{
    lr_viewer *viewer = lr_viewer_open(scene, camera, options, error);
    lr_viewer_event event = {.kind = LR_VIEWER_NOTHING};
    bool ok = viewer != NULL;
    while (ok && event.kind != LR_VIEWER_CLOSE)
        ok = lr_keep_going(error) && lr_viewer_step(viewer, &event, error);
    if (ok && camera)
        *camera = lr_viewer_camera(viewer);
    lr_release(viewer);
    return ok;
}
