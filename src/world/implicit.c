/* Placing implicit solids. */
#include "world/geometry.h"
#include "world/shapes.h"

static lr_bulk *solid_of(const lr_builder *self, uint32_t item)
{
    return self->shot->poses[0].bulks.items[lr_builder_item(self, item)->bulk];
}

static bool make_geometry(lr_builder *self, uint32_t item, uint32_t *index)
{
    lr_bulk *solid = solid_of(self, item);
    lr_geometry geometry = {.kind = LR_GEOMETRY_IMPLICIT, .count = 1, .data = solid};
    return lr_add_geometry(self, geometry, solid, index);
}

bool lr_place_implicit(lr_builder *self, uint32_t item)
{
    const lr_bulk *solid = solid_of(self, item);
    return bounds_is_empty(solid->bounds) ||
           lr_place_shared(self, item, solid->key.low, make_geometry);
}
