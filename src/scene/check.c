#include "scene/check.h"

#include "base/transform.h"

#include <stdio.h>

bool lr_check_number(const char *name, double value, lr_error *error)
{
    if (fabs(value) <= LR_MAX_MAGNITUDE)
        return true;
    if (!isfinite(value))
        return lr_refuse(error, "%s must be finite, got %g", name, isnan(value) ? NAN : value);
    return lr_fail(error, LR_ERROR_LIMIT, "%s must be at most %g in magnitude, got %g", name,
                   LR_MAX_MAGNITUDE, value);
}

static bool refuse_range(const char *name, double value, double low, double high, lr_error *error)
{
    if (low == 0 && isinf(high))
        return lr_refuse(error, "%s must not be negative, got %.9g", name, value);
    return lr_refuse(error, "%s must be between %g and %g, got %.9g", name, low, high, value);
}

bool lr_check_range(const char *name, double value, double low, double high, lr_error *error)
{
    return lr_check_number(name, value, error) &&
           ((value >= low && value <= high) || refuse_range(name, value, low, high, error));
}

bool lr_check_inside(const char *name, double value, double low, double high, lr_error *error)
{
    if (value == low || value == high)
        return lr_refuse(error, "%s must be between %g and %g (exclusive), got %g", name, low, high,
                         value);
    return lr_check_range(name, value, low, high, error);
}

bool lr_check_positive(const char *name, double value, lr_error *error)
{
    if (value <= 0)
        return lr_refuse(error, "%s must be positive, got %g", name, value);
    return lr_check_nonzero(name, value, error);
}

bool lr_check_nonzero(const char *name, double value, lr_error *error)
{
    if (value == 0)
        return lr_refuse(error, "%s must not be 0", name);
    if (fabs(value) < LR_MIN_MAGNITUDE)
        return lr_fail(error, LR_ERROR_LIMIT, "%s must be at least %g in magnitude, got %g", name,
                       LR_MIN_MAGNITUDE, value);
    return lr_check_number(name, value, error);
}

bool lr_check_choice(const char *name, int value, int last, lr_error *error)
{
    return (value >= 0 && value <= last) || lr_refuse(error, "unknown %s %d", name, value);
}

bool lr_check_point(const char *name, lr_vec3 point, lr_error *error)
{
    return lr_check_number(name, point.x, error) && lr_check_number(name, point.y, error) &&
           lr_check_number(name, point.z, error);
}

bool lr_check_direction(const char *name, lr_vec3 direction, lr_error *error)
{
    if (!lr_check_point(name, direction, error))
        return false;
    return vec3_max_abs(direction) >= LR_MIN_MAGNITUDE ||
           lr_refuse(error, "%s must not be zero, got {%g, %g, %g}", name, direction.x, direction.y,
                     direction.z);
}

bool lr_check_color(const char *name, lr_vec3 color, double high, lr_error *error)
{
    return lr_check_range(name, color.x, 0, high, error) &&
           lr_check_range(name, color.y, 0, high, error) &&
           lr_check_range(name, color.z, 0, high, error);
}

bool lr_check_transform(const char *name, const lr_transform *transform, lr_error *error)
{
    if (!transform)
        return true;
    for (int column = 0; column < 4; column++)
        if (!lr_check_point(name, lr_transform_column(transform, column), error))
            return false;
    lr_transform inverse;
    bool invertible = lr_invert(transform, &inverse);
    for (int column = 0; invertible && column < 3; column++)
        invertible = vec3_max_abs(lr_transform_column(&inverse, column)) <= LR_MAX_MAGNITUDE;
    return invertible ||
           lr_refuse(error, "%s must be invertible, got a singular one (is a scale 0?)", name);
}

bool lr_check_source(const lr_source *source, lr_error *error)
{
    if (source->bitmap && source->image)
        return lr_refuse(error, "source must be a bitmap or an image, not both");
    return source->bitmap || source->image || lr_refuse(error, "source is missing");
}

bool lr_check_floats(const char *name, const float *values, size_t count, size_t width,
                     size_t stride, double low, lr_error *error)
{
    double least = fmax(low, -LR_MAX_MAGNITUDE);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++) {
            double value = values[i * stride + j];
            if (value >= least && value <= LR_MAX_MAGNITUDE)
                continue;
            char entry[64];
            snprintf(entry, sizeof entry, "%s[%zu]", name, i + 1);
            return lr_check_range(entry, value, low, INFINITY, error);
        }
    return true;
}

bool lr_check_count(const char *name, const void *items, size_t count, lr_error *error)
{
    if (count > LR_MAX_PRIMITIVES)
        return lr_fail(error, LR_ERROR_LIMIT, "too many %s: the limit is %d, got %zu", name,
                       LR_MAX_PRIMITIVES, count);
    return (items && count) || lr_refuse(error, "%s must not be empty", name);
}
