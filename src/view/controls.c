#include "view/controls.h"

#include "base/vec3.h"
#include "view/orbit.h"
#include "view/screen.h"

#include <stdio.h>

enum { CLICK_SLACK = 3 }; /* pixels that the pointer may slip during a click */
enum { MAX_HIDDEN_SURFACES = 64 };
static const double ZOOM_PER_NOTCH = 1.12, NOTCHES_PER_HEIGHT = 15;
static const double EXPOSURE_STEP = 0.5, MAX_EXPOSURE = 30;

/* ---- The mouse ---- */

static lr_camera movable_camera(const lr_viewer *viewer)
{
    const lr_refiner *refiner = &viewer->refiner;
    lr_bounds bounds;
    lr_error error;
    if (!refiner->camera.has_transform || !lr_scene_bounds(refiner->scene, &bounds, &error))
        bounds = bounds_empty();
    return lr_orbit_camera(&refiner->camera, &bounds);
}

/* A move past what a camera can do, such as zooming without end, is left out. */
static void move_camera(lr_viewer *viewer, const lr_camera *camera)
{
    lr_error error;
    if (!lr_camera_check(camera, &error))
        return;
    viewer->refiner.camera = *camera;
    viewer->moved = true;
    lr_refiner_restart(&viewer->refiner);
}

static void press(lr_viewer *viewer, const lr_input *input)
{
    lr_drag_kind kind = input->control ? LR_DRAG_ZOOM : LR_DRAG_TURN;
    if (!input->left_button || input->shift)
        kind = LR_DRAG_PAN;
    viewer->drag = (lr_drag){.kind = kind, .x = input->x, .y = input->y};
}

static void drag_to(lr_viewer *viewer, const lr_input *input)
{
    lr_drag *drag = &viewer->drag;
    int right = input->x - drag->x, up = drag->y - input->y;
    if (drag->kind == LR_DRAG_NONE || (!drag->has_left && abs(right) + abs(up) <= CLICK_SLACK))
        return;
    *drag = (lr_drag){drag->kind, input->x, input->y, .has_left = true};
    double height = viewer->refiner.options.height;
    lr_camera camera = movable_camera(viewer);
    if (drag->kind == LR_DRAG_TURN)
        lr_orbit_turn(&camera, right / height, up / height);
    else if (drag->kind == LR_DRAG_PAN)
        lr_orbit_pan(&camera, right / height, up / height);
    else
        lr_orbit_zoom(&camera, pow(ZOOM_PER_NOTCH, -NOTCHES_PER_HEIGHT * up / height));
    move_camera(viewer, &camera);
}

static void turn_wheel(lr_viewer *viewer, int notches)
{
    lr_camera camera = movable_camera(viewer);
    lr_orbit_zoom(&camera, pow(ZOOM_PER_NOTCH, -notches));
    move_camera(viewer, &camera);
}

/* Passes over the scene's hidden shapes, as the camera does. */
static bool first_visible_hit(lr_viewer *viewer, lr_vec3 origin, lr_vec3 direction, lr_hit *hit)
{
    double nearest = 0;
    for (int passed = 0; passed < MAX_HIDDEN_SURFACES; passed++) {
        if (!lr_probe_hit(viewer->probe, origin, direction, nearest, INFINITY, hit))
            return false;
        const lr_object *object = lr_scene_object(viewer->refiner.scene, hit->object);
        if (!object || !lr_object_definition(object)->hidden)
            return object != NULL;
        nearest = hit->distance * (1 + 1e-4);
    }
    return false;
}

static bool pick(lr_viewer *viewer, const lr_input *input, lr_hit *hit)
{
    const lr_refiner *refiner = &viewer->refiner;
    lr_error error;
    if (!viewer->probe)
        viewer->probe = lr_probe_create(refiner->scene, &error);
    double width = refiner->options.width, height = refiner->options.height;
    lr_vec3 origin, direction;
    lr_orbit_ray(&refiner->camera, (input->x + 0.5 - width / 2) / height,
                 (height / 2 - input->y - 0.5) / height, width / height, &origin, &direction);
    if (viewer->probe && first_visible_hit(viewer, origin, direction, hit))
        return true;
    lr_viewer_show_note(viewer, viewer->probe ? "the background" : error.message);
    return false;
}

static void click(lr_viewer *viewer, const lr_input *input, lr_viewer_event *event)
{
    if (!pick(viewer, input, &event->hit))
        return;
    lr_camera camera = viewer->refiner.camera;
    if (input->clicks == 2) {
        camera = movable_camera(viewer);
        lr_orbit_aim(&camera, event->hit.point);
        move_camera(viewer, &camera);
        return;
    }
    event->kind = LR_VIEWER_CLICK;
    lr_orbit_focus(&camera, event->hit.point);
    if (camera.defocus_angle > 0)
        move_camera(viewer, &camera);
    else if (camera.focus_dist > 0)
        viewer->refiner.camera = camera; /* a pinhole's picture is the same, so it goes on */
}

