/* Turning a frozen solid into the kernel's program. */
#include "scene/solid_bounds.h"
#include "world/geometry.h"
#include "world/shapes.h"
#include "world/solid_program.h"

/* A union of more operands is split by place, so that rays pass over most of them. */
enum { UNION_WIDTH = 4 };

/* An operand, and its place along the axis by which a union is being split. */
typedef struct {
    uint32_t node;
    double place;
} operand;

typedef struct {
    lr_builder *builder;
    lr_solid_poses poses;
    const lr_solid_node *nodes;
    lr_bounds *boxes;  /* by node */
    uint32_t *numbers; /* by node: its part */
    operand *operands; /* a stack, with room for all nodes */
    lr_vec3 center;
    double size, margin;
    lr_solid_program *program;
    lr_solid_step *steps;
    uint32_t step_count;
} compiler;

/* ---- Steps ---- */

static uint32_t open_step(compiler *self, lr_bounds box, bool is_union, bool is_negated)
{
    lr_solid_step *step = &self->steps[self->step_count++];
    *step = (lr_solid_step){self->step_count, LR_NO_INDEX, is_union, is_negated,
                            .has_box = bounds_is_finite(box)};
    if (step->has_box) {
        lr_vec3 min = vec3_sub(box.min, self->center), max = vec3_sub(box.max, self->center);
        lr_vec3 margin =
            vec3_splat(self->margin + 1e-6 * fmax(vec3_max_abs(min), vec3_max_abs(max)));
        vec3_to_floats(vec3_sub(min, margin), step->min);
        vec3_to_floats(vec3_add(max, margin), step->max);
    }
    return self->step_count - 1;
}

static int compare_places(const void *a, const void *b)
{
    const operand *x = a, *y = b;
    return x->place != y->place ? (x->place > y->place) - (x->place < y->place)
                                : (x->node > y->node) - (x->node < y->node);
}

static void sort_by_place(const compiler *self, operand *list, size_t count)
{
    lr_bounds centers = bounds_empty();
    for (size_t i = 0; i < count; i++)
        if (bounds_is_finite(self->boxes[list[i].node]))
            centers = bounds_with_point(centers, bounds_center(self->boxes[list[i].node]));
    lr_vec3 size = vec3_sub(centers.max, centers.min);
    bool by_x = size.x >= fmax(size.y, size.z), by_y = !by_x && size.y >= size.z;
    for (size_t i = 0; i < count; i++) {
        lr_bounds box = self->boxes[list[i].node];
        list[i].place = bounds_is_finite(box)
                            ? vec3_dot(bounds_center(box), (lr_vec3){by_x, by_y, !by_x && !by_y})
                            : INFINITY;
    }
    qsort(list, count, sizeof *list, compare_places);
}

static void add_node(compiler *self, uint32_t index, bool is_negated);

static void add_union(compiler *self, operand *list, size_t count, bool is_negated)
{
    if (count == 1) {
        add_node(self, list->node, is_negated);
        return;
    }
    lr_bounds box = bounds_empty();
    for (size_t i = 0; i < count; i++)
        box = bounds_union(box, self->boxes[list[i].node]);
    uint32_t step = open_step(self, box, true, is_negated);
    if (count > UNION_WIDTH) {
        sort_by_place(self, list, count);
        add_union(self, list, count / 2, false);
        add_union(self, list + count / 2, count - count / 2, false);
    } else {
        for (size_t i = 0; i < count; i++)
            add_node(self, list[i].node, false);
    }
    self->steps[step].end = self->step_count;
}

/* Adds the union of the operands from `first` up to `end`. */
static void add_operands(compiler *self, uint32_t first, uint32_t end, bool is_negated)
{
    operand *list = self->operands;
    for (uint32_t i = first; i < end; i = self->nodes[i].end)
        self->operands++->node = i;
    if (self->operands > list)
        add_union(self, list, (size_t)(self->operands - list), is_negated);
    self->operands = list;
}

static void add_node(compiler *self, uint32_t index, bool is_negated)
{
    const lr_solid_node *node = &self->nodes[index];
    if (node->kind == LR_UNION || node->kind == LR_INSTANCE) {
        add_operands(self, index + 1, node->end, is_negated);
        return;
    }
    uint32_t step = open_step(self, self->boxes[index], false, is_negated), next = index + 1;
    if (!lr_is_operation(node))
        self->steps[step].part = self->numbers[index];
    for (; next < node->end && !self->nodes[next].is_subtracted; next = self->nodes[next].end)
        add_node(self, next, false);
    add_operands(self, next, node->end, true);
    self->steps[step].end = self->step_count;
}

