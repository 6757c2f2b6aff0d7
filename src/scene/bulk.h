/* Sphere sets and meshes, as the rest of the core sees them. They never change once made. */
#ifndef LR_SCENE_BULK_H
#define LR_SCENE_BULK_H

#include "base/memory.h"

/* The kernel loads every row as four values, so each array here has this many spare at its end. */
enum { LR_ROW_SLACK = 4 };

enum { LR_TREE_WIDTHS = 3 };

typedef struct {
    lr_handle handle;
    lr_bounds bounds; /* of all primitives (not of unused vertices), over the whole shutter */
    lr_key key;       /* of all that affects the picture, except a mesh's materials themselves */
    /* Handles that renders leave here, one for each vector width; released with the geometry. */
    _Atomic(void *) trees[LR_TREE_WIDTHS];
} lr_bulk;

struct lr_spheres {
    lr_bulk bulk;
    lr_spheres_def def; /* centers points to rows of x, y, z, radius; radii into the same rows */
};

struct lr_mesh {
    lr_bulk bulk;
    lr_mesh_def def;
    /* What to shade with once `smooth` is applied: NULL if flat. Each is finite, and may be zero
     * or of any length. Without indices of their own they follow def.indices. */
    const float *shading_normals;
    const uint32_t *shading_normal_indices;
};

/* Like lr_mesh_create, but takes over def's arrays (from malloc, with LR_ROW_SLACK) and its
 * references to materials instead of copying them, even if it fails. */
lr_mesh *lr_mesh_adopt(const lr_mesh_def *def, lr_error *error);

#endif
