/* Textures, frozen into tables that the kernel reads. */
#ifndef LR_WORLD_TEXTURE_TABLE_H
#define LR_WORLD_TEXTURE_TABLE_H

#include "base/index_map.h"
#include "base/memory.h"

typedef struct {
    uint32_t texture; /* LR_NO_INDEX: none */
    uint32_t channel;
    uint32_t by_alpha; /* 1 for the colour of a cut-out, whose clear texels must not count */
    uint32_t unused;
} lr_map;

typedef struct {
    float value[3];
    lr_map map;
} lr_flat_param;

/* An image's flags start with its lr_wrap along u, and then that along v. */
enum {
    LR_IMAGE_WRAP_BITS = 2,
    LR_IMAGE_WRAP = (1 << LR_IMAGE_WRAP_BITS) - 1,
    LR_IMAGE_NEAREST = 1 << 4,
    LR_IMAGE_SECOND_UVS = 1 << 5,
    LR_IMAGE_BYTES = 1 << 6,      /* it has 8 bits a channel */
    LR_IMAGE_SRGB_COLOR = 1 << 7, /* it is decoded when read as a colour */
    LR_IMAGE_SRGB_DATA = 1 << 8
};

typedef struct {
    /* Dotted with (u, v, 1), these give the place in the bitmap, from 0 to 1. */
    float across[3], width, down[3], height;
    float cosine, sine; /* of its rotation */
    uint32_t flags, bitmap;
} lr_flat_image;

typedef struct {
    lr_flat_image image; /* with a width of 0 for other kinds */
    lr_texture_kind kind;
    lr_flat_param params[2]; /* even and odd, or low and high */
    float scale;
    uint32_t in_uv, octaves, seed;
    uint32_t has_formula; /* it or one of its parts */
    lr_formula *formula;
} lr_flat_texture;

typedef struct {
    LR_ARRAY(lr_flat_texture) textures;
    LR_ARRAY(lr_bitmap *) bitmaps;
    lr_index_map seen; /* by address, while the table is being filled */
} lr_texture_table;

static inline bool lr_map_has_formula(const lr_texture_table *table, lr_map map)
{
    return map.texture != LR_NO_INDEX && table->textures.items[map.texture].has_formula;
}

/* All add to a table that starts as {0}. */
bool lr_freeze_map(lr_texture_table *table, const lr_param *param, lr_map *map, lr_error *error);
/* A bump's map. Unless it is an image, it is made by lr_bump_formula. */
bool lr_freeze_heights(lr_texture_table *table, const lr_param *param, lr_map *map,
                       lr_error *error);
/* A fog's map, as a formula of the point that includes its `density`. */
bool lr_freeze_density(lr_texture_table *table, const lr_material_def *def, lr_map *map,
                       lr_error *error);
bool lr_table_add_source(lr_texture_table *table, lr_source source, uint32_t *bitmap,
                         lr_error *error);
void lr_texture_table_free(lr_texture_table *table);

#endif
