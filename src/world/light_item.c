#include "world/light_item.h"

bool lr_capture_light(const lr_object_def *def, lr_material_table *table, lr_light_item *light,
                      uint32_t *material, lr_error *error)
{
    *light =
        (lr_light_item){def->light.strength, def->light.angle, def->light.blend, def->light.radius};
    if (def->kind == LR_POINT_LIGHT) {
        light->angle = 360;
        light->blend = 0;
    }
    if (def->kind != LR_AREA_LIGHT)
        return true;
    lr_material_def glow = lr_material_defaults(LR_EMISSIVE);
    glow.color.value = def->light.strength;
    glow.one_sided = true;
    *material = (uint32_t)table->materials.count;
    return lr_table_append(table, glow, LR_TRAIT_HIDDEN | LR_TRAIT_SHADOWLESS, error);
}
