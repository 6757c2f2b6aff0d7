/* Flattening a scene's groups and instances into one list of items. */
#include "base/transform.h"
#include "scene/nesting.h"
#include "world/shot.h"

#include <string.h>

/* Fog is drawn this much smaller than its shape. People give fog and glass the same sphere, or
 * stand a box of smoke on the floor, and a ray would see only one of two coincident surfaces. */
static const double FOG_SCALE = 1 - 2e-4;

typedef struct {
    lr_pose *pose;
    lr_palette *palette;
    lr_error *error;
} capture;

/* What an object takes from those around it. An instance's material and id bind all inside it. */
typedef struct {
    uint32_t parent, entry;
    const lr_material *material;
    int32_t id;
    bool material_binds, id_binds;
} lineage;

static bool add_transform(capture *self, const lr_transform *transform, uint32_t *index)
{
    if (!transform || lr_transform_equal(transform, &self->pose->transforms.items[0])) {
        *index = 0;
        return true;
    }
    *index = (uint32_t)self->pose->transforms.count;
    return lr_array_push(&self->pose->transforms, *transform, self->error);
}

static lr_transform round_form(lr_vec3 axis, lr_vec3 origin, double radius, double height)
{
    lr_transform placed = lr_transform_with_up(vec3_normalize(axis), origin);
    lr_transform sized = lr_scale((lr_vec3){radius, height, radius});
    return lr_compose(&placed, &sized);
}

static lr_transform box_form(lr_vec3 min, lr_vec3 max)
{
    /* A flat box keeps a little thickness, so that its form has an inverse. */
    lr_vec3 size = vec3_sub(max, min);
    lr_transform sized = lr_scale(vec3_max(size, vec3_splat(1e-9 * vec3_max_abs(size))));
    lr_transform placed = lr_translate(min);
    return lr_compose(&placed, &sized);
}

static lr_transform form_of(const lr_object_def *def)
{
    switch (def->kind) {
    case LR_PLANE:
        return round_form(def->plane.normal, def->plane.point, 1, 1);
    case LR_DISK:
        return round_form(def->disk.normal, def->disk.center, def->disk.radius, def->disk.radius);
    case LR_CYLINDER: {
        lr_vec3 axis = vec3_sub(def->cylinder.to, def->cylinder.from);
        return round_form(axis, def->cylinder.from, def->cylinder.radius, vec3_length(axis));
    }
    case LR_QUAD: {
        lr_vec3 front = vec3_cross(def->quad.u, def->quad.v);
        front = vec3_scale(front, 1 / sqrt(vec3_length(front)));
        return lr_transform_from_columns(def->quad.u, def->quad.v, front, def->quad.corner);
    }
    case LR_BOX:
        return box_form(def->box.min, def->box.max);
    case LR_POINT_LIGHT:
        return lr_translate(def->light.position);
    case LR_SPOT_LIGHT:
    case LR_SUN_LIGHT:
        return round_form(def->light.direction, def->light.position, 1, 1);
    default:
        return lr_identity();
    }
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
    item->material_mask = own ? UINT32_MAX : 0;
    if (!(own ? lr_palette_add_mesh(self->palette, def->mesh, &item->material, self->error)
              : lr_palette_add_material(self->palette, material, &item->material, self->error)))
        return false;
    bool fog = (self->palette->materials.items[item->material].traits & LR_KIND_BITS) == LR_VOLUME;
    if (def->kind == LR_SPHERE) {
        item->sphere.center = def->sphere.center;
        item->sphere.center2 = def->sphere.moves ? def->sphere.center2 : def->sphere.center;
        item->sphere.radius = def->sphere.radius * (fog ? FOG_SCALE : 1);
        return true;
    }
    lr_transform form = form_of(def);
    if (fog)
        shrink_fog(def, &form);
    return add_transform(self, &form, &item->form) &&
           (def->kind != LR_MESH || add_bulk(self, &def->mesh->bulk, item)) &&
           (def->kind != LR_SPHERES || add_bulk(self, &def->spheres->bulk, item));
}

static bool describe(capture *self, const lr_object_def *def, const lineage *from, lr_item *item)
{
    if (!add_transform(self, def->transform, &item->transform))
        return false;
    item->transform2 = item->transform;
    if (def->transform2 && !add_transform(self, def->transform2, &item->transform2))
        return false;
    if (def->kind == LR_GROUP || def->kind == LR_INSTANCE)
        return true;
    if (def->kind < LR_POINT_LIGHT)
        return describe_shape(self, def, from->material, item);
    lr_transform form = form_of(def);
    item->light.strength = def->light.strength;
    item->light.angle = def->kind == LR_POINT_LIGHT ? 360 : def->light.angle;
    return add_transform(self, &form, &item->form);
}

static bool add_object(capture *self, const lr_object *object, lineage from)
{
    const lr_object_def *def = lr_object_definition(object);
    if (def->material && !from.material_binds) {
        from.material = def->material;
        from.material_binds = def->kind == LR_INSTANCE;
    }
    if (def->id && !from.id_binds) {
        from.id = def->id;
        from.id_binds = def->kind == LR_INSTANCE;
    }
    lr_item *item = &self->pose->items.items[self->pose->items.count];
    memset(item, 0, sizeof *item);
    item->kind = def->kind;
    item->parent = from.parent;
    item->entry = from.entry;
    item->id = from.id;
    from.parent = (uint32_t)self->pose->items.count++;
    if (!describe(self, def, &from, item))
        return false;
    if (def->kind == LR_INSTANCE)
        return add_object(self, def->instance, from);
    for (size_t i = 0; def->kind == LR_GROUP && i < def->group.count; i++)
        if (!add_object(self, def->group.members[i], from))
            return false;
    return true;
}

bool lr_pose_capture(lr_pose *pose, lr_palette *palette, const lr_scene *scene, lr_error *error)
{
    capture self = {pose, palette, error};
    size_t placements;
    bool captured = lr_scene_measure(scene, &placements, error) &&
                    lr_array_reserve(&pose->items, placements, error) &&
                    lr_array_push(&pose->transforms, lr_identity(), error);
    for (size_t i = 0; captured && i < lr_scene_count(scene); i++) {
        lineage top = {.parent = LR_NO_INDEX, .entry = (uint32_t)i, .id = (int32_t)i + 1};
        captured = add_object(&self, lr_scene_object(scene, i), top);
    }
    lr_index_map_free(&palette->seen);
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
