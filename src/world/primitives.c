#include "world/primitives.h"

#include "base/vec3.h"

/* `point` is a sphere or a vertex. */
static const float *move_of(const lr_geometry *geometry, size_t point, size_t segment)
{
    return geometry->moves + 3 * (point * geometry->segments + segment);
}

lr_vec3 lr_sphere_center(const lr_geometry *geometry, size_t sphere, double time)
{
    lr_vec3 center = vec3_from_floats(geometry->spheres + 4 * sphere);
    for (uint32_t i = 0; i < geometry->segments; i++) {
        double part = fmax(0, fmin(time * geometry->segments - i, 1));
        center = vec3_add(center, vec3_scale(vec3_from_floats(move_of(geometry, sphere, i)), part));
    }
    return center;
}

static inline lr_extent path_of(const lr_geometry *geometry, const float *start, size_t point)
{
    vf place = lr_point_of(start);
    lr_extent path = {place, place};
    for (uint32_t i = 0; i < geometry->segments; i++) {
        place += lr_point_of(move_of(geometry, point, i));
        path = lr_joined(path, (lr_extent){place, place});
    }
    return path;
}

lr_extent lr_primitive_extent(const lr_geometry *geometry, size_t primitive)
{
    if (geometry->vertices) {
        lr_extent extent = lr_empty_extent();
        for (size_t i = 0; i < 3; i++) {
            size_t vertex = geometry->indices[3 * primitive + i];
            extent = lr_joined(extent, path_of(geometry, geometry->vertices + 3 * vertex, vertex));
        }
        return extent;
    }
    if (geometry->spheres) {
        const float *row = geometry->spheres + 4 * primitive;
        return lr_grown(path_of(geometry, row, primitive), fabsf(row[3]));
    }
    const float *row = geometry->rows + primitive * geometry->row_size;
    if (!geometry->hull)
        return (lr_extent){lr_point_of(row), lr_point_of(row + 3)};
    lr_hull hull = geometry->hull(row);
    return lr_hull_extent(&hull);
}

lr_bounds lr_primitive_bounds(const lr_geometry *geometry)
{
    lr_extent all = lr_empty_extent();
    for (size_t i = 0; i < geometry->count; i++)
        all = lr_joined(all, lr_primitive_extent(geometry, i));
    return (lr_bounds){{all.min[0], all.min[1], all.min[2]}, {all.max[0], all.max[1], all.max[2]}};
}

static bool hull_of(const void *context, uint32_t primitive, lr_hull *hull)
{
    const lr_geometry *geometry = context;
    if (geometry->hull) {
        *hull = geometry->hull(geometry->rows + (size_t)primitive * geometry->row_size);
        return true;
    }
    if (!geometry->vertices || geometry->segments)
        return false;
    for (size_t i = 0; i < 3; i++)
        memcpy(hull->corners[i],
               geometry->vertices + 3 * (size_t)geometry->indices[3 * (size_t)primitive + i],
               sizeof hull->corners[i]);
    hull->radius = 0;
    return true;
}

lr_hulls lr_primitive_hulls(const lr_geometry *geometry)
{
    return (lr_hulls){geometry, hull_of};
}

size_t lr_leaf_fields(const lr_geometry *geometry)
{
    if (geometry->vertices)
        return LR_TRIANGLE_FIELDS + 9 * (size_t)geometry->segments;
    if (geometry->spheres)
        return LR_SPHERE_FIELDS + 3 * (size_t)geometry->segments;
    return LR_LEAF_SHAPE + geometry->row_size;
}

static inline float *spread(const float *values, size_t count, float *place, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        place[i * stride] = values[i];
    return place + count * stride;
}

lr_extent lr_write_primitive(const lr_geometry *geometry, size_t primitive, float *place,
                             size_t stride)
{
    if (geometry->vertices) {
        const uint32_t *corners = geometry->indices + 3 * primitive;
        for (size_t i = 0; i < 3; i++)
            place = spread(geometry->vertices + 3 * (size_t)corners[i], 3, place, stride);
        for (size_t segment = 0; segment < geometry->segments; segment++)
            for (size_t i = 0; i < 3; i++)
                place = spread(move_of(geometry, corners[i], segment), 3, place, stride);
    } else if (geometry->spheres) {
        place = spread(geometry->spheres + 4 * primitive, 4, place, stride);
        if (geometry->segments)
            spread(move_of(geometry, primitive, 0), 3 * (size_t)geometry->segments, place, stride);
    } else {
        spread(geometry->rows + primitive * geometry->row_size, geometry->row_size, place, stride);
    }
    return lr_primitive_extent(geometry, primitive);
}
