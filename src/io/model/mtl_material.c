/* What an MTL material means, given how exporters really fill it in. docs/models.md has the table.
 */
#include "base/vec3.h"
#include "io/model/mtl.h"

/* A mirror with less diffuse colour than this is all mirror. */
#define NEARLY_BLACK 0.05

static bool is_set(const lr_mtl_entry *entry)
{
    return entry->given || entry->map.bitmap;
}

static bool is_lit(const lr_mtl_entry *entry)
{
    return entry->map.bitmap || vec3_max_abs(lr_clamp_color(entry->value, 1)) > 0;
}

static int illumination(const lr_mtl *mtl)
{
    const lr_mtl_entry *illum = &mtl->entries[LR_MTL_ILLUM];
    return illum->given ? (int)lr_clamp(illum->value.x, 0, 10) : 2;
}

static bool has_highlight(const lr_mtl *mtl)
{
    return illumination(mtl) >= 2 && is_lit(&mtl->entries[LR_MTL_KS]);
}

static bool is_mirror(const lr_mtl *mtl)
{
    int illum = illumination(mtl);
    return has_highlight(mtl) && (illum == 3 || illum == 5 || illum == 8);
}

/* Models 6 and 7 refract. Maya writes 4 for everything, with Ni 1, and Blender 9 for any cut-out,
 * so those two need more evidence. */
static bool is_glass(const lr_mtl *mtl)
{
    const lr_mtl_entry *entries = mtl->entries;
    int illum = illumination(mtl);
    if (entries[LR_MTL_D].map.bitmap)
        return false;
    return illum == 6 || illum == 7 ||
           ((illum == 4 || illum == 9) && entries[LR_MTL_NI].value.x > 1 &&
            !entries[LR_MTL_KD].map.bitmap);
}

static lr_material_kind choose_kind(const lr_mtl *mtl)
{
    const lr_mtl_entry *entries = mtl->entries, *diffuse = &entries[LR_MTL_KD];
    bool glows = is_lit(&entries[LR_MTL_KE]);
    if (is_set(&entries[LR_MTL_PR]) || is_set(&entries[LR_MTL_PM]))
        return LR_PBR;
    if (glows)
        return LR_PHONG;
    if (is_glass(mtl))
        return LR_DIELECTRIC;
    if (is_mirror(mtl) && !diffuse->map.bitmap && vec3_max_abs(diffuse->value) < NEARLY_BLACK)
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

static bool set_phong(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    def->specular.value = vec3_splat(0);
    if (!has_highlight(mtl))
        return true;
    lr_mtl_entry shininess = mtl->entries[LR_MTL_NS];
    if (!shininess.given)
        shininess.value = def->shininess.value;
    if (!set_param(assets, &mtl->entries[LR_MTL_KS], 1, &def->specular, error) ||
        !set_param(assets, &shininess, 1e6, &def->shininess, error))
        return false;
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
    def->transmission.value.x = is_glass(mtl) && !is_lit(&mtl->entries[LR_MTL_PM]);
    return set_param(assets, &mtl->entries[LR_MTL_PR], 1, &def->roughness, error) &&
           set_param(assets, &mtl->entries[LR_MTL_PM], 1, &def->metallic, error);
}

static bool set_color(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    lr_mtl_property source = LR_MTL_KD;
    if (def->kind == LR_METAL)
        source = LR_MTL_KS;
    if (def->kind == LR_DIELECTRIC)
        source = LR_MTL_TF;
    /* A black filter is an exporter's way of saying that there is none. */
    return (source == LR_MTL_TF && !is_lit(&mtl->entries[source])) ||
           set_param(assets, &mtl->entries[source], 1, &def->color, error);
}

static bool set_opacity(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    /* For glass, d and Tr say again what refraction already does. */
    if (def->kind == LR_DIELECTRIC || def->transmission.value.x > 0)
        return true;
    lr_mtl_entry opacity = mtl->entries[LR_MTL_D];
    if (!opacity.given)
        opacity.value = vec3_splat(1 - mtl->entries[LR_MTL_TR].value.x);
    opacity.given = true;
    opacity.value = lr_tint_of(opacity.value, &opacity.map);
    lr_map_as_opacity(&opacity.map, &mtl->entries[LR_MTL_KD].map);
    return set_param(assets, &opacity, 1, &def->opacity, error);
}

static bool set_normals(const lr_mtl *mtl, lr_assets *assets, lr_material_def *def, lr_error *error)
{
    const lr_map *map = &mtl->entries[LR_MTL_NORM].map, *bump = &mtl->entries[LR_MTL_BUMP].map;
    if (!map->bitmap && bump->bitmap && lr_bitmap_holds_normals(bump->bitmap))
        map = bump;
    return lr_assets_apply_normals(assets, map, def, error);
}

lr_material *lr_mtl_convert(const lr_mtl *mtl, lr_assets *assets, lr_error *error)
{
    lr_material_def def = lr_material_defaults(choose_kind(mtl));
    /* Exporters write 0 or 1 where they have no index, and glass of index 1 is invisible. */
    double ior = mtl->entries[LR_MTL_NI].value.x;
    if (ior > 0 && ior != 1)
        def.ior.value.x = lr_clamp(ior, 0.001, 10);
    bool ok = set_color(mtl, assets, &def, error) &&
              (def.kind != LR_PHONG || set_phong(mtl, assets, &def, error)) &&
              (def.kind != LR_PBR || set_pbr(mtl, assets, &def, error)) &&
              set_param(assets, &mtl->entries[LR_MTL_KE], LR_MAX_MAGNITUDE, &def.emission, error) &&
              set_opacity(mtl, assets, &def, error) && set_normals(mtl, assets, &def, error);
    return ok ? lr_material_create(&def, error) : NULL;
}
