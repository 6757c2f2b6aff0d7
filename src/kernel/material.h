/* Materials with their textures resolved to plain parameters. */
#ifndef LR_KERNEL_MATERIAL_H
#define LR_KERNEL_MATERIAL_H

#include "kernel/texture.h"

typedef struct {
    vu traits, kind, detail;
    v3 color;
    vf roughness, ior;
    /* The rest is filled in only if some lane has LR_TRAIT_DETAILED. */
    bool detailed;
    v3 specular, emission, absorption;
    vf metallic, transmission, opacity, density, anisotropy;
    v3 bump; /* the normal in tangent space */
} material;

INLINE void load_material(const lr_palette *palette, vu index, material *loaded)
{
    vf f[8];
    vload_rows8(palette->materials.items, 8, spill(index).at, f);
    loaded->color = v3_from(f);
    loaded->traits = (vu)f[3];
    loaded->kind = loaded->traits & LR_KIND_BITS;
    loaded->roughness = f[4];
    loaded->ior = f[5];
    loaded->detail = (vu)f[6];
    loaded->detailed = vany(vhas(loaded->traits, LR_TRAIT_DETAILED));
}

/* Fills in the details and applies the textures. Lanes in `plain_color` keep their colour. */
void detail_material(const lr_palette *palette, const texture_place *place, vm plain_color,
                     material *self) PER_ISA(detail_material);

/* What leaves the side that is seen. */
INLINE v3 emission_of(const material *self, vm front)
{
    v3 glow = v3_select(vis(self->kind, LR_EMISSIVE), self->color,
                        self->detailed ? self->emission : v3_zero());
    return v3_keep(front | ~vhas(self->traits, LR_TRAIT_ONE_SIDED), glow);
}

#endif
