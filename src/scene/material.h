/* What the core needs of materials beyond luaray.h. */
#ifndef LR_SCENE_MATERIAL_H
#define LR_SCENE_MATERIAL_H

#include "luaray.h"

lr_material_kind lr_material_kind_of(const lr_material *material);
/* Whether all but its colour, and its fuzz or ior, is at the defaults. */
bool lr_material_is_plain(const lr_material *material);
/* False for NULL. */
bool lr_texture_has_formula(const lr_texture *texture);
/* Whether its density varies, or a texture of it is or holds a formula. */
bool lr_material_has_formula(const lr_material_def *def);

#endif
