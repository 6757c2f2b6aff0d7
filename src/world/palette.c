#include "world/palette.h"

#include "base/hash.h"
#include "base/vec3.h"
#include "image/image.h"

#include <string.h>

static bool freeze_map(lr_palette *palette, const lr_param *param, lr_map *map, lr_error *error);

bool lr_palette_add_source(lr_palette *palette, lr_source source, uint32_t *bitmap, lr_error *error)
{
    if (!lr_array_reserve(&palette->bitmaps, 1, error))
        return false;
    lr_bitmap *held =
        source.image ? lr_image_freeze(source.image, error) : lr_retain(source.bitmap);
    if (!held)
        return false;
    *bitmap = (uint32_t)palette->bitmaps.count;
    palette->bitmaps.items[palette->bitmaps.count++] = held;
    return true;
}

static bool freeze_paints(lr_palette *palette, const lr_param *first, const lr_param *second,
                          lr_flat_texture *flat, lr_error *error)
{
    vec3_to_floats(first->value, flat->paints[0].value);
    vec3_to_floats(second->value, flat->paints[1].value);
    return freeze_map(palette, first, &flat->paints[0].map, error) &&
           freeze_map(palette, second, &flat->paints[1].map, error);
}

static bool freeze_texture(lr_palette *palette, const lr_texture_def *def, lr_flat_texture *flat,
                           lr_error *error)
{
    *flat = (lr_flat_texture){.kind = def->kind};
    if (def->kind == LR_TEXTURE_CHECKER) {
        flat->scale[0] = (float)(1 / def->checker.size);
        flat->in_uv = def->checker.uv;
        return freeze_paints(palette, &def->checker.even, &def->checker.odd, flat, error);
    }
    if (def->kind == LR_TEXTURE_IMAGE) {
        for (int i = 0; i < 2; i++) {
            flat->scale[i] = (float)def->image.scale[i];
            flat->offset[i] = (float)def->image.offset[i];
        }
        flat->srgb = def->image.srgb;
        flat->wrap = def->image.wrap;
        return lr_palette_add_source(palette, def->image.source, &flat->bitmap, error);
    }
    flat->scale[0] = (float)def->noise.scale;
    flat->octaves = (uint32_t)def->noise.octaves;
    flat->seed = (uint32_t)lr_mix64((uint64_t)def->noise.seed);
    return freeze_paints(palette, &def->noise.low, &def->noise.high, flat, error);
}

static bool freeze_map(lr_palette *palette, const lr_param *param, lr_map *map, lr_error *error)
{
    *map = (lr_map){LR_NO_INDEX, 0};
    if (!param->texture)
        return true;
    *map = (lr_map){lr_index_map_find(&palette->seen, (uintptr_t)param->texture), param->channel};
    if (map->texture != LR_NO_INDEX)
        return true;
    lr_flat_texture flat;
    if (!freeze_texture(palette, lr_texture_definition(param->texture), &flat, error))
        return false;
    map->texture = (uint32_t)palette->textures.count;
    return lr_array_push(&palette->textures, flat, error) &&
           lr_index_map_add(&palette->seen, (uintptr_t)param->texture, map->texture, error);
}

/* The parameters that a material's kind uses, by the map that may texture each. */
static void list_params(const lr_material_def *def, lr_param params[LR_MAP_COUNT])
{
    const lr_param one = {.value = {1, 1, 1}};
    memset(params, 0, LR_MAP_COUNT * sizeof *params);
    params[LR_MAP_COLOR] = def->kind == LR_DIELECTRIC ? one : def->color;
    params[LR_MAP_OPACITY] = def->opacity;
    params[LR_MAP_NORMAL].texture = def->normal_map;
    params[LR_MAP_IOR] = one;
    switch (def->kind) {
    case LR_METAL:
        params[LR_MAP_ROUGHNESS] = def->fuzz;
        break;
    case LR_PHONG:
        params[LR_MAP_SPECULAR] = def->specular;
        params[LR_MAP_ROUGHNESS] = def->shininess;
        params[LR_MAP_METALLIC] = def->reflect;
        params[LR_MAP_EMISSION] = def->emission;
        break;
    case LR_PBR:
        params[LR_MAP_ROUGHNESS] = def->roughness;
        params[LR_MAP_METALLIC] = def->metallic;
        params[LR_MAP_TRANSMISSION] = def->transmission;
        params[LR_MAP_EMISSION] = def->emission;
        /* fall through */
    case LR_DIELECTRIC:
        params[LR_MAP_IOR] = def->ior;
        params[LR_MAP_ABSORPTION] = def->absorption;
        break;
    case LR_VOLUME:
        params[LR_MAP_OPACITY] = params[LR_MAP_NORMAL] = (lr_param){0};
        break;
    default:
        break;
    }
}