static void release(lr_viewer *viewer, const lr_input *input, lr_viewer_event *event)
{
    if (viewer->drag.kind == LR_DRAG_TURN && !viewer->drag.has_left)
        click(viewer, input, event);
    viewer->drag.kind = LR_DRAG_NONE;
}

/* ---- The keys ---- */

static void choose_save_path(lr_viewer *viewer)
{
    if (viewer->output[0]) {
        snprintf(viewer->saved_path, sizeof viewer->saved_path, "%s", viewer->output);
        return;
    }
    lr_file_info info;
    int number = 1;
    do
        snprintf(viewer->saved_path, sizeof viewer->saved_path, "view-%d.png", number++);
    while (lr_file_stat(viewer->saved_path, &info) == 0);
}

static void save(lr_viewer *viewer, lr_viewer_event *event)
{
    if (viewer->refiner.progress == 0) {
        lr_viewer_show_note(viewer, "not saved: this is only a draft, so wait a moment");
        return;
    }
    choose_save_path(viewer);
    lr_save_options options = lr_screen_options(viewer);
    lr_error error;
    if (lr_image_save(lr_refiner_picture(&viewer->refiner), viewer->saved_path, &options, &error))
        *event = (lr_viewer_event){.kind = LR_VIEWER_SAVED, .path = viewer->saved_path};
    else
        lr_viewer_show_note(viewer, error.message);
}

static void switch_denoising(lr_viewer *viewer)
{
    if (lr_has_denoise())
        viewer->refiner.denoise = !viewer->refiner.denoise;
    else
        lr_viewer_show_note(viewer, "luaray was built without Open Image Denoise");
}

static void next_mode(lr_viewer *viewer)
{
    static const lr_mode next[] = {[LR_MODE_PATH] = LR_MODE_PHONG,
                                   [LR_MODE_PHONG] = LR_MODE_NORMALS,
                                   [LR_MODE_NORMALS] = LR_MODE_PATH};
    viewer->refiner.options.mode = next[viewer->refiner.options.mode];
    lr_refiner_restart(&viewer->refiner);
}

static void change_exposure(lr_viewer *viewer, double stops)
{
    viewer->display.exposure =
        fmax(-MAX_EXPOSURE, fmin(viewer->display.exposure + stops, MAX_EXPOSURE));
}

static void press_key(lr_viewer *viewer, int key, lr_viewer_event *event)
{
    viewer->needs_drawing = true;
    switch (key) {
    case LR_KEY_ESCAPE:
    case 'q':
        event->kind = LR_VIEWER_CLOSE;
        break;
    case LR_KEY_HOME:
        move_camera(viewer, &viewer->given_camera);
        viewer->moved = false;
        break;
    case 'c':
        event->kind = LR_VIEWER_PRINT;
        break;
    case 'r':
        event->kind = LR_VIEWER_RELOAD;
        break;
    case 's':
        save(viewer, event);
        break;
    case 'd':
        switch_denoising(viewer);
        break;
    case 'm':
        next_mode(viewer);
        break;
    case '+':
    case '=': /* + without Shift */
        change_exposure(viewer, EXPOSURE_STEP);
        break;
    case '-':
        change_exposure(viewer, -EXPOSURE_STEP);
        break;
    case '0':
        viewer->display.exposure = viewer->given.save.exposure;
        break;
    case 'h':
        viewer->shows_help = !viewer->shows_help;
        break;
    default:
        break;
    }
}

void lr_controls_fit_window(lr_viewer *viewer)
{
    lr_render_options *options = &viewer->refiner.options;
    int width, height;
    lr_window_size(viewer->window, &width, &height);
    viewer->needs_drawing = true;
    if (width < 1 || height < 1 || (width == options->width && height == options->height))
        return;
    options->width = width;
    options->height = height;
    lr_refiner_restart(&viewer->refiner);
}

void lr_controls_handle(lr_viewer *viewer, const lr_input *input, lr_viewer_event *event)
{
    switch (input->kind) {
    case LR_INPUT_CLOSE:
        event->kind = LR_VIEWER_CLOSE;
        break;
    case LR_INPUT_REDRAW:
        lr_controls_fit_window(viewer);
        break;
    case LR_INPUT_KEY:
        press_key(viewer, input->key, event);
        break;
    case LR_INPUT_PRESS:
        press(viewer, input);
        break;
    case LR_INPUT_RELEASE:
        release(viewer, input, event);
        break;
    case LR_INPUT_MOTION:
        drag_to(viewer, input);
        break;
    case LR_INPUT_WHEEL:
        turn_wheel(viewer, input->notches);
        break;
    }
}
