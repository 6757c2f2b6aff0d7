/* Moving a camera as the mouse asks. Places and movements on the screen are in heights of the
 * picture, from its middle, with x to the right and y up. */
#ifndef LR_VIEW_ORBIT_H
#define LR_VIEW_ORBIT_H

#include "luaray.h"

/* The same view, aimed by lookfrom and lookat, which the moves below need. A camera that had a
 * transform gets its lookat among the bounds. */
lr_camera lr_orbit_camera(const lr_camera *camera, const lr_bounds *bounds);

/* Circles round lookat, and stops short of straight up and straight down. */
void lr_orbit_turn(lr_camera *camera, double dx, double dy);
/* Slides sideways, so that what is at lookat follows the pointer. */
void lr_orbit_pan(lr_camera *camera, double dx, double dy);
/* Multiplies the distance to lookat, or the height of an orthographic view. */
void lr_orbit_zoom(lr_camera *camera, double factor);
/* Turns toward a point, which becomes lookat and is in focus. */
void lr_orbit_aim(lr_camera *camera, lr_vec3 point);

/* These two take any camera. */
void lr_orbit_focus(lr_camera *camera, lr_vec3 point);
/* The ray through the middle of the lens. `aspect` is the picture's width over its height. */
void lr_orbit_ray(const lr_camera *camera, double x, double y, double aspect, lr_vec3 *origin,
                  lr_vec3 *direction);

#endif
