/* Flattening a scene's groups and instances into one list of items. */
#include "world/pose.h"

#include "base/hash.h"
#include "base/interrupt.h"
#include "scene/graph.h"
#include "scene/nesting.h"
#include "world/own_space.h"
#include "world/pane.h"
#include "world/solid_item.h"

#include <string.h>

typedef struct {
    lr_pose *pose;
    lr_material_table *material_table;
    lr_error *error;
    lr_sharing sharing;
    lr_index_map groups; /* a shared group and what it inherits, to its number */
    uint32_t scope;
    lr_index_map solids; /* a solid and what it inherits, to the first item that is it */
} capture;

static bool add_transform(capture *self, const lr_transform *transform, uint32_t *index)
{
    if (!transform || lr_transform_equal(transform, &self->pose->transforms.items[0])) {
        *index = 0;
        return true;
    }
    *index = (uint32_t)self->pose->transforms.count;
    return lr_array_push(&self->pose->transforms, *transform, self->error);
}

static void shrink_fog(const lr_object_def *def, lr_transform *form)
{
    lr_vec3 middle = {0, 0.5, 0};
    if (def->kind == LR_BOX)
        middle = vec3_splat(0.5);
    else if (def->kind == LR_MESH)
        middle = bounds_center(def->mesh->bulk.bounds);
    else if (def->kind != LR_CYLINDER && def->kind != LR_CONE)
        return;
    lr_transform sized = lr_scale(vec3_splat(LR_FOG_SCALE));
    lr_transform placed = lr_translate(vec3_scale(middle, 1 - LR_FOG_SCALE));
    lr_transform shrink = lr_compose(&placed, &sized);
    *form = lr_compose(form, &shrink);
}

static bool add_unit_shape(capture *self, const lr_object_def *def, bool is_fog, lr_item *item)
{
    lr_unit_shape shape = lr_class_of(def->kind)->unit_shape(def);
    if (is_fog && def->kind == LR_TORUS)
        shape.parameters[0] *= (float)LR_FOG_SCALE;
    item->unit_shape = (uint32_t)self->pose->unit_shapes.count;
    return lr_array_push(&self->pose->unit_shapes, shape, self->error);
}

static bool add_bulk(capture *self, lr_bulk *bulk, lr_item *item)
{
    item->bulk = (uint32_t)self->pose->bulks.count;
    return lr_array_push(&self->pose->bulks, bulk, self->error) && lr_retain(bulk);
}

static bool describe_shape(capture *self, const lr_object_def *def, const lr_material *material,
                           lr_item *item)
{
    bool own = !material && def->kind == LR_MESH && def->mesh->def.material_count;
    uint32_t traits = (item->hidden ? LR_TRAIT_HIDDEN : 0) |
                      (item->shadowless ? LR_TRAIT_SHADOWLESS : 0) |
                      (lr_is_pane(def, material) ? LR_TRAIT_PANE : 0);
    if (def->kind == LR_MESH && def->mesh->def.alphas)
        traits |= LR_TRAIT_PASSABLE;
    item->material_mask = own ? UINT32_MAX : 0;
    item->material_count = own ? (uint32_t)def->mesh->def.material_count : 1;
    if (!(own ? lr_table_add_mesh(self->material_table, def->mesh, traits, &item->material,
                                  self->error)
              : lr_table_add_material(self->material_table, material, traits, &item->material,
                                      self->error)))
        return false;
    if (!lr_claim_materials(self->material_table, def, item,
                            (uint32_t)(item - self->pose->items.items), self->error))
        return false;
    bool fog = self->material_table->materials.items[item->material].traits & LR_IS_VOLUME;
    if (def->kind == LR_SPHERE) {
        item->sphere.center = def->sphere.center;
        item->sphere.center2 = def->sphere.moves ? def->sphere.center2 : def->sphere.center;
        item->sphere.radius = def->sphere.radius * (fog ? LR_FOG_SCALE : 1);
        return true;
    }
    const lr_object_class *kind = lr_class_of(def->kind);
    if (kind->unit_shape && !add_unit_shape(self, def, fog, item))
        return false;
    lr_transform form = kind->form ? kind->form(def) : lr_identity();
    if (fog)
        shrink_fog(def, &form);
    if (def->kind == LR_BOX) {
        item->box.corner = lr_transform_column(&form, 3);
        item->box.size = (lr_vec3){form.m[0][0], form.m[1][1], form.m[2][2]};
        return true;
    }
    return add_transform(self, &form, &item->form) &&
           (!kind->bulk || add_bulk(self, kind->bulk(def), item));
}

static bool describe_solid(capture *self, const lr_object_def *def, const lr_inherited *from,
                           lr_item *item)
{
    uint64_t flags = from->material_binds + 2U * from->hidden + 4U * from->shadowless;
    uint64_t key = lr_mix64(lr_mix64((uintptr_t)def + flags) + (uintptr_t)from->material);
    uint32_t index = (uint32_t)(item - self->pose->items.items);
    uint32_t first = lr_index_map_find(&self->solids, key);
    bool added = true;
    if (first == LR_NO_INDEX) {
        lr_solid *solid =
            lr_capture_solid(def, from, self->material_table, &item->material, self->error);
        added = solid && add_bulk(self, &solid->bulk, item) &&
                lr_index_map_add(&self->solids, key, index, self->error);
        item->material_count = added ? (uint32_t)solid->materials.count : 0;
        lr_release(solid);
    } else {
        const lr_item *same = &self->pose->items.items[first];
        item->bulk = same->bulk;
        item->material = same->material;
        item->material_count = same->material_count;
    }
    item->material_mask = item->material_count > 1 ? UINT32_MAX : 0;
    return added && lr_claim_materials(self->material_table, def, item, index, self->error);
}

