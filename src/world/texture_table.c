#include "world/texture_table.h"
#include "base/hash.h"
#include "base/vec3.h"
#include "image/image.h"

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
    return lr_freeze_map(table, first, &flat->params[0].map, error) &&
           lr_freeze_map(table, second, &flat->params[1].map, error);
}

static bool freeze_texture(lr_texture_table *table, const lr_texture_def *def,
                           lr_flat_texture *flat, lr_error *error)
{
    *flat = (lr_flat_texture){.kind = def->kind};
    if (def->kind == LR_TEXTURE_CHECKER) {
        flat->scale[0] = (float)(1 / def->checker.size);
        flat->in_uv = def->checker.uv;
        return freeze_params(table, &def->checker.even, &def->checker.odd, flat, error);
    }
    if (def->kind == LR_TEXTURE_IMAGE) {
        for (int i = 0; i < 2; i++) {
            flat->scale[i] = (float)def->image.scale[i];
            flat->offset[i] = (float)def->image.offset[i];
        }
        flat->srgb = def->image.srgb;
        flat->wrap = def->image.wrap;
        return lr_table_add_source(table, def->image.source, &flat->bitmap, error);
    }
    flat->scale[0] = (float)def->noise.scale;
    flat->octaves = (uint32_t)def->noise.octaves;
    flat->seed = (uint32_t)lr_mix64((uint64_t)def->noise.seed);
    return freeze_params(table, &def->noise.low, &def->noise.high, flat, error);
}

bool lr_freeze_map(lr_texture_table *table, const lr_param *param, lr_map *map, lr_error *error)
{
    *map = (lr_map){LR_NO_INDEX, 0};
    if (!param->texture)
        return true;
    *map = (lr_map){lr_index_map_find(&table->seen, (uintptr_t)param->texture), param->channel};
    if (map->texture != LR_NO_INDEX)
        return true;
    lr_flat_texture flat;
    if (!freeze_texture(table, lr_texture_definition(param->texture), &flat, error))
        return false;
    map->texture = (uint32_t)table->textures.count;
    return lr_array_push(&table->textures, flat, error) &&
           lr_index_map_add(&table->seen, (uintptr_t)param->texture, map->texture, error);
}

void lr_texture_table_free(lr_texture_table *table)
{
    for (size_t i = 0; i < table->bitmaps.count; i++)
        lr_release(table->bitmaps.items[i]);
    free(table->bitmaps.items);
    free(table->textures.items);
    lr_index_map_free(&table->seen);
}
