#include "world/glowing_shapes.h"

#include "world/enclosures.h"

/* Instances can multiply glowing triangles without end. Past this many light positions, further
 * instances are found by BSDF sampling alone, which is noisier but just as right. */
enum { MAX_LIGHT_POSITIONS = 1 << 21 };

typedef struct {
    lr_light_list *list;
    lr_builder *builder;
    lr_world *world;
    size_t positions;
    lr_index_map ranked; /* geometry and materials, to where their ranks start */
} listing;

static lr_vec3 vertex_of(const lr_geometry *geometry, size_t triangle, size_t corner)
{
    return vec3_from_floats(geometry->vertices +
                            3 * (size_t)geometry->indices[3 * triangle + corner % 3]);
}

enum { NO_CORNER = 3 };

/* If a triangle and the next make a parallelogram, and face the same way, gives the first's corner
 * that they do not share. */
static size_t unshared_corner(const lr_geometry *geometry, size_t triangle)
{
    for (size_t own = 0; own < 3; own++)
        for (size_t other = 0; other < 3; other++) {
            lr_vec3 left = vertex_of(geometry, triangle, own + 1);
            lr_vec3 right = vertex_of(geometry, triangle, own + 2);
            if (!vec3_equal(left, vertex_of(geometry, triangle + 1, other + 2)) ||
                !vec3_equal(right, vertex_of(geometry, triangle + 1, other + 1)))
                continue;
            lr_vec3 corner = vertex_of(geometry, triangle, own);
            lr_vec3 x = vec3_sub(left, corner), z = vec3_sub(right, corner);
            lr_vec3 skew = vec3_sub(vec3_add(left, z), vertex_of(geometry, triangle + 1, other));
            double width = vec3_length(vec3_cross(x, z)) / fmax(vec3_length(x), vec3_length(z));
            return vec3_length(skew) < 1e-4 * width ? own : NO_CORNER;
        }
    return NO_CORNER;
}

static lr_transform sphere_form(lr_vec3 center, double radius)
{
    lr_transform placed = lr_translate(center), sized = lr_scale(vec3_splat(fabs(radius)));
    return lr_compose(&placed, &sized);
}

/* Unit light to the geometry's space. A triangle's `first` corner is the origin, and its front is
 * -y. */
static lr_transform primitive_form(const lr_geometry *geometry, size_t primitive, size_t first,
                                   double time)
{
    if (geometry->kind == LR_GEOMETRY_GIANT)
        return sphere_form(bounds_center(geometry->bounds), geometry->radius);
    if (geometry->kind == LR_GEOMETRY_SPHERES)
        return sphere_form(lr_sphere_center(geometry, primitive, time),
                           geometry->spheres[4 * primitive + 3]);
    if (lr_is_enclosed(geometry))
        return lr_enclosure(geometry, primitive);
    if (geometry->kind != LR_GEOMETRY_TRIANGLES)
        return lr_identity();
    lr_vec3 corner = vertex_of(geometry, primitive, first);
    lr_vec3 x = vec3_sub(vertex_of(geometry, primitive, first + 1), corner);
    lr_vec3 z = vec3_sub(vertex_of(geometry, primitive, first + 2), corner);
    lr_vec3 across = vec3_cross(z, x);
    double size = sqrt(vec3_length(across));
    return lr_transform_from_columns(x, vec3_scale(across, size > 0 ? 1 / size : 0), z, corner);
}

static uint32_t light_segments(const lr_instance *instance, const lr_geometry *geometry)
{
    return instance->track.segments ? instance->track.segments : geometry->segments;
}

static bool is_spherical(const lr_geometry *geometry)
{
    return geometry->kind == LR_GEOMETRY_SPHERES || geometry->kind == LR_GEOMETRY_GIANT;
}

