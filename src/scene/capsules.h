/* Sets of capsules, as the rest of the core sees them. */
#ifndef LR_SCENE_CAPSULES_H
#define LR_SCENE_CAPSULES_H

#include "scene/bulk.h"

enum { LR_CAPSULE_ROW = 7 };

struct lr_capsules {
    lr_bulk bulk;
    lr_capsules_def def; /* `from` points to rows of from, to and radius; the others into those */
};

#endif
