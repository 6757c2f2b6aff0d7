#include "scene/check.h"
#include "scene/description.h"

lr_background lr_background_defaults(lr_background_kind kind)
{
    return (lr_background){.kind = kind,
                           .bottom = {1, 1, 1},
                           .top = {0.5, 0.7, 1},
                           .strength = 1,
                           .elevation = 45,
                           .turbidity = 2.5};
}

static bool check_gradient(const lr_background *background, lr_error *error)
{
    bool plain = vec3_equal(background->bottom, background->top);
    return lr_check_color(plain ? "background" : "bottom", background->bottom, INFINITY, error) &&
           lr_check_color("top", background->top, INFINITY, error);
}

static bool check_formula(const lr_formula *formula, lr_error *error)
{
    if (!formula)
        return lr_refuse(error, "formula is missing");
    return lr_formula_inputs(formula) < 1U << LR_INPUT_WORLD ||
           lr_refuse(error, "a background's formula may depend on the direction alone");
}

bool lr_background_check(const lr_background *background, lr_error *error)
{
    if (!lr_check_choice("background kind", (int)background->kind, LR_BACKGROUND_FORMULA, error))
        return false;
    if (background->kind == LR_BACKGROUND_GRADIENT)
        return check_gradient(background, error);
    if (!lr_check_range("strength", background->strength, 0, INFINITY, error))
        return false;
    if (background->kind == LR_BACKGROUND_IMAGE)
        return lr_check_source(&background->source, error) &&
               lr_check_number("rotation", background->rotation, error);
    if (background->kind == LR_BACKGROUND_FORMULA)
        return check_formula(background->formula, error);
    return lr_check_range("elevation", background->elevation, -90, 90, error) &&
           lr_check_number("azimuth", background->azimuth, error) &&
           lr_check_range("turbidity", background->turbidity, 1, 10, error);
}

void lr_describe_background(lr_description *self, const lr_background *background)
{
    if (background->kind == LR_BACKGROUND_GRADIENT || background->kind == LR_BACKGROUND_IMAGE)
        return;
    lr_background usual = lr_background_defaults(LR_BACKGROUND_GRADIENT);
    lr_describe_number(self, "kind", background->kind, usual.kind);
    lr_describe_number(self, "strength", background->strength, usual.strength);
    if (background->kind == LR_BACKGROUND_FORMULA) {
        lr_key key = lr_formula_key(background->formula);
        lr_describe_bytes(self, "formula", &key, sizeof key);
        return;
    }
    lr_describe_number(self, "elevation", background->elevation, usual.elevation);
    lr_describe_number(self, "azimuth", background->azimuth, usual.azimuth);
    lr_describe_number(self, "turbidity", background->turbidity, usual.turbidity);
}
