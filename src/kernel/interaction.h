/* Rays where they meet a surface, with all that shading needs to know. */
#ifndef LR_KERNEL_INTERACTION_H
#define LR_KERNEL_INTERACTION_H

#include "kernel/shading/dispatch.h"
#include "kernel/shading/lookahead.h"
#include "kernel/shading/medium.h"
#include "kernel/shapes/surface.h"

/* A vector of rays, each where it meets a surface or scatters in fog. */
typedef struct {
    const lr_batch *batch;
    const ray_bank *bank;
    const uint32_t *slots;
    vm live; /* not the list's padding */
    vray ray;
    surface surface;
    v3 facing; /* the geometry's normal on the ray's side */
    material material;
    incidence incoming;
    const formula_coords *coords; /* both NULL in a world without formulas */
    const formula_results *ready;
} interaction;

/* Applies textures, smooth normals and normal maps. */
void refine_interaction(const lr_world *world, const lr_geometry *geometry, interaction *self)
    PER_ISA(refine_interaction);

/* For the vector of `rays` that starts at `first`. A list's vectors must be taken in order. */
INLINE void find_interaction(const lr_batch *batch, const ray_bank *bank,
                             const lr_geometry *geometry, const slot_list *rays, size_t first,
                             interaction *self)
{
    self->batch = batch;
    self->bank = bank;
    self->slots = rays->slots + first;
    self->live = vfirst_lanes(rays->count - first);
    vray ray = load_rays(bank->rays, self->slots);
    surface *hit = &self->surface;
    if (batch->world->material_table->traits & LR_TRAIT_FORMULA) {
        size_t vector = first % RUN_SIZE / LANES;
        if (!vector)
            look_ahead(batch, bank, geometry, rays, first);
        *hit = batch->lookahead->hits[vector];
        self->coords = &batch->lookahead->coords[vector];
        self->ready = &batch->lookahead->results[vector];
    } else {
        hit->smooth = hit->tinted = false;
        if (shape_of(geometry->kind)->prefetch)
            shape_of(geometry->kind)
                ->prefetch(geometry, bank->rays, self->slots, rays->count - first);
        find_surface(batch, bank, geometry, self->slots, &ray, hit);
        self->coords = NULL;
        self->ready = NULL;
    }
    self->ray = ray;
    load_material(batch->world->material_table, hit->material, &self->material);
    if (hit->tinted)
        self->material.color = v3_select(vnegative(hit->tint.x), self->material.color, hit->tint);
    self->incoming = incidence_on(hit->normal, self->ray.direction);
    self->facing = self->incoming.normal;
    if (self->material.detailed || hit->smooth)
        refine_interaction(batch->world, geometry, self);
}

/* Where the next ray starts: just before the surface, or just behind it. */
INLINE v3 spawn_origin(const interaction *self, vm crosses)
{
    vf error = self->surface.error;
    return v3_add_scaled(self->surface.point, self->facing, vselect(crosses, -error, error));
}

/* Lanes that ignore this surface. `chance` is from 0 to 1; fog's boundary has no opacity. */
INLINE vm passes_through(const interaction *self, vf chance)
{
    return self->material.detailed ? vless_equal(self->material.opacity, chance) : vno_lanes();
}

/* Keeps the list of media up to date for rays that refract, or pass through, here. */
INLINE void note_crossing(const lr_batch *batch, ray_bank *bank, const interaction *self,
                          vm refracts, vm passes)
{
    if (!has_media(batch->world))
        return;
    if (bank == &batch->shadow_bank)
        passes &= ~vhas(self->material.traits, LR_TRAIT_SHADOWLESS);
    cross_boundary(bank, self->slots, self->surface.material,
                   refracts | (passes & vhas(self->material.traits, LR_TRAIT_MEDIUM)),
                   self->incoming.front);
}

#endif
