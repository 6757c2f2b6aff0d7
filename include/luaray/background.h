/* What rays see where they hit nothing. Part of luaray.h. */
#ifndef LUARAY_BACKGROUND_H
#define LUARAY_BACKGROUND_H

#include "formula.h"
#include "texture.h"

typedef enum {
    LR_BACKGROUND_GRADIENT,
    LR_BACKGROUND_IMAGE,
    LR_BACKGROUND_SKY, /* a physical sky, with its sun */
    LR_BACKGROUND_FORMULA
} lr_background_kind;

typedef struct {
    lr_background_kind kind;
    lr_vec3 bottom, top; /* equal for a plain colour */
    lr_source source;    /* equirectangular, with -z in the middle */
    double rotation;     /* of the image, about y */
    double strength;     /* scales all but a gradient */
    double elevation;    /* of the sky's sun, from -90 to 90 */
    double azimuth;      /* 0 is toward -z, and 90 toward +x */
    double turbidity;    /* from 1, for pure air, to 10, for thick haze */
    lr_formula *formula; /* from the unit direction to a colour or a grey */
} lr_background;

lr_background lr_background_defaults(lr_background_kind kind);
bool lr_background_check(const lr_background *background, lr_error *error);

#endif