/* ---- Parts ---- */

static lr_geometry unit_geometry(const lr_solid_node *node)
{
    static const float ball[4] = {0, 0, 0, 1}, cube[LR_BOX_ROW + LR_ROW_SLACK] = {0, 0, 0, 1, 1, 1};
    static const lr_geometry_kind kinds[] = {[LR_SPHERE] = LR_GEOMETRY_SPHERES,
                                             [LR_BOX] = LR_GEOMETRY_BOXES,
                                             [LR_IMPLICIT] = LR_GEOMETRY_IMPLICIT,
#define X(KIND, name, placement) [LR_##KIND] = LR_GEOMETRY_##KIND,
                                             LR_UNIT_SHAPES(X)
#undef X
    };
    lr_geometry unit = {.kind = kinds[node->kind],
                        .count = 1,
                        .spheres = ball,
                        .rows = cube,
                        .row_size = LR_BOX_ROW,
                        .data = node->implicit};
    for (int i = 0; i < LR_SHAPE_PARAMETERS; i++)
        unit.parameters[i] = node->unit.parameters[i];
    return unit;
}

static lr_matrix inverse_transpose_of(const lr_transform *placed)
{
    lr_vec3 x = lr_transform_column(placed, 0), y = lr_transform_column(placed, 1),
            z = lr_transform_column(placed, 2);
    double scale = 1 / lr_transform_determinant(placed);
    lr_transform inverse_t = lr_transform_from_columns(
        vec3_scale(vec3_cross(y, z), scale), vec3_scale(vec3_cross(z, x), scale),
        vec3_scale(vec3_cross(x, y), scale), lr_transform_column(placed, 3));
    return lr_matrix_of(&inverse_t);
}

/* Raises `magnitude` to that of the numbers that place the part. */
static bool place_part(compiler *self, uint32_t index, lr_solid_part *part, double *magnitude)
{
    const lr_solid_node *node = &self->nodes[index];
    int segments = lr_solid_segments(&self->poses, index);
    lr_matrix *positions = lr_builder_alloc(self->builder, (size_t)segments + 1, sizeof *positions);
    if (!positions)
        return false;
    *part = (lr_solid_part){unit_geometry(node), node->is_cavity, positions, (uint32_t)segments,
                            .bounds = bounds_overlap(self->boxes[index], self->boxes[0])};
    self->builder->world->moves |= segments > 0;
    self->program->has_implicit |= node->implicit != NULL;
    lr_transform recenter = lr_translate(vec3_scale(self->center, -1));
    for (int i = 0; i <= segments; i++) {
        lr_transform placed = lr_solid_placement(&self->poses, index, i ? (double)i / segments : 0);
        placed = lr_compose(&recenter, &placed);
        if (!lr_check_fits(self->builder, &placed))
            return false;
        positions[i] = lr_matrix_of(&placed);
        if (i == 0)
            part->inverse_t = inverse_transpose_of(&placed);
        bool has_size = !node->unit.is_endless && !bounds_is_empty(node->unit.bounds);
        lr_bounds box = lr_transform_bounds(&placed, has_size ? node->unit.bounds : (lr_bounds){0});
        *magnitude = fmax(*magnitude, fmax(vec3_max_abs(box.min), vec3_max_abs(box.max)));
    }
    return true;
}

static bool add_parts(compiler *self, lr_geometry *geometry)
{
    uint32_t node_count = self->nodes->end;
    for (uint32_t i = 0; i < node_count; i++)
        if (!lr_is_operation(&self->nodes[i]))
            self->numbers[i] = (uint32_t)geometry->count++;
    lr_solid_part *parts = lr_builder_alloc(self->builder, geometry->count, sizeof *parts);
    uint32_t *materials =
        parts ? lr_builder_alloc(self->builder, geometry->count, sizeof *materials) : NULL;
    if (!materials)
        return false;
    double magnitude = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        if (lr_is_operation(&self->nodes[i]))
            continue;
        materials[self->numbers[i]] = self->nodes[i].material;
        if (!place_part(self, i, &parts[self->numbers[i]], &magnitude))
            return false;
    }
    geometry->materials = materials;
    self->program->parts = parts;
    /* Rounding goes with the largest part, but a huge cutter must not blur a small solid. */
    self->program->error = (float)fmin(0x1p-21 * magnitude, 0x1p-14 * self->size);
    self->program->tolerance = (float)fmax(0x1p-16 * self->size, 4 * self->program->error);
    self->margin = 4 * self->program->tolerance;
    return true;
}

