/* What a material, on a shape, needs of the kernel. */
#ifndef LR_WORLD_TRAITS_H
#define LR_WORLD_TRAITS_H

#include "world/material_table.h"

/* Reflections narrower than these cast caustics; wider ones receive them. */
#define LR_SPECULAR_ROUGHNESS 0.3F
#define LR_SPECULAR_METAL_ROUGHNESS 0.4F /* since metal reflects so much more */
#define LR_SPECULAR_FUZZ 0.3F
#define LR_SPECULAR_SHININESS 60
/* With less fuzz, metal is a perfect mirror. */
#define LR_SMOOTH_FUZZ 1e-3F

/* Among the traits: it has no lobe that receives caustics. */
enum { LR_TRAIT_ALL_SPECULAR = 1 << 9 };
/* And: its BSDF can be given a direction, and is wide enough for guiding to help. */
enum { LR_IS_GUIDED = 1 << 8 };

uint32_t lr_material_traits(const lr_material_def *def, uint32_t shape_traits);

#endif
