#include "view/screen.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PANEL_COLOR = 0x101418, ERROR_COLOR = 0x901818 };
static const double NOTE_SECONDS = 4;
/* Drafts that come closer together than this belong to one movement. */
static const double MOVEMENT_GAP = 0.5;

static const char help[] = "Drag\torbit\n"
                           "Right drag, Shift+drag\tpan\n"
                           "Wheel, Ctrl+drag\tzoom\n"
                           "Click\tfocus there, and name what is there\n"
                           "Double click\tlook at that point, and orbit round it\n"
                           "Home\tgo back to the script's camera\n"
                           "D\tswitch denoising\n"
                           "M\tnext mode: path, phong, normals\n"
                           "+  -  0\texposure\n"
                           "S\tsave the picture\n"
                           "C\tprint the camera as Lua\n"
                           "R\trun the script again\n"
                           "Esc, Q\tclose";

void lr_viewer_show_note(lr_viewer *viewer, const char *text)
{
    snprintf(viewer->note, sizeof viewer->note, "%s", text);
    viewer->note_until = lr_now() + NOTE_SECONDS;
    viewer->needs_drawing = true;
}

void lr_viewer_show_error(lr_viewer *viewer, const char *text)
{
    snprintf(viewer->error, sizeof viewer->error, "%s", text);
    viewer->needs_drawing = true;
}

lr_save_options lr_screen_options(const lr_viewer *viewer)
{
    if (viewer->refiner.options.mode != LR_MODE_NORMALS)
        return viewer->display;
    lr_save_options as_data = lr_save_defaults();
    as_data.transfer = LR_TRANSFER_LINEAR;
    return as_data;
}

typedef struct {
    char text[sizeof((lr_viewer *)NULL)->title];
} title;

__attribute__((format(printf, 2, 3))) static void append(title *line, const char *format, ...)
{
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void append_progress(title *line, const lr_viewer *viewer)
{
    const lr_refiner *refiner = &viewer->refiner;
    if (!refiner->picture) {
        append(line, " - preparing");
        return;
    }
    const lr_image_info *info = lr_image_describe(refiner->picture);
    if (refiner->progress == 0) {
        append(line, " - 1 sample at %dx%d", info->width, info->height);
        if (viewer->seconds_per_draft > 0)
            append(line, " - %.0f pictures/s", 1 / viewer->seconds_per_draft);
        return;
    }
    int wanted = refiner->options.samples;
    append(line, " - %d/%d samples - %.1f M samples/s",
           refiner->progress < 1 ? (int)(refiner->progress * wanted) : info->samples, wanted,
           refiner->samples_per_second / 1e6);
}

static void update_title(lr_viewer *viewer)
{
    const lr_refiner *refiner = &viewer->refiner;
    title line = {""};
    append(&line, "%s", viewer->name);
    append_progress(&line, viewer);
    if (refiner->options.mode != LR_MODE_PATH)
        append(&line, " - %s", refiner->options.mode == LR_MODE_PHONG ? "phong" : "normals");
    else if (refiner->denoise)
        append(&line, " - %s",
               refiner->denoised && !refiner->denoiser.input ? "denoised" : "denoising");
    if (viewer->display.exposure != 0)
        append(&line, " - exposure %+g", viewer->display.exposure);
    append(&line, " - %s", viewer->error[0] ? "error" : "H for help");
    if (strcmp(line.text, viewer->title) != 0) {
        memcpy(viewer->title, line.text, sizeof viewer->title);
        lr_window_set_title(viewer->window, viewer->title);
    }
}

static void time_drafts(lr_viewer *viewer)
{
    double gap = lr_now() - viewer->drawn_at, *mean = &viewer->seconds_per_draft;
    viewer->drawn_at = viewer->refiner.progress == 0 ? lr_now() : 0;
    if (gap > MOVEMENT_GAP)
        *mean = 0;
    else
        *mean = *mean > 0 ? 0.9 * *mean + 0.1 * gap : gap;
}

bool lr_screen_update(lr_viewer *viewer, bool new_picture, lr_error *error)
{
    if (viewer->note[0] && lr_now() > viewer->note_until)
        lr_viewer_show_note(viewer, "");
    if (!new_picture && !viewer->needs_drawing)
        return true;
    if (new_picture)
        time_drafts(viewer);
    viewer->needs_drawing = false;
    lr_canvas *canvas = &viewer->canvas;
    const lr_refiner *refiner = &viewer->refiner;
    lr_save_options display = lr_screen_options(viewer);
    if (!lr_canvas_draw_picture(canvas, refiner->options.width, refiner->options.height,
                                lr_refiner_picture(refiner), &display, error))
        return false;
    if (viewer->shows_help)
        lr_canvas_draw_panel(canvas, LR_PANEL_TOP, PANEL_COLOR, help);
    else
        lr_canvas_draw_panel(canvas, LR_PANEL_TOP, ERROR_COLOR, viewer->error);
    lr_canvas_draw_panel(canvas, LR_PANEL_BOTTOM, PANEL_COLOR,
                         viewer->note[0] ? viewer->note : refiner->warning);
    lr_window_show(viewer->window, canvas->pixels.items, canvas->width, canvas->height);
    update_title(viewer);
    return true;
}
