/* The solid where a formula is negative. */
#include "scene/implicit.h"

#include "formula/derive.h"
#include "scene/objects/class.h"

lr_implicit_def lr_implicit_defaults(void)
{
    return (lr_implicit_def){.min = {-1, -1, -1}, .max = {1, 1, 1}};
}

const lr_implicit_def *lr_implicit_definition(const lr_implicit *implicit)
{
    return &implicit->def;
}

static double magnitude_of(const lr_implicit_def *def)
{
    return fmax(vec3_max_abs(def->min), vec3_max_abs(def->max));
}

static bool check_definition(const lr_implicit_def *def, lr_error *error)
{
    if (!def->formula)
        return lr_refuse(error, "formula is missing");
    if (def->formula->output_count != 1 || def->formula->inputs & ~LR_USES_VECTOR(LR_INPUT_POINT))
        return lr_refuse(error, "formula must give one number, from the point alone");
    if (!lr_check_point("min", def->min, error) || !lr_check_point("max", def->max, error))
        return false;
    lr_vec3 min = def->min, max = def->max, size = vec3_sub(max, min);
    if (fmin(size.x, fmin(size.y, size.z)) < LR_MIN_MAGNITUDE)
        return lr_refuse(error,
                         "min must be below max along each axis, got {%g, %g, %g} and {%g, %g, %g}",
                         min.x, min.y, min.z, max.x, max.y, max.z);
    return magnitude_of(def) < 1e4 * vec3_max_abs(size) ||
           lr_refuse(error, "the box is too far from the origin, for its size, to work the formula "
                            "out in floats: write it around the origin, and give it a transform");
}

static void clear_implicit(void *self)
{
    lr_implicit *implicit = self;
    lr_release(implicit->def.formula);
    lr_release(implicit->slope);
    lr_release(implicit->gradient);
    lr_release(implicit->nearest_edge);
    free(implicit->clearance.cells);
}

lr_implicit *lr_implicit_create(const lr_implicit_def *def, lr_error *error)
{
    lr_implicit *self =
        check_definition(def, error) ? lr_handle_create(sizeof *self, clear_implicit, error) : NULL;
    if (!self)
        return NULL;
    self->def = *def;
    lr_retain(def->formula);
    self->precision = (float)(0x1p-21 * magnitude_of(def));
    self->bulk.key = def->formula->key;
    lr_key_add_value(&self->bulk.key, def->min);
    lr_key_add_value(&self->bulk.key, def->max);
    lr_key_add(&self->bulk.key, &(uint8_t){def->distance}, 1);
    if ((self->slope = lr_formula_slope(def->formula, error)) &&
        (self->gradient = lr_formula_gradient(def->formula, error)) &&
        (self->nearest_edge = lr_formula_nearest_edge(def->formula, error)) &&
        lr_implicit_find_clearance(self, error))
        return self;
    lr_release(self);
    return NULL;
}

/* ---- The object ---- */

static bool check(const lr_object_def *def, lr_error *error)
{
    return def->implicit || lr_refuse(error, "implicit is missing");
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_bounds box = {def->implicit->def.min, def->implicit->def.max};
    lr_bound_box(bounder, lr_transform_bounds(to_world, box));
}

static lr_bulk *bulk(const lr_object_def *def)
{
    return (lr_bulk *)def->implicit;
}

const lr_object_class lr_implicit_class = {
    .role = LR_ROLE_SHAPE,
    .check = check,
    .bound = bound,
    .bulk = bulk,
};
