/* Objects: shapes and lights. Part of luaray.h. */
#ifndef LUARAY_OBJECT_H
#define LUARAY_OBJECT_H

#include "base.h"
#include "implicit.h"
#include "round.h"

#define LR_MAX_SOLID_PARTS 100000 /* in one solid, at any depth */

typedef enum {
    LR_SPHERE,
    LR_SPHERES,
    LR_PLANE,
    LR_QUAD,
    LR_BOX,
    LR_DISK,
    LR_CYLINDER,
    LR_MESH,
    LR_GROUP,
    LR_INSTANCE,
    LR_POINT_LIGHT,
    LR_SPOT_LIGHT,
    LR_SUN_LIGHT,
    LR_AREA_LIGHT,
    LR_IMPLICIT,
    LR_CONE,
    LR_TORUS,
    LR_CAPSULES,
    /* Exact solids, whose operands are in `group`: spheres, boxes, cylinders, cones, tori, planes
     * (the side behind the normal), implicit shapes, other solids, and instances of those. */
    LR_UNION,
    LR_INTERSECTION,
    LR_DIFFERENCE /* the first, less all the others */
} lr_object_kind;

typedef struct {
    lr_object_kind kind;
    int32_t id;    /* 0: that of the group it is in, or else its place in the scene, from 1 */
    bool backdrop; /* left out of bounds, as planes and lights always are */
    /* These two pass to all inside a group or instance. */
    bool hidden;     /* the camera and bounds pass over it; it still glows, shades and reflects */
    bool shadowless; /* light reaches other surfaces through it */
    /* An instance's material replaces all inside it; a group's or a solid's fills in for members
     * with none. */
    lr_material *material;
    const lr_transform *transform;  /* optional */
    const lr_transform *transform2; /* optional: the transform as the shutter shuts */
    const char *name;               /* optional */
    union {
        struct {
            lr_vec3 center, center2;
            double radius; /* negative turns the normals inward */
            bool moves;    /* to center2 as the shutter shuts */
        } sphere;
        lr_spheres *spheres;
        struct {
            lr_vec3 point, normal;
        } plane;
        struct {
            lr_vec3 corner, u, v;
        } quad;
        struct {
            lr_vec3 min, max;
        } box;
        struct {
            lr_vec3 center, normal;
            double radius;
        } disk;
        struct {
            lr_vec3 from, to;
            double radius;
        } cylinder; /* with caps */
        struct {
            lr_vec3 from, to;
            double radius, radius2; /* at `from` and at `to`; either may be 0 */
        } cone;                     /* with caps */
        struct {
            lr_vec3 center, normal;
            double radius, thickness; /* of the circle, and of the tube round it */
        } torus;
        lr_capsules *capsules;
        lr_mesh *mesh;
        lr_implicit *implicit;
        struct {
            lr_object *const *members;
            size_t count;
        } group;
        lr_object *instance;
        struct {
            lr_vec3 position;  /* point, spot, area */
            lr_vec3 direction; /* spot, sun: the way the light travels */
            lr_vec3 strength;  /* radiant intensity; a sun's irradiance; an area's radiance */
            double angle;      /* spot, sun: the full width of the cone */
            double blend;      /* spot: the share of the cone that fades */
            double radius;     /* point, spot: softens shadows */
            lr_vec3 lookat;    /* area; spot, in place of `direction` if has_lookat */
            bool has_lookat;
            double size[2]; /* area: width and height */
        } light;
    };
} lr_object_def;

lr_object_def lr_object_defaults(lr_object_kind kind);
lr_object *lr_object_create(const lr_object_def *def, lr_error *error);
/* The kind cannot change. A group or instance that would contain itself is refused. */
bool lr_object_update(lr_object *object, const lr_object_def *def, lr_error *error);
const lr_object_def *lr_object_definition(const lr_object *object);
/* Bounds over the whole shutter. Where nothing has bounds, min.x > max.x. */
bool lr_object_bounds(const lr_object *object, lr_bounds *bounds, lr_error *error);

#endif
