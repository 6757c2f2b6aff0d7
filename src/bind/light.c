/* Point lights, spots and suns. */
#include "bind/object.h"

#define FIELD(name, kind, member) LRB_OBJECT_FIELD(name, kind, light.member)

static const lrb_field point_fields[] = {
    {FIELD("position", vec3, position), .required = true},
    {FIELD("intensity", color, strength)},
    LRB_OBJECT_FIELDS,
    {0},
};

static const lrb_field spot_fields[] = {
    {FIELD("position", vec3, position), .required = true},
    {FIELD("direction", vec3, direction)},
    {FIELD("angle", number, angle)},
    {FIELD("intensity", color, strength)},
    LRB_OBJECT_FIELDS,
    {0},
};

static const lrb_field sun_fields[] = {
    {FIELD("direction", vec3, direction)},
    {FIELD("irradiance", color, strength)},
    {FIELD("angle", number, angle)},
    LRB_OBJECT_FIELDS,
    {0},
};

#define LIGHT(name, kind_)                                                                         \
    "light." #name, .base = &lrb_light_class, .fields = name##_fields,                             \
                    .record = &lrb_object_record, .kind = (kind_), .boxed = true

static const lrb_class classes[] = {
    {LIGHT(point, LR_POINT_LIGHT)},
    {LIGHT(spot, LR_SPOT_LIGHT)},
    {LIGHT(sun, LR_SUN_LIGHT)},
};

void lrb_open_light(lua_State *L, int rt)
{
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
}
