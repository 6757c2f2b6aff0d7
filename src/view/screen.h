/* Puts a viewer's picture, messages and title on the screen. */
#ifndef LR_VIEW_SCREEN_H
#define LR_VIEW_SCREEN_H

#include "view/state.h"

/* Draws if the picture is new, or anything else that shows has changed. */
bool lr_screen_update(lr_viewer *viewer, bool new_picture, lr_error *error);
/* The options that give the picture as it is shown. */
lr_save_options lr_screen_options(const lr_viewer *viewer);

#endif
