#include "world/lights.h"

#include "base/transform.h"
#include "world/geometry.h"
#include "world/light_tree.h"
#include "world/tree.h"

/* Instances can multiply glowing triangles without end. Past this many light positions, further
 * instances are found by BSDF sampling alone, which is noisier but just as right. */
enum { MAX_LIGHT_POSITIONS = 1 << 21 };

typedef struct {
    lr_builder *builder;
    lr_world *world;
    LR_ARRAY(lr_box) boxes;
    lr_floats powers;
    size_t positions;
    lr_index_map ranked; /* geometry and materials, to where their ranks start */
} listing;

static double brightness(const float *color)
{
    return (color[0] + color[1] + color[2]) / 3;
}

/* `power` is about the radiant intensity toward a typical viewer. */
static bool add_light(listing *self, lr_light light, lr_bounds unit, double power)
{
    lr_error *error = self->builder->error;
    lr_bounds bounds = bounds_empty();
    for (uint32_t i = 0; i <= light.track.segments; i++) {
        lr_transform to_world =
            lr_transform_of(&self->world->matrices.items[light.track.first + i]);
        bounds = bounds_union(bounds, lr_transform_bounds(&to_world, unit));
    }
    lr_box box = lr_box_from_bounds(bounds, (uint32_t)self->boxes.count);
    return lr_array_push(&self->boxes, box, error) &&
           lr_array_push(&self->powers, (float)fmin(power, 1e30), error) &&
           lr_array_push(&self->world->lights, light, error);
}

static bool add_sun(listing *self, uint32_t index)
{
    const lr_item *item = lr_builder_item(self->builder, index);
    lr_transform to_world = lr_item_to_world(self->builder->shot, index, 0);
    double half_sine = sin(lr_radians(item->light.angle) / 4);
    lr_sun sun = {.spread = (float)(2 * half_sine * half_sine)};
    vec3_to_floats(vec3_scale(vec3_normalize(lr_transform_column(&to_world, 1)), -1), sun.toward);
    vec3_to_floats(item->light.strength, sun.irradiance);
    return lr_check_fits(self->builder, &to_world) &&
           lr_array_push(&self->world->suns, sun, self->builder->error);
}

static bool add_point(listing *self, uint32_t index)
{
    const lr_item *item = lr_builder_item(self->builder, index);
    lr_light light = {.kind = LR_LIGHT_POINT};
    light.least_cosine =
        item->light.angle < 360 ? (float)cos(lr_radians(item->light.angle) / 2) : -2;
    vec3_to_floats(item->light.strength, light.intensity);
    self->world->point_count++;
    return lr_add_track(self->builder, index, &light.track) &&
           add_light(self, light, (lr_bounds){{0, 0, 0}, {0, 0, 0}}, brightness(light.intensity));
}

static lr_vec3 vertex_of(const lr_geometry *geometry, size_t triangle, size_t corner)
{
    return vec3_from_floats(geometry->vertices +
                            3 * (size_t)geometry->indices[3 * triangle + corner]);
}

static lr_transform sphere_form(lr_vec3 center, double radius)
{
    lr_transform placed = lr_translate(center), sized = lr_scale(vec3_splat(fabs(radius)));
    return lr_compose(&placed, &sized);
}

/* Unit light to the geometry's space. */
static lr_transform primitive_form(const lr_geometry *geometry, size_t primitive, double time)
{
    if (geometry->kind == LR_GEOMETRY_GIANT)
        return sphere_form(bounds_center(geometry->bounds), geometry->radius);
    if (geometry->kind == LR_GEOMETRY_SPHERES)
        return sphere_form(lr_sphere_center(geometry, primitive, time),
                           geometry->spheres[4 * primitive + 3]);
    if (geometry->kind != LR_GEOMETRY_TRIANGLES)
        return lr_identity();
    lr_vec3 corner = vertex_of(geometry, primitive, 0);
    lr_vec3 x = vec3_sub(vertex_of(geometry, primitive, 1), corner);
    lr_vec3 z = vec3_sub(vertex_of(geometry, primitive, 2), corner);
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
    return geometry->kind == LR_GEOMETRY_TRIANGLES || is_spherical(geometry) ||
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
        return brightness(world->material_table->details.items[material->detail].emission);
    if (geometry->spheres && geometry->colors && geometry->colors[3 * primitive] >= 0)
        return brightness(geometry->colors + 3 * primitive);
    return brightness(material->color);
}

