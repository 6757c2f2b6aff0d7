/* An intersection's box is the overlap of its operands' boxes, cut down by its planes. So a prism
 * or a gem made of planes alone has bounds too. */
#include "scene/solid_bounds.h"

#include <string.h>

/* Planes past this many are left out, which only makes the box looser. */
enum { MAX_PLANES = 256, MAX_CORNERS = MAX_PLANES + 16 };

static const lr_bounds EVERYWHERE = {{-INFINITY, -INFINITY, -INFINITY},
                                     {INFINITY, INFINITY, INFINITY}};

/* The points whose product with the unit normal is at most the offset. */
typedef struct {
    lr_vec3 normal;
    double offset;
} half_space;

typedef struct {
    half_space items[MAX_PLANES + 6];
    size_t count;
} half_spaces;

typedef struct {
    lr_vec3 corners[MAX_CORNERS];
    size_t count;
} polygon;

static void clip_polygon(polygon *face, half_space by, double slack)
{
    lr_vec3 kept[MAX_CORNERS];
    size_t count = 0;
    for (size_t i = 0; i < face->count && count + 2 <= MAX_CORNERS; i++) {
        lr_vec3 from = face->corners[i], to = face->corners[(i + 1) % face->count];
        double a = vec3_dot(from, by.normal) - by.offset - slack;
        double b = vec3_dot(to, by.normal) - by.offset - slack;
        if (a <= 0)
            kept[count++] = from;
        if ((a <= 0) != (b <= 0))
            kept[count++] = vec3_lerp(from, to, a / (a - b));
    }
    memcpy(face->corners, kept, count * sizeof *kept);
    face->count = count;
}

/* The bounds of the polyhedron's faces, each cut from a square `size` each way from `middle`. */
static lr_bounds polyhedron_bounds(const half_spaces *planes, lr_vec3 middle, double size)
{
    lr_bounds bounds = bounds_empty();
    for (size_t i = 0; i < planes->count; i++) {
        half_space own = planes->items[i];
        double gap = own.offset - vec3_dot(middle, own.normal);
        lr_transform plane =
            lr_round_form(own.normal, vec3_add(middle, vec3_scale(own.normal, gap)), size, 1);
        polygon face = {{{1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}}, 4};
        for (size_t j = 0; j < face.count; j++)
            face.corners[j] = lr_transform_point(&plane, face.corners[j]);
        for (size_t j = 0; j < planes->count && face.count; j++)
            if (j != i)
                clip_polygon(&face, planes->items[j], 1e-15 * (size + vec3_max_abs(middle)));
        for (size_t j = 0; j < face.count; j++)
            bounds = bounds_with_point(bounds, face.corners[j]);
    }
    return bounds;
}

static lr_vec3 infinite_past(lr_vec3 a, double limit)
{
    return (lr_vec3){fabs(a.x) > limit ? a.x * INFINITY : a.x,
                     fabs(a.y) > limit ? a.y * INFINITY : a.y,
                     fabs(a.z) > limit ? a.z * INFINITY : a.z};
}

static lr_bounds clip_box(lr_bounds box, half_spaces *planes)
{
    /* What reaches this far past all the planes counts as endless. */
    double reach = 1;
    for (size_t i = 0; i < planes->count; i++)
        reach = fmax(reach, fabs(planes->items[i].offset));
    reach *= 1e6;
    bool is_finite = bounds_is_finite(box);
    lr_bounds start =
        is_finite ? box : bounds_overlap(box, bounds_around(vec3_splat(0), vec3_splat(reach)));
    if (bounds_is_empty(start))
        return box;
    for (int axis = 0; axis < 3; axis++) {
        lr_vec3 up = {axis == 0, axis == 1, axis == 2};
        planes->items[planes->count++] = (half_space){up, vec3_dot(up, start.max)};
        planes->items[planes->count++] = (half_space){vec3_scale(up, -1), -vec3_dot(up, start.min)};
    }
    lr_bounds cut = polyhedron_bounds(planes, bounds_center(start),
                                      vec3_length(vec3_sub(start.max, start.min)));
    if (!is_finite && !bounds_is_empty(cut))
        cut = (lr_bounds){infinite_past(cut.min, reach / 2), infinite_past(cut.max, reach / 2)};
    /* One endless direction makes the others unsure, as a slope may be gentle. */
    return is_finite || bounds_is_finite(cut) || bounds_is_empty(cut) ? bounds_overlap(box, cut)
                                                                      : box;
}

