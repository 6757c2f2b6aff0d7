/* Points, directions, colours and matrices, one in each lane. */
#ifndef LR_KERNEL_V3_H
#define LR_KERNEL_V3_H

#include "kernel/vmath.h"

typedef struct {
    vf x, y, z;
} v3;

INLINE v3 v3_grey(vf value)
{
    return (v3){value, value, value};
}
INLINE v3 v3_zero(void)
{
    return v3_grey(vsplat(0));
}
INLINE v3 v3_splat(const float *values)
{
    return (v3){vsplat(values[0]), vsplat(values[1]), vsplat(values[2])};
}
INLINE v3 v3_from(const vf *fields)
{
    return (v3){fields[0], fields[1], fields[2]};
}
INLINE v3 v3_add(v3 a, v3 b)
{
    return (v3){a.x + b.x, a.y + b.y, a.z + b.z};
}
INLINE v3 v3_sub(v3 a, v3 b)
{
    return (v3){a.x - b.x, a.y - b.y, a.z - b.z};
}
INLINE v3 v3_mul(v3 a, v3 b)
{
    return (v3){a.x * b.x, a.y * b.y, a.z * b.z};
}
INLINE v3 v3_scale(v3 a, vf k)
{
    return (v3){a.x * k, a.y * k, a.z * k};
}
INLINE v3 v3_negate(v3 a)
{
    return (v3){-a.x, -a.y, -a.z};
}
INLINE v3 v3_abs(v3 a)
{
    return (v3){vabs(a.x), vabs(a.y), vabs(a.z)};
}
INLINE v3 v3_min(v3 a, v3 b)
{
    return (v3){vmin(a.x, b.x), vmin(a.y, b.y), vmin(a.z, b.z)};
}
INLINE v3 v3_max(v3 a, v3 b)
{
    return (v3){vmax(a.x, b.x), vmax(a.y, b.y), vmax(a.z, b.z)};
}

/* a + k * b */
INLINE v3 v3_add_scaled(v3 a, v3 b, vf k)
{
    return (v3){vfma(b.x, k, a.x), vfma(b.y, k, a.y), vfma(b.z, k, a.z)};
}
INLINE v3 v3_lerp(v3 a, v3 b, vf t)
{
    return v3_add_scaled(a, v3_sub(b, a), t);
}
INLINE v3 v3_select(vm mask, v3 yes, v3 no)
{
    return (v3){vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y), vselect(mask, yes.z, no.z)};
}
INLINE v3 v3_keep(vm mask, v3 a)
{
    return v3_select(mask, a, v3_zero());
}
INLINE v3 v3_flip_sign(v3 a, vf sign)
{
    return (v3){vflip_sign(a.x, sign), vflip_sign(a.y, sign), vflip_sign(a.z, sign)};
}
INLINE vf v3_largest(v3 a)
{
    return vmax(a.x, vmax(a.y, a.z));
}
INLINE vf v3_size(v3 a)
{
    return v3_largest(v3_abs(a));
}
INLINE vf v3_mean(v3 a)
{
    return (a.x + a.y + a.z) * (1.F / 3);
}
INLINE vf v3_dot(v3 a, v3 b)
{
    return vfma(a.x, b.x, vfma(a.y, b.y, a.z * b.z));
}
INLINE vf v3_length(v3 a)
{
    return vsqrt(v3_dot(a, a));
}

/* Zero stays zero. */
INLINE v3 v3_normalize(v3 a)
{
    return v3_scale(a, 1 / vsqrt(v3_dot(a, a) + TINY));
}

/* For a vector whose squared length may not fit a float, such as a cross product. It is first
 * scaled by a power of two, which takes no division. */
INLINE v3 v3_normalize_any(v3 a)
{
    return v3_normalize(v3_scale(a, (vf)(0x7f000000U - ((vu)v3_size(a) & 0x7f800000U))));
}

