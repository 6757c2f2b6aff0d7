#include "kernel/material.h"

static void load_details(const lr_palette *palette, material *self)
{
    const size_t stride = sizeof(lr_material_detail) / sizeof(float);
    indices rows = spill(self->detail);
    vf f[16];
    vload_rows8(palette->details.items->specular, stride, rows.at, f);
    vload_rows8(palette->details.items->absorption, stride, rows.at, f + 8);
    self->specular = v3_from(f);
    self->metallic = f[3];
    self->emission = v3_from(f + 4);
    self->transmission = f[7];
    self->absorption = v3_from(f + 8);
    self->opacity = f[11];
    self->density = f[12];
    self->anisotropy = f[13];
    self->bump = (v3){vsplat(0), vsplat(0), vsplat(1)};
}

static void apply_maps(const lr_palette *palette, const lr_map *maps, const texture_place *place,
                       vm lanes, vm plain_color, material *self)
{
    v3 *colors[LR_MAP_COUNT] = {[LR_MAP_COLOR] = &self->color,
                                [LR_MAP_SPECULAR] = &self->specular,
                                [LR_MAP_EMISSION] = &self->emission,
                                [LR_MAP_ABSORPTION] = &self->absorption};
    vf *scalars[LR_MAP_COUNT] = {[LR_MAP_ROUGHNESS] = &self->roughness,
                                 [LR_MAP_IOR] = &self->ior,
                                 [LR_MAP_METALLIC] = &self->metallic,
                                 [LR_MAP_TRANSMISSION] = &self->transmission,
                                 [LR_MAP_OPACITY] = &self->opacity};
    for (int i = 0; i < LR_MAP_COUNT; i++) {
        if (maps[i].texture == LR_NO_INDEX)
            continue;
        v3 found = look_up(palette, maps[i], place, colors[i] != NULL);
        vm chosen = i == LR_MAP_COLOR ? lanes & ~plain_color : lanes;
        if (colors[i])
            *colors[i] = v3_select(chosen, v3_mul(*colors[i], found), *colors[i]);
        else if (scalars[i])
            *scalars[i] = vselect(chosen, *scalars[i] * v3_mean(found), *scalars[i]);
        else
            self->bump =
                v3_select(chosen, v3_add_scaled(v3_grey(vsplat(-1)), found, vsplat(2)), self->bump);
    }
}

void detail_material(const lr_palette *palette, const texture_place *place, vm plain_color,
                     material *self)
{
    load_details(palette, self);
    vm left = vhas(self->traits, LR_TRAIT_TEXTURED);
    if (!vany(left))
        return;
    while (vany(left)) {
        uint32_t detail = self->detail[__builtin_ctz(vbits(left))];
        vm lanes = vis(self->detail, detail);
        apply_maps(palette, palette->details.items[detail].maps, place, lanes, plain_color, self);
        left &= ~lanes;
    }
    /* A texture can hold any value, and only plain ones were validated. */
    self->color = v3_select(vis(self->kind, LR_EMISSIVE), self->color,
                            v3_min(self->color, v3_grey(vsplat(1))));
    self->ior = vmax(self->ior, vsplat(1e-3F));
    self->metallic = vmin(self->metallic, vsplat(1));
    self->transmission = vmin(self->transmission, vsplat(1));
    self->opacity = vmin(self->opacity, vsplat(1));
}
