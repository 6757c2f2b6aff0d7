#include "world/solid_item.h"

#include "scene/solid_bounds.h"

/* As world/pose.c draws other fog: a little inside its faces, in case glass has the same ones. */
static void shrink_fog(lr_solid_node *node)
{
    double scale = node->is_cavity ? 1 / LR_FOG_SCALE : LR_FOG_SCALE;
    if (node->kind == LR_TORUS) {
        node->unit.parameters[0] *= (float)scale;
        return;
    }
    if (node->implicit)
        return;
    lr_vec3 middle =
        node->kind == LR_PLANE ? (lr_vec3){0, -1, 0} : bounds_center(node->unit.bounds);
    lr_transform sized = lr_scale(vec3_splat(scale));
    lr_transform placed = lr_translate(vec3_scale(middle, 1 - scale));
    lr_transform shrink = lr_compose(&placed, &sized);
    for (int i = 0; i < 2; i++)
        node->form[i] = lr_compose(&node->form[i], &shrink);
}

static bool add_materials(const lr_solid *solid, uint32_t traits, lr_material_table *table,
                          uint32_t *first, lr_error *error)
{
    const lr_material *const *list = solid->materials.items;
    if (solid->materials.count == 1)
        return lr_table_add_material(table, list[0], traits, first, error);
    *first = (uint32_t)table->materials.count;
    for (size_t i = 0; i < solid->materials.count; i++) {
        lr_material_def def =
            list[i] ? lr_material_definition(list[i]) : lr_material_defaults(LR_LAMBERTIAN);
        if (!lr_table_append(table, def, traits, error))
            return false;
    }
    return true;
}

/* A ray leaves a fog by a face of the material that it came in by. */
static bool check_fog(const lr_solid *solid, const lr_flat_material *materials, lr_error *error)
{
    for (size_t i = 0; solid->materials.count > 1 && i < solid->materials.count; i++)
        if (materials[i].traits & LR_IS_VOLUME)
            return lr_refuse(error, "a volume must fill a whole solid: give it to the solid, and "
                                    "no material to the shapes in it");
    return true;
}

lr_solid *lr_capture_solid(const lr_object_def *def, const lr_inherited *from,
                           lr_material_table *table, uint32_t *material, lr_error *error)
{
    uint32_t traits =
        (from->hidden ? LR_TRAIT_HIDDEN : 0) | (from->shadowless ? LR_TRAIT_SHADOWLESS : 0);
    lr_transform identity = lr_identity();
    lr_solid *solid = lr_solid_freeze(def, *from, error);
    lr_bounds *boxes = NULL;
    if (solid && add_materials(solid, traits, table, material, error) &&
        check_fog(solid, table->materials.items + *material, error))
        boxes = lr_solid_bounds(&(lr_solid_poses){{solid}, 1}, &identity, error);
    if (!boxes) {
        lr_release(solid);
        return NULL;
    }
    solid->bulk.bounds = bounds_is_finite(boxes[0]) ? boxes[0] : (lr_bounds){0};
    free(boxes);
    uint8_t is_fog = (table->materials.items[*material].traits & LR_IS_VOLUME) != 0;
    for (size_t i = 0; is_fog && i < solid->nodes.count; i++)
        if (!lr_is_operation(&solid->nodes.items[i]))
            shrink_fog(&solid->nodes.items[i]);
    lr_key_add_value(&solid->bulk.key, is_fog);
    return solid;
}
