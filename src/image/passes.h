/* What each pass holds, stated once. */
#ifndef LR_IMAGE_PASSES_H
#define LR_IMAGE_PASSES_H

#include "luaray.h"

typedef struct {
    const char *name;
    int channels;
    const char *channel_letters; /* in an EXR file, which calls them "name.X" */
    bool holds_integers;
} lr_pass_info;

/* By lr_pass. It has a row for LR_PASS_COLOR, which is never one of a picture's own passes. */
extern const lr_pass_info lr_passes[LR_PASS_LIMIT];

static inline int lr_pass_channels(lr_pass content)
{
    return lr_passes[content].channels;
}

#endif
