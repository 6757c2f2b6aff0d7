#include "world/material_table.h"

#include "base/hash.h"
#include "base/vec3.h"
#include "image/image.h"
#include "scene/principled.h"
#include "world/traits.h"

static lr_material_detail detail_of(const lr_material_def *def)
{
    bool is_volume = lr_material_abilities(def->kind) & LR_IS_VOLUME;
    lr_material_detail detail = {.reflect = (float)def->reflect.value.x,
                                 .opacity = is_volume ? 0 : (float)def->opacity.value.x,
                                 .shininess = (float)def->shininess.value.x,
                                 .roughness = (float)def->roughness.value.x,
                                 .metallic = (float)def->metallic.value.x,
                                 .transmission = (float)def->transmission.value.x,
                                 .density =
                                     is_volume && !def->density_map ? (float)def->density : 0,
                                 .sheen_roughness = (float)def->sheen_roughness.value.x,
                                 .specular_weight = (float)def->specular_weight.value.x,
                                 .clearcoat = (float)def->clearcoat.value.x,
                                 .clearcoat_roughness = (float)def->clearcoat_roughness.value.x,
                                 .anisotropy = (float)def->anisotropy,
                                 .dispersion = (float)def->dispersion,
                                 .priority = (float)def->priority,
                                 .opacity_cutoff = (float)def->opacity_cutoff,
                                 .normal_scale = (float)def->normal_scale,
                                 .coat_normal_scale = (float)def->clearcoat_normal_scale,
                                 .bump_scale = (float)(def->bump.value.x * def->bump_distance)};
    vec3_to_floats(def->specular.value, detail.specular);
    vec3_to_floats(def->emission.value, detail.emission);
    vec3_to_floats(def->absorption.value, detail.absorption);
    vec3_to_floats(def->sheen.value, detail.sheen);
    vec3_to_floats(def->specular_color.value, detail.specular_color);
    return detail;
}

static const lr_bitmap *bitmap_of(const lr_texture_table *table, lr_map map)
{
    if (map.texture == LR_NO_INDEX || table->textures.items[map.texture].kind != LR_TEXTURE_IMAGE)
        return NULL;
    return table->bitmaps.items[table->textures.items[map.texture].image.bitmap];
}

static bool is_cut_out(const lr_texture_table *table, lr_map color, lr_map opacity)
{
    const lr_bitmap *painted = bitmap_of(table, color), *cut = bitmap_of(table, opacity);
    return opacity.channel == LR_CHANNEL_ALPHA && painted && cut &&
           lr_key_equal(painted->key, cut->key);
}

static bool append_detail(lr_material_table *table, const lr_material_def *def, lr_error *error)
{
    const lr_param *params[LR_PARAM_COUNT] = {
#define COLOR(name) &def->name,
#define NUMBER(name, least, most) &def->name,
        LR_MATERIAL_PARAMS(COLOR, NUMBER)
#undef NUMBER
#undef COLOR
    };
    lr_material_detail detail = detail_of(def);
    lr_texture_table *maps = &table->maps;
    for (int slot = 0; slot < LR_PARAM_COUNT; slot++)
        if (!lr_freeze_map(maps, params[slot], &detail.maps[slot], error))
            return false;
    const lr_param normal_map = {.texture = def->normal_map},
                   coat_map = {.texture = def->clearcoat_normal_map};
    if (!lr_freeze_map(maps, &normal_map, &detail.maps[LR_MAP_NORMAL], error) ||
        !lr_freeze_map(maps, &coat_map, &detail.maps[LR_MAP_COAT_NORMAL], error) ||
        !lr_freeze_heights(maps, &def->bump, &detail.maps[LR_MAP_BUMP], error) ||
        !lr_freeze_density(maps, def, &detail.maps[LR_MAP_DENSITY], error))
        return false;
    for (int slot = 0; slot < LR_MAP_COUNT; slot++)
        detail.mapped |= detail.maps[slot].texture != LR_NO_INDEX ? 1U << slot : 0;
    detail.maps[LR_MAP_color].by_alpha =
        is_cut_out(&table->maps, detail.maps[LR_MAP_color], detail.maps[LR_MAP_opacity]);
    return lr_array_push(&table->details, detail, error);
}

