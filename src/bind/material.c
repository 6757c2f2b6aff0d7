/* Materials. */
#include "bind/bind.h"
#include "bind/kinds.h"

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
#define OPACITY FIELD("opacity", scalar_param, opacity)
#define NORMAL_MAP FIELD("normal_map", handle, normal_map), .holds = &lrb_texture_class
#define ONE_SIDED FIELD("one_sided", boolean, one_sided)

static const lrb_field lambertian_fields[] = {
    {FIELD("albedo", color_param, color), .required = true},
    {OPACITY},
    {NORMAL_MAP},
    {0},
};

static const lrb_field metal_fields[] = {
    {FIELD("albedo", color_param, color), .required = true},
    {FIELD("fuzz", scalar_param, fuzz)},
    {OPACITY},
    {NORMAL_MAP},
    {0},
};

static const lrb_field dielectric_fields[] = {
    {FIELD("ior", scalar_param, ior)},
    {FIELD("absorption", color_param, absorption)},
    {OPACITY},
    {NORMAL_MAP},
    {0},
};

static const lrb_field phong_fields[] = {
    {FIELD("diffuse", color_param, color)},
    {FIELD("specular", color_param, specular)},
    {FIELD("shininess", scalar_param, shininess)},
    {FIELD("reflect", scalar_param, reflect)},
    {FIELD("emission", color_param, emission)},
    {ONE_SIDED},
    {OPACITY},
    {NORMAL_MAP},
    {0},
};

static const lrb_field pbr_fields[] = {
    {FIELD("color", color_param, color)},
    {FIELD("metallic", scalar_param, metallic)},
    {FIELD("roughness", scalar_param, roughness)},
    {FIELD("ior", scalar_param, ior)},
    {FIELD("transmission", scalar_param, transmission)},
    {FIELD("absorption", color_param, absorption)},
    {FIELD("emission", color_param, emission)},
    {ONE_SIDED},
    {OPACITY},
    {NORMAL_MAP},
    {0},
};

static const lrb_field emissive_fields[] = {
    {FIELD("radiance", color_param, color), .required = true},
    {ONE_SIDED},
    {OPACITY},
    {NORMAL_MAP},
    {0},
};

static const lrb_field volume_fields[] = {
    {FIELD("density", number, density)},
    {FIELD("albedo", color_param, color)},
    {FIELD("anisotropy", number, anisotropy)},
    {0},
};

#define MATERIAL(name, kind_)                                                                      \
    "material." #name, .base = &lrb_material_class, .fields = name##_fields, .record = &record,    \
                       .kind = (kind_), .replaceable = true, .boxed = true

/* In the order of lr_material_kind. */
static const lrb_class classes[] = {
    {MATERIAL(lambertian, LR_LAMBERTIAN), .positional = LRB_NAMES("albedo")},
    {MATERIAL(metal, LR_METAL), .positional = LRB_NAMES("albedo", "fuzz")},
    {MATERIAL(dielectric, LR_DIELECTRIC), .positional = LRB_NAMES("ior")},
    {MATERIAL(phong, LR_PHONG)},
    {MATERIAL(pbr, LR_PBR)},
    {MATERIAL(emissive, LR_EMISSIVE), .positional = LRB_NAMES("radiance")},
    {MATERIAL(volume, LR_VOLUME)},
};

static const lrb_class *class_of(const void *handle)
{
    return &classes[lr_material_definition(handle).kind];
}

const lrb_class lrb_material_class = {"material", .class_of = class_of, .boxed = true};

void lrb_open_material(lua_State *L, int rt)
{
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
}
