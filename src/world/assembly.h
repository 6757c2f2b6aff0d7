/* The steps of building a world, and the state that they share. */
#ifndef LR_WORLD_ASSEMBLY_H
#define LR_WORLD_ASSEMBLY_H

#include "world/motion.h"
#include "world/world.h"

typedef struct {
    lr_world *world;
    const lr_shot *shot;
    int width;
    lr_effort effort;
    lr_error *error;
    lr_index_map shared; /* geometries that may have several instances */
} lr_assembly;

typedef LR_ARRAY(float) lr_floats;

/* What is gathered for one geometry; start as {0}. */
typedef struct {
    size_t count;
    lr_floats spheres, moves, colors;
    lr_floats vertices, uvs;
    LR_ARRAY(uint32_t) indices, materials;
    LR_ARRAY(lr_owner) owners;
} lr_gathering;

static inline const lr_item *lr_assembly_item(const lr_assembly *self, uint32_t item)
{
    return &self->shot->poses[0].items.items[item];
}

/* geometry.c */
lr_matrix lr_matrix_of(const lr_transform *transform);
lr_transform lr_transform_of(const lr_matrix *matrix);
/* Nested transforms can carry a valid object out of the range that floats can trace. */
bool lr_frame_fits(const lr_transform *frame);
bool lr_check_frame(lr_assembly *self, const lr_transform *frame);
bool lr_add_track(lr_assembly *self, uint32_t item, lr_track *track);
/* `bulk`, if given, keeps the tree for later renders. */
bool lr_add_geometry(lr_assembly *self, lr_geometry geometry, lr_bulk *bulk, uint32_t *index);
/* Empties the gathering, even on failure. */
bool lr_add_gathering(lr_assembly *self, lr_gathering *gathering, uint32_t *index);
void lr_gathering_free(lr_gathering *gathering);
/* Starts `count` more primitives, which belong to an item and have its material. */
bool lr_gather_item(lr_assembly *self, lr_gathering *gathering, uint32_t item, size_t count);
/* `item` is LR_NO_INDEX for a gathering of many items. */
bool lr_add_instance(lr_assembly *self, uint32_t geometry, uint32_t item, lr_track track);
/* Adds a gathering of many items, if it holds any, with its one instance. */
bool lr_place_gathering(lr_assembly *self, lr_gathering *gathering);
/* Instances the geometry known by `key`, a kind or a content key; make() adds it if it is new. */
bool lr_place_shared(lr_assembly *self, uint32_t item, uint64_t key,
                     bool (*make)(lr_assembly *, uint32_t item, uint32_t *geometry));

/* spheres.c and shapes.c */
bool lr_place_spheres(lr_assembly *self);
bool lr_place_shapes(lr_assembly *self);

/* tree.c. Each gives a new handle. */
lr_tree *lr_geometry_tree(lr_assembly *self, lr_geometry *geometry);
lr_tree *lr_instance_tree(lr_assembly *self, lr_box *boxes, size_t count);
lr_vec3 lr_sphere_center(const lr_geometry *geometry, size_t sphere, double time);

/* lights.c, light_tree.c and sky.c */
bool lr_list_lights(lr_assembly *self);
/* Takes over `boxes`. Both arrays have an entry for each light. */
bool lr_build_light_tree(lr_assembly *self, lr_box *boxes, const float *powers);
bool lr_measure_sky(lr_assembly *self);

#endif
