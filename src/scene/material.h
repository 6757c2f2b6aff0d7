/* What the core needs of materials beyond luaray.h. */
#ifndef LR_SCENE_MATERIAL_H
#define LR_SCENE_MATERIAL_H

#include "luaray.h"

lr_material_kind lr_material_kind_of(const lr_material *material);
/* Whether all but its colour, and its fuzz or ior, is at the defaults. */
bool lr_material_is_plain(const lr_material *material);

#endif
