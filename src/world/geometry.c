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

/* A new reference to the tree that the bulk keeps for this width. */
static lr_tree *kept_tree(lr_builder *self, lr_geometry *geometry, lr_bulk *bulk)
{
    _Atomic(void *) *place = &bulk->trees[__builtin_ctz((unsigned)self->width) - 2];
    void *kept = atomic_load(place);
    if (kept)
        return lr_retain(kept);
    lr_tree *tree = lr_geometry_tree(self, geometry);
    /* If another render was quicker, this one still uses its own. */
    if (tree && atomic_compare_exchange_strong(place, &kept, tree))
        lr_retain(tree);
    return tree;
}

bool lr_add_geometry(lr_builder *self, lr_geometry geometry, lr_bulk *bulk, uint32_t *index)
{
    lr_world *world = self->world;
    if (!lr_array_reserve(&world->geometries, 1, self->error))
        return false;
    if (geometry.spheres || geometry.vertices || geometry.rows) {
        geometry.tree = bulk ? kept_tree(self, &geometry, bulk) : lr_geometry_tree(self, &geometry);
        if (!geometry.tree)
            return false;
    }
    if (bulk)
        geometry.bounds = bulk->bounds;
    geometry.only_instance = (uint32_t)world->instances.count;
    *index = (uint32_t)world->geometries.count;
    world->geometries.items[world->geometries.count++] = geometry;
    return true;
}

bool lr_merge_item(lr_builder *self, lr_merged *merged, uint32_t item, size_t count)
{
    if (merged->count + count > LR_MAX_PRIMITIVES)
        return lr_fail(self->error, LR_ERROR_LIMIT,
                       "the scene's single shapes make more than the limit of %d primitives",
                       LR_MAX_PRIMITIVES);
    lr_owner owner = {(uint32_t)merged->count, item};
    if (!lr_array_push(&merged->owners, owner, self->error) ||
        !lr_array_reserve(&merged->materials, count, self->error))
        return false;
    for (size_t i = 0; i < count; i++)
        merged->materials.items[merged->count++] = lr_builder_item(self, item)->material;
    merged->materials.count = merged->count;
    return true;
}

enum { MERGED_ARRAYS = 8 };

static void take_arrays(lr_merged *from, void *arrays[MERGED_ARRAYS])
{
    void *all[MERGED_ARRAYS] = {from->spheres.items,   from->moves.items, from->colors.items,
                                from->vertices.items,  from->uvs.items,   from->indices.items,
                                from->materials.items, from->owners.items};
    for (int i = 0; i < MERGED_ARRAYS; i++)
        arrays[i] = all[i];
    *from = (lr_merged){0};
}

void lr_merged_free(lr_merged *merged)
{
    void *arrays[MERGED_ARRAYS];
    take_arrays(merged, arrays);
    for (int i = 0; i < MERGED_ARRAYS; i++)
        free(arrays[i]);
}

/* Room for the kernel's loads to run past the end of an array that is in use. */
#define leave_slack(array, error) (!(array)->count || lr_array_reserve(array, LR_ROW_SLACK, error))

bool lr_add_merged(lr_builder *self, lr_merged *from, uint32_t *index)
{
    lr_world *world = self->world;
    lr_error *error = self->error;
    if (!(leave_slack(&from->moves, error) && leave_slack(&from->colors, error) &&
          leave_slack(&from->vertices, error) && leave_slack(&from->uvs, error) &&
          leave_slack(&from->indices, error) &&
          lr_array_reserve(&world->memory, MERGED_ARRAYS, error))) {
        lr_merged_free(from);
        return false;
    }
    lr_geometry geometry = {
        .kind = from->spheres.count ? LR_GEOMETRY_SPHERES : LR_GEOMETRY_TRIANGLES,
        .count = from->count,
        .materials = from->materials.items,
        .colors = from->colors.items,
        .owners = from->owners.items,
        .owner_count = from->owners.count,
        .spheres = from->spheres.items,
        .moves = from->moves.items,
        .segments = from->moves.count ? (uint32_t)lr_shot_segments(self->shot) : 0,
        .vertices = from->vertices.items,
        .uvs = from->uvs.items,
        .indices = from->indices.items};
    world->moves |= geometry.segments > 0;
    take_arrays(from, world->memory.items + world->memory.count);
    world->memory.count += MERGED_ARRAYS;
    return lr_add_geometry(self, geometry, NULL, index);
}

bool lr_add_instance(lr_builder *self, uint32_t geometry, uint32_t item, lr_track track)
{
    lr_world *world = self->world;
    lr_instance instance = {.track = track,
                            .material_mask = UINT32_MAX,
                            .geometry = geometry,
                            .first_light = LR_NO_INDEX,
                            .ranks = LR_NO_INDEX,
                            .item = item};
    if (item != LR_NO_INDEX) {
        instance.material = lr_builder_item(self, item)->material;
        instance.material_mask = lr_builder_item(self, item)->material_mask;
    }
    if (world->geometries.items[geometry].only_instance != world->instances.count)
        world->geometries.items[geometry].only_instance = LR_NO_INDEX;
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

bool lr_place_merged(lr_builder *self, lr_merged *merged)
{
    uint32_t geometry;
    return !merged->count || (lr_add_merged(self, merged, &geometry) &&
                              lr_add_instance(self, geometry, LR_NO_INDEX, (lr_track){0}));
}