/* a * b - c * d without cancellation, where the multiply-add is fused (Kahan). */
INLINE vf difference_of_products(vf a, vf b, vf c, vf d)
{
    vf product = c * d;
    return vfma(a, b, -product) - vfma(c, d, -product);
}

INLINE v3 v3_cross(v3 a, v3 b)
{
    return (v3){difference_of_products(a.y, b.z, a.z, b.y),
                difference_of_products(a.z, b.x, a.x, b.z),
                difference_of_products(a.x, b.y, a.y, b.x)};
}

INLINE v3 v3_reflect(v3 direction, v3 normal)
{
    return v3_add_scaled(direction, normal, -2 * v3_dot(direction, normal));
}

INLINE v3 v3_load_rows(const float *rows, size_t stride, const uint32_t *index)
{
    vf fields[4];
    vload_rows4(rows, stride, index, fields);
    return v3_from(fields);
}

/* Indices in memory, where the row loads want them. */
typedef struct {
    _Alignas(vu) uint32_t at[LANES];
} indices;

INLINE indices spill(vu values)
{
    indices spilled;
    vstore_u(spilled.at, values);
    return spilled;
}

/* The images of the axes, and of the origin. */
typedef struct {
    v3 x, y, z, origin;
} vmatrix;

INLINE v3 matrix_vector(const vmatrix *m, v3 a)
{
    return v3_add_scaled(v3_add_scaled(v3_scale(m->x, a.x), m->y, a.y), m->z, a.z);
}
INLINE v3 matrix_point(const vmatrix *m, v3 a)
{
    return v3_add(matrix_vector(m, a), m->origin);
}

/* The transpose times a vector. */
INLINE v3 matrix_dots(const vmatrix *m, v3 a)
{
    return (v3){v3_dot(m->x, a), v3_dot(m->y, a), v3_dot(m->z, a)};
}
INLINE vf matrix_determinant(const vmatrix *m)
{
    return v3_dot(m->x, v3_cross(m->y, m->z));
}

/* The inverse transpose: matrix_vector then carries normals, and matrix_dots undoes m. */
INLINE vmatrix inverse_transpose(const vmatrix *m)
{
    vf scale = 1 / matrix_determinant(m);
    return (vmatrix){v3_scale(v3_cross(m->y, m->z), scale), v3_scale(v3_cross(m->z, m->x), scale),
                     v3_scale(v3_cross(m->x, m->y), scale), m->origin};
}

/* A rotation that takes y to a unit vector (Duff and others, "Building an orthonormal basis,
 * revisited", 2017). */
INLINE vmatrix basis_around(v3 up)
{
    vf sign = vflip_sign(vsplat(1), up.y), a = -1 / (sign + up.y), b = up.x * up.z * a;
    return (vmatrix){.x = {vfma(sign * up.x, up.x * a, vsplat(1)), -sign * up.x, sign * b},
                     .y = up,
                     .z = {b, -up.z, vfma(up.z * up.z, a, sign)}};
}

/* The unit vector at a height along y, and a part of a turn around it. */
INLINE v3 polar_direction(vf cosine, vf sine, vf turns)
{
    vangle around = vsincos(turns);
    return (v3){sine * around.cosine, cosine, sine * around.sine};
}

/* The same about any unit axis, given 1 - cos, which stays precise in a narrow cone. */
INLINE v3 direction_around(v3 axis, vf drop, vf turns)
{
    vmatrix basis = basis_around(axis);
    return v3_normalize(
        matrix_vector(&basis, polar_direction(1 - drop, vsafe_sqrt(drop * (2 - drop)), turns)));
}

/* Evenly over the unit sphere, from two numbers in [0, 1). */
INLINE v3 sphere_point(vf u, vf v)
{
    return polar_direction(vfma(u, vsplat(2), vsplat(-1)), 2 * vsqrt(vfma(-u, u, u)), v);
}

#endif
