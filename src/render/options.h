/* Render options, and the choice of instruction set. */
#ifndef LR_RENDER_OPTIONS_H
#define LR_RENDER_OPTIONS_H

#include "kernel/kernel.h"

/* `name` is as lr_render_options.isa. */
const lr_kernel *lr_choose_kernel(const char *name, lr_error *error);

/* Equal for all slices of one render's samples. Films and checkpoints store it, so a release that
 * changes it has to migrate them. */
lr_key lr_render_key(const lr_shot *shot, const lr_render_options *options);

static inline bool lr_wants_pass(const lr_render_options *options, lr_pass pass)
{
    return options->passes >> pass & 1;
}

#endif
