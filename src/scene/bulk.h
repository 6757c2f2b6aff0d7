/* Sphere sets and meshes, as the rest of the core sees them. They never change once made. */
#ifndef LR_SCENE_BULK_H
#define LR_SCENE_BULK_H

#include "base/vec3.h"
#include "scene/cache.h"

/* The kernel loads every row as four values, so each array here has this many spare at its end. */
enum { LR_ROW_SLACK = 4 };

typedef struct {
    lr_handle handle;
    lr_bounds bounds; /* of all primitives (not of unused vertices), over the whole shutter */
    lr_key key;       /* of all that affects the picture, except a mesh's materials themselves */
    /* Its tree; the tree of the latest mesh deformed from it; the geometry it was merged into. */
    lr_cache_slot tree, deformed_tree, merged;
} lr_bulk;

enum { LR_LARGE_SPHERES = 8 };

struct lr_spheres {
    lr_bulk bulk;
    lr_spheres_def def; /* centers points to rows of x, y, z, radius; radii into the same rows */
    /* The largest members, largest first: those that may be a floor or a wall. */
    size_t large[LR_LARGE_SPHERES], large_count;
};

struct lr_mesh {
    lr_bulk bulk;
    lr_mesh_def def;
    /* What to shade with once `smooth` is applied: NULL if flat. Each is finite, and may be zero
     * or of any length. Without indices of their own they follow def.indices. */
    const float *shading_normals;
    const uint32_t *shading_normal_indices;
    /* Optional, retained: the mesh with the same faces from which this one was derived. It has no
     * base itself, and owns every array that the two share. */
    lr_mesh *base;
};

/* Like lr_mesh_create, but takes over def's arrays (from malloc, with LR_ROW_SLACK) and its
 * references to materials instead of copying them, even if it fails. */
lr_mesh *lr_mesh_adopt(const lr_mesh_def *def, lr_error *error);

/* The position of a corner, less def->origin, as in bulk.bounds. Triangle t has corners 3t to 3t
 * + 2. */
static inline lr_vec3 lr_mesh_corner(const lr_mesh_def *def, size_t corner)
{
    return vec3_from_floats(def->vertices + 3 * (size_t)def->indices[corner]);
}

/* Of the triangles, def->origin included, under `transform`, which may be NULL. */
lr_bounds lr_mesh_def_bounds(const lr_mesh_def *def, const lr_transform *transform);
/* Frees what lr_mesh_adopt would have taken over. */
void lr_mesh_def_free(const lr_mesh_def *def);
/* Sets shading_normals for a mesh that asks for the missing ones to be computed. */
bool lr_mesh_smooth(lr_mesh *mesh, lr_error *error);

/* Room for `count` 4-byte values, and zeroed slack after them. */
void *lr_bulk_array(size_t count, lr_error *error);
/* Such an array with a copy of `values`, which may be NULL. On failure, clears `ok`. */
void *lr_bulk_copy(const void *values, size_t count, bool *ok, lr_error *error);
/* Folds an optional array of 4-byte values into the key. */
void lr_bulk_add_key(lr_bulk *bulk, const void *values, size_t count);
void lr_bulk_release_trees(lr_bulk *bulk);

#endif
