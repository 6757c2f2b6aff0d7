/* What each kind of object is, stated once in its own file. */
#ifndef LR_SCENE_OBJECTS_CLASS_H
#define LR_SCENE_OBJECTS_CLASS_H

#include "base/transform.h"
#include "scene/bounds.h"
#include "scene/bulk.h"
#include "scene/check.h"
#include "scene/description.h"
#include "scene/kinds.h"

typedef enum { LR_ROLE_SHAPE, LR_ROLE_CONTAINER, LR_ROLE_LIGHT } lr_object_role;

enum { LR_SHAPE_PARAMETERS = 4 };

/* Fog is drawn this much smaller than its shape. People give fog and glass the same sphere, or
 * stand a box of smoke on the floor, and a ray would see only one of two coincident surfaces. */
#define LR_FOG_SCALE (1 - 2e-4)

/* A shape of one primitive, before its form places it. */
typedef struct {
    lr_bounds bounds;
    bool is_endless;
    float parameters[LR_SHAPE_PARAMETERS]; /* for the kernel, if the form does not say all */
} lr_unit_shape;

/* Any function but `check` may be NULL. */
typedef struct {
    lr_object_role role;
    void (*set_defaults)(lr_object_def *def);
    bool (*check)(const lr_object_def *def, lr_error *error);
    /* Grows the bounds by the shape. `to_world` includes the object's own transform. */
    void (*bound)(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world);
    /* Takes the unit shape, or a light at the origin that shines along y, to the object's space.
     * Keys hash it, so for a released kind it must not change. */
    lr_transform (*form)(const lr_object_def *def);
    /* The fields that the form and the bulk leave out. */
    void (*describe)(lr_description *description, const lr_object_def *def);
    /* Geometry that the object shares with others, and holds a reference to. */
    lr_bulk *(*bulk)(const lr_object_def *def);
    /* The objects inside it. The list lies in `def`, or is one that `def` points to. */
    lr_object *const *(*members)(const lr_object_def *def, size_t *count);
    lr_unit_shape (*unit_shape)(const lr_object_def *def);
    /* The placed unit shape's area as seen from a typical direction. Without it, and the kernel's
     * `sample`, the shape's glow is sampled as world/enclosures.h says, or not at all. */
    double (*visible_area)(const lr_transform *to_world);
} lr_object_class;

#define X(KIND, name, placement) extern const lr_object_class lr_##name##_class;
LR_OBJECT_KINDS(X) // NOLINT(readability-redundant-declaration): the solids share a class
#undef X

/* NULL for a value that is no kind. */
static inline const lr_object_class *lr_class_of(lr_object_kind kind)
{
    switch (kind) {
#define X(KIND, name, placement)                                                                   \
    case LR_##KIND:                                                                                \
        return &lr_##name##_class;
        LR_OBJECT_KINDS(X) // NOLINT(bugprone-branch-clone): each returns its own class
#undef X
    }
    return NULL;
}

/* The two ends of an axis. */
bool lr_check_ends(lr_vec3 from, lr_vec3 to, lr_error *error);
/* All but nesting, which depends on the other objects. */
bool lr_object_def_check(const lr_object_def *def, lr_error *error);
void lr_describe_object(lr_description *description, const lr_object_def *def);

/* The form of a shape that is round about y. */
static inline lr_transform lr_round_form(lr_vec3 axis, lr_vec3 origin, double radius, double height)
{
    lr_transform placed = lr_transform_with_up(vec3_normalize(axis), origin);
    lr_transform sized = lr_scale((lr_vec3){radius, height, radius});
    return lr_compose(&placed, &sized);
}

/* The area of the image of the unit square in y = 0. */
static inline double lr_base_area(const lr_transform *to_world)
{
    return vec3_length(
        vec3_cross(lr_transform_column(to_world, 0), lr_transform_column(to_world, 2)));
}

#endif
