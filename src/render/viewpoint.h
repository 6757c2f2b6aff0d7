/* What the camera, or a light, stands inside. */
#ifndef LR_RENDER_VIEWPOINT_H
#define LR_RENDER_VIEWPOINT_H

#include "base/transform.h"
#include "kernel/kernel.h"

enum { LR_MAX_NESTED = 32 };

typedef struct {
    uint32_t materials[LR_MAX_NESTED];
    size_t count;
} lr_material_list;

/* The materials around a point that have any of `traits`, or all if that is 0; innermost first.
 */
bool lr_find_surroundings(const lr_kernel *kernel, const lr_context *context, lr_vec3 point,
                          uint32_t traits, lr_material_list *around, lr_error *error);
bool lr_find_media(const lr_kernel *kernel, const lr_context *context, lr_vec3 point,
                   lr_media *media, lr_error *error);

static inline lr_vec3 lr_matrix_origin(const lr_matrix *matrix)
{
    return (lr_vec3){matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]};
}

/* Where the camera is as the shutter opens. */
static inline lr_vec3 lr_eye_of(const lr_world *world)
{
    return lr_matrix_origin(&world->views.items->to_world);
}

#endif
