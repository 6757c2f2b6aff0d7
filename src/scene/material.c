#include "scene/material.h"

#include "base/memory.h"
#include "scene/check.h"
#include "scene/description.h"
#include "scene/kinds.h"

#include <string.h>

/* Scenes have a material for each of a million spheres, and nearly all are a colour and one number.
 * Those are stored as just that; only the others pay for a whole definition. */
struct lr_material {
    lr_handle handle;
    lr_material_kind kind;
    lr_vec3 color;
    double number;         /* a metal's fuzz, or else the ior */
    lr_material_def *full; /* if not NULL, it stands in for the three above */
};

/* An Abbe number of 0.2; the strongest real glass is near 20. */
enum { MAX_DISPERSION = 100 };

typedef enum { UNIT_COLOR, ANY_COLOR, UNIT_NUMBER, ANY_NUMBER, POSITIVE_NUMBER } param_range;

typedef struct {
    const char *name;
    size_t offset;
    int kinds; /* 1 << kind, for each kind that has it */
    param_range range;
    bool is_recorded; /* by scene/key_materials.c; all others are described by name */
} param_rule;

enum {
    LAMBERTIAN = 1 << LR_LAMBERTIAN,
    METAL = 1 << LR_METAL,
    DIELECTRIC = 1 << LR_DIELECTRIC,
    PHONG = 1 << LR_PHONG,
    PBR = 1 << LR_PBR,
    EMISSIVE = 1 << LR_EMISSIVE,
    VOLUME = 1 << LR_VOLUME,
    SHADOW_CATCHER = 1 << LR_SHADOW_CATCHER,
    SURFACES = ~VOLUME
};

/* Phong's parts have no ceiling because the renderer scales them down, nor has fuzz, which the
 * book clamps. */
static const param_rule param_rules[] = {
    {"albedo", offsetof(lr_material_def, color), LAMBERTIAN | METAL | VOLUME | SHADOW_CATCHER,
     UNIT_COLOR, true},
    {"color", offsetof(lr_material_def, color), DIELECTRIC | PBR, UNIT_COLOR, true},
    {"diffuse", offsetof(lr_material_def, color), PHONG, ANY_COLOR, true},
    {"radiance", offsetof(lr_material_def, color), EMISSIVE, ANY_COLOR, true},
    {"specular", offsetof(lr_material_def, specular), PHONG, ANY_COLOR, true},
    {"emission", offsetof(lr_material_def, emission), PHONG | PBR | VOLUME, ANY_COLOR, true},
    {"absorption", offsetof(lr_material_def, absorption), DIELECTRIC | PBR, ANY_COLOR, true},
    {"fuzz", offsetof(lr_material_def, fuzz), METAL, ANY_NUMBER, true},
    {"ior", offsetof(lr_material_def, ior), DIELECTRIC | PBR, POSITIVE_NUMBER, true},
    {"shininess", offsetof(lr_material_def, shininess), PHONG, ANY_NUMBER, true},
    {"reflect", offsetof(lr_material_def, reflect), PHONG, ANY_NUMBER, true},
    {"metallic", offsetof(lr_material_def, metallic), PBR, UNIT_NUMBER, true},
    {"roughness", offsetof(lr_material_def, roughness), PBR, UNIT_NUMBER, true},
    {"transmission", offsetof(lr_material_def, transmission), PBR, UNIT_NUMBER, true},
    {"opacity", offsetof(lr_material_def, opacity), SURFACES, UNIT_NUMBER, true},
    {"bump", offsetof(lr_material_def, bump), SURFACES, ANY_NUMBER, false},
    {"specular", offsetof(lr_material_def, specular_weight), PBR, UNIT_NUMBER, false},
    {"specular_color", offsetof(lr_material_def, specular_color), PBR, ANY_COLOR, false},
    {"sheen", offsetof(lr_material_def, sheen), PBR, UNIT_COLOR, false},
    {"sheen_roughness", offsetof(lr_material_def, sheen_roughness), PBR, UNIT_NUMBER, false},
    {"clearcoat", offsetof(lr_material_def, clearcoat), PBR, UNIT_NUMBER, false},
    {"clearcoat_roughness", offsetof(lr_material_def, clearcoat_roughness), PBR, UNIT_NUMBER,
     false},
};

enum { RULE_COUNT = sizeof param_rules / sizeof *param_rules };

/* NULL if this kind of material lacks the parameter. */
static const lr_param *param_of(const lr_material_def *def, const param_rule *rule)
{
    return rule->kinds >> def->kind & 1 ? (const void *)((const char *)def + rule->offset) : NULL;
}

static bool is_color(const param_rule *rule)
{
    return rule->range == UNIT_COLOR || rule->range == ANY_COLOR;
}