/* The traits that depend on the frozen textures, and a fog's glow, which is not its surface's. */
static uint32_t finish_traits(const lr_material_table *table, const lr_flat_material *flat)
{
    const lr_material_detail *detail = &table->details.items[flat->detail];
    uint32_t traits = flat->traits;
    for (int slot = 0; slot < LR_MAP_COUNT; slot++)
        traits |= lr_map_has_formula(&table->maps, detail->maps[slot]) ? LR_TRAIT_FORMULA : 0;
    if (detail->mapped >> LR_MAP_DENSITY & 1)
        traits |= LR_TRAIT_VARYING_FOG;
    if (traits & LR_IS_VOLUME && traits & LR_TRAIT_EMITS)
        traits ^= LR_TRAIT_EMITS | LR_TRAIT_GLOWING_FOG;
    return traits;
}

bool lr_table_append(lr_material_table *table, lr_material_def def, uint32_t shape_traits,
                     lr_error *error)
{
    if (def.kind == LR_DIELECTRIC)
        def.color = (lr_param){.value = {1, 1, 1}};
    if (def.opacity_cutoff > 0 && !def.opacity.texture && !(shape_traits & LR_TRAIT_PASSABLE)) {
        def.opacity.value.x = def.opacity.value.x >= def.opacity_cutoff;
        def.opacity_cutoff = 0;
    }
    lr_flat_material flat = {.kind = def.kind,
                             .traits = lr_material_traits(&def, shape_traits),
                             .fuzz = (float)def.fuzz.value.x,
                             .ior = (float)def.ior.value.x};
    vec3_to_floats(def.color.value, flat.color);
    if (flat.traits & LR_TRAIT_DETAILED) {
        lr_material_def plain = lr_material_defaults(LR_LAMBERTIAN);
        if (!table->details.count && !append_detail(table, &plain, error))
            return false;
        flat.detail = (uint32_t)table->details.count;
        if (!append_detail(table, &def, error))
            return false;
        flat.traits = finish_traits(table, &flat);
    }
    table->traits |= flat.traits;
    return lr_array_push(&table->materials, flat, error);
}

static bool append_material(lr_material_table *table, const lr_material *material,
                            uint32_t shape_traits, lr_error *error)
{
    lr_material_def def = material ? lr_material_resolve(lr_material_definition(material))
                                   : lr_material_defaults(LR_LAMBERTIAN);
    return lr_table_append(table, def, shape_traits, error);
}

/* Adds a run of materials once for each owner and set of traits. */
static bool add_run(lr_material_table *table, const void *owner,
                    const lr_material *const *materials, size_t count, uint32_t shape_traits,
                    uint32_t *first, lr_error *error)
{
    uint64_t key = (uintptr_t)owner ^ (uint64_t)shape_traits << 32;
    *first = lr_index_map_find(&table->seen, key);
    if (*first != LR_NO_INDEX)
        return true;
    *first = (uint32_t)table->materials.count;
    for (size_t i = 0; i < count; i++)
        if (!append_material(table, materials[i], shape_traits, error))
            return false;
    return lr_index_map_add(&table->seen, key, *first, error);
}

bool lr_table_add_material(lr_material_table *table, const lr_material *material,
                           uint32_t shape_traits, uint32_t *index, lr_error *error)
{
    return add_run(table, material, &material, 1, shape_traits, index, error);
}

bool lr_table_add_mesh(lr_material_table *table, const lr_mesh *mesh, uint32_t shape_traits,
                       uint32_t *first, lr_error *error)
{
    const lr_mesh_def *def = lr_mesh_definition(mesh);
    return add_run(table, mesh, (const lr_material *const *)def->materials, def->material_count,
                   shape_traits, first, error);
}

void lr_material_table_free(lr_material_table *table)
{
    lr_texture_table_free(&table->maps);
    free(table->claims.items);
    free(table->details.items);
    free(table->materials.items);
    lr_index_map_free(&table->seen);
}
