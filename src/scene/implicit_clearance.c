/* Finding the cells of an implicit solid's box that its surface cannot cross. An octree is refined
 * level by level, and interval arithmetic rules out its nodes (Duff, 1992; Keeter, 2020). */
#include "base/interrupt.h"
#include "formula/program.h"
#include "scene/implicit.h"

#include <string.h>

enum { MAX_DEPTH = 6, BATCH = 256 };
/* A level is left out if it would take more instructions than this: about a tenth of a second. */
#define MAX_LEVEL_WORK 1e8

typedef struct {
    uint8_t place[3]; /* among the nodes of its level */
    uint8_t level;
} node;

typedef LR_ARRAY(node) node_list;

typedef struct {
    lr_implicit *implicit;
    node_list open, next, clear;
} octree;

static lr_bounds bounds_of(const lr_implicit *implicit, node at)
{
    lr_vec3 min = implicit->def.min, place = {at.place[0], at.place[1], at.place[2]};
    lr_vec3 size = vec3_scale(vec3_sub(implicit->def.max, min), 1.0 / (1 << at.level));
    lr_vec3 first = vec3_add(min, vec3_mul(place, size));
    return (lr_bounds){first, vec3_add(first, size)};
}

static void add_to_bounds(lr_implicit *implicit, node at)
{
    implicit->bulk.bounds = bounds_union(implicit->bulk.bounds, bounds_of(implicit, at));
}

typedef struct {
    float low[BATCH], high[BATCH], at_center[BATCH];
    uint32_t nan[BATCH];
    float radius;
} findings;

static void examine(const lr_implicit *implicit, const node *nodes, size_t count, findings *found)
{
    float low[3][BATCH], high[3][BATCH], center[3][BATCH], size[3], first[3];
    lr_bounds corner = bounds_of(implicit, (node){.level = nodes->level});
    vec3_to_floats(corner.min, first);
    vec3_to_floats(vec3_sub(corner.max, corner.min), size);
    /* Rays skip a little past the walls of a block. */
    float margin = 8 * implicit->precision;
    found->radius = (float)vec3_length(vec3_sub(corner.max, corner.min)) / 2 + 2 * margin;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < count; i++) {
            center[axis][i] = first[axis] + (nodes[i].place[axis] + 0.5F) * size[axis];
            low[axis][i] = center[axis][i] - (size[axis] / 2 + margin);
            high[axis][i] = center[axis][i] + (size[axis] / 2 + margin);
        }
    lr_intervals box[3] = {
        {low[0], high[0], NULL}, {low[1], high[1], NULL}, {low[2], high[2], NULL}};
    lr_formula_bound(implicit->def.formula, box,
                     &(lr_intervals){found->low, found->high, found->nan}, count);
    memset(found->at_center, 0, sizeof found->at_center);
    if (implicit->def.distance)
        lr_formula_evaluate(implicit->def.formula,
                            (const float *[]){center[0], center[1], center[2]},
                            (float *[]){found->at_center}, count);
}

/* Sorts the nodes into `clear` and `next`. */
static bool classify(octree *self, const node *nodes, size_t count, lr_error *error)
{
    if (!lr_keep_going(error) || !lr_array_reserve(&self->clear, count, error) ||
        !lr_array_reserve(&self->next, count, error))
        return false;
    findings found;
    examine(self->implicit, nodes, count, &found);
    for (size_t i = 0; i < count; i++) {
        bool inside = found.high[i] < 0 && found.nan[i] == LR_NAN_NOWHERE;
        bool outside = found.low[i] >= 0 || found.nan[i] == LR_NAN_EVERYWHERE ||
                       found.at_center[i] > found.radius;
        node_list *list = inside || outside ? &self->clear : &self->next;
        list->items[list->count++] = nodes[i];
        if (inside)
            add_to_bounds(self->implicit, nodes[i]);
    }
    return true;
}

static bool refine(octree *self, lr_error *error)
{
    node children[BATCH];
    size_t count = 0;
    for (size_t i = 0; i < self->open.count; i++) {
        const node *parent = &self->open.items[i];
        for (int child = 0; child < 8; child++, count++) {
            children[count].level = parent->level + 1;
            for (int axis = 0; axis < 3; axis++)
                children[count].place[axis] = 2 * parent->place[axis] + (child >> axis & 1);
        }
        if (count < BATCH && i + 1 < self->open.count)
            continue;
        if (!classify(self, children, count, error))
            return false;
        count = 0;
    }
    node_list used = {self->open.items, 0, self->open.capacity};
    self->open = self->next;
    self->next = used;
    return true;
}

static bool fill_cells(const octree *self, lr_clearance *clearance, lr_error *error)
{
    size_t side = (size_t)1 << clearance->depth;
    clearance->cells = lr_alloc(side * side * side + 3, 1, error);
    for (size_t i = 0; clearance->cells && i < self->clear.count; i++) {
        const node *at = &self->clear.items[i];
        int shift = clearance->depth - at->level;
        size_t width = (size_t)1 << shift;
        uint8_t *first =
            clearance->cells + ((at->place[2] * side + at->place[1]) * side + at->place[0]) * width;
        for (size_t z = 0; z < width; z++)
            for (size_t y = 0; y < width; y++)
                memset(first + (z * side + y) * side, shift + 1, width);
    }
    return clearance->cells != NULL;
}

/* In plain instructions; a pattern takes about as long as 30. */
static double cost_of(const lr_formula *formula)
{
    double cost = 0;
    for (size_t i = 0; i < formula->instruction_count; i++)
        cost += formula->instructions[i].operation.op >= LR_OP_NOISE ? 30 : 1;
    return cost;
}

bool lr_implicit_find_clearance(lr_implicit *implicit, lr_error *error)
{
    octree self = {.implicit = implicit};
    lr_clearance *clearance = &implicit->clearance;
    double cost = cost_of(implicit->def.formula);
    implicit->bulk.bounds = bounds_empty();
    bool ok = lr_array_push(&self.open, (node){0}, error);
    for (; ok && self.open.count && clearance->depth < MAX_DEPTH &&
           8 * cost * (double)self.open.count < MAX_LEVEL_WORK;
         clearance->depth++)
        ok = refine(&self, error);
    for (size_t i = 0; i < self.open.count; i++)
        add_to_bounds(implicit, self.open.items[i]);
    ok = ok && fill_cells(&self, clearance, error);
    free(self.open.items);
    free(self.next.items);
    free(self.clear.items);
    return ok;
}
