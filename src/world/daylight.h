/* The physical sky, as a table of radiance and a sun.
 *
 * The table's columns run from the sun's azimuth to the opposite one, and its rows from straight up
 * to straight down. Both are spaced by the square root of the angle, from the sun's azimuth and
 * from the horizon, where the sky changes fastest. It is smooth enough to be left to bounces. */
#ifndef LR_WORLD_DAYLIGHT_H
#define LR_WORLD_DAYLIGHT_H

#include "world/builder.h"

/* Sets the world's `daylight`, and adds the sun unless it has set. */
bool lr_add_daylight(lr_builder *self);

#endif
