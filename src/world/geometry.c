#include "world/geometry.h"

#include "base/error.h"
#include "base/transform.h"
#include "world/tree.h"

lr_matrix lr_matrix_of(const lr_transform *transform)
{
    lr_matrix matrix;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            matrix.rows[i][j] = (float)transform->m[i][j];
    return matrix;
}

lr_transform lr_transform_of(const lr_matrix *matrix)
{
    lr_transform transform;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            transform.m[i][j] = matrix->rows[i][j];
    return transform;
}

bool lr_transform_fits(const lr_transform *to_world)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            if (!(fabs(to_world->m[i][j]) <=
                  4 * LR_MAX_MAGNITUDE)) /* a box may span twice the limit */
                return false;
    return true;
}

bool lr_check_fits(lr_builder *self, const lr_transform *to_world)
{
    return lr_transform_fits(to_world) ||
           lr_fail(self->error, LR_ERROR_LIMIT,
                   "transforms carry an object past the limit of 1e12 on coordinates");
}

bool lr_add_track(lr_builder *self, uint32_t item, lr_track *track)
{
    lr_world *world = self->world;
    if (!lr_builder_goes_on(self))
        return false;
    int segments = lr_motion_segments(self->shot, lr_item_motion(self->shot, item));
    *track = (lr_track){(uint32_t)world->matrices.count, (uint32_t)segments};
    world->moves |= segments > 0;
    if (world->matrices.count > LR_MAX_PRIMITIVES)
        return lr_fail(self->error, LR_ERROR_LIMIT,
                       "the moving objects need more than the limit of %d positions",
                       LR_MAX_PRIMITIVES);
    for (int i = 0; i <= segments; i++) {
        lr_transform to_world = lr_item_to_world(self->shot, item, i ? (double)i / segments : 0);
        lr_transform identity = lr_identity();
        if (!lr_check_fits(self, &to_world))
            return false;
        if (!segments && lr_transform_equal(&to_world, &identity))
            track->first = 0;
        else if (!lr_array_push(&world->matrices, lr_matrix_of(&to_world), self->error))
            return false;
    }
    return true;
}

/* A new reference, or NULL. */
static lr_tree *kept_tree(const lr_builder *self, lr_cache_slot *slot)
{
    lr_tree *tree = lr_cache_get(slot);
    if (!tree || tree->width == (size_t)self->width)
        return tree;
    lr_release(tree);
    return NULL;
}

static lr_tree *tree_for(lr_builder *self, const lr_geometry *geometry, lr_bulk *bulk,
                         lr_bulk *base)
{
    lr_tree *tree = bulk ? kept_tree(self, &bulk->tree) : NULL;
    if (tree)
        return tree;
    lr_tree *similar = base ? kept_tree(self, &base->deformed_tree) : NULL;
    if (base && !similar)
        similar = kept_tree(self, &base->tree);
    tree = lr_geometry_tree(self, geometry, similar);
    lr_release(similar);
    if (tree && bulk)
        lr_cache_put(&bulk->tree, tree);
    if (tree && base && base != bulk)
        lr_cache_put(&base->deformed_tree, tree);
    return tree;
}

bool lr_add_derived_geometry(lr_builder *self, lr_geometry geometry, lr_bulk *bulk, lr_bulk *base,
                             uint32_t *index)
{
    lr_world *world = self->world;
    if (!lr_array_reserve(&world->geometries, 1, self->error))
        return false;
    if (geometry.tree) {
        lr_retain(geometry.tree);
    } else if (geometry.spheres || geometry.vertices || geometry.rows) {
        geometry.tree = tree_for(self, &geometry, bulk, base);
        if (!geometry.tree)
            return false;
    }
    if (bulk)
        geometry.bounds = bulk->bounds;
    world->moves |= geometry.segments > 0;
    geometry.is_opaque = true;
    geometry.only_instance = (uint32_t)world->instances.count;
    *index = (uint32_t)world->geometries.count;
    world->geometries.items[world->geometries.count++] = geometry;
    return true;
}

bool lr_add_geometry(lr_builder *self, lr_geometry geometry, lr_bulk *bulk, uint32_t *index)
{
    return lr_add_derived_geometry(self, geometry, bulk, NULL, index);
}

bool lr_item_is_opaque(const lr_builder *self, uint32_t item)
{
    const lr_material_table *table = self->world->material_table;
    const lr_item *source = lr_builder_item(self, item);
    size_t count = source->material_mask ? source->material_count : 1;
    for (size_t i = 0; table->traits & LR_TRAIT_PASSABLE && i < count; i++)
        if (table->materials.items[source->material + i].traits & LR_TRAIT_PASSABLE)
            return false;
    return true;
}

bool lr_add_instance(lr_builder *self, uint32_t geometry, uint32_t item, lr_track track)
{
    lr_world *world = self->world;
    lr_geometry *shape = &world->geometries.items[geometry];
    lr_instance instance = {
        .track = track,
        .material_mask = UINT32_MAX,
        .geometry = geometry,
        .first_light = LR_NO_INDEX,
        .ranks = LR_NO_INDEX,
        .item = item,
        .level = self->scope ? self->shot->poses[0].groups.items[self->scope - 1].level : 0};
    if (item != LR_NO_INDEX) {
        instance.material = lr_builder_item(self, item)->material;
        instance.material_mask = lr_builder_item(self, item)->material_mask;
        shape->is_opaque &= lr_item_is_opaque(self, item);
    }
    if (shape->only_instance == world->instances.count) {
        shape->material = instance.material;
        shape->material_mask = instance.material_mask;
    } else {
        shape->only_instance = LR_NO_INDEX;
        if (shape->material != instance.material || shape->material_mask != instance.material_mask)
            shape->material = LR_NO_INDEX;
    }
    return lr_array_push(&world->instances, instance, self->error);
}

bool lr_place_shared(lr_builder *self, uint32_t item, uint64_t key,
                     bool (*make)(lr_builder *, uint32_t item, uint32_t *geometry))
{
    uint32_t geometry = lr_index_map_find(&self->shared, key);
    if (geometry == LR_NO_INDEX && !(make(self, item, &geometry) &&
                                     lr_index_map_add(&self->shared, key, geometry, self->error)))
        return false;
    lr_track track;
    return lr_add_track(self, item, &track) && lr_add_instance(self, geometry, item, track);
}
