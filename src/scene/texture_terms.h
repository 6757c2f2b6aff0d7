/* Textures as formulas, which can be bounded and differentiated. */
#ifndef LR_SCENE_TEXTURE_TERMS_H
#define LR_SCENE_TEXTURE_TERMS_H

#include "luaray.h"

/* The value of a scalar parameter. If `is_solid`, it is a function of the point alone, which also
 * stands for the place in the world, with its x and y as the uv. */
lr_formula *lr_scalar_formula(const lr_param *param, bool is_solid, lr_error *error);

/* How fast the own point, the world's point, u and v change along one tangent. */
enum { LR_BUMP_RATES = 8, LR_BUMP_INPUT_COUNT = LR_INPUT_COUNT + 2 * LR_BUMP_RATES };

/* How fast heights rise along two tangents, whose rates follow the usual inputs. */
lr_formula *lr_bump_formula(const lr_formula *heights, lr_error *error);

#endif
