/* Materials, frozen into tables that the kernel reads. */
#ifndef LR_WORLD_MATERIAL_TABLE_H
#define LR_WORLD_MATERIAL_TABLE_H

#include "scene/kinds.h"
#include "world/texture_table.h"

/* What a material has. Its traits hold these, and below them its kind's abilities. */
enum {
    LR_TRAIT_DETAILED = 1 << 10, /* has an lr_material_detail of its own */
    LR_TRAIT_EXTENDED = 1 << 11, /* needs that record's second half too */
    LR_TRAIT_TEXTURED = 1 << 12,
    LR_TRAIT_EMITS = 1 << 13,
    LR_TRAIT_ONE_SIDED = 1 << 14,
    LR_TRAIT_MEDIUM = 1 << 15,   /* fog, or glass that absorbs or has a priority */
    LR_TRAIT_PASSABLE = 1 << 16, /* shadow rays may go through it */
    LR_TRAIT_FROSTED = 1 << 17,  /* rough, and lets light through */
    LR_TRAIT_SPECULAR = 1 << 18, /* may cast caustics */
    LR_TRAIT_THIN = 1 << 19,
    LR_TRAIT_DISPERSIVE = 1 << 20,
    LR_TRAIT_PRIORITY = 1 << 21,
    LR_TRAIT_SINGLE_SIDED = 1 << 22,
    LR_TRAIT_UNLIT = 1 << 23,
    LR_TRAIT_FORMULA = 1 << 28,
    LR_TRAIT_VARYING_FOG = 1 << 29,
    LR_TRAIT_GLOWING_FOG = 1 << 30,
    /* These belong to a shape, which gets a copy of its material with them. */
    LR_TRAIT_HIDDEN = 1 << 24,
    LR_TRAIT_SHADOWLESS = 1 << 25,
    LR_TRAIT_PANE = 1 << 26 /* clear glass between two close, parallel faces */
};

/* The parameters that take a texture. Each has the same name in lr_material_def, in the records
 * below and in the kernel's material. Numbers come with the least and most that a texture may make
 * of them. Those that often share a texture are neighbours, which saves a lookup. */
#define LR_MATERIAL_PARAMS(COLOR, NUMBER)                                                          \
    COLOR(color)                                                                                   \
    NUMBER(opacity, 0, 1)                                                                          \
    COLOR(specular)                                                                                \
    COLOR(emission)                                                                                \
    COLOR(absorption)                                                                              \
    COLOR(sheen)                                                                                   \
    COLOR(specular_color)                                                                          \
    NUMBER(fuzz, 0, 1e30F)                                                                         \
    NUMBER(ior, 1e-3F, 1e30F)                                                                      \
    NUMBER(reflect, 0, 1)                                                                          \
    NUMBER(shininess, 0, 1e30F)                                                                    \
    NUMBER(roughness, 0, 1)                                                                        \
    NUMBER(metallic, 0, 1)                                                                         \
    NUMBER(transmission, 0, 1)                                                                     \
    NUMBER(sheen_roughness, 0, 1)                                                                  \
    NUMBER(specular_weight, 0, 1)                                                                  \
    NUMBER(clearcoat, 0, 1)                                                                        \
    NUMBER(clearcoat_roughness, 0, 1)

typedef enum {
#define COLOR_SLOT(name) LR_MAP_##name,
#define NUMBER_SLOT(name, least, most) LR_MAP_##name,
    LR_MATERIAL_PARAMS(COLOR_SLOT, NUMBER_SLOT)
#undef NUMBER_SLOT
#undef COLOR_SLOT
        LR_PARAM_COUNT,
    LR_MAP_NORMAL = LR_PARAM_COUNT,
    LR_MAP_COAT_NORMAL,
    LR_MAP_BUMP,
    LR_MAP_DENSITY,
    LR_MAP_COUNT
} lr_map_slot;

/* All that the book's materials need, in one row. */
typedef struct {
    float color[3];
    uint32_t traits;
    float fuzz, ior;
    uint32_t detail; /* 0 holds the defaults */
    uint32_t kind;
} lr_flat_material;

typedef struct {
    float specular[3], reflect, emission[3], opacity;
    float absorption[3], shininess, roughness, metallic, transmission, opacity_cutoff;
    /* The second half. */
    float sheen[3], sheen_roughness, specular_color[3], specular_weight;
    float clearcoat, clearcoat_roughness, anisotropy, dispersion, priority, density;
    float normal_scale, bump_scale;
    float coat_normal_scale;
    /* The textures. */
    uint32_t mapped; /* a bit for each slot that has one */
    lr_map maps[LR_MAP_COUNT];
} lr_material_detail;

/* Copies of materials that belong to one item: see own_space.h. */
typedef struct {
    uint32_t item, first, count;
    lr_bounds bounds; /* in its own space, if one is a fog that varies */
} lr_material_claim;

typedef struct {
    LR_ARRAY(lr_flat_material) materials;
    LR_ARRAY(lr_material_detail) details;
    LR_ARRAY(lr_material_claim) claims;
    lr_texture_table maps;
    uint32_t traits;   /* of all materials together */
    lr_index_map seen; /* by address, while the material table is being filled */
} lr_material_table;

/* Each gives an index in the material table, which starts as {0}. NULL is the default material. */
bool lr_table_add_material(lr_material_table *table, const lr_material *material,
                           uint32_t shape_traits, uint32_t *index, lr_error *error);
/* A mesh's materials lie side by side, in its own order. */
bool lr_table_add_mesh(lr_material_table *table, const lr_mesh *mesh, uint32_t shape_traits,
                       uint32_t *first, lr_error *error);
/* Adds a material that has no handle, as the last. */
bool lr_table_append(lr_material_table *table, lr_material_def def, uint32_t shape_traits,
                     lr_error *error);
void lr_material_table_free(lr_material_table *table);

#endif