typedef struct {
    const lr_solid_poses *poses;
    const lr_solid_node *nodes;
    const lr_transform *outer;
} measure;

static lr_transform placement_at(const measure *self, uint32_t node, double time)
{
    lr_transform inner = lr_solid_placement(self->poses, node, time);
    return lr_compose(self->outer, &inner);
}

/* Lists the planes that stand still and that all of a node lies behind, or in front of. */
static void list_planes(const measure *self, uint32_t index, bool is_outside, half_spaces *planes)
{
    const lr_solid_node *node = &self->nodes[index];
    if (node->kind == LR_PLANE && planes->count < MAX_PLANES &&
        !lr_solid_segments(self->poses, index)) {
        lr_transform placed = placement_at(self, index, 0);
        lr_vec3 normal = vec3_normalize(
            vec3_cross(lr_transform_column(&placed, 2), lr_transform_column(&placed, 0)));
        if ((vec3_dot(normal, lr_transform_column(&placed, 1)) < 0) != is_outside)
            normal = vec3_scale(normal, -1);
        planes->items[planes->count++] =
            (half_space){normal, vec3_dot(normal, lr_transform_column(&placed, 3))};
    }
    /* To be outside a union is to be outside each of its operands. */
    if (node->kind != LR_INSTANCE && (node->kind == LR_UNION) != is_outside)
        return;
    for (uint32_t i = index + 1; i < node->end; i = self->nodes[i].end)
        list_planes(self, i, is_outside != self->nodes[i].is_subtracted, planes);
}

static lr_bounds shape_bounds(const measure *self, uint32_t index)
{
    const lr_solid_node *node = &self->nodes[index];
    if (node->unit.is_endless)
        return EVERYWHERE;
    lr_bounder bounder = {.bounds = bounds_empty()};
    int segments = lr_solid_segments(self->poses, index);
    for (int i = 0; i <= segments && !bounds_is_empty(node->unit.bounds); i++) {
        lr_transform placed = placement_at(self, index, i ? (double)i / segments : 0);
        if (node->kind == LR_SPHERE)
            lr_bound_round(&bounder, &placed, vec3_splat(0), 1,
                           lr_round_extent(&placed, vec3_splat(0)));
        else
            lr_bound_box(&bounder, lr_transform_bounds(&placed, node->unit.bounds));
    }
    return bounder.bounds;
}

static lr_bounds operation_bounds(const measure *self, uint32_t index, const lr_bounds *boxes)
{
    const lr_solid_node *node = &self->nodes[index];
    lr_bounds box = boxes[index + 1];
    for (uint32_t i = index + 1; i < node->end; i = self->nodes[i].end) {
        if (node->kind == LR_UNION)
            box = bounds_union(box, boxes[i]);
        else if (!self->nodes[i].is_subtracted)
            box = bounds_overlap(box, boxes[i]);
    }
    half_spaces planes;
    planes.count = 0;
    list_planes(self, index, false, &planes);
    return planes.count && !bounds_is_empty(box) ? clip_box(box, &planes) : box;
}

lr_bounds *lr_solid_bounds(const lr_solid_poses *poses, const lr_transform *outer, lr_error *error)
{
    measure self = {poses, poses->at[0]->nodes.items, outer};
    uint32_t count = (uint32_t)poses->at[0]->nodes.count;
    lr_bounds *boxes = lr_alloc(count, sizeof *boxes, error);
    for (uint32_t i = count; boxes && i-- > 0;)
        boxes[i] = lr_is_operation(&self.nodes[i]) ? operation_bounds(&self, i, boxes)
                                                   : shape_bounds(&self, i);
    return boxes;
}
