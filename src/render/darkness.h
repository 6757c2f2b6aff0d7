/* Why a picture came out black. */
#ifndef LR_RENDER_DARKNESS_H
#define LR_RENDER_DARKNESS_H

#include "kernel/kernel.h"

/* NULL unless the picture is all black. */
const char *lr_explain_darkness(const lr_kernel *kernel, const lr_context *context,
                                const lr_image *picture);

#endif
