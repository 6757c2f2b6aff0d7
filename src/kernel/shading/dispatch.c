#include "kernel/shading/dispatch.h"

static const bsdf_class *const bsdfs[] = {
#define X(KIND, name, grey, abilities) [LR_##KIND] = &name##_bsdf,
    LR_MATERIAL_KINDS(X)
#undef X
};

/* Takes the lanes of one kind out of `left`, which must have some. */
INLINE const bsdf_class *next_kind(const material *self, vm *left, vm *lanes)
{
    uint32_t kind = self->kind[__builtin_ctz(vbits(*left))];
    *lanes = vis(self->kind, kind);
    *left &= ~*lanes;
    return bsdfs[kind];
}

INLINE bsdf_value choose_value(vm mask, bsdf_value yes, bsdf_value no)
{
    return (bsdf_value){v3_select(mask, yes.value, no.value), vselect(mask, yes.pdf, no.pdf),
                        vselect(mask, yes.specular, no.specular)};
}

INLINE whitted_lobes choose_parts(vm mask, whitted_lobes yes, whitted_lobes no)
{
    return (whitted_lobes){v3_select(mask, yes.ambient, no.ambient),
                           v3_select(mask, yes.reflected, no.reflected),
                           v3_select(mask, yes.refracted, no.refracted)};
}

bsdf_value eval_bsdf(const lr_batch *batch, const material *self, const incidence *at, v3 toward)
{
    bsdf_value found = {0};
    for (vm lanes, left = vhas(self->traits, LR_EVALUATES); vany(left);) {
        bsdf_value own = next_kind(self, &left, &lanes)->eval(batch, self, at, toward);
        found = choose_value(lanes, own, found);
    }
    return found;
}

void sample_detailed(const lr_batch *batch, const material *self, const incidence *at,
                     const bsdf_randoms *random, bsdf_sample *result)
{
    for (vm lanes, left = ~vhas(self->traits, LR_IS_BASIC); vany(left);) {
        bsdf_sample own = next_kind(self, &left, &lanes)->sample(batch, self, at, random);
        *result = choose_sample(lanes, own, *result);
    }
}

whitted_lobes whitted_bsdf(const material *self, const incidence *at)
{
    whitted_lobes found = {0};
    for (vm lanes, left = vall_lanes(); vany(left);) {
        const bsdf_class *bsdf = next_kind(self, &left, &lanes);
        if (bsdf->whitted)
            found = choose_parts(lanes, bsdf->whitted(self, at), found);
    }
    return found;
}
