/* Backgrounds. The core has them as plain values, which scenes copy before each render. */
#ifndef LRB_BACKGROUND_H
#define LRB_BACKGROUND_H

#include "bind/class.h"

extern const lrb_class lrb_background_class;

const lr_background *lrb_background_of(const lrb_box *box);
/* Pushes the gradient that a new scene has. */
void lrb_push_default_background(lua_State *L);

#endif
