/* What the core needs of backgrounds beyond luaray.h. */
#ifndef LR_SCENE_BACKGROUND_H
#define LR_SCENE_BACKGROUND_H

#include "luaray.h"

/* The one handle that a background of its kind refers to, or NULL. */
static inline void *lr_background_handle(const lr_background *background)
{
    if (background->kind == LR_BACKGROUND_FORMULA)
        return background->formula;
    if (background->kind != LR_BACKGROUND_IMAGE)
        return NULL;
    return background->source.bitmap ? (void *)background->source.bitmap : background->source.image;
}

#endif
