/* Places each item by its row in scene/kinds.h. */
#include "world/shapes.h"

#include "base/hash.h"
#include "world/geometry.h"

#include <string.h>

static bool make_unit_shape(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    static const lr_geometry_kind kinds[] = {
#define X(KIND, name, placement) [LR_##KIND] = LR_GEOMETRY_##KIND,
        LR_UNIT_SHAPES(X)
#undef X
    };
    const lr_item *source = lr_builder_item(self, item);
    const lr_unit_shape *shape = &self->shot->poses[0].unit_shapes.items[source->unit_shape];
    lr_geometry unit = {.kind = kinds[source->kind],
                        .count = 1,
                        .bounds = shape->bounds,
                        .is_tested_first = shape->is_endless};
    memcpy(unit.parameters, shape->parameters, sizeof unit.parameters);
    return lr_add_geometry(self, unit, NULL, geometry);
}

bool lr_place_unit_shape(lr_builder *self, uint32_t item)
{
    const lr_item *source = lr_builder_item(self, item);
    const lr_unit_shape *shape = &self->shot->poses[0].unit_shapes.items[source->unit_shape];
    lr_key key = {source->kind, 0};
    lr_key_add_value(&key, shape->parameters);
    return lr_place_shared(self, item, key.low, make_unit_shape);
}

/* For lights, for containers, and for spheres, which spheres.c places. */
bool lr_place_nothing(lr_builder *self, uint32_t item)
{
    (void)self, (void)item;
    return true;
}

bool lr_place_shapes(lr_builder *self)
{
    static bool (*const placements[])(lr_builder *, uint32_t) = {
#define X(KIND, name, placement) [LR_##KIND] = lr_place_##placement,
        LR_OBJECT_KINDS(X)
#undef X
    };
    for (uint32_t i = lr_first_item(self); i != LR_NO_INDEX; i = lr_next_item(self, i))
        if (!self->is_placed[i] && !placements[lr_builder_item(self, i)->kind](self, i))
            return false;
    return true;
}
