/* Intersecting lists of rays with an implicit solid, in its own space. */
#ifndef LR_KERNEL_FORMULA_MARCH_H
#define LR_KERNEL_FORMULA_MARCH_H

#include "kernel/formula/interpreter.h"
#include "kernel/ray.h"
#include "scene/implicit.h"

/* A ray that crosses the surface before its tmax gets that distance as its tmax, and 0 as its hit.
 * Directions are unit vectors, and the slots are padded. It is quickest on a hundred rays or more.
 * For the crossing after, start a ray a few times implicit->precision further on. */
void march_implicit(const lr_implicit *implicit, ray_row *rays, const uint32_t *slots, size_t count,
                    const atomic_bool *cancel) PER_ISA(march_implicit);

INLINE v3 v3_of(lr_vec3 a)
{
    return (v3){vsplat((float)a.x), vsplat((float)a.y), vsplat((float)a.z)};
}

#endif
