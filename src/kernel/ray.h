/* Rays, in memory and in vectors. */
#ifndef LR_KERNEL_RAY_H
#define LR_KERNEL_RAY_H

#include "kernel/slot_list.h"

/* Beyond any scene, yet its square is still a float. */
#define FAR 1e15F

/* The tmax of a shadow ray that has met something opaque. It enters no more boxes. */
#define BLOCKED (-FAR)

/* A hit packs the primitive's index into the low bits, then the instance's, then HIT_BACK for the
 * back of a triangle. Instances that do not fit are stored in ray_bank.instances, and marked
 * HIT_OTHER_INSTANCE. Of two hits at one distance the lesser wins. */
enum { HIT_INSTANCE_SHIFT = LR_LINK_FIRST_BITS, HIT_OTHER_INSTANCE = 14 };
#define HIT_PRIMITIVE ((1U << HIT_INSTANCE_SHIFT) - 1)
#define HIT_BACK 0x80000000U
#define MISS UINT32_MAX

typedef struct {
    float origin[3], direction[3]; /* the direction is a unit vector */
    float tmax;                    /* the distance to the nearest hit so far */
    uint32_t hit;
} ray_row;

typedef struct {
    v3 origin, direction;
    vf tmax;
    vu hit;
} vray;

/* What fogs that vary did to a ray: see shading/tracking.h. */
typedef struct {
    float distance; /* at which one scatters it, or FAR */
    uint32_t fog;
    float transmittance, unused;
} tracked_row;

/* Rays and what travels with them. Paths have one bank, and their shadow rays another. */
typedef struct {
    _Alignas(64) ray_row rays[SLOTS];
    uint32_t instances[SLOTS]; /* for hits marked HIT_OTHER_INSTANCE */
    lr_media media[SLOTS];     /* only if the world has any */
    tracked_row tracked[SLOTS];
    /* Shadow rays only: anything opaque that is nearer than this ends the search. */
    float horizons[SLOTS];
    /* For a hit inside shared groups: by a group's level, the instance of it that was entered. */
    uint32_t groups[LR_MAX_LEVELS][SLOTS];
} ray_bank;

INLINE vray load_rays(const ray_row *rays, const uint32_t *slots)
{
    LOAD_RECORD(row, ray_row, rays, slots);
    return (vray){VECTOR(row, origin), VECTOR(row, direction), NUMBER(row, tmax),
                  INTEGER(row, hit)};
}

INLINE void store_rays(ray_row *rays, const uint32_t *slots, vray ray)
{
    DECLARE_RECORD(row, ray_row);
    SET_VECTOR(row, origin, ray.origin);
    SET_VECTOR(row, direction, ray.direction);
    NUMBER(row, tmax) = ray.tmax;
    NUMBER(row, hit) = (vf)ray.hit;
    STORE_FIELDS(row, rays, slots);
}

INLINE vu load_hits(const ray_row *rays, const uint32_t *slots)
{
    LOAD_FIELDS(row, ray_row, direction[1], 4, rays, slots);
    return INTEGER(row, hit);
}

/* For a ray whose tmax and hit alone have changed. */
INLINE void store_hits(ray_row *rays, const uint32_t *slots, vray ray)
{
    DECLARE_FIELDS(row, ray_row, direction[1], 4);
    NUMBER(row, direction[1]) = ray.direction.y;
    NUMBER(row, direction[2]) = ray.direction.z;
    NUMBER(row, tmax) = ray.tmax;
    NUMBER(row, hit) = (vf)ray.hit;
    STORE_FIELDS(row, rays, slots);
}

INLINE vray new_ray(v3 origin, v3 direction)
{
    return (vray){origin, direction, vsplat(FAR), vsplat_u(MISS)};
}

INLINE v3 end_of(const vray *ray)
{
    return v3_add_scaled(ray->origin, ray->direction, ray->tmax);
}

INLINE vu instance_bits(vu hit)
{
    return (hit & ~HIT_BACK) >> HIT_INSTANCE_SHIFT;
}

/* Not for misses. */
INLINE vu instance_of_hit(const ray_bank *bank, const uint32_t *slots, vu hit)
{
    vu instance = instance_bits(hit);
    vm other = vis(instance, HIT_OTHER_INSTANCE);
    return vany(other) ? vselect_u(other, (vu)vgather(bank->instances, vload_u(slots)), instance)
                       : instance;
}

INLINE void copy_groups(const lr_world *world, const ray_bank *bank, uint32_t slot,
                        uint32_t groups[LR_MAX_LEVELS])
{
    for (size_t level = 0; world->has_groups && level < LR_MAX_LEVELS; level++)
        groups[level] = bank->groups[level][slot];
}

INLINE vm is_closer(vf distance, vf tmax)
{
    return vpositive(distance) & vless(distance, tmax);
}

INLINE vf first_ahead(vf near, vf far)
{
    return vselect(vpositive(near), near, far);
}

/* Keeps products with coordinates finite. */
INLINE vf safe_inverse(vf x)
{
    return vclamp(1 / x, -1e18F, 1e18F);
}

/* The ray in an instance's own space, where a unit of the world's is `stretch` long. */
INLINE vray ray_within(const vray *ray, const vmatrix *inverse_t, vf *stretch)
{
    v3 direction = matrix_dots(inverse_t, ray->direction);
    *stretch = v3_length(direction);
    return (vray){matrix_dots(inverse_t, v3_sub(ray->origin, inverse_t->origin)),
                  v3_scale(direction, 1 / *stretch), ray->tmax * *stretch, ray->hit};
}

#endif
