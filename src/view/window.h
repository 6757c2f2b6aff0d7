/* A desktop window and its input, through SDL2. It knows nothing of rendering. */
#ifndef LR_VIEW_WINDOW_H
#define LR_VIEW_WINDOW_H

#include "luaray.h"

typedef struct lr_window lr_window;

typedef enum {
    LR_INPUT_CLOSE,
    LR_INPUT_REDRAW, /* it was uncovered or resized */
    LR_INPUT_KEY,
    LR_INPUT_PRESS,
    LR_INPUT_RELEASE,
    LR_INPUT_MOTION,
    LR_INPUT_WHEEL
} lr_input_kind;

enum { LR_KEY_ESCAPE = 27, LR_KEY_HOME = 128 };

typedef struct {
    lr_input_kind kind;
    int key;     /* a lower-case ASCII character, or an LR_KEY_* */
    int x, y;    /* the pointer, from the top left */
    int notches; /* of the wheel; positive is away from the user */
    int clicks;  /* 2 for a double click */
    bool left_button, shift, control;
} lr_input;

/* It is made smaller, in proportion, if the screen has no room for it. */
lr_window *lr_window_open(const char *title, int width, int height, lr_error *error);
/* Accepts NULL. */
void lr_window_close(lr_window *window);
/* The next input, if there is one. Never waits. */
bool lr_window_poll(lr_window *window, lr_input *input);
void lr_window_size(lr_window *window, int *width, int *height);
void lr_window_set_title(lr_window *window, const char *title);
/* Shows rows of 0xRRGGBB pixels, from the top left corner. */
void lr_window_show(lr_window *window, const uint32_t *pixels, int width, int height);

#endif
