/* A set of round-ended rods. */
#include "scene/capsules.h"

#include "scene/objects/class.h"

#include <string.h>

lr_capsules_def lr_capsules_defaults(void)
{
    return (lr_capsules_def){.from_stride = 3, .to_stride = 3, .radius_stride = 1};
}

const lr_capsules_def *lr_capsules_definition(const lr_capsules *capsules)
{
    return &capsules->def;
}

static bool check_definition(const lr_capsules_def *def, lr_error *error)
{
    size_t count = def->count;
    if (!lr_check_count("from", def->from, count, error) ||
        !lr_check_count("to", def->to, count, error) ||
        !lr_check_count("radii", def->radii, count, error))
        return false;
    bool has_radii = def->radius_stride
                         ? lr_check_floats("radii", def->radii, count, 1, def->radius_stride,
                                           LR_MIN_MAGNITUDE, error)
                         : lr_check_positive("radii", def->radii[0], error);
    return has_radii &&
           lr_check_floats("from", def->from, count, 3, def->from_stride, -INFINITY, error) &&
           lr_check_floats("to", def->to, count, 3, def->to_stride, -INFINITY, error) &&
           (!def->colors || lr_check_floats("colors", def->colors, count, 3, 3, 0, error));
}

static void clear_capsules(void *self)
{
    lr_capsules *capsules = self;
    lr_bulk_release_trees(&capsules->bulk);
    free((void *)capsules->def.from);
    free((void *)capsules->def.colors);
}

/* Interleaves the ends and radii, and gives the bounds of all. */
static lr_bounds fill_rows(float *rows, const lr_capsules_def *def)
{
    lr_bounds bounds = bounds_empty();
    for (size_t i = 0; i < def->count; i++) {
        float *row = rows + LR_CAPSULE_ROW * i;
        memcpy(row, def->from + i * def->from_stride, 3 * sizeof *row);
        memcpy(row + 3, def->to + i * def->to_stride, 3 * sizeof *row);
        row[6] = def->radii[i * def->radius_stride];
        for (const float *end = row; end < row + 6; end += 3)
            bounds = bounds_union(bounds, bounds_around(vec3_from_floats(end), vec3_splat(row[6])));
    }
    return bounds;
}

lr_capsules *lr_capsules_create(const lr_capsules_def *def, lr_error *error)
{
    lr_capsules *self =
        check_definition(def, error) ? lr_handle_create(sizeof *self, clear_capsules, error) : NULL;
    if (!self)
        return NULL;
    size_t count = def->count;
    float *rows = lr_bulk_array(LR_CAPSULE_ROW * count, error);
    bool ok = rows != NULL;
    self->def = (lr_capsules_def){.count = count,
                                  .from = rows,
                                  .from_stride = LR_CAPSULE_ROW,
                                  .to_stride = LR_CAPSULE_ROW,
                                  .radius_stride = LR_CAPSULE_ROW};
    self->def.colors = lr_bulk_copy(def->colors, 3 * count, &ok, error);
    if (!rows || !ok) {
        lr_release(self);
        return NULL;
    }
    self->def.to = rows + 3;
    self->def.radii = rows + 6;
    self->bulk.bounds = fill_rows(rows, def);
    lr_bulk_add_key(&self->bulk, rows, LR_CAPSULE_ROW * count);
    lr_bulk_add_key(&self->bulk, def->colors, 3 * count);
    return self;
}

/* ---- The object ---- */

static bool check(const lr_object_def *def, lr_error *error)
{
    return def->capsules || lr_refuse(error, "capsules is missing");
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    const lr_capsules_def *set = &def->capsules->def;
    if (lr_bound_by_box(bounder, &def->capsules->bulk, to_world, 2 * set->count))
        return;
    lr_vec3 extent = lr_round_extent(to_world, vec3_splat(0));
    for (size_t i = 0; i < set->count; i++) {
        const float *row = set->from + i * LR_CAPSULE_ROW;
        lr_bound_round(bounder, to_world, vec3_from_floats(row), row[6], extent);
        lr_bound_round(bounder, to_world, vec3_from_floats(row + 3), row[6], extent);
    }
}

static lr_bulk *bulk(const lr_object_def *def)
{
    return (lr_bulk *)def->capsules;
}

const lr_object_class lr_capsules_class = {
    .role = LR_ROLE_SHAPE,
    .check = check,
    .bound = bound,
    .bulk = bulk,
};
