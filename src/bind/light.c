/* Point lights, spots, suns and area lights. */
#include "base/error.h"
#include "base/vec3.h"
#include "bind/object.h"

#define FIELD(name, kind, member) LRB_OBJECT_FIELD(name, kind, light.member)

static const lrb_field point_fields[] = {
    {FIELD("position", vec3, position), .required = true},
    {FIELD("intensity", color, strength)},
    {FIELD("radius", number, radius)},
    LRB_OBJECT_FIELDS,
    {0},
};

static const lrb_field spot_fields[] = {
    {FIELD("position", vec3, position), .required = true},
    {FIELD("direction", vec3, direction)},
    {FIELD("lookat", vec3, lookat), .flag = offsetof(lrb_object_def, core.light.has_lookat)},
    {FIELD("angle", number, angle)},
    {FIELD("blend", number, blend)},
    {FIELD("intensity", color, strength)},
    {FIELD("radius", number, radius)},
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

static const lrb_field area_fields[] = {
    {FIELD("position", vec3, position), .required = true},
    {FIELD("lookat", vec3, lookat)},
    {FIELD("size", pair, size)},
    {FIELD("radiance", color, strength)},
    LRB_OBJECT_FIELDS,
    {0},
};

/* Of `direction` and `lookat`, the one assigned last holds. `direction` always reads as the way
 * that the spot points. */
static bool spot_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    lr_object_def *def = &((lrb_object_def *)definition)->core;
    if (lrb_edit_sets(edit, "direction")) {
        if (lrb_edit_sets(edit, "lookat"))
            return lr_fail(error, LR_ERROR_ARGUMENT, "give direction or lookat, not both");
        def->light.has_lookat = false;
    }
    if (def->light.has_lookat)
        def->light.direction = vec3_normalize(vec3_sub(def->light.lookat, def->light.position));
    return lrb_object_commit(box, definition, edit, error);
}

static const lrb_record spot_record = {
    .defaults = lrb_object_defaults, .load = lrb_object_load, .commit = spot_commit};

#define LIGHT(name, kind_)                                                                         \
    "light." #name, .base = &lrb_light_class, .fields = name##_fields, .kind = (kind_),            \
                    .boxed = true

static const lrb_class classes[] = {
    {LIGHT(point, LR_POINT_LIGHT), .record = &lrb_object_record},
    {LIGHT(spot, LR_SPOT_LIGHT), .record = &spot_record},
    {LIGHT(sun, LR_SUN_LIGHT), .record = &lrb_object_record},
    {LIGHT(area, LR_AREA_LIGHT), .record = &lrb_object_record},
};

void lrb_open_light(lua_State *L, int rt)
{
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
}
