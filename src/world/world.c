#include "world/world.h"

#include "base/transform.h"
#include "world/geometry.h"
#include "world/lights.h"
#include "world/own_space.h"
#include "world/shapes.h"
#include "world/sky.h"
#include "world/spheres.h"
#include "world/tree.h"

static bool add_views(lr_builder *self)
{
    int segments = lr_motion_segments(self->shot, lr_view_motion(self->shot));
    self->world->moves |= segments > 0;
    for (int i = 0; i <= segments; i++) {
        lr_view view = lr_view_at(self->shot, i ? (double)i / segments : 0);
        lr_flat_view flat = {.to_world = lr_matrix_of(&view.to_world),
                             .half_height = (float)view.half_height,
                             .focus = (float)view.focus,
                             .lens_radius = (float)view.lens_radius};
        if (!lr_array_push(&self->world->views, flat, self->error))
            return false;
    }
    return true;
}

static bool bound_instance(lr_builder *self, const lr_instance *instance, lr_bounds *bounds)
{
    const lr_world *world = self->world;
    lr_bounds local = world->geometries.items[instance->geometry].bounds;
    *bounds = bounds_empty();
    for (uint32_t i = 0; i <= instance->track.segments; i++) {
        lr_transform to_world = lr_transform_of(&world->matrices.items[instance->track.first + i]);
        lr_bounds placed = lr_transform_bounds(&to_world, local);
        lr_transform corners =
            lr_transform_from_columns(placed.min, placed.max, placed.min, placed.max);
        if (!lr_check_fits(self, &corners))
            return false;
        *bounds = bounds_union(*bounds, placed);
    }
    return true;
}

static bool add_instance_tree(lr_builder *self)
{
    lr_world *world = self->world;
    lr_box *boxes = lr_alloc_raw(world->instances.count, sizeof *boxes, self->error);
    bool listed = boxes != NULL;
    size_t count = 0;
    for (uint32_t i = 0; listed && i < world->instances.count; i++) {
        const lr_instance *instance = &world->instances.items[i];

        lr_bounds bounds;
        listed = bound_instance(self, instance, &bounds);
        if (world->geometries.items[instance->geometry].is_tested_first)
            listed = listed && lr_array_push(&world->always, i, self->error);
        else
            boxes[count++] = lr_box_from_bounds(bounds, i);
    }
    if (listed && count > 1) {
        world->tree = lr_instance_tree(self, boxes, count);
        return world->tree != NULL;
    }
    listed = listed && (!count || lr_array_push(&world->always, boxes[0].id, self->error));
    free(boxes);
    return listed;
}

lr_world *lr_world_build(const lr_shot *shot, int width, lr_effort effort, lr_error *error)
{
    lr_world *world = lr_alloc(1, sizeof *world, error);
    if (!world)
        return NULL;
    world->shot = shot;
    world->material_table = &shot->material_table;
    lr_builder self = {world, shot, width, effort, error, {0}};
    lr_transform identity = lr_identity();
    bool built = lr_array_push(&world->matrices, lr_matrix_of(&identity), error) &&
                 add_views(&self) && lr_place_spheres(&self) && lr_place_shapes(&self) &&
                 add_instance_tree(&self) && lr_add_own_spaces(&self) && lr_list_lights(&self) && lr_measure_sky(&self);
    lr_index_map_free(&self.shared);
    if (built)
        return world;
    lr_world_free(world);
    return NULL;
}

void lr_world_free(lr_world *world)
{
    if (!world)
        return;
    for (size_t i = 0; i < world->geometries.count; i++)
        lr_release(world->geometries.items[i].tree);
    for (size_t i = 0; i < world->memory.count; i++)
        free(world->memory.items[i]);
    lr_release(world->tree);
    free(world->geometries.items);
    free(world->instances.items);
    free(world->matrices.items);
    free(world->always.items);
    free(world->lights.items);
    free(world->ranks.items);
    free(world->light_nodes.items);
    free(world->suns.items);
    lr_release(world->sky_density.owner);
    lr_release(world->daylight);
    free(world->views.items);
    free(world->memory.items);
    free(world);
}

static lr_owner owner_of(const lr_geometry *geometry, uint32_t primitive)
{
    size_t low = 0, high = geometry->owner_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(geometry->owners[middle].first <= primitive ? &low : &high) = middle;
    }
    return geometry->owners[low];
}

const lr_item *lr_world_identify(const lr_world *world, uint32_t instance, uint32_t primitive,
                                 size_t *element)
{
    const lr_instance *placed = &world->instances.items[instance];
    lr_owner owner = {0, placed->item};
    if (owner.item == LR_NO_INDEX)
        owner = owner_of(&world->geometries.items[placed->geometry], primitive);
    const lr_item *item = &world->shot->poses[0].items.items[owner.item];
    *element = item->kind == LR_SPHERES || item->kind == LR_MESH ? primitive - owner.first : 0;
    return item;
}
