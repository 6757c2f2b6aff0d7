/* Checks of single values. Each message names the field, the expectation and the value. */
#ifndef LR_SCENE_CHECK_H
#define LR_SCENE_CHECK_H

#include "base/error.h"
#include "base/vec3.h"

/* The least that a size or a divisor may be, so that its reciprocal is within the limit too. */
#define LR_MIN_MAGNITUDE (1 / LR_MAX_MAGNITUDE)

#define lr_refuse(error, ...) lr_fail(error, LR_ERROR_ARGUMENT, __VA_ARGS__)

/* Finite, and within LR_MAX_MAGNITUDE. Every other check includes this one. */
bool lr_check_number(const char *name, double value, lr_error *error);
/* Both ends are allowed; `high` may be INFINITY. */
bool lr_check_range(const char *name, double value, double low, double high, lr_error *error);
/* Neither end is allowed. */
bool lr_check_inside(const char *name, double value, double low, double high, lr_error *error);
bool lr_check_positive(const char *name, double value, lr_error *error);
bool lr_check_nonzero(const char *name, double value, lr_error *error);
/* An enumeration that runs from 0 to `last`. */
bool lr_check_choice(const char *name, int value, int last, lr_error *error);

bool lr_check_point(const char *name, lr_vec3 point, lr_error *error);
bool lr_check_direction(const char *name, lr_vec3 direction, lr_error *error);
/* Each channel from 0 to `high`. */
bool lr_check_color(const char *name, lr_vec3 color, double high, lr_error *error);
/* NULL passes. */
bool lr_check_transform(const char *name, const lr_transform *transform, lr_error *error);
bool lr_check_source(const lr_source *source, lr_error *error);

/* `count` entries of `width` floats, `stride` floats apart, none of them below `low`. */
bool lr_check_floats(const char *name, const float *values, size_t count, size_t width,
                     size_t stride, double low, lr_error *error);
/* At least one, and at most LR_MAX_PRIMITIVES. */
bool lr_check_count(const char *name, const void *items, size_t count, lr_error *error);

#endif
