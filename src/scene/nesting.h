/* How large a scene is once its groups and instances are expanded. */
#ifndef LR_SCENE_NESTING_H
#define LR_SCENE_NESTING_H

#include "luaray.h"

/* The number of objects, groups and instances included, that a full walk from here meets. It is
 * known without walking, and no object is ever past LR_MAX_PLACEMENTS or LR_MAX_NESTING. */
size_t lr_object_placements(const lr_object *object);
/* The same for a scene. That can be past the limit, if a group grew after it was added. */
bool lr_scene_measure(const lr_scene *scene, size_t *placements, lr_error *error);

#endif
