/* A viewer's state, which controls.c changes and screen.c shows. viewer.c runs the two. */
#ifndef LR_VIEW_STATE_H
#define LR_VIEW_STATE_H

#include "luaray/viewer.h"
#include "platform/files.h"
#include "view/canvas.h"
#include "view/refine.h"
#include "view/window.h"

typedef enum { LR_DRAG_NONE, LR_DRAG_TURN, LR_DRAG_PAN, LR_DRAG_ZOOM } lr_drag_kind;

typedef struct {
    lr_drag_kind kind;
    int x, y;      /* where the pointer last moved the camera, or was pressed */
    bool has_left; /* the spot where it was pressed, so this is no click */
} lr_drag;

struct lr_viewer {
    lr_handle handle;
    lr_window *window;
    lr_canvas canvas;
    lr_refiner refiner; /* has the scene, and the camera and render options now in use */
    lr_save_options display;
    lr_probe *probe; /* made by the first click on each scene */

    /* As the program last gave them. */
    lr_camera given_camera;
    lr_viewer_options given; /* its pointers are only compared with NULL */
    char name[128], output[LR_PATH_MAX];

    bool moved; /* the user has changed the camera */
    lr_drag drag;
    char saved_path[LR_PATH_MAX];

    bool needs_drawing, shows_help;
    char note[512], error[1024];
    double note_until;
    double drawn_at, seconds_per_draft;
    char title[512];
};

#endif
