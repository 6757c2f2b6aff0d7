/* Images: pixels, passes, and what is made from them. */
#ifndef LRB_IMAGE_H
#define LRB_IMAGE_H

#include "bind/class.h"

extern const lrb_class lrb_image_class;

/* Fills an empty box of lrb_image_class with a new reference, or raises `error` for NULL. */
void lrb_fill_image(lua_State *L, lrb_box *box, lr_image *image, const char *function,
                    const lr_error *error);
/* Takes the width and the height from arguments 1 and 2. */
lr_image *lrb_push_black_image(lua_State *L, const char *function);
/* The pass that the string at `index` names; "color" is none. */
lr_pass lrb_check_pass(lua_State *L, int index, const char *function);

#endif
