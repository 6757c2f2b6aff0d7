/* A list of objects that move together. */
#include "scene/graph.h"
#include "scene/objects/class.h"

static bool check(const lr_object_def *def, lr_error *error)
{
    size_t count = def->group.count;
    if (!lr_check_placements(count < INT64_MAX ? (int64_t)count : INT64_MAX, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!def->group.members || !def->group.members[i])
            return lr_refuse(error, "member %zu is missing", i + 1);
    return true;
}

static lr_object *const *members(const lr_object_def *def, size_t *count)
{
    *count = def->group.count;
    return def->group.members;
}

const lr_object_class lr_group_class = {
    .role = LR_ROLE_CONTAINER,
    .check = check,
    .members = members,
};
