/* Another object, placed again. */
#include "scene/objects/class.h"

static bool check(const lr_object_def *def, lr_error *error)
{
    return def->instance || lr_refuse(error, "shape is missing");
}

static lr_object *const *members(const lr_object_def *def, size_t *count)
{
    *count = 1;
    return &def->instance;
}

const lr_object_class lr_instance_class = {
    .role = LR_ROLE_CONTAINER,
    .check = check,
    .members = members,
};
