#include "world/merge.h"

#include "base/error.h"
#include "world/tree.h"

bool lr_merge_item(lr_builder *self, lr_merge_list *list, uint32_t item, size_t count,
                   lr_bulk *bulk)
{
    if (list->count + count > LR_MAX_PRIMITIVES)
        return lr_fail(self->error, LR_ERROR_LIMIT,
                       "the scene's single shapes make more than the limit of %d primitives",
                       LR_MAX_PRIMITIVES);
    if (bulk) {
        lr_key_add_value(&list->key, bulk->key);
        list->keeper = count > list->keeper_size ? bulk : list->keeper;
        list->keeper_size = count > list->keeper_size ? count : list->keeper_size;
    }
    lr_owner owner = {(uint32_t)list->count, item};
    list->count += count;
    self->is_placed[item] = true;
    return lr_array_push(&list->owners, owner, self->error);
}

void *lr_merged_array(lr_builder *self, lr_merged *merged, size_t count)
{
    return merged->arrays[merged->array_count++] =
               lr_alloc(count + LR_ROW_SLACK, sizeof(float), self->error);
}

static void clear_merged(void *self)
{
    lr_merged *merged = self;
    lr_release(merged->geometry.tree);
    for (size_t i = 0; i < merged->array_count; i++)
        free(merged->arrays[i]);
}

static lr_merged *merge(lr_builder *self, const lr_merge_list *list, lr_merge_filler *fill,
                        const lr_tree *similar)
{
    lr_merged *merged = lr_handle_create(sizeof *merged, clear_merged, self->error);
    if (!merged)
        return NULL;
    merged->key = list->key;
    merged->geometry.count = list->count;
    if (fill(self, list, merged))
        merged->geometry.tree = lr_geometry_tree(self, &merged->geometry, similar);
    if (!merged->geometry.tree) {
        lr_release(merged);
        return NULL;
    }
    merged->geometry.bounds = lr_primitive_bounds(&merged->geometry);
    return merged;
}

/* A new reference. `slot` may be NULL. */
static lr_merged *kept_or_merged(lr_builder *self, const lr_merge_list *list, lr_merge_filler *fill,
                                 lr_cache_slot *slot)
{
    lr_merged *kept = slot ? lr_cache_get(slot) : NULL;
    if (kept && lr_key_equal(kept->key, list->key) &&
        kept->geometry.tree->width == (size_t)self->width)
        return kept;
    lr_tree *similar = kept ? lr_retain(kept->geometry.tree) : NULL;
    lr_release(kept);
    if (slot)
        lr_cache_put(slot, NULL);
    lr_merged *merged = merge(self, list, fill, similar);
    lr_release(similar);
    if (slot)
        lr_cache_put(slot, merged);
    return merged;
}

static bool add_listed(lr_builder *self, const lr_merge_list *list, lr_merge_filler *fill,
                       lr_cache_slot *slot, uint32_t *index)
{
    lr_world *world = self->world;
    if (!lr_array_reserve(&world->handles, 1, self->error))
        return false;
    lr_merged *merged =
        kept_or_merged(self, list, fill, list->keeper ? &list->keeper->merged : slot);
    if (!merged)
        return false;
    world->handles.items[world->handles.count++] = merged;
    return lr_add_geometry(self, merged->geometry, NULL, index);
}

static void empty(lr_merge_list *list)
{
    free(list->owners.items);
    *list = (lr_merge_list){0};
}

bool lr_add_merged(lr_builder *self, lr_merge_list *list, lr_merge_filler *fill, uint32_t *index)
{
    bool added = add_listed(self, list, fill, NULL, index);
    empty(list);
    return added;
}

static const uint32_t *own_materials(const lr_builder *self, const lr_item *item)
{
    return item->material_mask
               ? ((const lr_mesh *)lr_builder_bulk(self, item))->def.triangle_materials
               : NULL;
}

/* Materials are numbered anew in each shot, so they are not kept with the geometry. */
static bool set_materials(lr_builder *self, const lr_merge_list *list, lr_geometry *geometry,
                          lr_instance *instance)
{
    const lr_owner *owners = list->owners.items, *end = owners + list->owners.count;
    uint32_t first = lr_builder_item(self, owners->item)->material;
    bool is_uniform = true;
    for (const lr_owner *owner = owners; owner < end; owner++) {
        const lr_item *item = lr_builder_item(self, owner->item);
        is_uniform &= item->material == first && !own_materials(self, item);
        geometry->is_opaque &= lr_item_is_opaque(self, owner->item);
    }
    if (is_uniform) {
        instance->material = geometry->material = first;
        return true;
    }
    uint32_t *materials = lr_builder_alloc(self, list->count, sizeof *materials);
    for (const lr_owner *owner = owners; materials && owner < end; owner++) {
        const lr_item *item = lr_builder_item(self, owner->item);
        const uint32_t *own = own_materials(self, item);
        size_t count = (owner + 1 < end ? owner[1].first : list->count) - owner->first;
        for (size_t i = 0; i < count; i++)
            materials[owner->first + i] = item->material + (own ? own[i] : 0);
    }
    geometry->materials = materials;
    return materials != NULL;
}

bool lr_place_merged(lr_builder *self, lr_merge_list *list, lr_merge_filler *fill,
                     lr_cache_slot *slot)
{
    lr_world *world = self->world;
    uint32_t index;
    if (!list->count)
        return true;
    bool placed = add_listed(self, list, fill, slot, &index) &&
                  lr_add_instance(self, index, LR_NO_INDEX, (lr_track){0}) &&
                  set_materials(self, list, &world->geometries.items[index],
                                &world->instances.items[world->instances.count - 1]) &&
                  lr_array_push(&world->memory, list->owners.items, self->error);
    if (placed) {
        world->geometries.items[index].owners = list->owners.items;
        world->geometries.items[index].owner_count = list->owners.count;
        list->owners.items = NULL;
    }
    empty(list);
    return placed;
}
