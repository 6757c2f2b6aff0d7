#include "scene/bulk.h"
#include "scene/check.h"

#include <stdio.h>
#include <string.h>

enum { ROW = 4 };

lr_spheres_def lr_spheres_defaults(void)
{
    return (lr_spheres_def){.center_stride = 3, .radius_stride = 1};
}

static bool check_radii(const lr_spheres_def *def, lr_error *error)
{
    if (!def->radii)
        return lr_refuse(error, "radii is missing");
    if (def->radius_stride == 0)
        return lr_check_nonzero("radii", def->radii[0], error);
    for (size_t i = 0; i < def->count; i++) {
        double radius = def->radii[i * def->radius_stride];
        if (fabs(radius) >= LR_MIN_MAGNITUDE && fabs(radius) <= LR_MAX_MAGNITUDE)
            continue;
        char entry[32];
        snprintf(entry, sizeof entry, "radii[%zu]", i + 1);
        return lr_check_nonzero(entry, radius, error);
    }
    return true;
}

static bool check_spheres(const lr_spheres_def *def, lr_error *error)
{
    size_t count = def->count;
    return lr_check_count("centers", def->centers, count, error) &&
           lr_check_floats("centers", def->centers, count, 3, def->center_stride, -INFINITY,
                           error) &&
           check_radii(def, error) &&
           (!def->centers2 ||
            lr_check_floats("centers2", def->centers2, count, 3, 3, -INFINITY, error)) &&
           (!def->colors || lr_check_floats("colors", def->colors, count, 3, 3, 0, error));
}

static void clear_spheres(void *self)
{
    lr_spheres *spheres = self;
    lr_bulk_release_trees(&spheres->bulk);
    free((void *)spheres->def.centers);
    free((void *)spheres->def.centers2);
    free((void *)spheres->def.colors);
}

/* Interleaves centres and radii, and gives the bounds of all. */
static lr_bounds fill_rows(float *rows, const lr_spheres_def *def)
{
    lr_bounds bounds = bounds_empty();
    for (size_t i = 0; i < def->count; i++) {
        float *row = rows + ROW * i;
        memcpy(row, def->centers + i * def->center_stride, 3 * sizeof *row);
        row[3] = def->radii[i * def->radius_stride];
        lr_vec3 reach = vec3_splat(fabsf(row[3]));
        bounds = bounds_union(bounds, bounds_around(vec3_from_floats(row), reach));
        if (def->centers2)
            bounds =
                bounds_union(bounds, bounds_around(vec3_from_floats(def->centers2 + 3 * i), reach));
    }
    return bounds;
}

static void list_largest(lr_spheres *set)
{
    const float *radii = set->def.radii;
    for (size_t i = 0; i < set->def.count; i++) {
        size_t place = set->large_count;
        set->large_count += set->large_count < LR_LARGE_SPHERES;
        for (; place && fabsf(radii[ROW * i]) > fabsf(radii[ROW * set->large[place - 1]]); place--)
            if (place < LR_LARGE_SPHERES)
                set->large[place] = set->large[place - 1];
        if (place < LR_LARGE_SPHERES)
            set->large[place] = i;
    }
}

lr_spheres *lr_spheres_create(const lr_spheres_def *def, lr_error *error)
{
    if (!check_spheres(def, error))
        return NULL;
    lr_spheres *spheres = lr_handle_create(sizeof *spheres, clear_spheres, error);
    if (!spheres)
        return NULL;
    size_t count = def->count;
    float *rows = lr_bulk_array(ROW * count, error);
    bool ok = rows != NULL;
    spheres->def = (lr_spheres_def){
        .count = count, .centers = rows, .center_stride = ROW, .radius_stride = ROW};
    spheres->def.centers2 = lr_bulk_copy(def->centers2, 3 * count, &ok, error);
    spheres->def.colors = lr_bulk_copy(def->colors, 3 * count, &ok, error);
    if (!rows || !ok) {
        lr_release(spheres);
        return NULL;
    }
    spheres->def.radii = rows + 3;
    spheres->bulk.bounds = fill_rows(rows, def);
    list_largest(spheres);
    lr_bulk_add_key(&spheres->bulk, rows, ROW * count);
    lr_bulk_add_key(&spheres->bulk, def->centers2, 3 * count);
    lr_bulk_add_key(&spheres->bulk, def->colors, 3 * count);
    return spheres;
}

const lr_spheres_def *lr_spheres_definition(const lr_spheres *spheres)
{
    return &spheres->def;
}
