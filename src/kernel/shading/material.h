/* Materials with their textures resolved to plain parameters. */
#ifndef LR_KERNEL_SHADING_MATERIAL_H
#define LR_KERNEL_SHADING_MATERIAL_H

#include "kernel/shading/texture.h"

typedef struct {
    vu traits, kind, detail;
    v3 color;
    vf fuzz, ior;
    /* The rest is filled in only if some lane has LR_TRAIT_DETAILED. */
    bool detailed;
    v3 specular, emission, absorption;
    vf reflect, opacity, shininess, roughness, metallic, transmission, opacity_cutoff;
    vf density;
    /* And these only if some lane has LR_TRAIT_EXTENDED. */
    bool extended;
    v3 sheen, specular_color;
    v3 coat_normal; /* faces the ray; zero where it is the base's */
    vf sheen_roughness, specular_weight, clearcoat, clearcoat_roughness, anisotropy, dispersion,
        priority;
} material;

INLINE void load_material(const lr_material_table *table, vu index, material *loaded)
{
    LOAD_RECORD(row, lr_flat_material, table->materials.items, spill(index).at);
    loaded->color = VECTOR(row, color);
    loaded->traits = INTEGER(row, traits);
    loaded->kind = INTEGER(row, kind);
    loaded->fuzz = NUMBER(row, fuzz);
    loaded->ior = NUMBER(row, ior);
    loaded->detail = INTEGER(row, detail);
    loaded->extended = false;
    loaded->detailed = vany(vhas(loaded->traits, LR_TRAIT_DETAILED));
}

/* Fills in the details, as they are without textures. */
void load_details(const lr_material_table *table, material *self) PER_ISA(load_details);
/* A bit for each lr_map_slot that has a texture in one of the lanes. */
uint32_t mapped_slots(const lr_material_table *table, const material *self, vm lanes)
    PER_ISA(mapped_slots);
/* Multiplies the parameters in `slots` by their textures. */
void apply_maps(const lr_material_table *table, const texture_coords *place, uint32_t slots,
                vm lanes, material *self) PER_ISA(apply_maps);

INLINE vmap load_map(const lr_material_table *table, vu detail, lr_map_slot slot, vm lanes)
{
    DECLARE_RECORD(row, lr_map);
    load_fields((const float *)&table->details.items->maps[slot], STRIDE_OF(lr_material_detail),
                spill(detail).at, row_count, row);
    lanes &= ~vis(INTEGER(row, texture), LR_NO_INDEX);
    return (vmap){lanes, (vu)vkeep(lanes, NUMBER(row, texture)),
                  (vu)vkeep(lanes, NUMBER(row, channel)), lanes & vis(INTEGER(row, by_alpha), 1)};
}

/* What leaves the side that is seen. */
INLINE v3 emission_of(const material *self, vm front)
{
    v3 glow = v3_select(vhas(self->traits, LR_COLOR_GLOWS), self->color,
                        self->detailed ? self->emission : v3_zero());
    return v3_keep(front | ~vhas(self->traits, LR_TRAIT_ONE_SIDED), glow);
}

#endif
