#include "world/world.h"

#include "base/transform.h"
#include "world/cutouts.h"
#include "world/geometry.h"
#include "world/groups.h"
#include "world/lights.h"
#include "world/own_space.h"
#include "world/sky.h"

#include <string.h>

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

static void clear_world(void *self)
{
    lr_world *world = self;
    free(world->views.items);
    if (world->source) {
        lr_release(world->source);
        return;
    }
    for (size_t i = 0; i < world->geometries.count; i++)
        lr_release(world->geometries.items[i].tree);
    for (size_t i = 0; i < world->memory.count; i++)
        free(world->memory.items[i]);
    for (size_t i = 0; i < world->handles.count; i++)
        lr_release(world->handles.items[i]);
    lr_release(world->tree);
    free(world->handles.items);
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
    free(world->memory.items);
}

void lr_world_free(lr_world *world)
{
    lr_release(world);
}

/* Lights are listed before the insides of shared groups are placed, as those have no one place. */
static lr_world *build(const lr_shot *shot, int width, lr_effort effort, lr_error *error)
{
    lr_world *world = lr_handle_create(sizeof *world, clear_world, error);
    if (!world)
        return NULL;
    world->width = width;
    world->shot = shot;
    world->origin = shot->origin;
    world->material_table = &shot->material_table;
    lr_builder self = {.world = world,
                       .shot = shot,
                       .width = width,
                       .effort = effort,
                       .error = error,
                       .cache = shot->cache,
                       .is_placed = lr_alloc(shot->poses[0].items.count, sizeof(bool), error)};
    lr_transform identity = lr_identity();
    bool built = self.is_placed &&
                 lr_array_push(&world->matrices, lr_matrix_of(&identity), error) &&
                 add_views(&self) && lr_place_items(&self) && lr_add_own_spaces(&self) &&
                 (shot->is_for_queries ||
                  (lr_list_lights(&self) && lr_measure_sky(&self) && lr_map_cutouts(&self))) &&
                 lr_finish_instances(&self);
    lr_index_map_free(&self.shared);
    free(self.is_placed);
    if (built)
        return world;
    lr_release(world);
    return NULL;
}

lr_world *lr_world_build(const lr_shot *shot, int width, lr_effort effort, lr_error *error)
{
    if (!shot->source)
        return build(shot, width, effort, error);
    lr_world *source = lr_cache_get(&shot->source->world);
    if (!source || source->width != width) {
        lr_release(source);
        source = build(shot->source, width, effort, error);
        lr_cache_put(&shot->source->world, source);
    }
    lr_world *world = source ? lr_handle_create(sizeof *world, clear_world, error) : NULL;
    if (!world) {
        lr_release(source);
        return NULL;
    }
    size_t start = sizeof world->handle;
    memcpy((char *)world + start, (char *)source + start, sizeof *world - start);
    memset(&world->views, 0, sizeof world->views);
    world->source = source;
    world->shot = shot;
    if (add_views(&(lr_builder){.world = world, .shot = shot, .error = error}))
        return world;
    lr_release(world);
    return NULL;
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

lr_hit_owner lr_owner_of_hit(const lr_world *world, uint32_t instance,
                             const uint32_t groups[LR_MAX_LEVELS], uint32_t primitive)
{
    const lr_item *items = world->shot->poses[0].items.items;
    const lr_instance *placed = &world->instances.items[instance];
    const lr_geometry *geometry = &world->geometries.items[placed->geometry];
    lr_owner owner = {0, placed->item};
    if (owner.item == LR_NO_INDEX)
        owner = owner_of(geometry, primitive);
    const lr_item *item = &items[owner.item];
    lr_hit_owner found = {item->id, item->entry, geometry->element};
    if (lr_class_of(item->kind)->bulk && geometry->tree)
        found.element = primitive - owner.first;
    while (placed->level) {
        placed = &world->instances.items[groups[placed->level - 1]];
        item = &items[placed->item];
        found.entry = item->entry;
        found.id = item->id_binds || !found.id ? item->id : found.id;
    }
    return found;
}
