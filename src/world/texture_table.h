/* Textures, frozen into tables that the kernel reads. */
#ifndef LR_WORLD_TEXTURE_TABLE_H
#define LR_WORLD_TEXTURE_TABLE_H

#include "base/index_map.h"
#include "base/memory.h"

typedef struct {
    uint32_t texture; /* LR_NO_INDEX: none */
    uint32_t channel;
} lr_map;

typedef struct {
    float value[3];
    lr_map map;
} lr_flat_param;

typedef struct {
    lr_texture_kind kind;
    lr_flat_param params[2]; /* even and odd, or low and high */
    float scale[2], offset[2];
    uint32_t in_uv, octaves, seed, bitmap, srgb, wrap;
} lr_flat_texture;

typedef struct {
    LR_ARRAY(lr_flat_texture) textures;
    LR_ARRAY(lr_bitmap *) bitmaps;
    lr_index_map seen; /* by address, while the table is being filled */
} lr_texture_table;

/* Both add to a table that starts as {0}. */
bool lr_freeze_map(lr_texture_table *table, const lr_param *param, lr_map *map, lr_error *error);
bool lr_table_add_source(lr_texture_table *table, lr_source source, uint32_t *bitmap,
                         lr_error *error);
void lr_texture_table_free(lr_texture_table *table);

#endif
