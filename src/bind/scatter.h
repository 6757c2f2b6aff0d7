/* Spheres placed at random without overlap, for random:scatter. */
#ifndef LR_BIND_SCATTER_H
#define LR_BIND_SCATTER_H

#include "bind/stream.h"

#define LRB_MAX_SCATTER 10000000

typedef struct {
    size_t count;
    lr_bounds box; /* holds the centres */
    double min_radius, max_radius;
    bool on_floor; /* they rest on box.min.y instead */
} lrb_scatter_def;

typedef struct {
    lr_vec3 center;
    double radius;
} lrb_ball;

/* Fills in def->count balls, or fails soon if there is no room for them. */
bool lrb_scatter(lrb_stream *stream, const lrb_scatter_def *def, lrb_ball *balls, lr_error *error);

#endif
