#include "kernel/shading/medium.h"

#include "kernel/shading/own_space.h"

void map_inside(const lr_batch *batch, const uint32_t *slots, const vray *ray, vf distance,
                vu index, uint32_t maps, vm lanes, material *inside)
{
    const lr_material_table *table = batch->world->material_table;
    lanes &= vhas(inside->traits, LR_TRAIT_TEXTURED);
    maps &= mapped_slots(table, inside, lanes);
    if (!maps)
        return;
    v3 point = v3_add_scaled(ray->origin, ray->direction, distance);
    formula_coords coords = {.world = scene_point(batch->world, point),
                             .view = v3_negate(ray->direction)};
    if (table->traits & LR_TRAIT_FORMULA) {
        vmatrix space = own_space_of(batch, slots, index);
        coords.own = own_point(&space, point);
    }
    apply_maps(table, &(texture_coords){.point = coords.world, .coords = &coords}, maps, lanes,
               inside);
}

medium medium_around(const lr_batch *batch, const ray_bank *bank, const uint32_t *slots,
                     const vray *ray, vf pick)
{
    const lr_world *world = batch->world;
    vf entries[LR_MEDIA_DEPTH];
    vload_rows4(bank->media, LR_MEDIA_DEPTH, slots, entries);
    medium found = {0};
    vm in_glass = vno_lanes();
    vf priority = vsplat(INFINITY);
    for (int i = 0; i < LR_MEDIA_DEPTH; i++) {
        vm present = ~vis((vu)entries[i], LR_NO_INDEX);
        if (!vany(present))
            break;
        vu index = (vu)vkeep(present, entries[i]);
        material inside;
        load_material(world->material_table, index, &inside);
        load_details(world->material_table, &inside);
        map_inside(batch, slots, ray, vsplat(0), index, 1U << LR_MAP_absorption, present, &inside);
        vm fog = vhas(inside.traits, LR_IS_VOLUME), glass = present & ~fog & ~in_glass;
        if (inside.extended) {
            vm ranked = present & vhas(inside.traits, LR_TRAIT_PRIORITY);
            glass |= ranked & vless(priority, inside.priority);
            priority = vselect(glass & ranked, inside.priority, priority);
        }
        found.absorption = v3_select(glass, inside.absorption, found.absorption);
        in_glass |= glass;

        /* Each fog takes over with its share of the density so far; `pick` is then reused. */
        vf density = vkeep(present, inside.density);
        found.density += density;
        vf share = density / (found.density + TINY);
        vm taken = vless(pick, share);
        found.fog = vselect_u(taken, index, found.fog);
        pick = vselect(taken, pick / share, (pick - share) / (1 - share));
    }
    return found;
}

void cross_boundary(ray_bank *bank, const uint32_t *slots, vu material_index, vm crossing, vm front)
{
    if (!vany(crossing))
        return;
    vf before[LR_MEDIA_DEPTH], after[LR_MEDIA_DEPTH];
    vload_rows4(bank->media, LR_MEDIA_DEPTH, slots, before);
    vm entering = crossing & front, left = vno_lanes();
    for (int i = 0; i < LR_MEDIA_DEPTH; i++) {
        left |= crossing & ~front & vsame((vu)before[i], material_index);
        vf outer = i + 1 < LR_MEDIA_DEPTH ? before[i + 1] : (vf)vsplat_u(LR_NO_INDEX);
        vf inner = i ? before[i - 1] : (vf)material_index;
        after[i] = vselect(entering, inner, vselect(left, outer, before[i]));
    }
    vstore_rows4(bank->media, LR_MEDIA_DEPTH, slots, after);
}

ranked_body body_around(const lr_world *world, const ray_bank *bank, const uint32_t *slots, vu own,
                        vm leaving)
{
    const lr_material_table *table = world->material_table;
    vf entries[LR_MEDIA_DEPTH];
    vload_rows4(bank->media, LR_MEDIA_DEPTH, slots, entries);
    ranked_body found = {vsplat(-INFINITY), vsplat(1), vsplat(0)};
    for (int i = 0; i < LR_MEDIA_DEPTH; i++) {
        vm present = ~vis((vu)entries[i], LR_NO_INDEX),
           is_own = leaving & vsame((vu)entries[i], own);
        if (!vany(present))
            break;
        leaving &= ~is_own;
        material body;
        load_material(table, (vu)vkeep(present, entries[i]), &body);
        vf priority = GATHER(lr_material_detail, priority, table->details.items, body.detail);
        vf dispersion = GATHER(lr_material_detail, dispersion, table->details.items, body.detail);
        vm higher = present & ~is_own & vhas(body.traits, LR_TRAIT_PRIORITY) &
                    vless(found.priority, priority);
        found = (ranked_body){vselect(higher, priority, found.priority),
                              vselect(higher, body.ior, found.ior),
                              vselect(higher, dispersion, found.dispersion)};
    }
    return found;
}
