/* Phong materials that stand for Blender's Principled BSDF. */
#ifndef LR_SCENE_PRINCIPLED_H
#define LR_SCENE_PRINCIPLED_H

#include "luaray.h"

/* The material to shade with: a `principled` phong becomes pbr, and any other stays as it is. */
lr_material_def lr_material_resolve(lr_material_def def);

#endif
