/* Exact signed distances to simple solids. */
#include "formula/graph.h"

lr_term lr_term_box(lr_recorder *recorder, lr_term3 p, lr_term3 half_size)
{
    const lr_term zero = lr_constant(0);
    lr_term beyond[3] = {p.x, p.y, p.z}, outside[3];
    const lr_term halves[3] = {half_size.x, half_size.y, half_size.z};
    for (int axis = 0; axis < 3; axis++) {
        beyond[axis] =
            lr_term_sub(recorder, lr_record1(recorder, LR_OP_ABS, beyond[axis]), halves[axis]);
        outside[axis] = lr_term_max(recorder, beyond[axis], zero);
    }
    lr_term deepest = lr_term_max(recorder, lr_term_max(recorder, beyond[0], beyond[1]), beyond[2]);
    lr_term length = lr_term3_length(recorder, (lr_term3){outside[0], outside[1], outside[2]});
    return lr_term_add(recorder, length, lr_term_min(recorder, deepest, zero));
}

lr_term lr_term_capsule(lr_recorder *recorder, lr_term3 p, lr_term3 from, lr_term3 to,
                        lr_term radius)
{
    lr_term3 axis = lr_term3_sub(recorder, to, from), offset = lr_term3_sub(recorder, p, from);
    /* With both ends at one point it is a ball. */
    lr_term squared = lr_term_max(recorder, lr_term3_dot(recorder, axis, axis), lr_constant(1e-30));
    lr_term along = lr_term_div(recorder, lr_term3_dot(recorder, offset, axis), squared);
    along = lr_term_clamp(recorder, along, lr_constant(0), lr_constant(1));
    lr_term3 away = lr_term3_sub(recorder, offset, lr_term3_scale(recorder, axis, along));
    return lr_term_sub(recorder, lr_term3_length(recorder, away), radius);
}

lr_term lr_term_torus(lr_recorder *recorder, lr_term3 p, lr_term radius, lr_term thickness)
{
    const lr_term zero = lr_constant(0);
    lr_term out =
        lr_term_sub(recorder, lr_term3_length(recorder, (lr_term3){p.x, zero, p.z}), radius);
    return lr_term_sub(recorder, lr_term3_length(recorder, (lr_term3){out, p.y, zero}), thickness);
}