static bool add_primitive(listing *self, uint32_t index, uint32_t primitive)
{
    lr_world *world = self->world;
    const lr_instance *instance = &world->instances.items[index];
    const lr_geometry *geometry = &world->geometries.items[instance->geometry];
    uint32_t segments = light_segments(instance, geometry);
    lr_light light = {.track = {(uint32_t)world->matrices.count, segments},
                      .kind = LR_LIGHT_SHAPE,
                      .shape = geometry->kind,
                      .instance = index,
                      .primitive = primitive};
    lr_transform to_world;
    bool round = true;
    for (uint32_t i = 0; i <= segments; i++) {
        uint32_t position = instance->track.first + (instance->track.segments ? i : 0);
        lr_transform outer = lr_transform_of(&world->matrices.items[position]);
        lr_transform form = primitive_form(geometry, primitive, i ? (double)i / segments : 0);
        to_world = lr_compose(&outer, &form);
        round = round && lr_transform_uniform_scale(&to_world) > 0;
        if (!lr_array_push(&world->matrices, lr_matrix_of(&to_world), self->builder->error))
            return false;
    }
    lr_bounds unit;
    double area = measure(self, instance, &to_world, &unit);
    light.is_round = round && is_spherical(geometry);
    return add_light(self, light, unit, area * radiance_of(world, instance, primitive));
}

/* Numbers the glowing primitives of an instance with several materials; their count follows. */
static bool rank(listing *self, lr_instance *instance, size_t count)
{
    lr_world *world = self->world;
    uint64_t key = (uint64_t)instance->geometry << 32 | instance->material;
    instance->ranks = lr_index_map_find(&self->ranked, key);
    if (instance->ranks != LR_NO_INDEX)
        return true;
    instance->ranks = (uint32_t)world->ranks.count;
    if (!lr_array_reserve(&world->ranks, count + 1, self->builder->error))
        return false;
    uint32_t glowing = 0;
    for (size_t i = 0; i < count; i++)
        world->ranks.items[world->ranks.count++] =
            material_of(world, instance, i)->traits & LR_TRAIT_EMITS ? glowing++ : LR_NO_INDEX;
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
    if (geometry->materials && instance->material_mask) {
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
    for (uint32_t i = 0; i < geometry->count; i++)
        if ((!ranks || ranks[i] != LR_NO_INDEX) && !add_primitive(self, index, i))
            return false;
    return true;
}

static bool list_all(listing *self)
{
    const lr_pose *pose = self->builder->shot->poses;
    for (uint32_t i = 0; i < pose->items.count; i++) {
        const lr_item *item = &pose->items.items[i];
        if (lr_class_of(item->kind)->role == LR_ROLE_LIGHT &&
            vec3_max_abs(item->light.strength) > 0 &&
            !(item->kind == LR_SUN_LIGHT ? add_sun(self, i) : add_point(self, i)))
            return false;
    }
    if (self->world->material_table->traits & LR_TRAIT_EMITS)
        for (uint32_t i = 0; i < self->world->instances.count; i++)
            if (!add_instance(self, i))
                return false;
    return true;
}

bool lr_list_lights(lr_builder *builder)
{
    listing self = {.builder = builder, .world = builder->world};
    bool listed = list_all(&self);
    if (listed && self.boxes.count)
        listed = lr_build_light_tree(builder, self.boxes.items, self.powers.items);
    else
        free(self.boxes.items);
    free(self.powers.items);
    lr_index_map_free(&self.ranked);
    return listed;
}
