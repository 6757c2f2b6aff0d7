/* Textures as formulas, which can be bounded and differentiated. */
#ifndef LR_SCENE_TEXTURE_TERMS_H
#define LR_SCENE_TEXTURE_TERMS_H

#include "luaray.h"

/* The value of a scalar parameter. If `is_solid`, it is a function of the point alone, which also
 * stands for the place in the world, with its x and y as the uv. */
lr_formula *lr_scalar_formula(const lr_param *param, bool is_solid, lr_error *error);

#endif