static bool describe(capture *self, const lr_object_def *def, const lr_inherited *from,
                     lr_item *item)
{
    if (!add_transform(self, def->transform, &item->transform))
        return false;
    item->transform2 = item->transform;
    if (def->transform2 && !add_transform(self, def->transform2, &item->transform2))
        return false;
    const lr_object_class *kind = lr_class_of(def->kind);
    if (kind->role == LR_ROLE_CONTAINER)
        return true;
    if (lr_is_solid(def->kind))
        return describe_solid(self, def, from, item);
    if (kind->role == LR_ROLE_SHAPE)
        return describe_shape(self, def, from->material, item);
    lr_transform form = kind->form(def);
    return lr_capture_light(def, self->material_table, &item->light, &item->material,
                            self->error) &&
           add_transform(self, &form, &item->form);
}

static bool add_object(capture *self, const lr_object *object, lr_inherited from);

static bool add_members(capture *self, const lr_object_def *def, lr_inherited from)
{
    size_t count = 0;
    const lr_object_class *kind = lr_class_of(def->kind);
    lr_object *const *members = kind->role == LR_ROLE_CONTAINER ? kind->members(def, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!add_object(self, members[i], from))
            return false;
    return true;
}

/* Makes the latest item place a shared group, whose items follow if they are not there yet. */
static bool share(capture *self, const lr_object *object, lr_inherited from)
{
    lr_pose *pose = self->pose;
    uint64_t flags = from.material_binds + 2U * from.hidden + 4U * from.shadowless;
    uint64_t key = lr_mix64(lr_mix64((uintptr_t)object + flags) + (uintptr_t)from.material);
    uint32_t item = from.parent, outer = self->scope,
             number = lr_index_map_find(&self->groups, key);
    if (number == LR_NO_INDEX) {
        lr_shared_group group = {.first = item + 1, .level = 1};
        number = self->scope = (uint32_t)pose->groups.count + 1;
        from.parent = LR_NO_INDEX;
        from.id = 0;
        from.id_binds = false;
        if (!lr_array_push(&pose->groups, group, self->error) ||
            !lr_index_map_add(&self->groups, key, number, self->error) ||
            !add_members(self, lr_object_definition(object), from))
            return false;
        pose->groups.items[number - 1].end = (uint32_t)pose->items.count;
        self->scope = outer;
    }
    pose->items.items[item].group = number;
    if (outer && pose->groups.items[outer - 1].level <= pose->groups.items[number - 1].level)
        pose->groups.items[outer - 1].level = pose->groups.items[number - 1].level + 1;
    return true;
}

static bool add_object(capture *self, const lr_object *object, lr_inherited from)
{
    const lr_object_def *def = lr_object_definition(object);
    lr_inherit(&from, def);
    if (!lr_keep_going(self->error) || !lr_check_items(self->pose->items.count + 1, self->error) ||
        !lr_array_reserve(&self->pose->items, 1, self->error))
        return false;
    lr_item *item = &self->pose->items.items[self->pose->items.count];
    memset(item, 0, sizeof *item);
    item->kind = def->kind;
    item->parent = from.parent;
    item->entry = from.entry;
    item->id = from.id;
    item->id_binds = from.id_binds;
    item->scope = self->scope;
    item->hidden = from.hidden;
    item->shadowless = from.shadowless;
    from.parent = (uint32_t)self->pose->items.count++;
    if (!describe(self, def, &from, item))
        return false;
    return def->kind == LR_GROUP && lr_is_shared(&self->sharing, object, from.material)
               ? share(self, object, from)
               : add_members(self, def, from);
}

bool lr_pose_capture(lr_pose *pose, lr_material_table *material_table, const lr_scene *scene,
                     size_t first, lr_error *error)
{
    capture self = {.pose = pose, .material_table = material_table, .error = error};
    size_t end = lr_scene_count(scene), placements = 0;
    for (size_t i = first; i < end; i++)
        placements += lr_object_placements(lr_scene_object(scene, i));
    bool captured =
        lr_check_placements((int64_t)placements, error) &&
        lr_plan_sharing(&self.sharing, scene, first, end, placements, error) &&
        (self.sharing.containers.count || (lr_check_items(placements, error) &&
                                           lr_array_reserve(&pose->items, placements, error))) &&
        lr_array_push(&pose->transforms, lr_identity(), error);
    for (size_t i = first; captured && i < end; i++) {
        lr_prefetch_entries(scene, i, &material_table->seen);
        captured = add_object(&self, lr_scene_object(scene, i), lr_inherited_at_top(i));
    }
    lr_sharing_free(&self.sharing);
    lr_index_map_free(&self.groups);
    lr_index_map_free(&self.solids);
    lr_index_map_free(&material_table->seen);
    lr_index_map_free(&material_table->maps.seen);
    return captured;
}

void lr_pose_free(lr_pose *pose)
{
    for (size_t i = 0; i < pose->bulks.count; i++)
        lr_release(pose->bulks.items[i]);
    free(pose->groups.items);
    free(pose->unit_shapes.items);
    free(pose->bulks.items);
    free(pose->transforms.items);
    free(pose->items.items);
    memset(pose, 0, sizeof *pose);
}
