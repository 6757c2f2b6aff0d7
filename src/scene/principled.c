#include "scene/principled.h"

#include "base/vec3.h"

/* Blender writes Ns = 1000 (1 - roughness)^2, but gives its roughness map as map_Ns unchanged. */
static lr_param roughness_of(lr_param shininess)
{
    double smoothness = shininess.texture ? 0 : sqrt(fmin(shininess.value.x / 1000, 1));
    shininess.value = vec3_splat(1 - smoothness);
    return shininess;
}

static lr_param at_most_one(lr_param param)
{
    param.value = vec3_min(param.value, vec3_splat(1));
    return param;
}

static lr_material_def as_emissive(const lr_material_def *def)
{
    lr_material_def flat = lr_material_defaults(LR_EMISSIVE);
    flat.unlit = true;
    flat.color = def->color;
    flat.opacity = def->opacity;
    flat.opacity_cutoff = def->opacity_cutoff;
    flat.single_sided = def->single_sided;
    return flat;
}

lr_material_def lr_material_resolve(lr_material_def def)
{
    if (def.kind == LR_PBR && def.unlit)
        return as_emissive(&def);
    if (def.kind != LR_PHONG || !def.principled)
        return def;
    lr_material_def plain = lr_material_defaults(LR_PBR), pbr = def;
    pbr.kind = LR_PBR;
    pbr.principled = false;
    pbr.color = at_most_one(def.color);
    pbr.metallic = at_most_one(def.reflect);
    pbr.roughness = roughness_of(def.shininess);
    /* A level of 0.5 is the 4% that pbr reflects by default. */
    pbr.specular_color = def.specular;
    pbr.specular_color.value = vec3_scale(def.specular.value, 2);
    pbr.specular = plain.specular;
    pbr.shininess = plain.shininess;
    pbr.reflect = plain.reflect;
    return pbr;
}
