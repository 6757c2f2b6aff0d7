/* Bounds of objects and scenes: each shape is measured where it is placed, so they are tight. */
#include "base/error.h"
#include "base/index_map.h"
#include "scene/nesting.h"
#include "scene/objects/class.h"

#include <assert.h>

enum {
    /* The points one call may look at before it makes do with boxes: a few tenths of a second. */
    POINT_BUDGET = 50000000,
    SWEEP_STEPS = 32,
    POINTS_PER_SWEEP_STEP = 50 /* what blending two transforms costs */
};

typedef struct lr_group_boxes {
    lr_index_map numbers;
    LR_ARRAY(lr_bounds) bounds;
    bool is_out_of_memory;
} group_boxes;

static void add_object(lr_bounder *s, const lr_object *object, const lr_transform *outer);

/* `to_world` already includes the object's own transform. */
static void add_contents(lr_bounder *s, const lr_object_def *def, const lr_transform *to_world)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    if (kind->bound) {
        kind->bound(s, def, to_world);
    } else if (kind->members) {
        size_t count;
        lr_object *const *members = kind->members(def, &count);
        for (size_t i = 0; i < count; i++)
            add_object(s, members[i], to_world);
    }
}

static lr_transform composed(lr_bounder *s, const lr_transform *outer, const lr_transform *inner)
{
    lr_transform to_world = lr_compose(outer, inner);
    for (int column = 0; column < 4; column++)
        s->overflowed |= !vec3_is_finite(lr_transform_column(&to_world, column));
    return to_world;
}

/* The farthest that anything in `box` is from the origin of the transformed space. */
static double radius_under(const lr_transform *transform, lr_bounds box)
{
    lr_bounds moved = lr_transform_bounds(transform, box);
    lr_vec3 origin = lr_transform_column(transform, 3);
    return vec3_length(vec3_max(vec3_sub(moved.max, origin), vec3_sub(origin, moved.min)));
}

/* An object with a transform2, sampled along its path. A group's contents are measured once and
 * moved as a box, so that the steps of nested motions do not multiply. */
static void add_sweep(lr_bounder *s, const lr_object_def *def, const lr_transform *outer)
{
    const lr_transform identity = lr_identity();
    const lr_transform *from = def->transform ? def->transform : &identity, *to = def->transform2;
    lr_bounder local = {bounds_empty(), s->budget, s->overflowed, s->boxed_size, s->boxes};
    add_contents(&local, def, &identity);
    lr_bounder swept = {bounds_empty(), local.budget, local.overflowed, s->boxed_size, s->boxes};
    double angle = lr_transform_turn(from, to);
    int steps = 1;
    if (angle > 1e-9)
        steps =
            lr_bounder_spend(&swept, (size_t)SWEEP_STEPS * POINTS_PER_SWEEP_STEP) ? SWEEP_STEPS : 2;
    for (int step = 0; step <= steps && !bounds_is_empty(local.bounds); step++) {
        lr_transform pose = lr_transform_blend(from, to, (double)step / steps);
        lr_transform to_world = composed(&swept, outer, &pose);
        if (lr_class_of(def->kind)->members)
            lr_bound_box(&swept, lr_transform_bounds(&to_world, local.bounds));
        else
            add_contents(&swept, def, &to_world);
    }
    if (steps > 1 && !bounds_is_empty(local.bounds)) {
        /* Between samples a point leaves the chord by at most an eighth of its acceleration,
         * which comes from turning, and from stretching while it turns. */
        double radius = fmax(radius_under(from, local.bounds), radius_under(to, local.bounds));
        double bulge = radius * angle * (angle + 4) / (8.0 * steps * steps);
        lr_vec3 margin = vec3_scale(lr_round_extent(outer, vec3_splat(0)), bulge);
        swept.bounds.min = vec3_sub(swept.bounds.min, margin);
        swept.bounds.max = vec3_add(swept.bounds.max, margin);
    }
    lr_bound_box(&swept, s->bounds);
    *s = swept;
}

static void add_placed(lr_bounder *s, const lr_object_def *def, const lr_transform *outer)
{
    if (def->transform2) {
        add_sweep(s, def, outer);
    } else if (def->transform) {
        lr_transform to_world = composed(s, outer, def->transform);
        add_contents(s, def, &to_world);
    } else {
        add_contents(s, def, outer);
    }
}

/* Measures the group once, however often it is placed. */
static void add_boxed(lr_bounder *s, const lr_object *group, const lr_transform *outer)
{
    group_boxes *known = s->boxes;
    uint32_t number = lr_index_map_find(&known->numbers, (uintptr_t)group);
    if (number == LR_NO_INDEX && !known->is_out_of_memory) {
        const lr_transform identity = lr_identity();
        lr_bounder own = {bounds_empty(), s->budget, s->overflowed, SIZE_MAX, known};
        add_placed(&own, lr_object_definition(group), &identity);
        s->budget = own.budget, s->overflowed = own.overflowed;
        number = (uint32_t)known->bounds.count;
        known->is_out_of_memory |=
            !lr_array_push(&known->bounds, own.bounds, NULL) ||
            !lr_index_map_add(&known->numbers, (uintptr_t)group, number, NULL);
    }
    if (known->is_out_of_memory)
        return;
    assert(known->bounds.items);
    if (!bounds_is_empty(known->bounds.items[number]))
        lr_bound_box(s, lr_transform_bounds(outer, known->bounds.items[number]));
}

static void add_object(lr_bounder *s, const lr_object *object, const lr_transform *outer)
{
    const lr_object_def *def = lr_object_definition(object);
    if (def->backdrop || def->hidden)
        return;
    if (def->kind == LR_GROUP && lr_object_placements(object) <= s->boxed_size)
        add_boxed(s, object, outer);
    else
        add_placed(s, def, outer);
}

static lr_bounder start(size_t placements, group_boxes *boxes)
{
    return (lr_bounder){bounds_empty(), POINT_BUDGET, false,
                        placements > LR_MAX_ITEMS ? placements / 256 : 0, boxes};
}

static bool conclude(const lr_bounder *s, lr_bounds *bounds, lr_error *error)
{
    lr_index_map_free(&s->boxes->numbers);
    free(s->boxes->bounds.items);
    if (s->boxes->is_out_of_memory)
        return lr_fail_memory(error);
    bool finite = vec3_is_finite(s->bounds.min) && vec3_is_finite(s->bounds.max);
    if (s->overflowed || (!finite && !bounds_is_empty(s->bounds)))
        return lr_fail(error, LR_ERROR_LIMIT, "nested transforms make the bounds overflow");
    *bounds = s->bounds;
    return true;
}

bool lr_object_bounds(const lr_object *object, lr_bounds *bounds, lr_error *error)
{
    const lr_transform identity = lr_identity();
    group_boxes boxes = {0};
    lr_bounder s = start(lr_object_placements(object), &boxes);
    add_object(&s, object, &identity);
    return conclude(&s, bounds, error);
}

bool lr_scene_bounds(const lr_scene *scene, lr_bounds *bounds, lr_error *error)
{
    size_t placements;
    if (!lr_scene_measure(scene, &placements, error))
        return false;
    const lr_transform identity = lr_identity();
    group_boxes boxes = {0};
    lr_bounder s = start(placements, &boxes);
    for (size_t i = 0; i < lr_scene_count(scene); i++)
        add_object(&s, lr_scene_object(scene, i), &identity);
    return conclude(&s, bounds, error);
}
