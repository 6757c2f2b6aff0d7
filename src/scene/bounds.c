/* Bounds of objects and scenes: each shape is measured where it is placed, so they are tight. */
#include "base/transform.h"
#include "scene/bulk.h"
#include "scene/check.h"
#include "scene/nesting.h"

enum {
    /* The points one call may look at before it makes do with boxes: a few tenths of a second. */
    POINT_BUDGET = 50000000,
    SWEEP_STEPS = 32,
    POINTS_PER_SWEEP_STEP = 50 /* what blending two transforms costs */
};

typedef struct {
    lr_bounds bounds;
    size_t budget;
    bool overflowed;
} survey;

static void add_object(survey *s, const lr_object *object, const lr_transform *outer);

static void add_bounds(survey *s, lr_bounds bounds)
{
    s->bounds = bounds_union(s->bounds, bounds);
}

static bool spend(survey *s, size_t points)
{
    if (points > s->budget)
        return false;
    s->budget -= points;
    return true;
}

/* How far the image of a unit ball reaches along each axis. With a unit `normal`, the same for
 * the unit disk that faces it. */
static lr_vec3 reach_of(const lr_transform *to_world, lr_vec3 normal)
{
    double reach[3];
    for (int axis = 0; axis < 3; axis++) {
        lr_vec3 row = {to_world->m[axis][0], to_world->m[axis][1], to_world->m[axis][2]};
        reach[axis] = vec3_length(vec3_sub(row, vec3_scale(normal, vec3_dot(row, normal))));
    }
    return (lr_vec3){reach[0], reach[1], reach[2]};
}

static void add_round(survey *s, const lr_transform *to_world, lr_vec3 center, double radius,
                      lr_vec3 unit_reach)
{
    add_bounds(s, bounds_around(lr_transform_point(to_world, center),
                                vec3_scale(unit_reach, fabs(radius))));
}

/* Whether each axis maps onto an axis, so that a box stays a box. */
static bool keeps_boxes(const lr_transform *t)
{
    for (int i = 0; i < 3; i++)
        if ((t->m[i][0] != 0) + (t->m[i][1] != 0) + (t->m[i][2] != 0) > 1)
            return false;
    return true;
}

/* Adds the geometry's own box, unless looking at its points is both useful and affordable. */
static bool add_by_box(survey *s, const lr_bulk *bulk, const lr_transform *to_world, size_t points)
{
    lr_bounds box = lr_transform_bounds(to_world, bulk->bounds);
    lr_bounds grown = bounds_union(s->bounds, box);
    bool inside = vec3_equal(grown.min, s->bounds.min) && vec3_equal(grown.max, s->bounds.max);
    if (!inside && !keeps_boxes(to_world) && spend(s, points))
        return false;
    s->bounds = grown;
    return true;
}

static void add_spheres(survey *s, const lr_spheres *spheres, const lr_transform *to_world)
{
    const lr_spheres_def *def = &spheres->def;
    if (add_by_box(s, &spheres->bulk, to_world, def->count))
        return;
    lr_vec3 reach = reach_of(to_world, vec3_splat(0));
    for (size_t i = 0; i < def->count; i++) {
        const float *row = def->centers + i * def->center_stride;
        add_round(s, to_world, vec3_from_floats(row), row[3], reach);
        if (def->centers2)
            add_round(s, to_world, vec3_from_floats(def->centers2 + 3 * i), row[3], reach);
    }
}

static void add_quad(survey *s, const lr_object_def *def, const lr_transform *to_world)
{
    for (int i = 0; i < 4; i++) {
        lr_vec3 offset = vec3_add(vec3_scale(def->quad.u, i & 1), vec3_scale(def->quad.v, i >> 1));
        lr_vec3 corner = lr_transform_point(to_world, vec3_add(def->quad.corner, offset));
        s->bounds = bounds_with_point(s->bounds, corner);
    }
}

