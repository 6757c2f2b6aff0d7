/* The records that version 1 of the key hashes. They are a stored format: nothing here may change,
 * and nothing else uses them. Later fields and kinds go through scene/description.h. */
#ifndef LR_SCENE_KEY_RECORDS_H
#define LR_SCENE_KEY_RECORDS_H

#include "luaray.h"

typedef struct {
    uint32_t texture, channel;
} v1_map;

typedef struct {
    uint32_t kind;
    struct {
        float value[3];
        v1_map map;
    } params[2];
    float scale[2], offset[2];
    uint32_t in_uv, octaves, seed, bitmap, srgb, wrap;
} v1_texture;

typedef struct {
    float color[3];
    uint32_t traits;
    float roughness, ior;
    uint32_t detail, unused;
} v1_material;

enum {
    V1_DETAILED = 1 << 3,
    V1_TEXTURED = 1 << 4,
    V1_EMITS = 1 << 5,
    V1_ONE_SIDED = 1 << 6,
    V1_MEDIUM = 1 << 7,
    V1_PASSABLE = 1 << 8,
    V1_GGX = 1 << 9,
    V1_FROSTED = 1 << 10
};

enum {
    V1_COLOR,
    V1_SPECULAR,
    V1_EMISSION,
    V1_ABSORPTION,
    V1_ROUGHNESS,
    V1_IOR,
    V1_METALLIC,
    V1_TRANSMISSION,
    V1_OPACITY,
    V1_NORMAL,
    V1_MAPS
};

typedef struct {
    float specular[3], metallic, emission[3], transmission, absorption[3], opacity;
    float density, anisotropy, unused[2];
    v1_map maps[V1_MAPS];
} v1_detail;

typedef struct {
    float bottom[3], top[3];
    uint32_t bitmap;
    float turns, strength, ambient[3];
} v1_sky;

typedef struct {
    uint32_t kind, parent, entry;
    int32_t id;
    uint32_t transform, transform2, form, material, material_mask, bulk;
    double values[7]; /* a sphere's two centres and radius, or a light's strength and angle */
} v1_item;

typedef struct {
    lr_transform to_world;
    double focus, half_height, lens_radius;
} v1_view;

/* Larger scenes have no version 1 key, so each of their groups is hashed once. */
enum { V1_MAX_PLACEMENTS = 20000000 };
#define V1_FOG_SCALE (1 - 2e-4)

_Static_assert(sizeof(v1_texture) == 84 && sizeof(v1_material) == 32 && sizeof(v1_detail) == 144 &&
                   sizeof(v1_sky) == 48 && sizeof(v1_item) == 96 && sizeof(lr_transform) == 96,
               "stored keys depend on these sizes");

#endif
