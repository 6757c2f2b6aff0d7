/* Materials and textures, frozen into tables that the kernel reads. No record has padding or
 * pointers, so the tables' bytes can be hashed. */
#ifndef LR_WORLD_PALETTE_H
#define LR_WORLD_PALETTE_H

#include "base/index_map.h"
#include "base/memory.h"

typedef struct {
    uint32_t texture; /* LR_NO_INDEX: none */
    uint32_t channel;
} lr_map;

typedef struct {
    float value[3];
    lr_map map;
} lr_paint;

typedef struct {
    uint32_t kind;
    lr_paint paints[2]; /* even and odd, or low and high */
    float scale[2], offset[2];
    uint32_t in_uv, octaves, seed, bitmap, srgb, wrap;
} lr_flat_texture;

/* Above the material's kind, in lr_flat_material.traits. */
enum {
    LR_KIND_BITS = 7,
    LR_TRAIT_DETAILED = 1 << 3, /* has an lr_material_detail of its own */
    LR_TRAIT_TEXTURED = 1 << 4,
    LR_TRAIT_EMITS = 1 << 5,
    LR_TRAIT_ONE_SIDED = 1 << 6,
    LR_TRAIT_MEDIUM = 1 << 7,   /* fog, or glass that absorbs */
    LR_TRAIT_PASSABLE = 1 << 8, /* a cut-out, or fog's boundary */
    LR_TRAIT_GGX = 1 << 9,
    LR_TRAIT_FROSTED = 1 << 10 /* rough, and lets light through */
};

/* All that the book's materials need, in one row. */
typedef struct {
    float color[3];
    uint32_t traits;
    float roughness; /* or fuzz, or shininess */
    float ior;
    uint32_t detail; /* 0 holds the defaults */
    uint32_t unused;
} lr_flat_material;

enum {
    LR_MAP_COLOR,
    LR_MAP_SPECULAR,
    LR_MAP_EMISSION,
    LR_MAP_ABSORPTION,
    LR_MAP_ROUGHNESS,
    LR_MAP_IOR,
    LR_MAP_METALLIC,
    LR_MAP_TRANSMISSION,
    LR_MAP_OPACITY,
    LR_MAP_NORMAL,
    LR_MAP_COUNT
};

typedef struct {
    float specular[3], metallic; /* Phong's `reflect` is its metallic */
    float emission[3], transmission;
    float absorption[3], opacity;
    float density, anisotropy, unused[2];
    lr_map maps[LR_MAP_COUNT];
} lr_material_detail;

typedef struct {
    LR_ARRAY(lr_flat_material) materials;
    LR_ARRAY(lr_material_detail) details;
    LR_ARRAY(lr_flat_texture) textures;
    LR_ARRAY(lr_bitmap *) bitmaps;
    uint32_t traits;   /* of all materials together */
    lr_index_map seen; /* by address, while the palette is being filled */
} lr_palette;

/* Each gives an index in the palette, which starts as {0}. NULL is the default material. */
bool lr_palette_add_material(lr_palette *palette, const lr_material *material, uint32_t *index,
                             lr_error *error);
/* A mesh's materials lie side by side, in its own order. */
bool lr_palette_add_mesh(lr_palette *palette, const lr_mesh *mesh, uint32_t *first,
                         lr_error *error);
bool lr_palette_add_source(lr_palette *palette, lr_source source, uint32_t *bitmap,
                           lr_error *error);
void lr_palette_add_to_key(const lr_palette *palette, lr_key *key);
void lr_palette_free(lr_palette *palette);

#endif
