/* What the camera stands inside. */
#ifndef LR_RENDER_VIEWPOINT_H
#define LR_RENDER_VIEWPOINT_H

#include "kernel/kernel.h"

enum { LR_MAX_NESTED = 32 };

typedef struct {
    uint32_t materials[LR_MAX_NESTED];
    size_t count;
} lr_material_list;

/* The materials around the camera that have any of `traits`, or all if that is 0; innermost first.
 */
bool lr_find_surroundings(const lr_kernel *kernel, const lr_context *context, uint32_t traits,
                          lr_material_list *around, lr_error *error);
/* Fills in context->camera_media. */
bool lr_find_camera_media(const lr_kernel *kernel, lr_context *context, lr_error *error);

#endif
