#include "world/layout.h"

#include "scene/solid.h"
#include "world/motion.h"

enum { SAMPLES = 63 };
/* The origin moves if it is this many times farther away than the scene is large. */
static const double FAR_RATIO = 256;

/* Of a shape, before its own transform. */
static lr_bounds shape_bounds(const lr_pose *pose, const lr_item *item)
{
    const lr_object_class *kind = lr_class_of(item->kind);
    lr_bounds unit = {{0, 0, 0}, {1, 1, item->kind == LR_BOX}};
    if (kind->role != LR_ROLE_SHAPE)
        unit.max = unit.min;
    else if (item->kind == LR_SPHERE)
        unit = bounds_around(vec3_splat(0), vec3_splat(1));
    else if (kind->bulk || lr_is_solid(item->kind))
        unit = pose->bulks.items[item->bulk]->bounds;
    else if (kind->unit_shape && pose->unit_shapes.items[item->unit_shape].is_endless)
        unit = (lr_bounds){0};
    else if (kind->unit_shape)
        unit = pose->unit_shapes.items[item->unit_shape].bounds;
    lr_transform form = lr_item_form(pose, item, false);
    return bounds_is_empty(unit) ? unit : lr_transform_bounds(&form, unit);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[(count - 1) / 2];
}

/* Where a typical shape lies, and how far from there a typical shape reaches. */
static lr_bounding_ball typical_place(const lr_shot *shot)
{
    const lr_pose *pose = shot->poses;
    lr_bounding_ball balls[SAMPLES];
    double values[3][SAMPLES];
    size_t count = 0, step = pose->items.count / SAMPLES + 1;
    for (size_t start = 0; start < pose->items.count; start += step) {
        size_t i = start;
        while (i + 1 < pose->items.count && i + 1 < start + step && !pose->items.items[i].group &&
               lr_class_of(pose->items.items[i].kind)->role != LR_ROLE_SHAPE)
            i++;
        const lr_item *item = &pose->items.items[i];
        if (item->scope || (lr_class_of(item->kind)->role != LR_ROLE_SHAPE && !item->group))
            continue;
        lr_transform to_world = lr_own_space_to_world(shot, (uint32_t)i, 0);
        lr_bounding_ball ball =
            lr_ball_around(lr_transform_bounds(&to_world, shape_bounds(pose, item)));
        if (!vec3_is_finite(ball.center) || !isfinite(ball.radius))
            continue;
        values[0][count] = ball.center.x, values[1][count] = ball.center.y;
        values[2][count] = ball.center.z;
        balls[count++] = ball;
    }
    if (!count)
        return (lr_bounding_ball){0};
    lr_vec3 center = {median(values[0], count), median(values[1], count), median(values[2], count)};
    for (size_t i = 0; i < count; i++)
        values[0][i] = vec3_length(vec3_sub(balls[i].center, center)) + balls[i].radius;
    return (lr_bounding_ball){center, median(values[0], count)};
}

lr_vec3 lr_choose_origin(const lr_shot *shot, bool has_camera)
{
    const lr_view *view = shot->poses[0].views;
    lr_bounding_ball near =
        has_camera
            ? (lr_bounding_ball){lr_transform_point(&view->to_world, (lr_vec3){0, 0, -view->focus}),
                                 fmax(view->focus, view->half_height)}
            : typical_place(shot);
    double distance = vec3_length(near.center);
    if (!(near.radius > 0 && distance > FAR_RATIO * near.radius) ||
        (has_camera &&
         vec3_length(vec3_sub(typical_place(shot).center, near.center)) > distance / 4))
        return vec3_splat(0);
    /* On a grid, so that it stays, and with it the kept trees, while the camera moves about. */
    double grid = exp2(ceil(log2(near.radius * FAR_RATIO / 16)));
    lr_vec3 cell = vec3_scale(near.center, 1 / grid);
    return vec3_scale((lr_vec3){round(cell.x), round(cell.y), round(cell.z)}, grid);
}

/* Before the item's own transform. Gives the item after the last that is inside it. */
static uint32_t add_bounds(const lr_pose *pose, uint32_t index, lr_bounds *bounds)
{
    const lr_item *item = &pose->items.items[index];
    uint32_t next = index + 1;
    if (lr_class_of(item->kind)->role != LR_ROLE_CONTAINER) {
        *bounds = shape_bounds(pose, item);
        return next;
    }
    if (item->group) {
        const lr_shared_group *group = &pose->groups.items[item->group - 1];
        *bounds = group->bounds;
        return group->first == next ? group->end : next;
    }
    *bounds = bounds_empty();
    while (next < pose->items.count && pose->items.items[next].parent == index) {
        const lr_transform *transform = &pose->transforms.items[pose->items.items[next].transform];
        lr_bounds member;
        next = add_bounds(pose, next, &member);
        if (!bounds_is_empty(member))
            *bounds = bounds_union(*bounds, lr_transform_bounds(transform, member));
    }
    return next;
}

static void bound_groups(lr_pose *pose)
{
    for (uint32_t level = 1; level <= LR_MAX_LEVELS; level++)
        for (lr_shared_group *group = pose->groups.items;
             group && group < pose->groups.items + pose->groups.count; group++) {
            if (group->level != level)
                continue;
            group->bounds = bounds_empty();
            for (uint32_t i = group->first; i < group->end;) {
                const lr_transform *transform =
                    &pose->transforms.items[pose->items.items[i].transform];
                lr_bounds member;
                i = add_bounds(pose, i, &member);
                if (!bounds_is_empty(member))
                    group->bounds =
                        bounds_union(group->bounds, lr_transform_bounds(transform, member));
            }
        }
}

static bool turns(const lr_transform *a, const lr_transform *b)
{
    for (int i = 0; a != b && i < 3; i++)
        if (!vec3_equal(lr_transform_column(a, i), lr_transform_column(b, i)))
            return true;
    return false;
}

bool lr_measure_turning(lr_shot *shot, int pose_count, lr_error *error)
{
    lr_pose *first = shot->poses;
    const lr_pose *latest = &shot->poses[pose_count - 1], *before = latest - (pose_count > 1);
    for (uint32_t i = 0; i < first->items.count; i++) {
        const lr_item *item = &latest->items.items[i];
        const lr_transform *open = &latest->transforms.items[item->transform];
        if (!turns(open, &latest->transforms.items[item->transform2]) &&
            !turns(open, &before->transforms.items[before->items.items[i].transform]))
            continue;
        if (!shot->balls) {
            shot->balls = lr_alloc(first->items.count, sizeof *shot->balls, error);
            if (!shot->balls)
                return false;
            bound_groups(first);
        }
        lr_bounds bounds;
        add_bounds(first, i, &bounds);
        shot->balls[i] = lr_ball_around(bounds);
        if (item->kind == LR_SPHERE) /* it has no hinge */
            shot->balls[i].radius = 0;
    }
    return true;
}