/* `to_world` already includes the object's own transform. */
static void add_contents(survey *s, const lr_object_def *def, const lr_transform *to_world)
{
    lr_vec3 reach;
    switch (def->kind) {
    case LR_SPHERE:
        reach = reach_of(to_world, vec3_splat(0));
        add_round(s, to_world, def->sphere.center, def->sphere.radius, reach);
        if (def->sphere.moves)
            add_round(s, to_world, def->sphere.center2, def->sphere.radius, reach);
        break;
    case LR_SPHERES:
        add_spheres(s, def->spheres, to_world);
        break;
    case LR_QUAD:
        add_quad(s, def, to_world);
        break;
    case LR_BOX:
        add_bounds(s, lr_transform_bounds(to_world, (lr_bounds){def->box.min, def->box.max}));
        break;
    case LR_DISK:
        reach = reach_of(to_world, vec3_normalize(def->disk.normal));
        add_round(s, to_world, def->disk.center, def->disk.radius, reach);
        break;
    case LR_CYLINDER:
        reach = reach_of(to_world, vec3_normalize(vec3_sub(def->cylinder.to, def->cylinder.from)));
        add_round(s, to_world, def->cylinder.from, def->cylinder.radius, reach);
        add_round(s, to_world, def->cylinder.to, def->cylinder.radius, reach);
        break;
    case LR_MESH:
        if (!add_by_box(s, &def->mesh->bulk, to_world, 3 * def->mesh->def.triangle_count))
            add_bounds(s, lr_mesh_def_bounds(&def->mesh->def, to_world));
        break;
    case LR_GROUP:
        for (size_t i = 0; i < def->group.count; i++)
            add_object(s, def->group.members[i], to_world);
        break;
    case LR_INSTANCE:
        add_object(s, def->instance, to_world);
        break;
    default:
        break;
    }
}

static lr_transform composed(survey *s, const lr_transform *outer, const lr_transform *inner)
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
static void add_sweep(survey *s, const lr_object_def *def, const lr_transform *outer)
{
    const lr_transform identity = lr_identity();
    const lr_transform *from = def->transform ? def->transform : &identity, *to = def->transform2;
    survey local = {bounds_empty(), s->budget, s->overflowed};
    add_contents(&local, def, &identity);
    survey swept = {bounds_empty(), local.budget, local.overflowed};
    double angle = lr_transform_turn(from, to);
    int steps = 1;
    if (angle > 1e-9)
        steps = spend(&swept, (size_t)SWEEP_STEPS * POINTS_PER_SWEEP_STEP) ? SWEEP_STEPS : 2;
    for (int step = 0; step <= steps && !bounds_is_empty(local.bounds); step++) {
        lr_transform pose = lr_transform_blend(from, to, (double)step / steps);
        lr_transform to_world = composed(&swept, outer, &pose);
        if (def->kind == LR_GROUP || def->kind == LR_INSTANCE)
            add_bounds(&swept, lr_transform_bounds(&to_world, local.bounds));
        else
            add_contents(&swept, def, &to_world);
    }
    if (steps > 1 && !bounds_is_empty(local.bounds)) {
        /* Between samples a point leaves the chord by at most an eighth of its acceleration,
         * which comes from turning, and from stretching while it turns. */
        double radius = fmax(radius_under(from, local.bounds), radius_under(to, local.bounds));
        double bulge = radius * angle * (angle + 4) / (8.0 * steps * steps);
        lr_vec3 margin = vec3_scale(reach_of(outer, vec3_splat(0)), bulge);
        swept.bounds.min = vec3_sub(swept.bounds.min, margin);
        swept.bounds.max = vec3_add(swept.bounds.max, margin);
    }
    add_bounds(&swept, s->bounds);
    *s = swept;
}

static void add_object(survey *s, const lr_object *object, const lr_transform *outer)
{
    const lr_object_def *def = lr_object_definition(object);
    if (def->backdrop)
        return;
    if (def->transform2) {
        add_sweep(s, def, outer);
    } else if (def->transform) {
        lr_transform to_world = composed(s, outer, def->transform);
        add_contents(s, def, &to_world);
    } else {
        add_contents(s, def, outer);
    }
}

static bool conclude(const survey *s, lr_bounds *bounds, lr_error *error)
{
    bool finite = vec3_is_finite(s->bounds.min) && vec3_is_finite(s->bounds.max);
    if (s->overflowed || (!finite && !bounds_is_empty(s->bounds)))
        return lr_fail(error, LR_ERROR_LIMIT, "nested transforms make the bounds overflow");
    *bounds = s->bounds;
    return true;
}

bool lr_object_bounds(const lr_object *object, lr_bounds *bounds, lr_error *error)
{
    const lr_transform identity = lr_identity();
    survey s = {.bounds = bounds_empty(), .budget = POINT_BUDGET};
    add_object(&s, object, &identity);
    return conclude(&s, bounds, error);
}

bool lr_scene_bounds(const lr_scene *scene, lr_bounds *bounds, lr_error *error)
{
    size_t placements;
    if (!lr_scene_measure(scene, &placements, error))
        return false;
    const lr_transform identity = lr_identity();
    survey s = {.bounds = bounds_empty(), .budget = POINT_BUDGET};
    for (size_t i = 0; i < lr_scene_count(scene); i++)
        add_object(&s, lr_scene_object(scene, i), &identity);
    return conclude(&s, bounds, error);
}
