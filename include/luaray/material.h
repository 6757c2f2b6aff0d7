/* Materials. Part of luaray.h. */
#ifndef LUARAY_MATERIAL_H
#define LUARAY_MATERIAL_H

#include "texture.h"

typedef enum {
    LR_LAMBERTIAN,    /* color */
    LR_METAL,         /* color, fuzz */
    LR_DIELECTRIC,    /* ior, absorption */
    LR_PHONG,         /* color (diffuse), specular, shininess, reflect, emission */
    LR_PBR,           /* color, metallic, roughness, ior, transmission, absorption, emission */
    LR_EMISSIVE,      /* color (radiance) */
    LR_VOLUME,        /* color (albedo), density, anisotropy, emission (per unit length) */
    LR_SHADOW_CATCHER /* color, which only reflections and bounce light show */
} lr_material_kind;

/* Every kind but a volume also has opacity and normal_map; one_sided limits any emission. */
typedef struct {
    lr_material_kind kind;
    bool one_sided;
    lr_param color, specular, emission, absorption; /* colours */
    lr_param fuzz, ior, shininess, reflect, metallic, roughness, transmission, opacity;
    lr_texture *normal_map; /* tangent space, green along v */
    double density;
    lr_texture *density_map; /* optional: multiplies it; read in the shape's own space */
    double anisotropy;
    const char *name; /* optional */

    /* Any kind but a volume. */
    double normal_scale;   /* multiplies the normal map's x and y */
    lr_param bump;         /* heights; nothing without a texture */
    double bump_distance;  /* the length in the scene of a height of 1 */
    double opacity_cutoff; /* if not 0, an opacity below it is 0, and any other is 1 */
    bool single_sided;     /* the camera looks through its back */
    bool unlit;            /* emissive and pbr: it shows its colour, but lights nothing */

    /* Dielectric and pbr. */
    bool thin;         /* a sheet with two faces and no thickness */
    double dispersion; /* 20 over the Abbe number; ior holds at 587.6 nm */
    /* With a priority, ior is absolute, and where two bodies overlap the higher one is there. */
    bool has_priority;
    double priority;

    /* pbr only, as in glTF. */
    lr_param specular_color, sheen; /* colours */
    lr_param specular_weight, sheen_roughness, clearcoat, clearcoat_roughness;
    lr_texture *clearcoat_normal_map; /* normal_map and bump bend only what is under the coat */
    double clearcoat_normal_scale;

    /* Phong only. Its fields are as Blender writes them to MTL files, and it is shaded as the pbr
     * material that they stand for: see docs/model-formats.md. */
    bool principled;
} lr_material_def;

lr_material_def lr_material_defaults(lr_material_kind kind);
lr_material *lr_material_create(const lr_material_def *def, lr_error *error);
bool lr_material_update(lr_material *material, const lr_material_def *def, lr_error *error);
lr_material_def lr_material_definition(const lr_material *material); /* its handles are borrowed */

#endif
