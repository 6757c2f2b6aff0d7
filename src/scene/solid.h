/* A union, intersection or difference, frozen with all that is inside it as one flat tree. */
#ifndef LR_SCENE_SOLID_H
#define LR_SCENE_SOLID_H

#include "scene/nesting.h"
#include "scene/objects/class.h"

/* A shape, or an operation on the nodes below it. An instance is a union of one. */
typedef struct {
    lr_object_kind kind;
    uint32_t parent, end; /* its descendants follow it, up to `end` */
    bool is_subtracted;   /* from its parent */
    bool is_cavity;       /* subtracted an odd number of times, so its faces turn inward */
    /* Both as the shutter opens and as it shuts. The root's own transform is left out. */
    lr_transform transform[2], form[2];
    /* Shapes only. A sphere's unit shape has radius 1, and a box's is the unit cube. */
    lr_unit_shape unit;
    lr_implicit *implicit;
    uint32_t material; /* in the solid's list */
} lr_solid_node;

typedef struct {
    lr_bulk bulk; /* its key leaves out which materials those in the list are */
    LR_ARRAY(lr_solid_node) nodes;
    /* Each once. They are borrowed from the objects, so only for whoever made the solid to read. */
    LR_ARRAY(const lr_material *) materials;
} lr_solid;

static inline bool lr_is_solid(lr_object_kind kind)
{
    return kind == LR_UNION || kind == LR_INTERSECTION || kind == LR_DIFFERENCE;
}

static inline bool lr_is_operation(const lr_solid_node *node)
{
    return lr_is_solid(node->kind) || node->kind == LR_INSTANCE;
}

/* Whether an object can be shapes[index] of a solid. */
bool lr_check_operand(const lr_object *object, size_t index, lr_error *error);
/* `from` already includes the solid's own material. */
lr_solid *lr_solid_freeze(const lr_object_def *def, lr_inherited from, lr_error *error);

/* One solid at moments spread evenly over the shutter. All have the same tree. */
typedef struct {
    const lr_solid *at[LR_MAX_POSES];
    int count;
} lr_solid_poses;

/* The straight pieces that follow a shape's motion within the solid; 0 if it has none. */
int lr_solid_segments(const lr_solid_poses *poses, uint32_t node);
/* From a shape's unit shape to the solid's space, at a time from 0 to 1. */
lr_transform lr_solid_placement(const lr_solid_poses *poses, uint32_t node, double time);

#endif
