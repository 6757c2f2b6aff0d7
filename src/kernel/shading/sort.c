#include "kernel/shading/sort.h"

const slot_list *sort_by_material(const lr_batch *batch, const lr_geometry *geometry,
                                  const slot_list *hits, slot_list *sorted)
{
    /* Neighbours differ in one trait, so the vectors that straddle two classes pay for little. */
    static const uint32_t classes[] = {0, LR_TRAIT_TEXTURED, LR_IS_BASIC | LR_TRAIT_TEXTURED,
                                       LR_IS_BASIC};
    const lr_material_table *table = batch->world->material_table;
    if (!(table->traits & LR_TRAIT_DETAILED) || !geometry->materials ||
        geometry->material == LR_NO_INDEX || hits->count < 2 * (size_t)LANES)
        return hits;
    uint32_t traits[SLOTS];
    for (size_t i = 0; i < hits->count; i++) {
        uint32_t primitive = batch->bank.rays[hits->slots[i]].hit & HIT_PRIMITIVE;
        traits[i] = lr_material_of(table, geometry, primitive)->traits;
    }
    pad_slots(traits, hits->count);
    sorted->count = 0;
    for (size_t c = 0; c < sizeof classes / sizeof *classes; c++)
        for (size_t i = 0; i < hits->count; i += LANES)
            append(sorted,
                   vfirst_lanes(hits->count - i) &
                       vis(vload_u(traits + i) & (LR_IS_BASIC | LR_TRAIT_TEXTURED), classes[c]),
                   vload_u(hits->slots + i));
    close_list(sorted);
    return sorted;
}
