/* Boxes round glowing shapes that cannot be sampled by area; see kernel/lights/enclosed.c. */
#ifndef LR_WORLD_ENCLOSURES_H
#define LR_WORLD_ENCLOSURES_H

#include "world/world.h"

/* Whether this geometry's glow is sampled through boxes. */
bool lr_is_enclosed(const lr_geometry *geometry);
/* A sample ends at its first hit on the primitive, so it would miss a glow behind a cut-out. */
bool lr_glows_opaquely(const lr_world *world, const lr_instance *instance);
/* Takes the unit cube to a box that holds the primitive, in the geometry's space. */
lr_transform lr_enclosure(const lr_geometry *geometry, size_t primitive);
/* A guess at the primitive's area as seen from a typical direction, given its box in the world. */
double lr_enclosed_area(const lr_geometry *geometry, const lr_transform *box);

#endif
