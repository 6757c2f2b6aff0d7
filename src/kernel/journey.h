/* One segment of many paths: trace, then hand the rays that escape and those that hit to the stages
 * of the mode in use, and repeat for those that pass through a cut-out or fog's boundary. */
#ifndef LR_KERNEL_JOURNEY_H
#define LR_KERNEL_JOURNEY_H

#include "kernel/bsdf.h"
#include "kernel/medium.h"
#include "kernel/surface.h"

typedef struct {
    /* Only if the world has media; may be NULL. It takes rays that scatter out of the list. */
    void (*cross_media)(lr_batch *batch, slot_list *rays);
    void (*escape)(lr_batch *batch, const slot_list *rays);
    /* The rays all hit one geometry. */
    void (*arrive)(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                   slot_list *through);
} journey;

/* Takes the rays in `list`, which the stages may then fill again. */
void follow(lr_batch *batch, const journey *stages, ray_bank *bank, slot_list *list)
    PER_ISA(follow);

/* A vector of rays, each where it meets a surface or scatters in fog. */
typedef struct {
    const uint32_t *slots;
    vm live; /* not the list's padding */
    vray ray;
    surface surface;
    v3 facing; /* the geometry's normal on the ray's side */
    material material;
    arrival at;
} encounter;

/* Applies textures, smooth normals and normal maps. */
void detail_encounter(const lr_world *world, const lr_geometry *geometry, encounter *self)
    PER_ISA(detail_encounter);

/* For the vector of `rays` that starts at `first`. */
INLINE void meet(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                 const slot_list *rays, size_t first, encounter *self)
{
    self->slots = rays->slots + first;
    self->live = vfirst_lanes(rays->count - first);
    vray ray = load_rays(bank->rays, self->slots);
    surface *hit = &self->surface;
    hit->smooth = hit->tinted = false;
    find_surface(batch, bank, geometry, self->slots, &ray, hit);
    self->ray = ray;
    load_material(batch->world->palette, hit->material, &self->material);
    if (hit->tinted)
        self->material.color = v3_select(vnegative(hit->tint.x), self->material.color, hit->tint);
    vf cosine = -v3_dot(self->ray.direction, hit->normal);
    self->facing = v3_flip_sign(hit->normal, cosine);
    self->at = (arrival){self->ray.direction, self->facing, vabs(cosine), vpositive(cosine)};
    if (self->material.detailed || hit->smooth)
        detail_encounter(batch->world, geometry, self);
}

/* Where the next ray starts: just before the surface, or just behind it. */
INLINE v3 departure(const encounter *self, vm crosses)
{
    vf error = self->surface.error;
    return v3_add_scaled(self->surface.point, self->facing, vselect(crosses, -error, error));
}

/* Lanes that ignore this surface. `chance` is from 0 to 1; fog's boundary has no opacity. */
INLINE vm passes_through(const encounter *self, vf chance)
{
    return self->material.detailed ? vless_equal(self->material.opacity, chance) : vno_lanes();
}

/* Keeps the list of media up to date for rays that refract, or pass through, here. */
INLINE void note_crossing(const lr_batch *batch, ray_bank *bank, const encounter *self, vm refracts,
                          vm passes)
{
    if (has_media(batch->world))
        cross_boundary(bank, self->slots, self->surface.material,
                       refracts | (passes & vhas(self->material.traits, LR_TRAIT_MEDIUM)),
                       self->at.front);
}

/* The normal and albedo passes, which also guide the denoiser. */
INLINE void record_guides(lr_batch *batch, const encounter *self, vm solid)
{
    if (batch->bounce || !batch->frame->guides)
        return;
    v3 normal = v3_keep(solid, self->at.normal), albedo = self->material.color;
    albedo = v3_keep(solid, v3_min(albedo, v3_grey(vsplat(1))));
    vstore_rows8(
        batch->guides, 8, self->slots,
        (vf[]){normal.x, normal.y, normal.z, albedo.x, albedo.y, albedo.z, vsplat(0), vsplat(0)});
}

#endif