/* Whether points can be picked on this geometry. */
static bool can_be_sampled(const listing *self, const lr_instance *instance)
{
    const lr_geometry *geometry = &self->world->geometries.items[instance->geometry];
    if (lr_is_enclosed(geometry))
        return lr_glows_opaquely(self->world, instance);
    if (geometry->kind == LR_GEOMETRY_TRIANGLES)
        return !geometry->segments; /* a light cannot deform */
    return is_spherical(geometry) ||
           lr_class_of(lr_builder_item(self->builder, instance->item)->kind)->visible_area;
}

/* Gives a primitive's area as seen from a typical direction, and the bounds of its unit shape. */
static double measure(const listing *self, const lr_instance *instance,
                      const lr_transform *to_world, lr_bounds *unit)
{
    const lr_geometry *geometry = &self->world->geometries.items[instance->geometry];
    if (geometry->kind == LR_GEOMETRY_TRIANGLES) {
        *unit = (lr_bounds){{0, 0, 0}, {1, 0, 1}};
        return lr_base_area(to_world) / 4;
    }
    if (is_spherical(geometry)) {
        *unit = bounds_around(vec3_splat(0), vec3_splat(1));
        return LR_PI * pow(fabs(lr_transform_determinant(to_world)), 2.0 / 3);
    }
    if (lr_is_enclosed(geometry)) {
        *unit = (lr_bounds){{0, 0, 0}, {1, 1, 1}};
        return lr_enclosed_area(geometry, to_world);
    }
    *unit = geometry->bounds;
    return lr_class_of(lr_builder_item(self->builder, instance->item)->kind)
        ->visible_area(to_world);
}

static const lr_flat_material *material_of(const lr_world *world, const lr_instance *instance,
                                           size_t primitive)
{
    const uint32_t *own = world->geometries.items[instance->geometry].materials;
    return &world->material_table->materials
                .items[instance->material + (own ? own[primitive] & instance->material_mask : 0)];
}

/* A guess that ignores textures and vertex colours; it steers sampling and cannot bias it. */
static double radiance_of(const lr_world *world, const lr_instance *instance, size_t primitive)
{
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    const lr_flat_material *material = material_of(world, instance, primitive);
    if (!(material->traits & LR_COLOR_GLOWS))
        return lr_brightness(world->material_table->details.items[material->detail].emission);
    if (!geometry->vertices && geometry->colors && geometry->colors[3 * primitive] >= 0)
        return lr_brightness(geometry->colors + 3 * primitive);
    return lr_brightness(material->color);
}

static lr_light_cone cone_of(const lr_world *world, const lr_instance *instance, size_t primitive)
{
    lr_geometry_kind kind = world->geometries.items[instance->geometry].kind;
    if (!(material_of(world, instance, primitive)->traits & LR_TRAIT_ONE_SIDED) ||
        (kind != LR_GEOMETRY_TRIANGLES && kind != LR_GEOMETRY_DISK))
        return LR_EVERY_WAY;
    return (lr_light_cone){{0, kind == LR_GEOMETRY_DISK ? 1 : -1, 0}, 0, true};
}

static bool add_primitive(listing *self, uint32_t index, uint32_t primitive, bool is_quad)
{
    lr_world *world = self->world;
    const lr_instance *instance = &world->instances.items[index];
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    uint32_t segments = light_segments(instance, geometry);
    lr_light light = {.track = {(uint32_t)world->matrices.count, segments},
                      .kind = is_quad ? LR_LIGHT_QUAD : LR_LIGHT_SHAPE,
                      .shape = geometry->kind,
                      .instance = index,
                      .primitive = primitive,
                      .radiance = (float)radiance_of(world, instance, primitive)};
    if (lr_is_enclosed(geometry))
        light.kind = LR_LIGHT_ENCLOSED;
    size_t corner = is_quad ? unshared_corner(geometry, primitive) : 0;
    lr_transform to_world;
    bool round = true;
    for (uint32_t i = 0; i <= segments; i++) {
        uint32_t position = instance->track.first + (instance->track.segments ? i : 0);
        lr_transform outer = lr_transform_of(&world->matrices.items[position]);
        lr_transform form =
            primitive_form(geometry, primitive, corner, i ? (double)i / segments : 0);
        to_world = lr_compose(&outer, &form);
        round = round && lr_transform_uniform_scale(&to_world) > 0;
        if (!lr_array_push(&world->matrices, lr_matrix_of(&to_world), self->builder->error))
            return false;
    }
    lr_bounds unit;
    double area = measure(self, instance, &to_world, &unit) * (is_quad ? 2 : 1);
    light.is_round = round && is_spherical(geometry);
    return lr_light_list_add(self->list, light, unit, cone_of(world, instance, primitive),
                             area * light.radiance);
}

