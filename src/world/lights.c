/* Lists the light objects, then the glowing shapes, and builds the tree over them. */
#include "world/lights.h"

#include "world/glowing_shapes.h"

static bool add_sun(lr_light_list *self, uint32_t index)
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

static bool add_point(lr_light_list *self, uint32_t index)
{
    const lr_light_item *item = &lr_builder_item(self->builder, index)->light;
    lr_light_cone cone = {{0, 1, 0}, lr_radians(item->angle) / 2, false};
    lr_light light = {.kind = LR_LIGHT_POINT, .radiance = 1, .radius = (float)item->radius};
    light.least_cosine = item->angle < 360 || item->blend > 0 ? (float)cos(cone.angle) : -2;
    light.full_cosine =
        item->blend > 0 ? (float)cos(cone.angle * (1 - item->blend)) : light.least_cosine;
    vec3_to_floats(item->strength, light.intensity);
    return lr_add_track(self->builder, index, &light.track) &&
           lr_light_list_add(self, light, bounds_around(vec3_splat(0), vec3_splat(item->radius)),
                             cone, lr_brightness(light.intensity));
}

/* Phong mode takes no light from shapes, so a point stands for an area light there. It is not in
 * the tree, and paths never pick it. */
static bool add_stand_in(lr_light_list *self, uint32_t index)
{
    lr_world *world = self->world;
    lr_light light = {.kind = LR_LIGHT_POINT, .node = LR_NO_LIGHT_NODE};
    lr_track quad;
    if (!lr_add_track(self->builder, index, &quad))
        return false;
    light.track = (lr_track){(uint32_t)world->matrices.count, quad.segments};
    const lr_transform centered = lr_transform_with_up((lr_vec3){0, 0, 1}, (lr_vec3){0.5, 0.5, 0});
    for (uint32_t i = 0; i <= quad.segments; i++) {
        lr_transform to_world = lr_transform_of(&world->matrices.items[quad.first + i]);
        to_world = lr_compose(&to_world, &centered);
        light.area = (float)lr_base_area(&to_world);
        if (!lr_array_push(&world->matrices, lr_matrix_of(&to_world), self->builder->error))
            return false;
    }
    vec3_to_floats(vec3_scale(lr_builder_item(self->builder, index)->light.strength, light.area),
                   light.intensity);
    return lr_array_push(&world->lights, light, self->builder->error);
}

static bool add_object(lr_light_list *self, uint32_t index)
{
    const lr_item *item = lr_builder_item(self->builder, index);
    if (lr_class_of(item->kind)->role != LR_ROLE_LIGHT || vec3_max_abs(item->light.strength) == 0)
        return true;
    if (item->kind == LR_SUN_LIGHT)
        return add_sun(self, index);
    self->world->point_count++;
    return item->kind == LR_AREA_LIGHT ? add_stand_in(self, index) : add_point(self, index);
}

bool lr_list_lights(lr_builder *builder)
{
    lr_light_list self = {.builder = builder, .world = builder->world};
    bool listed = true;
    for (uint32_t i = 0; listed && i < builder->shot->poses[0].items.count; i++)
        listed = add_object(&self, i);
    listed = listed && lr_list_glowing_shapes(&self);
    if (listed && self.boxes.count) {
        listed =
            lr_build_light_tree(builder, self.boxes.items, self.leaves.items, self.leaves.count);
    } else {
        free(self.boxes.items);
        /* Stand-ins alone would leave paths with lights but no tree. */
        self.world->lights.count = self.world->point_count = 0;
    }
    free(self.leaves.items);
    return listed;
}
