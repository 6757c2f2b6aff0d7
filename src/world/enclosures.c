#include "world/enclosures.h"

#include "world/solid_program.h"

bool lr_is_enclosed(const lr_geometry *geometry)
{
    lr_geometry_kind kind = geometry->kind;
    return kind == LR_GEOMETRY_CONE || kind == LR_GEOMETRY_TORUS || kind == LR_GEOMETRY_CAPSULES ||
           kind == LR_GEOMETRY_IMPLICIT ||
           (kind == LR_GEOMETRY_SOLID && !geometry->is_tested_first);
}

bool lr_glows_opaquely(const lr_world *world, const lr_instance *instance)
{
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    const lr_flat_material *materials = world->material_table->materials.items + instance->material;
    bool has_several = geometry->materials && instance->material_mask;
    for (size_t i = 0; i < (has_several ? geometry->count : 1); i++) {
        uint32_t traits = materials[has_several ? geometry->materials[i] : 0].traits;
        if (traits & LR_TRAIT_EMITS && traits & LR_TRAIT_PASSABLE)
            return false;
    }
    return true;
}

static lr_transform box_form(lr_bounds box)
{
    /* A flat box keeps a little thickness, so that its form has an inverse. */
    lr_vec3 size = vec3_sub(box.max, box.min);
    lr_vec3 margin = vec3_splat(1e-4 * vec3_max_abs(size) + LR_MIN_MAGNITUDE);
    lr_transform sized = lr_scale(vec3_add(size, vec3_scale(margin, 2)));
    lr_transform placed = lr_translate(vec3_sub(box.min, margin));
    return lr_compose(&placed, &sized);
}

static lr_transform capsule_enclosure(const float *row)
{
    lr_vec3 from = vec3_from_floats(row), axis = vec3_sub(vec3_from_floats(row + 3), from);
    double length = vec3_length(axis), radius = row[6];
    lr_transform placed =
        lr_transform_with_up(length > 0 ? vec3_normalize(axis) : (lr_vec3){0, 1, 0}, from);
    lr_transform box =
        box_form((lr_bounds){vec3_splat(-radius), {radius, length + radius, radius}});
    return lr_compose(&placed, &box);
}

lr_transform lr_enclosure(const lr_geometry *geometry, size_t primitive)
{
    if (geometry->kind == LR_GEOMETRY_CAPSULES)
        return capsule_enclosure(geometry->rows + primitive * geometry->row_size);
    if (geometry->kind != LR_GEOMETRY_SOLID)
        return box_form(geometry->bounds);
    lr_bounds part = ((const lr_solid_program *)geometry->data)->parts[primitive].bounds;
    return box_form(bounds_is_empty(part) ? (lr_bounds){0} : part);
}

double lr_enclosed_area(const lr_geometry *geometry, const lr_transform *box)
{
    double faces = 0;
    for (int i = 0; i < 3; i++)
        faces += vec3_length(
            vec3_cross(lr_transform_column(box, i), lr_transform_column(box, (i + 1) % 3)));
    /* A convex shape shows a quarter of its surface on average. It fills part of its box. */
    double filled =
        geometry->kind == LR_GEOMETRY_TORUS ? fmin(4 * geometry->parameters[0], 0.5) : 0.5;
    return filled * faces / 2;
}
