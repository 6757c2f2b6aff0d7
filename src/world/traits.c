#include "world/traits.h"
#include "base/vec3.h"

static bool is_textured(const lr_material_def *def)
{
    bool textured = def->normal_map || def->clearcoat_normal_map || def->bump.texture;
#define NOTE_COLOR(name) textured |= def->name.texture != NULL;
#define NOTE_NUMBER(name, least, most) NOTE_COLOR(name)
    LR_MATERIAL_PARAMS(NOTE_COLOR, NOTE_NUMBER)
#undef NOTE_NUMBER
#undef NOTE_COLOR
    return textured;
}

static bool may_be_below(const lr_param *param, double bound)
{
    return param->texture || param->value.x < bound;
}

static double specular_roughness(const lr_material_def *def)
{
    return def->metallic.value.x > 0.5 || def->metallic.texture ? LR_SPECULAR_METAL_ROUGHNESS
                                                                : LR_SPECULAR_ROUGHNESS;
}

static bool is_specular(const lr_material_def *def)
{
    return def->kind == LR_DIELECTRIC || def->reflect.value.x > 0 ||
           def->transmission.value.x > 0 ||
           (def->kind == LR_METAL && may_be_below(&def->fuzz, LR_SPECULAR_FUZZ)) ||
           (def->kind == LR_PBR && may_be_below(&def->roughness, specular_roughness(def))) ||
           (def->shininess.value.x > LR_SPECULAR_SHININESS &&
            vec3_max_abs(def->specular.value) > 0) ||
           def->clearcoat.value.x > 0;
}

static bool is_all_specular(const lr_material_def *def)
{
    if (def->kind == LR_METAL)
        return def->fuzz.value.x < LR_SPECULAR_FUZZ && !def->fuzz.texture;
    bool is_metal = def->metallic.value.x == 1 && !def->metallic.texture;
    bool is_glass = def->transmission.value.x == 1 && !def->transmission.texture;
    return (is_metal || is_glass) && def->roughness.value.x < specular_roughness(def) &&
           !def->roughness.texture && vec3_max_abs(def->sheen.value) == 0 &&
           def->clearcoat.value.x == 0;
}

static bool is_guided(const lr_material_def *def)
{
    if (def->kind == LR_PBR)
        return def->transmission.value.x < 0.5 &&
               (def->metallic.value.x < 0.5 || def->metallic.texture ||
                def->roughness.value.x > 0.6);
    return def->kind == LR_LAMBERTIAN || (def->kind == LR_PHONG && def->reflect.value.x < 0.5);
}

static bool is_clear_glass(const lr_material_def *def)
{
    bool is_smooth_glass =
        def->kind == LR_DIELECTRIC || (def->transmission.value.x == 1 &&
                                       def->metallic.value.x == 0 && def->roughness.value.x < 0.03);
    return is_smooth_glass && !def->thin && !def->has_priority && !is_textured(def) &&
           def->ior.value.x >= 1 && vec3_max_abs(def->absorption.value) == 0 &&
           def->clearcoat.value.x == 0;
}

static bool is_extended(const lr_material_def *def)
{
    return def->dispersion > 0 || def->has_priority || def->clearcoat.value.x > 0 ||
           vec3_max_abs(def->sheen.value) > 0 || def->specular_weight.value.x != 1 ||
           !vec3_equal(def->specular_color.value, vec3_splat(1)) || def->sheen.texture ||
           def->sheen_roughness.texture || def->specular_weight.texture ||
           def->specular_color.texture || def->clearcoat.texture ||
           def->clearcoat_roughness.texture;
}

static uint32_t when(bool condition, uint32_t trait)
{
    return condition ? trait : 0;
}

/* A cartoon's outline is a shell round its model, and must not keep the light from it. */
static bool is_outline(const lr_material_def *def)
{
    return def->unlit && def->single_sided && vec3_max_abs(def->color.value) == 0;
}

uint32_t lr_material_traits(const lr_material_def *def, uint32_t shape_traits)
{
    uint32_t abilities = lr_material_abilities(def->kind);
    if (def->kind == LR_METAL && def->fuzz.value.x < LR_SMOOTH_FUZZ && !def->fuzz.texture)
        abilities &= ~(uint32_t)LR_EVALUATES;
    bool is_volume = abilities & LR_IS_VOLUME;
    bool is_glass = def->kind == LR_DIELECTRIC || def->transmission.value.x > 0;
    bool is_thin = def->thin && is_glass;
    uint32_t traits = shape_traits & ~when(!is_clear_glass(def), LR_TRAIT_PANE);
    traits |= when(is_outline(def), LR_TRAIT_SHADOWLESS);
    traits |=
        when(is_textured(def), LR_TRAIT_TEXTURED) |
        when(is_volume || is_extended(def), LR_TRAIT_EXTENDED) |
        when(is_volume ||
                 (!def->thin && (def->has_priority || vec3_max_abs(def->absorption.value) > 0)),
             LR_TRAIT_MEDIUM) |
        when(is_volume || is_thin || may_be_below(&def->opacity, 1) || def->has_priority ||
                 abilities & LR_CATCHES_SHADOWS || traits & (LR_TRAIT_PANE | LR_TRAIT_SHADOWLESS),
             LR_TRAIT_PASSABLE) |
        when(def->transmission.value.x > 0 && def->roughness.value.x > 0, LR_TRAIT_FROSTED) |
        when(is_thin, LR_TRAIT_THIN) |
        when(def->dispersion > 0 && is_glass && !def->thin, LR_TRAIT_DISPERSIVE) |
        when(def->has_priority && !def->thin, LR_TRAIT_PRIORITY) | when(def->unlit, LR_TRAIT_UNLIT);
    traits |= when(traits || !(abilities & LR_IS_BASIC), LR_TRAIT_DETAILED);
    if (abilities & LR_COLOR_GLOWS || vec3_max_abs(def->emission.value) > 0)
        traits |= when(!def->unlit, LR_TRAIT_EMITS) | when(def->one_sided, LR_TRAIT_ONE_SIDED);
    return abilities | traits | when(is_guided(def), LR_IS_GUIDED) |
           when(is_all_specular(def), LR_TRAIT_ALL_SPECULAR) |
           when(is_specular(def), LR_TRAIT_SPECULAR) |
           when(def->single_sided, LR_TRAIT_SINGLE_SIDED);
}
