/* The forms of a colour, and rt.color and rt.hsv, which turn them into a linear vec3. */
#ifndef LRB_COLOR_H
#define LRB_COLOR_H

#include "bind/class.h"

/* A vec3, {r, g, b}, a grey number or an sRGB string, as a linear colour. */
lr_vec3 lrb_check_color(lua_State *L, int index, const char *function, const char *field);
/* The same without raising. */
bool lrb_to_color(lua_State *L, int index, lr_vec3 *color);

#endif
