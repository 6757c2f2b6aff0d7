#include "world/groups.h"

#include "world/geometry.h"
#include "world/instances.h"
#include "world/meshes.h"
#include "world/shapes.h"
#include "world/spheres.h"

static uint64_t key_of(size_t group)
{
    return ~(uint64_t)group;
}

/* Its tree and bounds come later. */
static bool make_group(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    uint32_t group = lr_builder_item(self, item)->group;
    self->world->has_groups = true;
    return lr_add_geometry(
        self, (lr_geometry){.level = self->shot->poses[0].groups.items[group - 1].level}, NULL,
        geometry);
}

/* Merged geometries come first, since hits on the first few instances are cheaper. */
bool lr_place_items(lr_builder *self)
{
    if (!lr_merge_spheres(self) || !lr_merge_meshes(self) || !lr_place_shapes(self))
        return false;
    for (uint32_t i = lr_first_item(self); i != LR_NO_INDEX; i = lr_next_item(self, i)) {
        uint32_t group = lr_builder_item(self, i)->group;
        if (group ? !lr_place_shared(self, i, key_of(group), make_group)
                  : !self->is_placed[i] && !lr_place_spheres(self, i))
            return false;
    }
    return true;
}

bool lr_finish_instances(lr_builder *self)
{
    lr_world *world = self->world;
    const lr_shared_group *groups = self->shot->poses[0].groups.items;
    size_t count = self->shot->poses[0].groups.count;
    /* The instances of group g start at starts[g]; those at the top come before all. */
    uint32_t *starts = lr_builder_alloc(self, count + 1, sizeof *starts);
    if (!starts)
        return false;
    self->cache = NULL;
    for (size_t i = 0; i < count; i++) {
        starts[i] = (uint32_t)world->instances.count;
        self->scope = (uint32_t)i + 1;
        if (!lr_place_items(self))
            return false;
    }
    self->scope = 0;
    starts[count] = (uint32_t)world->instances.count;
    for (uint32_t level = 1; level <= LR_MAX_LEVELS; level++)
        for (size_t i = 0; i < count; i++) {
            uint32_t geometry = lr_index_map_find(&self->shared, key_of(i + 1));
            if (groups[i].level == level &&
                !lr_add_instance_tree(self, starts[i], starts[i + 1],
                                      &world->geometries.items[geometry]))
                return false;
        }
    return lr_add_instance_tree(self, 0, starts[0], NULL);
}