static double default_grey(lr_material_kind kind)
{
    static const double greys[] = {
#define X(KIND, name, grey, abilities) [LR_##KIND] = (grey),
        LR_MATERIAL_KINDS(X)
#undef X
    };
    return lr_material_abilities(kind) ? greys[kind] : 0;
}

static const lr_material_def common_defaults = {
    .ior.value = {1.5, 1.5, 1.5},
    .shininess.value = {32, 32, 32},
    .roughness.value = {0.5, 0.5, 0.5},
    .opacity.value = {1, 1, 1},
    .density = 1,
    .normal_scale = 1,
    .clearcoat_normal_scale = 1,
    .bump_distance = 0.01,
    .specular_weight.value = {1, 1, 1},
    .specular_color.value = {1, 1, 1},
    .sheen_roughness.value = {0.5, 0.5, 0.5},
    .clearcoat_roughness.value = {0.03, 0.03, 0.03},
};

lr_material_def lr_material_defaults(lr_material_kind kind)
{
    lr_material_def def = common_defaults;
    def.kind = kind;
    def.color.value = vec3_splat(default_grey(kind));
    def.specular.value = vec3_splat(kind == LR_PHONG ? 0.25 : 0);
    return def;
}

static bool check_param(const param_rule *rule, const lr_param *param, lr_error *error)
{
    if (!lr_check_choice("channel", (int)param->channel, LR_CHANNEL_ALPHA, error))
        return false;
    if (rule->range == POSITIVE_NUMBER)
        return lr_check_positive(rule->name, param->value.x, error);
    double high = rule->range == UNIT_COLOR || rule->range == UNIT_NUMBER ? 1 : INFINITY;
    return is_color(rule) ? lr_check_color(rule->name, param->value, high, error)
                          : lr_check_range(rule->name, param->value.x, 0, high, error);
}

/* A surface's fields that take no texture. */
static bool take_settings(const lr_material_def *def, lr_material_def *kept, lr_error *error)
{
    kept->one_sided = def->one_sided;
    kept->normal_map = def->normal_map;
    kept->normal_scale = def->normal_scale;
    kept->bump_distance = def->bump_distance;
    kept->opacity_cutoff = def->opacity_cutoff;
    kept->single_sided = def->single_sided;
    kept->unlit = def->unlit && (def->kind == LR_EMISSIVE || def->kind == LR_PBR);
    kept->principled = def->principled && def->kind == LR_PHONG;
    if (def->kind == LR_DIELECTRIC || def->kind == LR_PBR) {
        kept->thin = def->thin;
        kept->dispersion = def->dispersion;
        kept->has_priority = def->has_priority;
        kept->priority = def->has_priority ? def->priority : 0;
    }
    if (def->kind == LR_PBR) {
        kept->clearcoat_normal_map = def->clearcoat_normal_map;
        kept->clearcoat_normal_scale = def->clearcoat_normal_scale;
    }
    return lr_check_number("normal_scale", kept->normal_scale, error) &&
           lr_check_number("clearcoat_normal_scale", kept->clearcoat_normal_scale, error) &&
           lr_check_number("bump_distance", kept->bump_distance, error) &&
           lr_check_range("opacity_cutoff", kept->opacity_cutoff, 0, INFINITY, error) &&
           lr_check_range("dispersion", kept->dispersion, 0, MAX_DISPERSION, error) &&
           lr_check_number("priority", kept->priority, error);
}

/* Checks what the kind uses and copies it to `kept`, which starts as the defaults. `plain` tells
 * whether the colour and the one number are all that changed. */
static bool take_params(const lr_material_def *def, lr_material_def *kept, bool *plain,
                        lr_error *error)
{
    const lr_param *number = def->kind == LR_METAL ? &def->fuzz : &def->ior;
    *plain = !(def->one_sided || def->normal_map || def->name || def->single_sided || def->unlit ||
               def->thin || def->has_priority || def->principled || def->clearcoat_normal_map) &&
             def->clearcoat_normal_scale == 1 && def->kind != LR_VOLUME && def->dispersion == 0 &&
             def->opacity_cutoff == 0 && def->normal_scale == 1 &&
             def->bump_distance == kept->bump_distance;
    kept->name = def->name;
    for (const param_rule *rule = param_rules; rule < param_rules + RULE_COUNT; rule++) {
        const lr_param *given = param_of(def, rule);
        if (!given)
            continue;
        if (!check_param(rule, given, error))
            return false;
        lr_param *slot = (void *)((char *)kept + rule->offset);
        lr_vec3 value = is_color(rule) ? given->value : vec3_splat(given->value.x);
        bool has_room = given == &def->color || given == number;
        *plain &= !given->texture && (has_room || vec3_equal(value, slot->value));
        *slot = (lr_param){value, given->texture, given->texture ? given->channel : LR_CHANNEL_RGB};
    }
    if (def->kind != LR_VOLUME)
        return take_settings(def, kept, error);
    kept->density = def->density;
    kept->density_map = def->density_map;
    kept->anisotropy = def->anisotropy;
    return lr_check_range("density", def->density, 0, INFINITY, error) &&
           lr_check_inside("anisotropy", def->anisotropy, -1, 1, error);
}

