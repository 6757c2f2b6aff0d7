#include "scene/check.h"
#include "scene/description.h"

bool lr_background_check(const lr_background *background, lr_error *error)
{
    if (!lr_check_choice("background kind", (int)background->kind, LR_BACKGROUND_IMAGE, error))
        return false;
    if (background->kind == LR_BACKGROUND_IMAGE)
        return lr_check_source(&background->source, error) &&
               lr_check_number("rotation", background->rotation, error) &&
               lr_check_range("strength", background->strength, 0, INFINITY, error);
    bool plain = vec3_equal(background->bottom, background->top);
    return lr_check_color(plain ? "background" : "bottom", background->bottom, INFINITY, error) &&
           lr_check_color("top", background->top, INFINITY, error);
}

void lr_describe_background(lr_description *self, const lr_background *background)
{
    if (background->kind != LR_BACKGROUND_IMAGE)
        lr_describe_number(self, "kind", background->kind, LR_BACKGROUND_GRADIENT);
}
