#include "kernel/interaction.h"

#include "kernel/shading/normals.h"

/* Smooth normals let light into a coarse glass mesh at angles at which it can hardly get out. From
 * this bounce on, when the difference no longer shows, the faces' own normals let it go. */
enum { FIRST_FACETED_BOUNCE = 12 };

/* Lanes whose `normal` is zero, or not a number, get the geometry's. */
static v3 shading_normal(v3 normal, const interaction *self)
{
    v3 direction = self->ray.direction;
    vm usable = vless(vsplat(0.5F), v3_dot(normal, normal));
    normal = v3_flip_sign(normal, v3_dot(normal, self->facing));
    normal = keep_reflection_outside(normal, self->facing, direction,
                                     usable & ~vis(self->material.kind, LR_LAMBERTIAN));
    return v3_select(usable, face_ray(normal, direction), self->facing);
}

INLINE bool shows_only_opacity(const interaction *self)
{
    return !vany(~needs_only_opacity(self->batch, self->bank, self->material.traits));
}

/* Gives the lanes whose `normal` the textures have bent. */
static vm apply_textures(const lr_world *world, const lr_geometry *geometry, vm lanes,
                         interaction *self, v3 *normal)
{
    const lr_material_table *table = world->material_table;
    const surface *hit = &self->surface;
    material *look = &self->material;
    uint32_t slots = mapped_slots(table, look, lanes);
    if (shows_only_opacity(self))
        slots &= 1U << LR_MAP_opacity;
    if (!slots)
        return vno_lanes();
    texture_coords place = {hit->solid_point, hit->uv, geometry->uvs2 ? hit->uv2 : hit->uv,
                            self->coords, self->ready};
    v3 own_color = look->color;
    apply_maps(table, &place, slots, lanes, look);
    /* A sphere's own colour replaces a texture; a vertex's only tints it. */
    if (hit->tinted && geometry->kind != LR_GEOMETRY_TRIANGLES)
        look->color = v3_select(vnegative(hit->tint.x), look->color, own_color);
    textured_surface at = {table, geometry, hit, look, &place};
    v3 coat = *normal;
    vm bent = slots >> LR_MAP_NORMAL & 1 ? apply_normal_map(&at, LR_MAP_NORMAL, lanes, normal)
                                         : vno_lanes();
    if (slots >> LR_MAP_BUMP & 1)
        bent |= apply_bump(&at, lanes, normal);
    if (!look->extended)
        return bent;
    vm differs = slots >> LR_MAP_COAT_NORMAL & 1
                     ? bent | apply_normal_map(&at, LR_MAP_COAT_NORMAL, lanes, &coat)
                     : bent;
    if (vany(differs))
        look->coat_normal = v3_keep(differs, shading_normal(coat, self));
    return bent;
}

INLINE void finish_opacity(const lr_geometry *geometry, const surface *hit, material *look)
{
    if (geometry->alphas)
        look->opacity *= hit->alpha;
    vf cut = vkeep(vless_equal(look->opacity_cutoff, look->opacity), vsplat(1));
    look->opacity = vselect(vpositive(look->opacity_cutoff), cut, look->opacity);
}

void refine_interaction(const lr_world *world, const lr_geometry *geometry, interaction *self)
{
    const surface *hit = &self->surface;
    material *look = &self->material;
    vm textured = vhas(look->traits, LR_TRAIT_TEXTURED) & ~vhas(look->traits, LR_IS_VOLUME);
    vm own_normal = vno_lanes();
    v3 normal = hit->normal;
    if (hit->smooth) {
        own_normal = vless(vsplat(0.5F), v3_dot(hit->shading, hit->shading));
        normal = v3_select(own_normal, hit->shading, normal);
    }
    if (look->detailed) {
        load_details(world->material_table, look);
        if (vany(textured))
            own_normal |= apply_textures(world, geometry, textured, self, &normal);
        finish_opacity(geometry, hit, look);
    }
    if (vany(own_normal) && self->batch->stage < FIRST_FACETED_BOUNCE * MAX_CROSSINGS &&
        !shows_only_opacity(self)) {
        self->incoming.normal = shading_normal(v3_keep(own_normal, normal), self);
        self->incoming.cosine = vabs(v3_dot(self->incoming.normal, self->ray.direction));
    }
}