static bool completes_quad(const lr_world *world, const lr_instance *instance, size_t primitive)
{
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    return geometry->kind == LR_GEOMETRY_TRIANGLES &&
           material_of(world, instance, primitive - 1) == material_of(world, instance, primitive) &&
           unshared_corner(geometry, primitive - 1) != NO_CORNER;
}

/* Numbers the lights of an instance, primitive by primitive. Their count follows. */
static bool rank(listing *self, lr_instance *instance, size_t count)
{
    lr_world *world = self->world;
    uint64_t key = (uint64_t)instance->geometry << 33 | (uint64_t)instance->material << 1 |
                   (instance->material_mask & 1);
    instance->ranks = lr_index_map_find(&self->ranked, key);
    if (instance->ranks != LR_NO_INDEX)
        return true;
    instance->ranks = (uint32_t)world->ranks.count;
    if (!lr_array_reserve(&world->ranks, count + 1, self->builder->error))
        return false;
    uint32_t glowing = 0;
    bool follows_triangle = false;
    for (size_t i = 0; i < count; i++) {
        bool glows = material_of(world, instance, i)->traits & LR_TRAIT_EMITS;
        follows_triangle = glows && !(follows_triangle && completes_quad(world, instance, i));
        glowing += follows_triangle;
        world->ranks.items[world->ranks.count++] = glows ? glowing - 1 : LR_NO_INDEX;
    }
    world->ranks.items[world->ranks.count++] = glowing;
    return lr_index_map_add(&self->ranked, key, instance->ranks, self->builder->error);
}

static bool add_instance(listing *self, uint32_t index)
{
    lr_world *world = self->world;
    lr_instance *instance = &world->instances.items[index];
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    size_t glowing = material_of(world, instance, 0)->traits & LR_TRAIT_EMITS ? geometry->count : 0;
    const uint32_t *ranks = NULL;
    if ((geometry->materials && instance->material_mask) ||
        (glowing && geometry->kind == LR_GEOMETRY_TRIANGLES)) {
        if (!rank(self, instance, geometry->count))
            return false;
        ranks = world->ranks.items + instance->ranks;
        glowing = ranks[geometry->count];
    }
    size_t positions = self->positions + glowing * (light_segments(instance, geometry) + 1);
    if (!glowing || !can_be_sampled(self, instance) || positions > MAX_LIGHT_POSITIONS)
        return true;
    self->positions = positions;
    instance->first_light = (uint32_t)world->lights.count;
    for (uint32_t i = 0; i < geometry->count; i++) {
        if (ranks && ranks[i] == LR_NO_INDEX)
            continue;
        bool is_quad = ranks && ranks[i + 1] == ranks[i];
        if (!add_primitive(self, index, i, is_quad))
            return false;
        i += is_quad;
    }
    return true;
}

bool lr_list_glowing_shapes(lr_light_list *list)
{
    listing self = {.list = list, .builder = list->builder, .world = list->world};
    bool listed = true;
    if (self.world->material_table->traits & LR_TRAIT_EMITS)
        for (uint32_t i = 0; listed && i < self.world->instances.count; i++)
            listed = add_instance(&self, i);
    lr_index_map_free(&self.ranked);
    return listed;
}
