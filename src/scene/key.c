/* Version 1 hashes the materials, then every placed object, then their transforms, the camera and
 * the bulk geometry. The scene is walked once for each list, so that none is held in memory. */
#include "scene/key.h"
#include "base/interrupt.h"
#include "base/transform.h"
#include "scene/camera.h"
#include "scene/key_materials.h"
#include "scene/material.h"
#include "scene/nesting.h"
#include "scene/objects/class.h"

typedef enum { MATERIALS, ITEMS, TRANSFORMS, BULKS } section;

typedef struct {
    lr_key *key;
    section section;
    lr_material_key materials;
    LR_ARRAY(uint32_t) shape_materials; /* in the order of the walk; see FOG */
    uint32_t item_count, shape_count, transform_count, bulk_count;
    bool expands;
    lr_index_map groups; /* those already met, unless `expands` */
} key_walk;

/* Marks an entry of shape_materials. */
static const uint32_t FOG = 1U << 31;

static uint32_t add_transform(key_walk *self, const lr_transform *transform)
{
    static const lr_transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (!transform || lr_transform_equal(transform, &identity))
        return 0;
    if (self->section == TRANSFORMS)
        lr_key_add_part(self->key, transform, sizeof *transform);
    return self->transform_count++;
}

static bool has_own_materials(const lr_object_def *def, const lr_material *material)
{
    return !material && def->kind == LR_MESH && def->mesh->def.material_count;
}

static void add_materials(key_walk *self, const lr_object_def *def, const lr_material *material)
{
    const lr_material *const *list = &material;
    const void *owner = material;
    size_t count = 1;
    if (has_own_materials(def, material)) {
        owner = def->mesh;
        list = (const lr_material *const *)def->mesh->def.materials;
        count = def->mesh->def.material_count;
    }
    uint32_t first = lr_material_key_add(&self->materials, owner, list, count);
    if (list[0] && lr_material_kind_of(list[0]) == LR_VOLUME)
        first |= FOG;
    self->materials.failed |= !lr_array_push(&self->shape_materials, first, self->materials.error);
}

static void shrink_fog(const lr_object_def *def, lr_transform *form)
{
    if (def->kind != LR_BOX && def->kind != LR_MESH && def->kind != LR_CYLINDER)
        return;
    lr_vec3 middle = def->kind == LR_MESH  ? bounds_center(def->mesh->bulk.bounds)
                     : def->kind == LR_BOX ? vec3_splat(0.5)
                                           : (lr_vec3){0, 0.5, 0};
    lr_transform sized = lr_scale(vec3_splat(V1_FOG_SCALE));
    lr_transform placed = lr_translate(vec3_scale(middle, 1 - V1_FOG_SCALE));
    lr_transform shrink = lr_compose(&placed, &sized);
    *form = lr_compose(form, &shrink);
}

static void set_values(double *values, lr_vec3 from)
{
    values[0] = from.x, values[1] = from.y, values[2] = from.z;
}

static void record_shape(key_walk *self, const lr_object_def *def, const lr_inherited *from,
                         v1_item *item)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    uint32_t material = self->shape_materials.items[self->shape_count++];
    item->material = material & ~FOG;
    item->material_mask = has_own_materials(def, from->material) ? UINT32_MAX : 0;
    if (def->kind == LR_SPHERE) {
        set_values(item->values, def->sphere.center);
        set_values(item->values + 3, def->sphere.moves ? def->sphere.center2 : def->sphere.center);
        item->values[6] = def->sphere.radius * (material & FOG ? V1_FOG_SCALE : 1);
        return;
    }
    lr_transform form = kind->form ? kind->form(def) : lr_identity();
    if (material & FOG)
        shrink_fog(def, &form);
    item->form = add_transform(self, &form);
    item->bulk = kind->bulk ? self->bulk_count++ : 0;
}

static void record_item(key_walk *self, const lr_object_def *def, const lr_inherited *from)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    v1_item item = {
        .kind = def->kind, .parent = from->parent, .entry = from->entry, .id = from->id};
    item.transform = add_transform(self, def->transform);
    item.transform2 = def->transform2 ? add_transform(self, def->transform2) : item.transform;
    if (kind->role == LR_ROLE_SHAPE)
        record_shape(self, def, from, &item);
    if (kind->role == LR_ROLE_LIGHT) {
        lr_transform form = kind->form(def);
        set_values(item.values, def->light.strength);
        item.values[3] = def->kind == LR_POINT_LIGHT ? 360 : def->light.angle;
        item.form = add_transform(self, &form);
    }
    if (self->section == ITEMS)
        lr_key_add_part(self->key, &item, sizeof item);
}

