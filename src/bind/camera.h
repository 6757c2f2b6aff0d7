/* Cameras: plain values, aimed either by lookfrom, lookat and vup or by a transform. */
#ifndef LRB_CAMERA_H
#define LRB_CAMERA_H

#include "bind/class.h"

extern const lrb_class lrb_camera_class;

void lrb_push_camera(lua_State *L, const lr_camera *camera);
/* NULL for nil. */
const lr_camera *lrb_opt_camera(lua_State *L, int index, const char *function);

#endif
