/* Textures, and the kinds of field that take one. */
#ifndef LRB_TEXTURE_H
#define LRB_TEXTURE_H

#include "bind/class.h"

extern const lrb_class lrb_texture_class;
/* Wherever these take a texture, they take a function or a grid too. */
extern const lrb_kind lrb_color_param_kind;  /* lr_param: a colour or a texture */
extern const lrb_kind lrb_scalar_param_kind; /* lr_param: a number or a texture */
extern const lrb_kind lrb_map_kind;          /* lr_texture * */
extern const lrb_kind lrb_density_kind;      /* a volume's density and density_map */

#endif
