/* What an MTL material means, given how exporters fill it in. docs/model-formats.md has the table.
 */
#include "base/vec3.h"
#include "io/model/mtl.h"

/* A mirror with less diffuse colour than this is all mirror, and glass has less than three times.
 */
#define NEARLY_BLACK 0.05
/* What a plastic with Ks 1 reflects head-on: exporters write 0.5 for the usual 4%. */
#define FULL_SPECULAR_LEVEL 0.08

static bool is_set(const lr_mtl_entry *entry)
{
    return entry->given || entry->map.bitmap;
}

static bool is_above_zero(const lr_mtl_entry *entry)
{
    return entry->map.bitmap || vec3_max_abs(lr_clamp_color(entry->value, 1)) > 0;
}

static bool is_darker_than(const lr_mtl_entry *entry, double level)
{
    return !entry->map.bitmap && vec3_max_abs(entry->value) < level;
}

static bool is_grey(lr_vec3 color)
{
    return fmin(color.x, fmin(color.y, color.z)) >= 0.8 * vec3_max_abs(color);
}

static int illumination(const lr_mtl *mtl)
{
    const lr_mtl_entry *illum = &mtl->entries[LR_MTL_ILLUM];
    return illum->given ? (int)lr_clamp(illum->value.x, 0, 10) : 2;
}

/* By its comment, or else by its default Ks and Ni, which other programs do not share. */
static bool is_blenders(const lr_mtl *mtl)
{
    return mtl->from_blender || (vec3_equal(mtl->entries[LR_MTL_KS].value, vec3_splat(0.5)) &&
                                 mtl->entries[LR_MTL_NI].value.x == 1.45 &&
                                 (illumination(mtl) == 2 || illumination(mtl) == 9));
}

/* MeshLab and OpenMVS wrote `Tr 1` for opaque scans, and nobody exports an invisible surface. */
static double opacity_of(const lr_mtl *mtl)
{
    double transparency = mtl->entries[LR_MTL_TR].value.x;
    if (mtl->entries[LR_MTL_D].given)
        return mtl->entries[LR_MTL_D].value.x;
    return transparency < 1 ? 1 - transparency : 1;
}

static bool has_highlight(const lr_mtl *mtl)
{
    return illumination(mtl) >= 2 && is_above_zero(&mtl->entries[LR_MTL_KS]);
}

static bool is_mirror(const lr_mtl *mtl)
{
    int illum = illumination(mtl);
    return !is_blenders(mtl) && has_highlight(mtl) && (illum == 3 || illum == 5 || illum == 8);
}

/* Models 6 and 7 refract what Ks leaves, and 4 and 9 dissolve, but all four keep their Kd. Cinema
 * 4D writes 7 and Maya 4 for everything, and Blender 6 and 9 for anything with alpha. So it takes
 * more than `illum` to make glass. */
static bool is_glass(const lr_mtl *mtl)
{
    const lr_mtl_entry *entries = mtl->entries, *diffuse = &entries[LR_MTL_KD];
    int illum = illumination(mtl);
    if (is_blenders(mtl) || entries[LR_MTL_D].map.bitmap || diffuse->map.bitmap)
        return false;
    bool dark = is_darker_than(diffuse, 3 * NEARLY_BLACK), bends = entries[LR_MTL_NI].value.x > 1;
    bool colorless = dark || is_grey(diffuse->value), dissolves = opacity_of(mtl) < 1;
    if (illum == 4 || illum == 9)
        return bends && colorless && dissolves;
    if (illum != 6 && illum != 7)
        return false;
    bool transmits = is_darker_than(&entries[LR_MTL_KS], 1);
    if (dark)
        return bends || dissolves || transmits;
    return colorless && bends && (dissolves || (transmits && is_above_zero(&entries[LR_MTL_TF])));
}

static lr_material_kind choose_kind(const lr_mtl *mtl)
{
    const lr_mtl_entry *entries = mtl->entries;
    if (is_set(&entries[LR_MTL_PR]) || is_set(&entries[LR_MTL_PM]))
        return LR_PBR;
    if (is_above_zero(&entries[LR_MTL_KE]))
        return LR_PHONG;
    if (is_glass(mtl))
        return LR_DIELECTRIC;
    if (is_mirror(mtl) && is_darker_than(&entries[LR_MTL_KD], NEARLY_BLACK))
        return LR_METAL;
    return has_highlight(mtl) ? LR_PHONG : LR_LAMBERTIAN;
}

/* Leaves the parameter at its default if the file says nothing of it. */
static bool set_param(lr_assets *assets, const lr_mtl_entry *entry, double high, lr_param *param,
                      lr_error *error)
{
    if (!is_set(entry))
        return true;
    double gain = entry->map.bitmap ? entry->gain : 1;
    param->value = lr_clamp_color(vec3_scale(lr_tint_of(entry->value, &entry->map), gain), high);
    return lr_assets_apply(assets, &entry->map, param, error);
}

/* Blender marks a metal with illum 3 or 6, and says how metallic it is in Ka or a reflection map.
 */
static bool set_blender_metal(const lr_mtl *mtl, lr_assets *assets, lr_param *metallic,
                              lr_error *error)
{
    const lr_mtl_entry *map = &mtl->entries[LR_MTL_REFL];
    bool is_metal = illumination(mtl) == 3 || illumination(mtl) == 6;
    return !(map->map.bitmap || is_metal) ||
           set_param(assets, map->map.bitmap ? map : &mtl->entries[LR_MTL_KA], 1, metallic, error);
}

/* Ks is mostly a slider for a plastic's highlight. It is the share of light that is reflected only
 * in a mirror, or where it gives a metal its colour. */
