/* The options of rt.render, for the other functions that take them. */
#ifndef LRB_RENDER_H
#define LRB_RENDER_H

#include "bind/class.h"

/* Reads the last argument, a table or nil, over the defaults. Its values stay on the stack, and
 * `progress` is checked but left to the caller. */
lr_render_options lrb_check_render_options(lua_State *L, int index, const char *function,
                                           lr_render_options defaults);

#endif
