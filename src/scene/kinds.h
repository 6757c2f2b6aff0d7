/* The tables of kinds. A row names one thing that its own file defines, so a kind with a part
 * missing does not link, and one with no row does not compile. docs/architecture.md says how to add
 * one. */
#ifndef LR_SCENE_KINDS_H
#define LR_SCENE_KINDS_H

#include "luaray.h"

/* Shapes that are one primitive, placed by a transform: X(KIND, name, placement). Each is a kind of
 * object, in scene/objects/NAME.c, and a kind of geometry, in kernel/shapes/NAME.c. */
#define LR_UNIT_SHAPES(X)                                                                          \
    X(PLANE, plane, unit_shape)                                                                    \
    X(DISK, disk, unit_shape)                                                                      \
    X(CYLINDER, cylinder, unit_shape)                                                              \
    X(CONE, cone, unit_shape)                                                                      \
    X(TORUS, torus, unit_shape)

/* X(KIND, name, placement): lr_NAME_class describes it, and lr_place_PLACEMENT adds it to a world.
 */
#define LR_OBJECT_KINDS(X)                                                                         \
    LR_UNIT_SHAPES(X)                                                                              \
    X(SPHERE, sphere, nothing)                                                                     \
    X(SPHERES, spheres, nothing)                                                                   \
    X(QUAD, quad, faces)                                                                           \
    X(BOX, box, faces)                                                                             \
    X(MESH, mesh, mesh)                                                                            \
    X(IMPLICIT, implicit, implicit)                                                                \
    X(CAPSULES, capsules, capsules)                                                                \
    X(UNION, solid, solid)                                                                         \
    X(INTERSECTION, solid, solid)                                                                  \
    X(DIFFERENCE, solid, solid)                                                                    \
    X(GROUP, group, nothing)                                                                       \
    X(INSTANCE, instance, nothing)                                                                 \
    X(POINT_LIGHT, point_light, nothing)                                                           \
    X(SPOT_LIGHT, spot_light, nothing)                                                             \
    X(SUN_LIGHT, sun_light, nothing)                                                               \
    X(AREA_LIGHT, area_light, faces)

/* What the kernel intersects: X(KIND, name, unused). A giant is a sphere so large that, from the
 * camera, it is a floor or a wall. */
#define LR_GEOMETRY_KINDS(X)                                                                       \
    X(SPHERES, sphere, )                                                                           \
    X(TRIANGLES, triangle, )                                                                       \
    X(BOXES, box, )                                                                                \
    X(IMPLICIT, implicit, )                                                                        \
    X(CAPSULES, capsule, )                                                                         \
    X(SOLID, solid, )                                                                              \
    X(GIANT, giant, )                                                                              \
    LR_UNIT_SHAPES(X)

/* Lights that have a position: X(KIND, name), in kernel/lights/NAME.c. */
#define LR_LIGHT_KINDS(X)                                                                          \
    X(POINT, point)                                                                                \
    X(QUAD, quad)                                                                                  \
    X(SHAPE, shape)                                                                                \
    X(ENCLOSED, enclosed)

/* What a kind of material can do. */
enum {
    LR_IS_BASIC = 1 << 0,    /* sampled by sample_basic, from the material's first row alone */
    LR_EVALUATES = 1 << 1,   /* has a value and a density, so lights are sampled from it */
    LR_TRANSMITS = 1 << 2,   /* its value can be positive for light from behind */
    LR_IS_CLEAR = 1 << 3,    /* a camera inside it can see out */
    LR_COLOR_GLOWS = 1 << 4, /* its colour is its radiance */
    LR_IS_VOLUME = 1 << 5,   /* it fills its shape, and has no surface */
    LR_HAS_MICROFACETS = 1 << 6,
    LR_CATCHES_SHADOWS = 1 << 7
};

/* X(KIND, name, default grey, abilities), in kernel/shading/NAME.c. */
#define LR_MATERIAL_KINDS(X)                                                                       \
    X(LAMBERTIAN, lambertian, 0.5, LR_IS_BASIC | LR_EVALUATES)                                     \
    X(METAL, metal, 0.5, LR_IS_BASIC | LR_EVALUATES)                                               \
    X(DIELECTRIC, dielectric, 1, LR_IS_BASIC | LR_IS_CLEAR)                                        \
    X(PHONG, phong, 0.5, LR_EVALUATES)                                                             \
    X(PBR, pbr, 0.8, LR_EVALUATES | LR_TRANSMITS | LR_HAS_MICROFACETS)                             \
    X(EMISSIVE, emissive, 1, LR_IS_BASIC | LR_IS_CLEAR | LR_COLOR_GLOWS)                           \
    X(VOLUME, volume, 0.8, LR_EVALUATES | LR_IS_CLEAR | LR_IS_VOLUME)                              \
    X(SHADOW_CATCHER, shadow_catcher, 0.8, LR_IS_BASIC | LR_EVALUATES | LR_CATCHES_SHADOWS)

typedef enum {
#define X(KIND, name, placement) LR_GEOMETRY_##KIND,
    LR_GEOMETRY_KINDS(X)
#undef X
} lr_geometry_kind;

typedef enum {
#define X(KIND, name) LR_LIGHT_##KIND,
    LR_LIGHT_KINDS(X)
#undef X
} lr_light_kind;

/* A switch over kinds that leaves one out is an error, in every file that uses these tables. */
#pragma GCC diagnostic error "-Wswitch"

/* 0 for a value that is no kind. */
static inline unsigned lr_material_abilities(lr_material_kind kind)
{
    unsigned found = 0;
    switch (kind) {
#define X(KIND, name, grey, abilities)                                                             \
    case LR_##KIND:                                                                                \
        found = (abilities);                                                                       \
        break;
        LR_MATERIAL_KINDS(X) // NOLINT(bugprone-branch-clone): kinds may have the same abilities
#undef X
    }
    return found;
}

#endif
