/* Flattening a scene's groups and instances into one list of items. */
#include "world/pose.h"

#include "scene/nesting.h"
#include "world/own_space.h"
#include "world/pane.h"

#include <string.h>

/* Fog is drawn this much smaller than its shape. People give fog and glass the same sphere, or
 * stand a box of smoke on the floor, and a ray would see only one of two coincident surfaces. */
static const double FOG_SCALE = 1 - 2e-4;

typedef struct {
    lr_pose *pose;
    lr_material_table *material_table;
    lr_error *error;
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
    else if (def->kind != LR_CYLINDER)
        return;
    lr_transform sized = lr_scale(vec3_splat(FOG_SCALE));
    lr_transform placed = lr_translate(vec3_scale(middle, 1 - FOG_SCALE));
    lr_transform shrink = lr_compose(&placed, &sized);
    *form = lr_compose(form, &shrink);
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
        item->sphere.radius = def->sphere.radius * (fog ? FOG_SCALE : 1);
        return true;
    }
    const lr_object_class *kind = lr_class_of(def->kind);
    if (kind->unit_shape)
        item->unit_shape = kind->unit_shape(def);
    lr_transform form = kind->form ? kind->form(def) : lr_identity();
    if (fog)
        shrink_fog(def, &form);
    return add_transform(self, &form, &item->form) &&
           (!kind->bulk || add_bulk(self, kind->bulk(def), item));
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
    if (kind->role == LR_ROLE_SHAPE)
        return describe_shape(self, def, from->material, item);
    lr_transform form = kind->form(def);
    return lr_capture_light(def, self->material_table, &item->light, &item->material,
                            self->error) &&
           add_transform(self, &form, &item->form);
}

static bool add_object(capture *self, const lr_object *object, lr_inherited from)
{
    const lr_object_def *def = lr_object_definition(object);
    lr_inherit(&from, def);
    lr_item *item = &self->pose->items.items[self->pose->items.count];
    memset(item, 0, sizeof *item);
    item->kind = def->kind;
    item->parent = from.parent;
    item->entry = from.entry;
    item->id = from.id;
    item->hidden = from.hidden;
    item->shadowless = from.shadowless;
    from.parent = (uint32_t)self->pose->items.count++;
    if (!describe(self, def, &from, item))
        return false;
    size_t count = 0;
    const lr_object_class *kind = lr_class_of(def->kind);
    lr_object *const *members = kind->members ? kind->members(def, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!add_object(self, members[i], from))
            return false;
    return true;
}

bool lr_pose_capture(lr_pose *pose, lr_material_table *material_table, const lr_scene *scene,
                     lr_error *error)
{
    capture self = {pose, material_table, error};
    size_t placements;
    bool captured = lr_scene_measure(scene, &placements, error) &&
                    lr_array_reserve(&pose->items, placements, error) &&
                    lr_array_push(&pose->transforms, lr_identity(), error);
    for (size_t i = 0; captured && i < lr_scene_count(scene); i++) {
        captured = add_object(&self, lr_scene_object(scene, i), lr_inherited_at_top(i));
    }
    lr_index_map_free(&material_table->seen);
    lr_index_map_free(&material_table->maps.seen);
    return captured;
}

void lr_pose_free(lr_pose *pose)
{
    for (size_t i = 0; i < pose->bulks.count; i++)
        lr_release(pose->bulks.items[i]);
    free(pose->bulks.items);
    free(pose->transforms.items);
    free(pose->items.items);
    memset(pose, 0, sizeof *pose);
}
