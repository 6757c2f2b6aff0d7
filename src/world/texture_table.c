#include "world/texture_table.h"
#include "base/hash.h"
#include "base/vec3.h"
#include "image/image.h"
#include "scene/texture_terms.h"

bool lr_table_add_source(lr_texture_table *table, lr_source source, uint32_t *bitmap,
                         lr_error *error)
{
    if (!lr_array_reserve(&table->bitmaps, 1, error))
        return false;
    lr_bitmap *held =
        source.image ? lr_image_freeze(source.image, error) : lr_retain(source.bitmap);
    if (!held)
        return false;
    *bitmap = (uint32_t)table->bitmaps.count;
    table->bitmaps.items[table->bitmaps.count++] = held;
    return true;
}

static bool freeze_params(lr_texture_table *table, const lr_param *first, const lr_param *second,
                          lr_flat_texture *flat, lr_error *error)
{
    vec3_to_floats(first->value, flat->params[0].value);
    vec3_to_floats(second->value, flat->params[1].value);
    if (!lr_freeze_map(table, first, &flat->params[0].map, error) ||
        !lr_freeze_map(table, second, &flat->params[1].map, error))
        return false;
    flat->has_formula = lr_map_has_formula(table, flat->params[0].map) ||
                        lr_map_has_formula(table, flat->params[1].map);
    return true;
}

/* Takes over the reference to `formula`, which is NULL if making it failed. */
static bool add_formula(lr_texture_table *table, lr_formula *formula, lr_map *map, lr_error *error)
{
    lr_flat_texture flat = {
        .image.cosine = 1, .kind = LR_TEXTURE_FORMULA, .has_formula = true, .formula = formula};
    map->texture = (uint32_t)table->textures.count;
    if (formula && lr_array_push(&table->textures, flat, error))
        return true;
    lr_release(formula);
    return false;
}

static bool freeze_image(lr_texture_table *table, const lr_texture_def *def, lr_flat_image *flat,
                         lr_error *error)
{
    if (!lr_table_add_source(table, def->image.source, &flat->bitmap, error))
        return false;
    const lr_bitmap *bitmap = table->bitmaps.items[flat->bitmap];
    const double *scale = def->image.scale, *offset = def->image.offset;
    double angle = lr_radians(def->image.rotation), sine = sin(angle), cosine = cos(angle);
    vec3_to_floats((lr_vec3){cosine * scale[0], -sine * scale[1], offset[0]}, flat->across);
    vec3_to_floats((lr_vec3){-sine * scale[0], -cosine * scale[1], 1 - offset[1]}, flat->down);
    flat->width = (float)bitmap->width;
    flat->height = (float)bitmap->height;
    flat->cosine = (float)cosine;
    flat->sine = (float)sine;
    lr_wrap wrap_v = def->image.has_wrap_v ? def->image.wrap_v : def->image.wrap;
    lr_choice srgb = bitmap->format == LR_TEXELS_F32 ? LR_OFF : def->image.srgb;
    flat->flags = def->image.wrap | wrap_v << LR_IMAGE_WRAP_BITS |
                  (def->image.filter == LR_FILTER_NEAREST ? LR_IMAGE_NEAREST : 0) |
                  (def->image.uv_set ? LR_IMAGE_SECOND_UVS : 0) |
                  (bitmap->format == LR_TEXELS_U8 ? LR_IMAGE_BYTES : 0) |
                  (srgb != LR_OFF ? LR_IMAGE_SRGB_COLOR : 0) |
                  (srgb == LR_ON ? LR_IMAGE_SRGB_DATA : 0);
    return true;
}

static bool freeze_texture(lr_texture_table *table, const lr_texture_def *def,
                           lr_flat_texture *flat, lr_error *error)
{
    *flat = (lr_flat_texture){.image.cosine = 1, .kind = def->kind};
    if (def->kind == LR_TEXTURE_CHECKER) {
        flat->scale = (float)(1 / def->checker.size);
        flat->in_uv = def->checker.uv;
        return freeze_params(table, &def->checker.even, &def->checker.odd, flat, error);
    }
    if (def->kind == LR_TEXTURE_IMAGE)
        return freeze_image(table, def, &flat->image, error);
    flat->scale = (float)def->noise.scale;
    flat->octaves = (uint32_t)def->noise.octaves;
    flat->seed = (uint32_t)lr_mix64((uint64_t)def->noise.seed);
    return freeze_params(table, &def->noise.low, &def->noise.high, flat, error);
}

static bool add_texture(lr_texture_table *table, const lr_texture_def *def, lr_map *map,
                        lr_error *error)
{
    if (def->kind == LR_TEXTURE_FORMULA)
        return add_formula(table, lr_retain(def->formula), map, error);
    lr_flat_texture flat;
    if (!freeze_texture(table, def, &flat, error))
        return false;
    map->texture = (uint32_t)table->textures.count;
    return lr_array_push(&table->textures, flat, error);
}

bool lr_freeze_map(lr_texture_table *table, const lr_param *param, lr_map *map, lr_error *error)
{
    *map = (lr_map){.texture = LR_NO_INDEX};
    if (!param->texture)
        return true;
    map->texture = lr_index_map_find(&table->seen, (uintptr_t)param->texture);
    map->channel = param->channel;
    if (map->texture != LR_NO_INDEX)
        return true;
    return add_texture(table, lr_texture_definition(param->texture), map, error) &&
           lr_index_map_add(&table->seen, (uintptr_t)param->texture, map->texture, error);
}

bool lr_freeze_heights(lr_texture_table *table, const lr_param *param, lr_map *map, lr_error *error)
{
    if (!param->texture || lr_texture_definition(param->texture)->kind == LR_TEXTURE_IMAGE)
        return lr_freeze_map(table, param, map, error);
    uint64_t key = (uintptr_t)param->texture + 1 + param->channel; /* no other handle's address */
    *map = (lr_map){.texture = lr_index_map_find(&table->seen, key)};
    if (map->texture != LR_NO_INDEX)
        return true;
    lr_param unscaled = {vec3_splat(1), param->texture, param->channel};
    lr_formula *heights = lr_scalar_formula(&unscaled, false, error);
    lr_formula *slope = heights ? lr_bump_formula(heights, error) : NULL;
    lr_release(heights);
    return add_formula(table, slope, map, error) &&
           lr_index_map_add(&table->seen, key, map->texture, error);
}

bool lr_freeze_density(lr_texture_table *table, const lr_material_def *def, lr_map *map,
                       lr_error *error)
{
    *map = (lr_map){.texture = LR_NO_INDEX};
    lr_param density = {vec3_splat(def->density), def->density_map, LR_CHANNEL_RGB};
    return !density.texture ||
           add_formula(table, lr_scalar_formula(&density, true, error), map, error);
}

void lr_texture_table_free(lr_texture_table *table)
{
    for (size_t i = 0; i < table->bitmaps.count; i++)
        lr_release(table->bitmaps.items[i]);
    for (size_t i = 0; i < table->textures.count; i++)
        lr_release(table->textures.items[i].formula);
    free(table->bitmaps.items);
    free(table->textures.items);
    lr_index_map_free(&table->seen);
}
