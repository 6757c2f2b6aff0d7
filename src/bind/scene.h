/* Scenes: a background, and shapes and lights in order of addition. */
#ifndef LRB_SCENE_H
#define LRB_SCENE_H

#include "bind/class.h"

extern const lrb_class lrb_scene_class;

/* The scene at `index`, with the latest edits of its background. */
lr_scene *lrb_check_scene(lua_State *L, int index, const char *function);
/* The bounds of the shape or scene at `index`. */
lr_bounds lrb_check_bounds(lua_State *L, int index, const char *function);

#endif
