/* Double-precision vectors and bounds, for everything outside the kernel. */
#ifndef LR_BASE_VEC3_H
#define LR_BASE_VEC3_H

#include "luaray.h"

#include <math.h>

#define LR_PI 3.14159265358979323846

static inline double lr_radians(double degrees)
{
    return degrees * (LR_PI / 180);
}

static inline lr_vec3 vec3_splat(double value)
{
    return (lr_vec3){value, value, value};
}

static inline lr_vec3 vec3_from_floats(const float *values)
{
    return (lr_vec3){values[0], values[1], values[2]};
}

static inline void vec3_to_floats(lr_vec3 a, float *values)
{
    values[0] = (float)a.x;
    values[1] = (float)a.y;
    values[2] = (float)a.z;
}

static inline lr_vec3 vec3_add(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline lr_vec3 vec3_sub(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline lr_vec3 vec3_mul(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline lr_vec3 vec3_scale(lr_vec3 a, double factor)
{
    return (lr_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline lr_vec3 vec3_lerp(lr_vec3 a, lr_vec3 b, double t)
{
    return vec3_add(a, vec3_scale(vec3_sub(b, a), t));
}

static inline double vec3_dot(lr_vec3 a, lr_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lr_vec3 vec3_cross(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(lr_vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline lr_vec3 vec3_normalize(lr_vec3 a)
{
    return vec3_scale(a, 1 / vec3_length(a));
}

static inline lr_vec3 vec3_min(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline lr_vec3 vec3_max(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

static inline double vec3_max_abs(lr_vec3 a)
{
    return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z)));
}

static inline bool vec3_equal(lr_vec3 a, lr_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec3_is_finite(lr_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline lr_bounds bounds_empty(void)
{
    return (lr_bounds){vec3_splat(INFINITY), vec3_splat(-INFINITY)};
}

static inline bool bounds_is_empty(lr_bounds bounds)
{
    return bounds.min.x > bounds.max.x;
}

static inline lr_bounds bounds_union(lr_bounds a, lr_bounds b)
{
    return (lr_bounds){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline lr_bounds bounds_around(lr_vec3 center, lr_vec3 reach)
{
    return (lr_bounds){vec3_sub(center, reach), vec3_add(center, reach)};
}

static inline lr_bounds bounds_with_point(lr_bounds bounds, lr_vec3 point)
{
    return bounds_union(bounds, (lr_bounds){point, point});
}

static inline lr_vec3 bounds_center(lr_bounds bounds)
{
    return vec3_lerp(bounds.min, bounds.max, 0.5);
}

#endif
