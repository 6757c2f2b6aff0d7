#include "world/instances.h"

#include "base/transform.h"
#include "world/geometry.h"
#include "world/tree.h"

/* A unit shape this many times longer than it is wide is a strand, which the tree may cut up. */
static const double SLENDER = 4;

static bool bound_instance(lr_builder *self, const lr_instance *instance, lr_bounds *bounds)
{
    const lr_world *world = self->world;
    lr_bounds local = world->geometries.items[instance->geometry].bounds;
    *bounds = bounds_empty();
    for (uint32_t i = 0; i <= instance->track.segments; i++) {
        lr_transform to_world = lr_transform_of(&world->matrices.items[instance->track.first + i]);
        lr_bounds placed = lr_transform_bounds(&to_world, local);
        lr_transform corners =
            lr_transform_from_columns(placed.min, placed.max, placed.min, placed.max);
        if (!lr_check_fits(self, &corners))
            return false;
        *bounds = bounds_union(*bounds, placed);
    }
    return lr_builder_goes_on(self);
}

static bool strand_hull(const void *context, uint32_t id, lr_hull *hull)
{
    const lr_world *world = context;
    const lr_instance *instance = &world->instances.items[id];
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    if (instance->track.segments || geometry->count > 12 || !geometry->count)
        return false;
    lr_transform to_world = lr_transform_of(&world->matrices.items[instance->track.first]);
    lr_vec3 half = vec3_scale(vec3_sub(geometry->bounds.max, geometry->bounds.min), 0.5);
    lr_vec3 sides[3] = {vec3_scale(lr_transform_column(&to_world, 0), half.x),
                        vec3_scale(lr_transform_column(&to_world, 1), half.y),
                        vec3_scale(lr_transform_column(&to_world, 2), half.z)};
    int longest = vec3_length(sides[0]) > vec3_length(sides[1]) ? 0 : 1;
    longest = vec3_length(sides[longest]) > vec3_length(sides[2]) ? longest : 2;
    lr_vec3 u = sides[(longest + 1) % 3], v = sides[(longest + 2) % 3];
    double radius = fmax(vec3_length(vec3_add(u, v)), vec3_length(vec3_sub(u, v)));
    lr_vec3 center = lr_transform_point(&to_world, bounds_center(geometry->bounds));
    vec3_to_floats(vec3_sub(center, sides[longest]), hull->corners[0]);
    vec3_to_floats(vec3_add(center, sides[longest]), hull->corners[1]);
    memcpy(hull->corners[2], hull->corners[1], sizeof hull->corners[2]);
    hull->radius =
        (float)(radius + FLT_EPSILON * (vec3_max_abs(center) + vec3_length(sides[longest])));
    return vec3_length(sides[longest]) > SLENDER * radius;
}

bool lr_add_instance_tree(lr_builder *self, uint32_t first, uint32_t end, lr_geometry *group)
{
    lr_world *world = self->world;
    lr_boxes boxes = {0};
    lr_bounds all = bounds_empty();
    bool listed = true;
    for (uint32_t i = first; listed && i < end; i++) {
        const lr_instance *instance = &world->instances.items[i];
        const lr_geometry *geometry = &world->geometries.items[instance->geometry];
        if (geometry->level && !geometry->tree)
            continue;
        lr_bounds bounds;
        listed = bound_instance(self, instance, &bounds);
        all = bounds_union(all, bounds);
        if (geometry->is_tested_first)
            listed = listed && lr_array_push(&world->always, i, self->error);
        else
            listed = listed && lr_array_push(&boxes, lr_box_from_bounds(bounds, i), self->error);
    }
    if (group)
        group->bounds = all;
    if (listed && boxes.count > (group ? 0 : 1)) {
        lr_tree *tree = lr_instance_tree(self, &boxes, (lr_hulls){world, strand_hull});
        *(group ? &group->tree : &world->tree) = tree;
        return tree != NULL;
    }
    listed =
        listed && (!boxes.count || lr_array_push(&world->always, boxes.items->id, self->error));
    free(boxes.items);
    return listed;
}
