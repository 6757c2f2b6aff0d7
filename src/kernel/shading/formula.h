/* Formulas as textures, for one vector of points. */
#ifndef LR_KERNEL_SHADING_FORMULA_H
#define LR_KERNEL_SHADING_FORMULA_H

#include "kernel/formula/interpreter.h"
#include "kernel/shading/texture.h"

/* Where each of a formula's inputs lies. */
INLINE void list_inputs(const texture_coords *place, const float *inputs[LR_INPUT_COUNT])
{
    const struct {
        lr_formula_input first;
        const v3 *vector;
    } vectors[] = {{LR_INPUT_POINT, &place->own},
                   {LR_INPUT_WORLD, &place->world},
                   {LR_INPUT_NORMAL, &place->normal},
                   {LR_INPUT_VIEW, &place->view}};
    UNROLLED for (int i = 0; i < 4; i++)
    {
        inputs[vectors[i].first] = (const float *)&vectors[i].vector->x;
        inputs[vectors[i].first + 1] = (const float *)&vectors[i].vector->y;
        inputs[vectors[i].first + 2] = (const float *)&vectors[i].vector->z;
    }
    inputs[LR_INPUT_U] = (const float *)&place->uv.u;
    inputs[LR_INPUT_V] = (const float *)&place->uv.v;
}

/* As in a bitmap, no value is negative, infinite or a NaN. */
INLINE vf texture_value(vf value)
{
    return vkeep(vpositive(value), vmin(value, vsplat((float)LR_MAX_MAGNITUDE)));
}

INLINE v3 formula_color(const lr_formula *formula, const texture_coords *place)
{
    const float *inputs[LR_INPUT_COUNT];
    list_inputs(place, inputs);
    vf found[3];
    evaluate_formula(formula, inputs,
                     (float *[]){(float *)&found[0], (float *)&found[1], (float *)&found[2]},
                     LANES);
    if (formula->output_count == 1)
        return v3_grey(texture_value(found[0]));
    return (v3){texture_value(found[0]), texture_value(found[1]), texture_value(found[2])};
}

#endif
