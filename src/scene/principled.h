/* Materials that are shaded as another kind, but keep the fields that scripts edit. */
#ifndef LR_SCENE_PRINCIPLED_H
#define LR_SCENE_PRINCIPLED_H

#include "luaray.h"

/* The material to shade with: a `principled` phong becomes pbr, and an unlit pbr emissive. */
lr_material_def lr_material_resolve(lr_material_def def);

#endif