static void retain_texture(void *texture)
{
    lr_retain(texture);
}

static void each_texture(const lr_material_def *def, void (*visit)(void *texture))
{
    for (const param_rule *rule = param_rules; rule < param_rules + RULE_COUNT; rule++) {
        const lr_param *param = param_of(def, rule);
        if (param)
            visit(param->texture);
    }
    visit(def->normal_map);
    visit(def->clearcoat_normal_map);
    visit(def->density_map);
}

static void clear_material(void *self)
{
    lr_material *material = self;
    if (material->full)
        each_texture(material->full, lr_release);
    free(material->full);
}

bool lr_material_update(lr_material *material, const lr_material_def *def, lr_error *error)
{
    lr_material_def kept = lr_material_defaults(def->kind), *full = NULL;
    bool plain;
    if (!lr_material_abilities(def->kind))
        return lr_refuse(error, "unknown material kind %d", (int)def->kind);
    if (!take_params(def, &kept, &plain, error))
        return false;
    if (!plain) {
        size_t name_size = kept.name ? strlen(kept.name) + 1 : 0;
        full = lr_alloc_raw(sizeof kept + name_size, 1, error);
        if (!full)
            return false;
        *full = kept;
        if (kept.name)
            full->name = memcpy(full + 1, kept.name, name_size);
        each_texture(full, retain_texture);
    }
    clear_material(material);
    material->kind = kept.kind;
    material->color = kept.color.value;
    material->number = kept.kind == LR_METAL ? kept.fuzz.value.x : kept.ior.value.x;
    material->full = full;
    return true;
}

lr_material *lr_material_create(const lr_material_def *def, lr_error *error)
{
    lr_material *material = lr_handle_create(sizeof *material, clear_material, error);
    if (material && !lr_material_update(material, def, error)) {
        lr_release(material);
        return NULL;
    }
    return material;
}

lr_material_def lr_material_definition(const lr_material *material)
{
    /* One variable is returned either way, so that it is built in the caller's place. */
    lr_material_def def = material->full ? *material->full : lr_material_defaults(material->kind);
    if (material->full)
        return def;
    def.color.value = material->color;
    if (material->kind == LR_METAL)
        def.fuzz.value = vec3_splat(material->number);
    else
        def.ior.value = vec3_splat(material->number);
    return def;
}

lr_material_kind lr_material_kind_of(const lr_material *material)
{
    return material->kind;
}

bool lr_material_is_plain(const lr_material *material)
{
    return !material->full;
}

bool lr_material_has_formula(const lr_material_def *def)
{
    bool found = def->density_map || lr_texture_has_formula(def->normal_map) ||
                 lr_texture_has_formula(def->clearcoat_normal_map);
    for (const param_rule *rule = param_rules; rule < param_rules + RULE_COUNT; rule++)
        found =
            found || (param_of(def, rule) && lr_texture_has_formula(param_of(def, rule)->texture));
    return found;
}

void lr_describe_material(lr_description *self, const lr_material_def *def)
{
    const lr_material_def usual = lr_material_defaults(def->kind);
    for (const param_rule *rule = param_rules; rule < param_rules + RULE_COUNT; rule++)
        if (!rule->is_recorded && param_of(def, rule))
            lr_describe_param(self, rule->name, param_of(def, rule), param_of(&usual, rule));
    lr_describe_param(self, "density_map", &(lr_param){.texture = def->density_map},
                      &(lr_param){0});
    lr_describe_param(self, "clearcoat_normal_map",
                      &(lr_param){.texture = def->clearcoat_normal_map}, &(lr_param){0});
#define DESCRIBE(field) lr_describe_number(self, #field, def->field, usual.field)
    DESCRIBE(normal_scale);
    DESCRIBE(bump_distance);
    DESCRIBE(opacity_cutoff);
    DESCRIBE(single_sided);
    DESCRIBE(unlit);
    DESCRIBE(thin);
    DESCRIBE(dispersion);
    DESCRIBE(has_priority);
    DESCRIBE(priority);
    DESCRIBE(principled);
    DESCRIBE(clearcoat_normal_scale);
#undef DESCRIBE
}
