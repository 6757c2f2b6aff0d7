/* Formulas as textures. */
#ifndef LR_KERNEL_SHADING_FORMULA_H
#define LR_KERNEL_SHADING_FORMULA_H

#include "kernel/formula/interpreter.h"
#include "kernel/shading/texture.h"

_Static_assert(offsetof(formula_coords, world) == LR_INPUT_WORLD * sizeof(vf) &&
                   offsetof(formula_coords, normal) == LR_INPUT_NORMAL * sizeof(vf) &&
                   offsetof(formula_coords, view) == LR_INPUT_VIEW * sizeof(vf) &&
                   offsetof(formula_coords, uv) == LR_INPUT_U * sizeof(vf),
               "the coordinates are in the order of the inputs");

INLINE const float *input_of(const formula_coords *coords, int input)
{
    return (const float *)coords + (size_t)input * LANES;
}

/* As in a bitmap, no value is negative, infinite or a NaN. */
INLINE vf texture_value(vf value)
{
    return vkeep(vpositive(value), vmin(value, vsplat((float)LR_MAX_MAGNITUDE)));
}

INLINE v3 color_of_outputs(const lr_formula *formula, const vf outputs[3])
{
    if (formula->output_count == 1)
        return v3_grey(texture_value(outputs[0]));
    return (v3){texture_value(outputs[0]), texture_value(outputs[1]), texture_value(outputs[2])};
}

/* For one vector of points, in fog or inside another texture. */
INLINE v3 formula_color(const lr_formula *formula, const formula_coords *coords)
{
    const float *inputs[LR_INPUT_COUNT];
    for (int i = 0; i < LR_INPUT_COUNT; i++)
        inputs[i] = input_of(coords, i);
    vf found[3];
    evaluate_formula(formula, inputs,
                     (float *[]){(float *)&found[0], (float *)&found[1], (float *)&found[2]},
                     LANES);
    return color_of_outputs(formula, found);
}

#endif
