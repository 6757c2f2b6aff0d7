/* What rays see where they hit nothing. Part of luaray.h. */
#ifndef LUARAY_BACKGROUND_H
#define LUARAY_BACKGROUND_H

#include "texture.h"

typedef enum { LR_BACKGROUND_GRADIENT, LR_BACKGROUND_IMAGE } lr_background_kind;

typedef struct {
    lr_background_kind kind;
    lr_vec3 bottom, top; /* equal for a plain colour */
    lr_source source;    /* equirectangular, with -z in the middle */
    double rotation;     /* about y */
    double strength;     /* scales the image */
} lr_background;

bool lr_background_check(const lr_background *background, lr_error *error);

#endif
