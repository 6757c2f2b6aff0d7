/* What each kind of object accepts. */
#ifndef LR_SCENE_SHAPE_H
#define LR_SCENE_SHAPE_H

#include "luaray.h"

/* All but nesting, which depends on the other objects. */
bool lr_object_def_check(const lr_object_def *def, lr_error *error);

#endif
