/* Unions, intersections and differences. They hold their operands as a group holds its members. */
#include "scene/solid_bounds.h"

static bool check(const lr_object_def *def, lr_error *error)
{
    size_t count = def->group.count, parts = 0;
    if (!count)
        return lr_refuse(error, "shapes must hold at least one shape");
    if (!lr_group_class.check(def, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!lr_check_operand(def->group.members[i], i, error))
            return false;
        parts += lr_object_placements(def->group.members[i]);
    }
    return parts <= LR_MAX_SOLID_PARTS ||
           lr_fail(error, LR_ERROR_LIMIT, "a solid is limited to %d parts, got %zu",
                   LR_MAX_SOLID_PARTS, parts);
}

/* An endless solid is left out, as a plane is. So is one that rendering would refuse. */
static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_error error;
    lr_solid *solid = lr_solid_freeze(def, lr_inherited_at_top(0), &error);
    lr_bounds *boxes =
        solid ? lr_solid_bounds(&(lr_solid_poses){{solid}, 1}, to_world, &error) : NULL;
    if (boxes && bounds_is_finite(boxes[0]))
        lr_bound_box(bounder, boxes[0]);
    free(boxes);
    lr_release(solid);
}

static lr_object *const *members(const lr_object_def *def, size_t *count)
{
    return lr_group_class.members(def, count);
}

const lr_object_class lr_solid_class = {
    .role = LR_ROLE_SHAPE,
    .check = check,
    .bound = bound,
    .members = members,
};
