/* A scene's background, as a shot holds it. */
#ifndef LR_WORLD_BACKGROUND_H
#define LR_WORLD_BACKGROUND_H

#include "world/texture_table.h"

typedef struct {
    lr_background_kind kind;
    float bottom[3], top[3];
    uint32_t bitmap; /* of an image, in the texture table; otherwise LR_NO_INDEX */
    float turns;     /* an image's rotation, or a sun's azimuth */
    float strength;  /* 0 for a gradient */
    double elevation, turbidity;
    lr_formula *formula;
    float ambient[3];
} lr_sky;

/* `sky` starts as {0}, and is given to lr_sky_free even if this fails. */
bool lr_sky_capture(lr_sky *sky, lr_texture_table *maps, const lr_scene_def *scene,
                    lr_error *error);
void lr_sky_free(lr_sky *sky);

#endif
