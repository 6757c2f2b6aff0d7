#include "kernel/shading/material.h"

void load_details(const lr_material_table *table, material *self)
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
    self->opacity_cutoff = NUMBER(first, opacity_cutoff);
    self->density = vsplat(0);
    self->extended = vany(vhas(self->traits, LR_TRAIT_EXTENDED));
    if (!self->extended)
        return;
    LOAD_FIELDS(second, lr_material_detail, sheen, 16, table->details.items, rows.at);
    self->coat_normal = v3_zero();
    self->sheen = VECTOR(second, sheen);
    self->specular_color = VECTOR(second, specular_color);
    self->sheen_roughness = NUMBER(second, sheen_roughness);
    self->specular_weight = NUMBER(second, specular_weight);
    self->clearcoat = NUMBER(second, clearcoat);
    self->clearcoat_roughness = NUMBER(second, clearcoat_roughness);
    self->anisotropy = NUMBER(second, anisotropy);
    self->dispersion = NUMBER(second, dispersion);
    self->density = NUMBER(second, density);
    self->priority = NUMBER(second, priority);
}

uint32_t mapped_slots(const lr_material_table *table, const material *self, vm lanes)
{
    uint32_t slots = 0;
    indices rows = spill(self->detail);
    for (unsigned left = vbits(lanes); left; left &= left - 1)
        slots |= table->details.items[rows.at[__builtin_ctz(left)]].mapped;
    return slots;
}

static const struct {
    size_t offset; /* in a material */
    bool is_color;
    float least, most;
} params[LR_PARAM_COUNT] = {
#define COLOR_PARAM(name) {offsetof(material, name), true, 0, 0},
#define NUMBER_PARAM(name, least, most) {offsetof(material, name), false, least, most},
    LR_MATERIAL_PARAMS(COLOR_PARAM, NUMBER_PARAM)
#undef NUMBER_PARAM
#undef COLOR_PARAM
};

/* Whether the lookup for `last` also serves `next`. Alpha is the same in colour and in data. */
INLINE bool is_covered(const vmap *next, const vmap *last, bool both_data)
{
    vm covered = last->lanes & vsame(next->texture, last->texture);
    if (!both_data)
        covered &= vis(next->channel, LR_CHANNEL_ALPHA);
    return !vany(next->lanes & ~covered);
}

void apply_maps(const lr_material_table *table, const texture_coords *place, uint32_t slots,
                vm lanes, material *self)
{
    vmap last = {.lanes = vno_lanes()};
    bool last_is_color = false;
    texel found = {0};
    for (slots &= (1U << LR_PARAM_COUNT) - 1; slots; slots &= slots - 1) {
        int slot = __builtin_ctz(slots);
        bool is_color = params[slot].is_color;
        vmap map = load_map(table, self->detail, slot, lanes);
        if (!is_covered(&map, &last, !is_color && !last_is_color)) {
            found = eval_slot(&table->maps, &map, slot, place, is_color);
            last = map;
            last_is_color = is_color;
        }
        v3 factor = pick_channel(found, map.channel);
        void *member = (char *)self + params[slot].offset;
        if (is_color) {
            v3 *color = member;
            *color = v3_select(map.lanes, v3_mul(*color, factor), *color);
        } else {
            vf *number = member;
            vf mapped = vclamp(*number * v3_mean(factor), params[slot].least, params[slot].most);
            *number = vselect(map.lanes, mapped, *number);
        }
    }
    /* A texture can hold any value, and only plain ones were validated. */
    vm reflects = lanes & ~vhas(self->traits, LR_COLOR_GLOWS);
    self->color = v3_select(reflects, v3_min(self->color, v3_grey(vsplat(1))), self->color);
}