static uint32_t traits_of(const lr_material_def *def, const lr_param params[LR_MAP_COUNT])
{
    uint32_t traits = def->kind;
    for (int i = 0; i < LR_MAP_COUNT; i++)
        if (params[i].texture)
            traits |= LR_TRAIT_TEXTURED;
    if (def->kind == LR_VOLUME || vec3_max_abs(params[LR_MAP_ABSORPTION].value) > 0)
        traits |= LR_TRAIT_MEDIUM;
    if (params[LR_MAP_OPACITY].value.x < 1 || params[LR_MAP_OPACITY].texture)
        traits |= LR_TRAIT_PASSABLE;
    if (def->kind == LR_PBR)
        traits |= LR_TRAIT_GGX;
    if (params[LR_MAP_TRANSMISSION].value.x > 0 && params[LR_MAP_ROUGHNESS].value.x > 0)
        traits |= LR_TRAIT_FROSTED;
    if (def->kind == LR_PHONG || traits != def->kind)
        traits |= LR_TRAIT_DETAILED;
    if (def->kind == LR_EMISSIVE || vec3_max_abs(params[LR_MAP_EMISSION].value) > 0)
        traits |= LR_TRAIT_EMITS | (def->one_sided ? LR_TRAIT_ONE_SIDED : 0);
    return traits;
}

static bool append_detail(lr_palette *palette, const lr_material_def *def,
                          const lr_param params[LR_MAP_COUNT], lr_error *error)
{
    lr_material_detail detail = {.metallic = (float)params[LR_MAP_METALLIC].value.x,
                                 .transmission = (float)params[LR_MAP_TRANSMISSION].value.x,
                                 .opacity = (float)params[LR_MAP_OPACITY].value.x};
    if (def->kind == LR_VOLUME) {
        detail.density = (float)def->density;
        detail.anisotropy = (float)def->anisotropy;
    }
    vec3_to_floats(params[LR_MAP_SPECULAR].value, detail.specular);
    vec3_to_floats(params[LR_MAP_EMISSION].value, detail.emission);
    vec3_to_floats(params[LR_MAP_ABSORPTION].value, detail.absorption);
    for (int i = 0; i < LR_MAP_COUNT; i++)
        if (!freeze_map(palette, &params[i], &detail.maps[i], error))
            return false;
    return lr_array_push(&palette->details, detail, error);
}

static bool append_material(lr_palette *palette, const lr_material *material, lr_error *error)
{
    lr_material_def def =
        material ? lr_material_definition(material) : lr_material_defaults(LR_LAMBERTIAN);
    lr_param params[LR_MAP_COUNT];
    list_params(&def, params);
    lr_flat_material flat = {.traits = traits_of(&def, params),
                             .roughness = (float)params[LR_MAP_ROUGHNESS].value.x,
                             .ior = (float)params[LR_MAP_IOR].value.x};
    vec3_to_floats(params[LR_MAP_COLOR].value, flat.color);
    if (flat.traits & LR_TRAIT_DETAILED) {
        lr_material_detail plain = {.opacity = 1};
        if (!palette->details.count && !lr_array_push(&palette->details, plain, error))
            return false;
        flat.detail = (uint32_t)palette->details.count;
        if (!append_detail(palette, &def, params, error))
            return false;
    }
    palette->traits |= flat.traits;
    return lr_array_push(&palette->materials, flat, error);
}

/* Adds a run of materials once for each `owner`. */
static bool add_run(lr_palette *palette, const void *owner, const lr_material *const *materials,
                    size_t count, uint32_t *first, lr_error *error)
{
    *first = lr_index_map_find(&palette->seen, (uintptr_t)owner);
    if (*first != LR_NO_INDEX)
        return true;
    *first = (uint32_t)palette->materials.count;
    for (size_t i = 0; i < count; i++)
        if (!append_material(palette, materials[i], error))
            return false;
    return lr_index_map_add(&palette->seen, (uintptr_t)owner, *first, error);
}

bool lr_palette_add_material(lr_palette *palette, const lr_material *material, uint32_t *index,
                             lr_error *error)
{
    return add_run(palette, material, &material, 1, index, error);
}

bool lr_palette_add_mesh(lr_palette *palette, const lr_mesh *mesh, uint32_t *first, lr_error *error)
{
    const lr_mesh_def *def = lr_mesh_definition(mesh);
    return add_run(palette, mesh, (const lr_material *const *)def->materials, def->material_count,
                   first, error);
}

void lr_palette_add_to_key(const lr_palette *palette, lr_key *key)
{
    lr_key_add_array(key, &palette->materials);
    lr_key_add_array(key, &palette->details);
    lr_key_add_array(key, &palette->textures);
    for (size_t i = 0; i < palette->bitmaps.count; i++)
        lr_key_add_value(key, palette->bitmaps.items[i]->key);
}

void lr_palette_free(lr_palette *palette)
{
    for (size_t i = 0; i < palette->bitmaps.count; i++)
        lr_release(palette->bitmaps.items[i]);
    free(palette->bitmaps.items);
    free(palette->textures.items);
    free(palette->details.items);
    free(palette->materials.items);
    lr_index_map_free(&palette->seen);
}
