#include "render/darkness.h"
#include "image/image.h"
#include "render/viewpoint.h"

static bool is_all_black(const lr_image *picture)
{
    for (size_t i = 0; i < lr_image_pixel_count(picture); i++) {
        const float *pixel = picture->pixels + 4 * i;
        if (pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0 || pixel[3] < 1)
            return false;
    }
    return true;
}

static bool has_light(const lr_world *world)
{
    const lr_sky *sky = &world->shot->sky;
    double glow =
        vec3_max_abs(vec3_from_floats(sky->top)) + vec3_max_abs(vec3_from_floats(sky->bottom));
    return glow + sky->strength > 0 || world->lights.count || world->suns.count ||
           world->material_table->traits & LR_TRAIT_EMITS;
}

static bool is_shut_in(const lr_kernel *kernel, const lr_context *context)
{
    lr_material_list around = {0};
    lr_find_surroundings(kernel, context, lr_eye_of(context->world), 0, &around, NULL);
    for (size_t i = 0; i < around.count; i++)
        if (!(context->world->material_table->materials.items[around.materials[i]].traits &
              LR_IS_CLEAR))
            return true;
    return false;
}

const char *lr_explain_darkness(const lr_kernel *kernel, const lr_context *context,
                                const lr_image *picture)
{
    if (!is_all_black(picture))
        return NULL;
    if (!has_light(context->world))
        return "the picture is all black: the scene has no light, and its background is black";
    if (is_shut_in(kernel, context))
        return "the picture is all black: the camera is inside an opaque object";
    if (context->max_depth == 1 && context->mode == LR_MODE_PATH)
        return "the picture is all black: with max_depth 1, light cannot bounce off anything";
    return "the picture is all black: no light reaches anything that the camera sees";
}
