/* What the mouse and the keys do. */
#ifndef LR_VIEW_CONTROLS_H
#define LR_VIEW_CONTROLS_H

#include "view/state.h"

/* Acts on one input, and fills in `event` if the program should hear of it. What goes wrong, such
 * as a failed save, is shown in the window. */
void lr_controls_handle(lr_viewer *viewer, const lr_input *input, lr_viewer_event *event);
/* Makes the render the size of the window. */
void lr_controls_fit_window(lr_viewer *viewer);

#endif