/* Whether this group was met before, under the same kinds of override. If so, notes which it is,
 * and the material that it would have passed to its members. */
static bool is_repeat(key_walk *self, const lr_object *object, const lr_inherited *from)
{
    lr_material_key *materials = &self->materials;
    uint64_t name = (uintptr_t)object + from->material_binds + 2U * from->id_binds;
    uint32_t first = lr_index_map_find(&self->groups, name);
    if (first == LR_NO_INDEX) {
        materials->failed |=
            !lr_index_map_add(&self->groups, name, self->item_count, materials->error);
        return false;
    }
    if (self->section == MATERIALS) {
        uint32_t material = lr_material_key_add(materials, from->material, &from->material, 1);
        uint32_t repeat[] = {self->item_count, first, material};
        lr_describe_bytes(&materials->description, "repeats", repeat, sizeof repeat);
    }
    return true;
}

static void add_object(key_walk *self, const lr_object *object, lr_inherited from)
{
    const lr_object_def *def = lr_object_definition(object);
    const lr_object_class *kind = lr_class_of(def->kind);
    lr_inherit(&from, def);
    if (self->section == MATERIALS) {
        if (kind->role == LR_ROLE_SHAPE)
            add_materials(self, def, from.material);
        self->materials.description.subject = self->item_count;
        lr_describe_object(&self->materials.description, def);
        self->bulk_count += kind->bulk != NULL;
    } else if (self->section != BULKS) {
        record_item(self, def, &from);
    } else if (kind->bulk) {
        lr_key_add_value(self->key, kind->bulk(def)->key);
    }
    from.parent = self->item_count++;
    self->materials.failed = self->materials.failed || !lr_keep_going(self->materials.error);
    if (!kind->members || self->materials.failed ||
        (!self->expands && is_repeat(self, object, &from)))
        return;
    size_t count;
    lr_object *const *members = kind->members(def, &count);
    for (size_t i = 0; i < count; i++)
        add_object(self, members[i], from);
}

static void add_section(key_walk *self, const lr_scene *scene, section part)
{
    self->section = part;
    self->item_count = self->shape_count = self->bulk_count = 0;
    self->transform_count = 1;
    for (size_t i = 0; i < lr_scene_count(scene) && !self->materials.failed; i++) {
        lr_prefetch_entries(scene, i, &self->materials.seen);
        add_object(self, lr_scene_object(scene, i), lr_inherited_at_top(i));
    }
    lr_index_map_free(&self->groups);
}

static void add_views(lr_key *key, const lr_camera *camera)
{
    v1_view records[2];
    for (int shut = 0; shut < 2; shut++) {
        lr_view view = lr_camera_view(camera, shut);
        records[shut] = (v1_view){view.to_world, view.focus, view.half_height, view.lens_radius};
    }
    lr_key_add_value(key, records);
}

bool lr_key_add_pose(lr_key *key, const lr_scene *scene, const lr_camera *camera, bool is_first,
                     lr_error *error)
{
    size_t placements;
    if (!lr_scene_measure(scene, &placements, error))
        return false;
    key_walk self = {.key = key,
                     .materials = lr_material_key_start(error),
                     .expands = placements <= V1_MAX_PLACEMENTS};
    add_section(&self, scene, MATERIALS);
    lr_material_key_finish(&self.materials, lr_scene_definition(scene));
    if (is_first) {
        uint32_t projection = camera->projection;
        *key = self.materials.key;
        lr_key_add_value(key, projection);
    }
    add_section(&self, scene, ITEMS);
    lr_key_end_parts(key, self.item_count * sizeof(v1_item));
    lr_transform identity = lr_identity();
    lr_key_add_part(key, &identity, sizeof identity);
    if (self.transform_count > 1)
        add_section(&self, scene, TRANSFORMS);
    lr_key_end_parts(key, self.transform_count * sizeof identity);
    add_views(key, camera);
    if (self.bulk_count)
        add_section(&self, scene, BULKS);
    lr_key_add_description(key, &self.materials.description);
    free(self.shape_materials.items);
    return !self.materials.failed;
}