static bool is_specular_level(const lr_mtl *mtl)
{
    const lr_mtl_entry *entries = mtl->entries;
    bool chrome = is_darker_than(&entries[LR_MTL_KD], NEARLY_BLACK) &&
                  !is_darker_than(&entries[LR_MTL_KS], 0.6);
    return !is_mirror(mtl) && !chrome && is_grey(entries[LR_MTL_KS].value);
}

static bool set_phong(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    def->specular.value = vec3_splat(0);
    if (!has_highlight(mtl))
        return true;
    def->principled = is_blenders(mtl);
    lr_mtl_entry shininess = mtl->entries[LR_MTL_NS];
    if (!shininess.given)
        shininess.value = def->shininess.value;
    else if (!def->principled) /* Ns is an exponent of the half vector, which turns half as fast. */
        shininess.value = vec3_scale(shininess.value, 0.25);
    if (!set_param(assets, &mtl->entries[LR_MTL_KS], 1, &def->specular, error) ||
        !set_param(assets, &shininess, 1e6, &def->shininess, error))
        return false;
    if (def->principled)
        return set_blender_metal(mtl, assets, &def->reflect, error);
    if (is_specular_level(mtl))
        def->specular.value = vec3_scale(def->specular.value, FULL_SPECULAR_LEVEL);
    if (is_mirror(mtl)) {
        /* Ks stands for both the highlight and the reflection, so they share it. */
        def->specular.value = vec3_scale(def->specular.value, 0.5);
        def->reflect = def->specular;
        def->reflect.value.x = vec3_dot(def->specular.value, vec3_splat(1.0 / 3));
    }
    return true;
}

static bool set_pbr(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    const lr_mtl_entry *entries = mtl->entries;
    def->transmission.value.x = is_glass(mtl) && !is_above_zero(&entries[LR_MTL_PM]);
    if (mtl->from_blender) {
        if (!set_param(assets, &entries[LR_MTL_TF], 1, &def->transmission, error) ||
            !set_param(assets, &entries[LR_MTL_KS], 1, &def->specular_color, error))
            return false;
        if (is_set(&entries[LR_MTL_KS]))
            def->specular_color.value = vec3_scale(def->specular_color.value, 2);
    }
    return set_param(assets, &entries[LR_MTL_PR], 1, &def->roughness, error) &&
           set_param(assets, &entries[LR_MTL_PM], 1, &def->metallic, error) &&
           set_param(assets, &entries[LR_MTL_PS], 1, &def->sheen, error) &&
           set_param(assets, &entries[LR_MTL_PC], 1, &def->clearcoat, error) &&
           set_param(assets, &entries[LR_MTL_PCR], 1, &def->clearcoat_roughness, error);
}

static bool set_color(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    lr_mtl_property source = LR_MTL_KD;
    if (def->kind == LR_METAL)
        source = LR_MTL_KS;
    if (def->kind == LR_DIELECTRIC)
        source = LR_MTL_TF;
    lr_mtl_entry color = mtl->entries[source];
    /* In Blender a texture takes the place of the colour, which older versions write all the same.
     */
    if (mtl->from_blender && color.map.bitmap)
        color.value = vec3_splat(1);
    /* A black filter is an exporter's way of saying that there is none. */
    return (source == LR_MTL_TF && !is_above_zero(&color)) ||
           set_param(assets, &color, 1, &def->color, error);
}

static bool set_opacity(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    /* For glass, d and Tr say again what refraction already does. */
    if (def->kind == LR_DIELECTRIC || (def->transmission.value.x > 0 && is_glass(mtl)))
        return true;
    lr_mtl_entry opacity = mtl->entries[LR_MTL_D];
    opacity.given = true;
    opacity.value = lr_tint_of(vec3_splat(opacity_of(mtl)), &opacity.map);
    if (opacity.value.x <= 0)
        lr_assets_warn(assets, "%s: the material '%s' is invisible, since its d is 0",
                       assets->model_path, mtl->name);
    lr_map_as_opacity(&opacity.map, &mtl->entries[LR_MTL_KD].map);
    return set_param(assets, &opacity, 1, &def->opacity, error);
}

static bool set_relief(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    const lr_mtl_entry *normals = &mtl->entries[LR_MTL_NORM], *bump = &mtl->entries[LR_MTL_BUMP];
    const lr_mtl_entry *displacement = &mtl->entries[LR_MTL_DISP];
    if (normals->map.bitmap)
        def->normal_scale = lr_clamp(normals->bump_strength, -1000, 1000);
    return lr_assets_apply_normals(assets, &normals->map, def, error) &&
           lr_assets_apply_bump(assets, &bump->map, bump->bump_strength * bump->gain, def, error) &&
           (def->normal_map || lr_assets_apply_bump(assets, &displacement->map,
                                                    displacement->bump_strength, def, error));
}

lr_material *lr_mtl_convert(const lr_mtl *mtl, lr_assets *assets, lr_error *error)
{
    lr_material_def def = lr_material_defaults(choose_kind(mtl));
    def.name = mtl->name;
    /* Exporters write 0 or 1 where they have no index, and glass of index 1 is invisible. */
    double ior = mtl->entries[LR_MTL_NI].value.x;
    if (ior > 0 && ior != 1)
        def.ior.value.x = lr_clamp(ior, 0.001, 10);
    bool ok = set_color(mtl, assets, &def, error) &&
              (def.kind != LR_PHONG || set_phong(mtl, assets, &def, error)) &&
              (def.kind != LR_PBR || set_pbr(mtl, assets, &def, error)) &&
              set_param(assets, &mtl->entries[LR_MTL_KE], LR_MAX_MAGNITUDE, &def.emission, error) &&
              set_opacity(mtl, assets, &def, error) && set_relief(mtl, assets, &def, error);
    return ok ? lr_material_create(&def, error) : NULL;
}
