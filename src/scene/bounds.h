/* What shapes use to add themselves to bounds. */
#ifndef LR_SCENE_BOUNDS_H
#define LR_SCENE_BOUNDS_H

#include "base/transform.h"
#include "scene/bulk.h"

typedef struct {
    lr_bounds bounds;
    size_t budget; /* the points that may still be looked at one by one */
    bool overflowed;
    /* In a scene too large to walk, groups of at most this many placements count as their boxes. */
    size_t boxed_size;
    struct lr_group_boxes *boxes;
} lr_bounder;

static inline void lr_bound_box(lr_bounder *self, lr_bounds bounds)
{
    self->bounds = bounds_union(self->bounds, bounds);
}

static inline bool lr_bounder_spend(lr_bounder *self, size_t points)
{
    if (points > self->budget)
        return false;
    self->budget -= points;
    return true;
}

/* How far the image of a unit ball reaches along each axis. With a unit `normal`, the same for
 * the unit disk that faces it. */
static inline lr_vec3 lr_round_extent(const lr_transform *to_world, lr_vec3 normal)
{
    double reach[3];
    for (int axis = 0; axis < 3; axis++) {
        lr_vec3 row = {to_world->m[axis][0], to_world->m[axis][1], to_world->m[axis][2]};
        reach[axis] = vec3_length(vec3_sub(row, vec3_scale(normal, vec3_dot(row, normal))));
    }
    return (lr_vec3){reach[0], reach[1], reach[2]};
}

static inline void lr_bound_round(lr_bounder *self, const lr_transform *to_world, lr_vec3 center,
                                  double radius, lr_vec3 unit_extent)
{
    lr_bound_box(self, bounds_around(lr_transform_point(to_world, center),
                                     vec3_scale(unit_extent, fabs(radius))));
}

/* Whether each axis maps onto an axis, so that a box stays a box. */
static inline bool keeps_boxes(const lr_transform *t)
{
    for (int i = 0; i < 3; i++)
        if ((t->m[i][0] != 0) + (t->m[i][1] != 0) + (t->m[i][2] != 0) > 1)
            return false;
    return true;
}

/* Adds the geometry's own box, unless looking at its points is both useful and affordable. */
static inline bool lr_bound_by_box(lr_bounder *self, const lr_bulk *bulk,
                                   const lr_transform *to_world, size_t points)
{
    lr_bounds box = lr_transform_bounds(to_world, bulk->bounds);
    lr_bounds grown = bounds_union(self->bounds, box);
    bool inside =
        vec3_equal(grown.min, self->bounds.min) && vec3_equal(grown.max, self->bounds.max);
    if (!inside && !keeps_boxes(to_world) && lr_bounder_spend(self, points))
        return false;
    self->bounds = grown;
    return true;
}

#endif
