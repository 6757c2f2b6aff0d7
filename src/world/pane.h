/* Telling window panes from other glass. Light leaves a pane the way that it came in, so shadow
 * rays can pass through one, which is far less noisy than photons. */
#ifndef LR_WORLD_PANE_H
#define LR_WORLD_PANE_H

#include "luaray.h"

/* `material` is the one that the shape inherits, or NULL for a mesh's own. */
bool lr_is_pane(const lr_object_def *def, const lr_material *material);

#endif
