#include "bind/material.h"

#include "bind/bind.h"
#include "bind/kinds.h"
#include "bind/texture.h"

static void material_defaults(int kind, void *definition)
{
    *(lr_material_def *)definition = lr_material_defaults(kind);
}

static void material_load(const lrb_box *box, void *definition)
{
    *(lr_material_def *)definition = lr_material_definition(box->handle);
}

static bool material_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    if (box->handle)
        return lr_material_update(box->handle, definition, error);
    box->handle = lr_material_create(definition, error);
    return box->handle != NULL;
}

LRB_CHECK_DEFINITION(lr_material_def);
static const lrb_record record = {
    .defaults = material_defaults, .load = material_load, .commit = material_commit};

#define FIELD(name, kind, member) LRB_FIELD(name, kind, lr_material_def, member)
#define NAME FIELD("name", string, name)
#define ONE_SIDED FIELD("one_sided", boolean, one_sided)

/* clang-format off */
#define SURFACE_FIELDS                                                                             \
    {FIELD("opacity", scalar_param, opacity)},                                                     \
    {FIELD("opacity_cutoff", number, opacity_cutoff)},                                             \
    {FIELD("normal_map", map, normal_map)},                                                        \
    {FIELD("normal_scale", number, normal_scale)},                                                 \
    {FIELD("bump", scalar_param, bump)},                                                           \
    {FIELD("bump_distance", number, bump_distance)},                                               \
    {FIELD("single_sided", boolean, single_sided)},                                                \
    {NAME}

#define GLASS_FIELDS                                                                               \
    {FIELD("ior", scalar_param, ior)},                                                             \
    {FIELD("absorption", color_param, absorption)},                                                \
    {FIELD("thin", boolean, thin)},                                                                \
    {FIELD("dispersion", number, dispersion)},                                                     \
    {FIELD("priority", number, priority), .flag = offsetof(lr_material_def, has_priority)}
/* clang-format on */

static const lrb_field lambertian_fields[] = {
    {FIELD("albedo", color_param, color), .required = true},
    SURFACE_FIELDS,
    {0},
};

static const lrb_field metal_fields[] = {
    {FIELD("albedo", color_param, color), .required = true},
    {FIELD("fuzz", scalar_param, fuzz)},
    SURFACE_FIELDS,
    {0},
};

static const lrb_field dielectric_fields[] = {
    GLASS_FIELDS,
    SURFACE_FIELDS,
    {0},
};

static const lrb_field phong_fields[] = {
    {FIELD("diffuse", color_param, color)},
    {FIELD("specular", color_param, specular)},
    {FIELD("shininess", scalar_param, shininess)},
    {FIELD("reflect", scalar_param, reflect)},
    {FIELD("principled", boolean, principled)},
    {FIELD("emission", color_param, emission)},
    {ONE_SIDED},
    SURFACE_FIELDS,
    {0},
};

static const lrb_field pbr_fields[] = {
    {FIELD("color", color_param, color)},
    {FIELD("metallic", scalar_param, metallic)},
    {FIELD("roughness", scalar_param, roughness)},
    {FIELD("transmission", scalar_param, transmission)},
    GLASS_FIELDS,
    {FIELD("specular", scalar_param, specular_weight)},
    {FIELD("specular_color", color_param, specular_color)},
    {FIELD("clearcoat", scalar_param, clearcoat)},
    {FIELD("clearcoat_roughness", scalar_param, clearcoat_roughness)},
    {FIELD("clearcoat_normal_map", map, clearcoat_normal_map)},
    {FIELD("clearcoat_normal_scale", number, clearcoat_normal_scale)},
    {FIELD("sheen", color_param, sheen)},
    {FIELD("sheen_roughness", scalar_param, sheen_roughness)},
    {FIELD("unlit", boolean, unlit)},
    {FIELD("emission", color_param, emission)},
    {ONE_SIDED},
    SURFACE_FIELDS,
    {0},
};

static const lrb_field emissive_fields[] = {
    {FIELD("radiance", color_param, color), .required = true},
    {FIELD("unlit", boolean, unlit)},
    {ONE_SIDED},
    SURFACE_FIELDS,
    {0},
};

static const lrb_field shadow_catcher_fields[] = {
    {FIELD("albedo", color_param, color)},
    SURFACE_FIELDS,
    {0},
};

static const lrb_field volume_fields[] = {
    {FIELD("density", density, density)},
    {FIELD("albedo", color_param, color)},
    {FIELD("emission", color_param, emission)},
    {FIELD("anisotropy", number, anisotropy)},
    {NAME},
    {0},
};

#define MATERIAL(name, kind_)                                                                      \
    "material." #name, .base = &lrb_material_class, .fields = name##_fields, .record = &record,    \
                       .kind = (kind_), .replaceable = true, .boxed = true

static const lrb_class classes[] = {
    {MATERIAL(lambertian, LR_LAMBERTIAN)},
    {MATERIAL(metal, LR_METAL), .positional = LRB_NAMES("albedo", "fuzz")},
    {MATERIAL(dielectric, LR_DIELECTRIC), .positional = LRB_NAMES("ior")},
    {MATERIAL(phong, LR_PHONG)},
    {MATERIAL(pbr, LR_PBR)},
    {MATERIAL(emissive, LR_EMISSIVE)},
    {MATERIAL(volume, LR_VOLUME)},
    {MATERIAL(shadow_catcher, LR_SHADOW_CATCHER)},
};

static int kind_of(const void *handle)
{
    return (int)lr_material_definition(handle).kind;
}

const lrb_class lrb_material_class = {"material", .kind_of = kind_of, .boxed = true};

void lrb_open_material(lua_State *L, int rt)
{
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
}
