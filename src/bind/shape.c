/* The analytic shapes, solids, groups and instances. */
#include "bind/shape.h"

#include "bind/members.h"
#include "bind/object.h"

#define FIELD LRB_OBJECT_FIELD

static const lrb_field sphere_fields[] = {
    {FIELD("center", vec3, sphere.center), .required = true},
    {FIELD("radius", number, sphere.radius), .required = true},
    {FIELD("center2", vec3, sphere.center2), .flag = offsetof(lrb_object_def, core.sphere.moves)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field plane_fields[] = {
    {FIELD("point", vec3, plane.point)},
    {FIELD("normal", vec3, plane.normal)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field quad_fields[] = {
    {FIELD("corner", vec3, quad.corner), .required = true},
    {FIELD("u", vec3, quad.u), .required = true},
    {FIELD("v", vec3, quad.v), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field box_fields[] = {
    {FIELD("min", vec3, box.min), .required = true},
    {FIELD("max", vec3, box.max), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field disk_fields[] = {
    {FIELD("center", vec3, disk.center), .required = true},
    {FIELD("normal", vec3, disk.normal)},
    {FIELD("radius", number, disk.radius), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field cylinder_fields[] = {
    {FIELD("from", vec3, cylinder.from), .required = true},
    {FIELD("to", vec3, cylinder.to), .required = true},
    {FIELD("radius", number, cylinder.radius), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field cone_fields[] = {
    {FIELD("from", vec3, cone.from), .required = true},
    {FIELD("to", vec3, cone.to), .required = true},
    {FIELD("radius", number, cone.radius), .required = true},
    {FIELD("radius2", number, cone.radius2)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field torus_fields[] = {
    {FIELD("center", vec3, torus.center), .required = true},
    {FIELD("normal", vec3, torus.normal)},
    {FIELD("radius", number, torus.radius), .required = true},
    {FIELD("thickness", number, torus.thickness), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field solid_fields[] = {
    {FIELD("shapes", members, group), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field group_fields[] = {
    {FIELD("shapes", members, group)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field instance_fields[] = {
    {FIELD("shape", handle, instance), .required = true, .holds = &lrb_shape_class},
    LRB_SHAPE_FIELDS,
    {0},
};

#define SHAPE(name, kind_)                                                                         \
#name, .base = &lrb_shape_class, .fields = name##_fields, .record = &lrb_object_record,        \
           .kind = (kind_), .boxed = true

#define SOLID(name, kind_)                                                                         \
    name, .base = &lrb_shape_class, .fields = solid_fields, .record = &lrb_object_record,          \
          .kind = (kind_), .boxed = true

static const lrb_class classes[] = {
    {SHAPE(sphere, LR_SPHERE), .positional = LRB_NAMES("center", "radius", "material")},
    {SHAPE(plane, LR_PLANE)},
    {SHAPE(quad, LR_QUAD)},
    {SHAPE(box, LR_BOX)},
    {SHAPE(disk, LR_DISK)},
    {SHAPE(cylinder, LR_CYLINDER)},
    {SHAPE(cone, LR_CONE)},
    {SHAPE(torus, LR_TORUS)},
    {SOLID("union", LR_UNION)},
    {SOLID("intersection", LR_INTERSECTION)},
    {SOLID("difference", LR_DIFFERENCE)},
    {SHAPE(group, LR_GROUP), .positional = LRB_NAMES("shapes")},
    {SHAPE(instance, LR_INSTANCE), .positional = LRB_NAMES("shape", "transform", "material")},
};

void lrb_open_shape(lua_State *L, int rt)
{
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        lrb_add_constructor(L, rt, &classes[i]);
    lrb_open_capsules(L, rt);
    lrb_open_lathe(L, rt);
}
