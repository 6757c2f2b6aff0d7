/* Finding the planes where bright bounces gather. */
#ifndef LR_RENDER_GUIDING_PORTALS_H
#define LR_RENDER_GUIDING_PORTALS_H

#include "base/vec3.h"
#include "kernel/guide.h"

#include <stddef.h>

/* A box round the part of the scene that paths visit, turned to line up with its walls. */
typedef struct {
    lr_vec3 axes[3];
    float low[3], size[3]; /* along them */
} lr_room;

/* A bounce that found light, in the room's axes from its low corner. */
typedef struct {
    float origin[3], direction[3], pdf;
    float weight; /* how much it counts in a portal's cells */
    float square; /* what it adds to the sum of the paths' squared light */
} lr_bright_ray;

/* Adds portals, and gives how much of the variance they should remove. Uses up the rays.
 * `strength` is how many samples would aim at a portal for each that follows the BSDF. */
double lr_fit_portals(const lr_room *room, lr_bright_ray *rays, size_t count, float strength,
                      double variance, lr_portals *portals);

#endif
