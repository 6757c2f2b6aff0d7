/* A set of capsules is a geometry of its own, and keeps its tree. */
#include "scene/capsules.h"
#include "world/geometry.h"
#include "world/shapes.h"

static lr_hull hull_of(const float *row)
{
    return (lr_hull){{{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, {row[3], row[4], row[5]}},
                     row[6]};
}

static bool make_capsules(lr_builder *self, uint32_t item, uint32_t *index)
{
    lr_capsules *set = (lr_capsules *)lr_builder_bulk(self, lr_builder_item(self, item));
    lr_geometry geometry = {.kind = LR_GEOMETRY_CAPSULES,
                            .count = set->def.count,
                            .colors = set->def.colors,
                            .rows = set->def.from,
                            .row_size = LR_CAPSULE_ROW,
                            .hull = hull_of};
    return lr_add_geometry(self, geometry, &set->bulk, index);
}

bool lr_place_capsules(lr_builder *self, uint32_t item)
{
    uint64_t key = lr_builder_bulk(self, lr_builder_item(self, item))->key.low;
    return lr_place_shared(self, item, key + LR_CAPSULES, make_capsules);
}
