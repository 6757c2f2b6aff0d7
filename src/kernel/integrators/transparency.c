#include "kernel/integrators/transparency.h"
#include "kernel/shading/dispersion.h"

INLINE ranked_body surroundings(const lr_batch *batch, const ray_bank *bank,
                                const interaction *isect)
{
    return body_around(batch->world, bank, isect->slots, isect->surface.material,
                       ~isect->incoming.front);
}

/* Also where both sides are of one index, as between overlapping bodies of one liquid. */
INLINE vm is_outranked(const material *self, const ranked_body *outer)
{
    vm same = vless_equal(self->priority, outer->priority) & vsame((vu)self->ior, (vu)outer->ior);
    return vhas(self->traits, LR_TRAIT_PRIORITY) & (vless(self->priority, outer->priority) | same);
}

vm apply_priority(const lr_batch *batch, const ray_bank *bank, interaction *isect)
{
    material *look = &isect->material;
    vm ranked = vhas(look->traits, LR_TRAIT_PRIORITY);
    if (!vany(ranked))
        return ranked;
    ranked_body outer = surroundings(batch, bank, isect);
    vm outranked = is_outranked(look, &outer);
    look->ior = vselect(ranked, look->ior / outer.ior, look->ior);
    return outranked;
}

static void disperse(const lr_batch *batch, interaction *isect, vm lanes, vpath *path)
{
    material *look = &isect->material;
    vm ranked = vhas(look->traits, LR_TRAIT_PRIORITY);
    ranked_body outer = {vsplat(0), vsplat(1), vsplat(0)};
    if (vany(ranked)) {
        outer = surroundings(batch, &batch->bank, isect);
        outer.ior = vselect(ranked, outer.ior, vsplat(1));
    }
    lanes &= vhas(look->traits, LR_TRAIT_DISPERSIVE) | (ranked & vpositive(outer.dispersion));
    if (!vany(lanes))
        return;
    vf wavelength = wavelength_of(batch, path->random);
    vf ior = dispersed_ior(look->ior * outer.ior, look->dispersion, wavelength) /
             dispersed_ior(outer.ior, outer.dispersion, wavelength);
    look->ior = vselect(lanes, ior, look->ior);
    path->throughput =
        v3_select(lanes & ~vhas(path->history, PATH_SPECTRAL),
                  v3_mul(path->throughput, wavelength_color(wavelength)), path->throughput);
    path->history |= flag_if(lanes, PATH_SPECTRAL);
}

vm skip_surface(const lr_batch *batch, interaction *isect, vpath *path, vm *boundary)
{
    vm unseen = batch->bounce ? vno_lanes() : hidden_from_camera(isect);
    *boundary = vno_lanes();
    if (!isect->material.detailed)
        return unseen;
    vm absent = passes_through(isect, draw_one(batch, path->random, FOR_OPACITY));
    absent |= apply_priority(batch, &batch->bank, isect);
    absent |=
        vhas(isect->material.traits, LR_CATCHES_SHADOWS) & vhas(path->history, PATH_FROM_CATCHER);
    if (isect->material.extended)
        disperse(batch, isect, ~(absent | unseen), path);
    vm casts_none =
        vhas(isect->material.traits, LR_TRAIT_SHADOWLESS) & vhas(path->history, PATH_DIFFUSE);
    *boundary = absent & ~unseen & ~casts_none;
    return absent | unseen;
}

INLINE vm is_pane(const lr_batch *batch, const material *self)
{
    return batch->context->passes_panes ? vhas(self->traits, LR_TRAIT_PANE) : vno_lanes();
}

/* A pane's front face stands for the whole of it. */
INLINE v3 sheet_or_pane(const interaction *isect, vm pane)
{
    return v3_select(pane & ~isect->incoming.front, v3_grey(vsplat(1)),
                     sheet_transmittance(&isect->material, &isect->incoming));
}

vm pass_through(const lr_batch *batch, interaction *isect, vm lanes, vpath *path)
{
    const material *look = &isect->material;
    if (!look->detailed)
        return vno_lanes();
    /* A lamp has nothing to show but its glow, which the path has already collected. */
    vm lamp = batch->bounce ? vhas(look->traits, LR_COLOR_GLOWS) : vno_lanes();
    vm passes = lanes & vhas(look->traits, LR_TRAIT_SHADOWLESS) &
                (vhas(path->history, PATH_DIFFUSE) | lamp);

    /* Until lights have been sampled, a pane can refract and a rough sheet can blur. After that the
     * path must go as its shadow rays do. */
    vm scattered = vhas(path->history, PATH_SCATTERED), pane = is_pane(batch, look) & scattered;
    vm smooth =
        vhas(look->traits, LR_IS_BASIC) | vless(look->roughness * look->roughness, vsplat(1e-3F));
    vm sheet =
        lanes & ~passes & (pane | (vhas(look->traits, LR_TRAIT_THIN) & (smooth | scattered)));
    if (!vany(sheet))
        return passes;
    v3 through = sheet_or_pane(isect, pane);
    vf chance = vmin(v3_mean(through), vsplat(1));
    vm goes_on = sheet & vless(draw_pair(batch, path->random, FOR_OPACITY).v, chance);
    v3 weight = v3_select(goes_on, v3_scale(through, 1 / chance), v3_grey(1 / (1 - chance)));
    path->throughput = v3_select(sheet, v3_mul(path->throughput, weight), path->throughput);
    isect->incoming.as_sheet = sheet;
    return passes | goes_on;
}

v3 shadow_transmittance(const lr_batch *batch, const interaction *isect)
{
    const material *look = &isect->material;
    v3 through = v3_grey(1 - look->opacity);
    vm pane = is_pane(batch, look), sheet = pane | vhas(look->traits, LR_TRAIT_THIN);
    if (vany(sheet))
        through = v3_add_scaled(through, v3_keep(sheet, sheet_or_pane(isect, pane)), look->opacity);
    vm absent = vhas(look->traits, LR_TRAIT_SHADOWLESS);
    if (vany(vhas(look->traits, LR_TRAIT_PRIORITY))) {
        ranked_body outer = surroundings(batch, &batch->shadow_bank, isect);
        absent |= is_outranked(look, &outer);
    }
    vm catcher = vhas(look->traits, LR_CATCHES_SHADOWS);
    if (vany(catcher) && batch->context->mode == LR_MODE_PATH)
        absent |= catcher & vhas(load_paths(batch, isect->slots).history, PATH_FROM_CATCHER);
    return v3_select(absent, v3_grey(vsplat(1)), through);
}
