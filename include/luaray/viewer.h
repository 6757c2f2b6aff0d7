/* A window that shows a render as it refines, and lets the user move the camera. It needs SDL2,
 * which is loaded when the first window opens. Use one viewer at a time, from the program's main
 * thread. Part of luaray.h. */
#ifndef LUARAY_VIEWER_H
#define LUARAY_VIEWER_H

#include "render.h"
#include "scene.h"

typedef struct lr_viewer lr_viewer;

typedef struct {
    /* The size is the window's first. With a denoiser, it opens with denoising on. `checkpoint` is
     * not used, and `time_limit` counts from the last move. */
    lr_render_options render;
    lr_save_options save; /* how the picture is shown and saved */
    const char *title;    /* optional */
    const char *output;   /* where the user saves; NULL: the first unused view-N.png */
} lr_viewer_options;

typedef enum {
    LR_VIEWER_NOTHING,
    LR_VIEWER_CLOSE,   /* the user asks to close the window */
    LR_VIEWER_PICTURE, /* a new picture is on the screen */
    LR_VIEWER_CLICK,   /* the user clicked on `hit`, and it is now in focus */
    LR_VIEWER_SAVED,   /* the picture was saved to `path` */
    LR_VIEWER_PRINT,   /* the user asks for the camera to be printed */
    LR_VIEWER_RELOAD   /* the user asks for the scene to be loaded again */
} lr_viewer_event_kind;

typedef struct {
    lr_viewer_event_kind kind;
    double progress; /* of the picture: 0 for a draft, 1 when it is finished */
    lr_hit hit;
    const char *path; /* borrowed */
} lr_viewer_event;

/* Whether this build can open a window, where SDL2 and a display exist. */
bool lr_has_viewer(void);
/* 960 pixels wide, and 1,024 samples. */
lr_viewer_options lr_viewer_defaults(void);

/* Shows a scene until the user closes the window, and leaves `camera` as the user did. NULL options
 * mean the defaults. */
bool lr_viewer_run(lr_scene *scene, lr_camera *camera, const lr_viewer_options *options,
                   lr_error *error);

/* The same in steps, for a program that acts on events. A NULL camera means lr_camera_overview.
 * Releasing the viewer closes its window. */
lr_viewer *lr_viewer_open(lr_scene *scene, const lr_camera *camera,
                          const lr_viewer_options *options, lr_error *error);
/* Handles input and draws, until something happens or a twentieth of a second has passed. False if
 * the render has failed; the window stays usable. */
bool lr_viewer_step(lr_viewer *viewer, lr_viewer_event *event, lr_error *error);
/* Shows another scene, or the same one after edits. If the user has moved the camera, it stays
 * there. What the user set by key or by resizing stays too, unless these options change it. */
bool lr_viewer_update(lr_viewer *viewer, lr_scene *scene, const lr_camera *camera,
                      const lr_viewer_options *options, lr_error *error);
/* Shows a line of text for a few seconds. */
void lr_viewer_show_note(lr_viewer *viewer, const char *text);
/* Shows a message until the next lr_viewer_update that succeeds. */
void lr_viewer_show_error(lr_viewer *viewer, const char *text);
lr_camera lr_viewer_camera(const lr_viewer *viewer);
/* The picture on the screen, at the size that it was rendered. Borrowed; NULL before the first. */
lr_image *lr_viewer_picture(const lr_viewer *viewer);

#endif