/* ---- The geometry ---- */

/* Where the solid's detail is. For an endless one, that is round its finite parts. */
static lr_bounds detail_bounds(const compiler *self)
{
    if (bounds_is_finite(self->boxes[0]))
        return self->boxes[0];
    lr_bounds box = bounds_empty();
    for (uint32_t i = 0; i < self->nodes->end; i++)
        if (bounds_is_finite(self->boxes[i]))
            box = bounds_union(box, self->boxes[i]);
    return bounds_is_empty(box) ? (lr_bounds){0} : box;
}

static bool compile(compiler *self, uint32_t *index)
{
    lr_bounds detail = detail_bounds(self);
    vec3_to_floats(bounds_center(detail), self->program->center);
    self->center = vec3_from_floats(self->program->center);
    self->size = vec3_max_abs(vec3_sub(detail.max, detail.min));
    lr_geometry geometry = {.kind = LR_GEOMETRY_SOLID, .data = self->program};
    if (!add_parts(self, &geometry))
        return false;
    add_node(self, 0, false);
    self->program->steps = self->steps;
    geometry.bounds = (lr_bounds){vec3_sub(detail.min, vec3_splat(self->margin)),
                                  vec3_add(detail.max, vec3_splat(self->margin))};
    geometry.is_tested_first =
        !bounds_is_finite(self->boxes[0]) && !bounds_is_empty(self->boxes[0]);
    return lr_add_geometry(self->builder, geometry, NULL, index);
}

static lr_solid_poses poses_of(const lr_shot *shot, uint32_t item)
{
    lr_solid_poses poses = {.count = shot->pose_count};
    for (int i = 0; i < poses.count; i++) {
        const lr_pose *pose = &shot->poses[i];
        poses.at[i] = (const lr_solid *)pose->bulks.items[pose->items.items[item].bulk];
    }
    return poses;
}

static bool has_same_tree(const lr_solid *a, const lr_solid *b)
{
    bool same = a->nodes.count == b->nodes.count;
    for (size_t i = 0; same && i < a->nodes.count; i++)
        same = a->nodes.items[i].kind == b->nodes.items[i].kind &&
               a->nodes.items[i].end == b->nodes.items[i].end;
    return same;
}

static bool make_solid(lr_builder *builder, uint32_t item, uint32_t *index)
{
    compiler self = {.builder = builder, .poses = poses_of(builder->shot, item)};
    lr_error *error = builder->error;
    for (int i = 1; i < self.poses.count; i++)
        if (!has_same_tree(self.poses.at[0], self.poses.at[i]))
            return lr_refuse(error,
                             "a solid's shapes must stay the same kinds while the shutter is open");
    self.nodes = self.poses.at[0]->nodes.items;
    size_t count = self.nodes->end;
    lr_transform identity = lr_identity();
    operand *operands = lr_alloc(count, sizeof *operands, error);
    self.operands = operands;
    bool made = operands && (self.boxes = lr_solid_bounds(&self.poses, &identity, error)) &&
                (self.numbers = lr_alloc(count, sizeof *self.numbers, error)) &&
                (self.steps = lr_builder_alloc(builder, 2 * count, sizeof *self.steps)) &&
                (self.program = lr_builder_alloc(builder, 1, sizeof *self.program)) &&
                compile(&self, index);
    free(operands);
    free(self.boxes);
    free(self.numbers);
    return made;
}

bool lr_place_solid(lr_builder *self, uint32_t item)
{
    lr_solid_poses poses = poses_of(self->shot, item);
    lr_key key = {0};
    for (int i = 0; i < poses.count; i++)
        lr_key_add_value(&key, poses.at[i]->bulk.key);
    return lr_place_shared(self, item, key.low, make_solid);
}
