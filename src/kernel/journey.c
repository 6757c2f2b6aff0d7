#include "kernel/journey.h"

#include "kernel/trace.h"

/* Hits that are still to be shaded, each with its geometry. */
typedef struct {
    slot_list list;
    uint32_t geometries[SLOTS];
} hit_list;

static void split_hits(const lr_world *world, const ray_bank *bank, const slot_list *rays,
                       slot_list *escaped, hit_list *hits)
{
    /* Geometries are numbered by their first instance, so without sharing the two agree. */
    bool shared = world->geometries.count < world->instances.count;
    size_t escapes = 0, count = 0;
    for (size_t i = 0; i < rays->count; i += LANES) {
        vu slots = vload_u(rays->slots + i), hit = load_hits(bank->rays, rays->slots + i);
        vm live = vfirst_lanes(rays->count - i), missed = vis(hit, MISS);
        vu key = instance_of_hit(bank, rays->slots + i, hit);
        if (shared)
            key = (vu)vgather(&world->instances.items->geometry,
                              vselect_u(missed, vsplat_u(0), key) * 8);
        escapes += vcompress(escaped->slots + escapes, live & missed, slots);
        vcompress(hits->geometries + count, live & ~missed, key);
        count += vcompress(hits->list.slots + count, live & ~missed, slots);
    }
    escaped->count = escapes;
    hits->list.count = count;
    close_list(escaped);
}

/* Moves the hits on the first hit's geometry into `group`. */
static uint32_t take_group(hit_list *hits, slot_list *group)
{
    uint32_t geometry = hits->geometries[0];
    size_t taken = 0, kept = 0;
    for (size_t i = 0; i < hits->list.count; i += LANES) {
        vu slots = vload_u(hits->list.slots + i), keys = vload_u(hits->geometries + i);
        vm live = vfirst_lanes(hits->list.count - i), same = vis(keys, geometry);
        taken += vcompress(group->slots + taken, live & same, slots);
        vcompress(hits->geometries + kept, live & ~same, keys);
        kept += vcompress(hits->list.slots + kept, live & ~same, slots);
    }
    hits->list.count = kept;
    group->count = taken;
    close_list(group);
    return geometry;
}

void follow(lr_batch *batch, const journey *stages, ray_bank *bank, slot_list *list)
{
    const lr_world *world = batch->world;
    uint32_t outer_stage = batch->stage;
    slot_list rays, group;
    hit_list hits;
    copy_list(&rays, list);
    list->count = 0;
    for (uint32_t crossings = 0; rays.count && crossings < MOST_CROSSINGS; crossings++) {
        batch->stage = batch->bounce * MOST_CROSSINGS + crossings;
        trace(batch, bank, &rays, !batch->stage && bank == &batch->bank);
        if (stages->cross_media && has_media(world))
            stages->cross_media(batch, &rays);
        split_hits(world, bank, &rays, &group, &hits);
        stages->escape(batch, &group);
        rays.count = 0;
        while (hits.list.count) {
            uint32_t geometry = take_group(&hits, &group);
            stages->arrive(batch, &world->geometries.items[geometry], &group, &rays);
        }
        close_list(&rays);
    }
    batch->stage = outer_stage;
}

static v3 bumped(v3 normal, const surface *hit, v3 bump)
{
    v3 tangent =
        v3_normalize_any(v3_add_scaled(hit->along_u, normal, -v3_dot(hit->along_u, normal)));
    v3 bitangent = v3_cross(normal, tangent);
    bitangent = v3_flip_sign(bitangent, v3_dot(bitangent, hit->along_v));
    vmatrix frame = {.x = tangent, .y = bitangent, .z = normal};
    return v3_normalize(matrix_vector(&frame, bump));
}

/* A shading normal can face away from a ray that the geometry faces; it is then tipped toward it.
 */
static void shade_with(v3 normal, encounter *self)
{
    const float least_cosine = 1e-3F;
    vm usable = vless(vsplat(0.5F), v3_dot(normal, normal));
    normal = v3_flip_sign(normal, v3_dot(normal, self->facing));
    vf shortfall = vmax(least_cosine + v3_dot(normal, self->ray.direction), vsplat(0));
    normal = v3_normalize(v3_add_scaled(normal, self->ray.direction, -shortfall));
    self->at.normal = v3_select(usable, normal, self->facing);
    self->at.cosine = vabs(v3_dot(self->at.normal, self->ray.direction));
}

void detail_encounter(const lr_world *world, const lr_geometry *geometry, encounter *self)
{
    const surface *hit = &self->surface;
    material *look = &self->material;
    vm textured = vhas(look->traits, LR_TRAIT_TEXTURED), own_normal = vno_lanes();
    v3 normal = hit->normal;
    if (hit->smooth) {
        own_normal = vless(vsplat(0.5F), v3_dot(hit->shading, hit->shading));
        normal = v3_select(own_normal, hit->shading, normal);
    }
    if (look->detailed) {
        texture_place place = {0};
        if (vany(textured))
            place = (texture_place){hit->solid_point, hit->uv};
        /* A sphere's own colour replaces a texture; a vertex's only tints it. */
        bool replaces = hit->tinted && geometry->kind == LR_GEOMETRY_SPHERES;
        detail_material(world->palette, &place, replaces ? ~vnegative(hit->tint.x) : vno_lanes(),
                        look);
        vm bumpy = vpositive(vabs(look->bump.x) + vabs(look->bump.y));
        if (vany(bumpy))
            normal = v3_select(bumpy, bumped(normal, hit, look->bump), normal);
        own_normal |= bumpy;
    }
    if (vany(own_normal))
        shade_with(v3_keep(own_normal, normal), self);
}
