#include "kernel/integrators/vertex_log.h"

void log_vertices(lr_batch *batch, const interaction *isect, vm lanes, vu flags, vf weight,
                  v3 direction, vf pdf)
{

    v3 p = isect->surface.point, n = isect->facing, d = direction;
    for (unsigned left = vbits(lanes & isect->live); left; left &= left - 1) {
        int i = __builtin_ctz(left);
        lr_vertex vertex = {.point = {p.x[i], p.y[i], p.z[i]},
                            .flags = flags[i],
                            .normal = {n.x[i], n.y[i], n.z[i]},
                            .weight = weight[i],
                            .direction = {d.x[i], d.y[i], d.z[i]},
                            .pdf = pdf[i],

                            .slot = isect->slots[i],
                            .bounce = batch->bounce};
        batch->out_of_memory |= !lr_array_push(batch->log, vertex, NULL);
    }
}

void log_collected(lr_batch *batch, size_t first)
{
    for (size_t i = first; i < batch->log->count; i++) {
        const float *color = batch->radiance[batch->log->items[i].slot];
        batch->log->items[i].collected = (color[0] + color[1] + color[2]) / 3;
    }
}
