#include "scene/objects/class.h"

#include <string.h>

lr_object_def lr_object_defaults(lr_object_kind kind)
{
    lr_object_def def;
    memset(&def, 0, sizeof def); /* an initializer would reach only the union's first member */
    def.kind = kind;
    if (lr_class_of(kind) && lr_class_of(kind)->set_defaults)
        lr_class_of(kind)->set_defaults(&def);
    return def;
}

bool lr_check_ends(lr_vec3 from, lr_vec3 to, lr_error *error)
{
    if (!lr_check_point("from", from, error) || !lr_check_point("to", to, error))
        return false;
    return vec3_max_abs(vec3_sub(to, from)) >= LR_MIN_MAGNITUDE ||
           lr_refuse(error, "from and to must differ, got {%g, %g, %g} for both", to.x, to.y, to.z);
}

bool lr_object_def_check(const lr_object_def *def, lr_error *error)
{
    if (def->id != 0 && !(def->id > 0 && def->id <= LR_MAX_ID))
        return lr_refuse(error, "id must be between 1 and %d, got %d", LR_MAX_ID, (int)def->id);
    if (!lr_class_of(def->kind))
        return lr_refuse(error, "unknown object kind %d", (int)def->kind);
    return lr_class_of(def->kind)->check(def, error) &&
           lr_check_transform("transform", def->transform, error) &&
           lr_check_transform("transform2", def->transform2, error);
}

void lr_describe_object(lr_description *description, const lr_object_def *def)
{
    lr_describe_number(description, "hidden", def->hidden, false);
    lr_describe_number(description, "shadowless", def->shadowless, false);
    if (lr_class_of(def->kind)->describe)
        lr_class_of(def->kind)->describe(description, def);
}
