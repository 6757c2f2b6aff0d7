/* Where each mesh, quad and box goes. */
#ifndef LR_WORLD_MESHES_H
#define LR_WORLD_MESHES_H

#include "world/builder.h"

/* Those that it leaves become instances, by their placements in scene/kinds.h. */
bool lr_merge_meshes(lr_builder *self);

#endif
