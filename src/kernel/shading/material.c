#include "kernel/shading/material.h"

static void load_details(const lr_material_table *table, material *self)
{
    indices rows = spill(self->detail);
    LOAD_FIELDS(first, lr_material_detail, specular, 16, table->details.items, rows.at);
    self->specular = VECTOR(first, specular);
    self->emission = VECTOR(first, emission);
    self->absorption = VECTOR(first, absorption);
    self->reflect = NUMBER(first, reflect);
    self->opacity = NUMBER(first, opacity);
    self->shininess = NUMBER(first, shininess);
    self->roughness = NUMBER(first, roughness);
    self->metallic = NUMBER(first, metallic);
    self->transmission = NUMBER(first, transmission);
    self->density = NUMBER(first, density);
    self->bump = (v3){vsplat(0), vsplat(0), vsplat(1)};
    self->extended = vany(vhas(self->traits, LR_TRAIT_EXTENDED));
    if (!self->extended)
        return;
    LOAD_FIELDS(second, lr_material_detail, sheen, 16, table->details.items, rows.at);
    self->sheen = VECTOR(second, sheen);
    self->specular_color = VECTOR(second, specular_color);
    self->sheen_roughness = NUMBER(second, sheen_roughness);
    self->specular_weight = NUMBER(second, specular_weight);
    self->clearcoat = NUMBER(second, clearcoat);
    self->clearcoat_roughness = NUMBER(second, clearcoat_roughness);
    self->anisotropy = NUMBER(second, anisotropy);
    self->dispersion = NUMBER(second, dispersion);
    self->priority = NUMBER(second, priority);
}

/* One material's textures, to apply to some lanes. */
typedef struct {
    const lr_material_table *table;
    const texture_coords *place;
    vm lanes;
} texturing;

static void map_color(const texturing *self, lr_map map, v3 *color)
{
    *color = v3_select(self->lanes,
                       v3_mul(*color, eval_texture(self->table, map, self->place, true)), *color);
}

static void map_number(const texturing *self, lr_map map, float least, float most, vf *number)
{
    vf found = *number * v3_mean(eval_texture(self->table, map, self->place, false));
    *number = vselect(self->lanes, vclamp(found, least, most), *number);
}

static void apply_maps(const texturing *with, const lr_material_detail *detail, vm plain_color,
                       material *self)
{
    v3 own_color = self->color;
#define MAP_COLOR(name)                                                                            \
    if (detail->maps.name.texture != LR_NO_INDEX)                                                  \
        map_color(with, detail->maps.name, &self->name);
#define MAP_NUMBER(name, least, most)                                                              \
    if (detail->maps.name.texture != LR_NO_INDEX)                                                  \
        map_number(with, detail->maps.name, least, most, &self->name);
    LR_MATERIAL_PARAMS(MAP_COLOR, MAP_NUMBER)
#undef MAP_NUMBER
#undef MAP_COLOR
    self->color = v3_select(plain_color, own_color, self->color);
    if (detail->maps.normal.texture == LR_NO_INDEX)
        return;
    v3 found = eval_texture(with->table, detail->maps.normal, with->place, false);
    self->bump =
        v3_select(with->lanes, v3_add_scaled(v3_grey(vsplat(-1)), found, vsplat(2)), self->bump);
}

void detail_material(const lr_material_table *table, const texture_coords *place, vm plain_color,
                     material *self)
{
    load_details(table, self);
    vm left = vhas(self->traits, LR_TRAIT_TEXTURED);
    if (!vany(left))
        return;
    while (vany(left)) {
        uint32_t detail = self->detail[__builtin_ctz(vbits(left))];
        vm lanes = vis(self->detail, detail);
        apply_maps(&(texturing){table, place, lanes}, &table->details.items[detail], plain_color,
                   self);
        left &= ~lanes;
    }
    /* A texture can hold any value, and only plain ones were validated. */
    self->color = v3_select(vhas(self->traits, LR_COLOR_GLOWS), self->color,
                            v3_min(self->color, v3_grey(vsplat(1))));
}
