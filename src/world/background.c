#include "world/background.h"

#include "base/vec3.h"

static float turns_of(double degrees)
{
    return (float)(fmod(degrees, 360) / 360);
}

bool lr_sky_capture(lr_sky *sky, lr_texture_table *maps, const lr_scene_def *scene, lr_error *error)
{
    const lr_background *background = &scene->background;
    sky->kind = background->kind;
    sky->bitmap = LR_NO_INDEX;
    vec3_to_floats(scene->ambient, sky->ambient);
    if (background->kind == LR_BACKGROUND_GRADIENT) {
        vec3_to_floats(background->bottom, sky->bottom);
        vec3_to_floats(background->top, sky->top);
        return true;
    }
    sky->strength = (float)background->strength;
    if (background->kind == LR_BACKGROUND_IMAGE) {
        sky->turns = turns_of(background->rotation);
        return lr_table_add_source(maps, background->source, &sky->bitmap, error);
    }
    if (background->kind == LR_BACKGROUND_FORMULA) {
        sky->formula = lr_retain(background->formula);
        return true;
    }
    sky->turns = turns_of(background->azimuth);
    sky->elevation = lr_radians(background->elevation);
    sky->turbidity = background->turbidity;
    return true;
}

void lr_sky_free(lr_sky *sky)
{
    lr_release(sky->formula);
}
