/* A worker's paths in flight. Each path keeps one slot, with a row in each array; a stage takes a
 * list of slots, loads their rows a vector at a time, and appends to the lists of later stages. */
#ifndef LR_KERNEL_BATCH_H
#define LR_KERNEL_BATCH_H

#include "kernel/kernel.h"
#include "kernel/sampler.h"
#include "kernel/swarm.h"

/* Gives a function one name for each instruction set. */
#define LR_QUOTE_TOKEN(token) #token
#define LR_QUOTE(token) LR_QUOTE_TOKEN(token)
#define PER_ISA(name) __asm__("lr_" #name "_" LR_QUOTE(LR_ISA))

enum { SLOTS = LR_BATCH_SIZE + LANES };

/* Beyond any scene, yet its square is still a float. */
#define FAR 1e15F

/* A hit is a primitive with, above it, its instance, or the mark of one too large to fit. */
enum { HIT_INSTANCE_SHIFT = LR_LINK_FIRST_BITS, HIT_OTHER_INSTANCE = 30 };
#define HIT_PRIMITIVE ((1U << HIT_INSTANCE_SHIFT) - 1)
#define MISS UINT32_MAX

typedef struct {
    float origin[3], direction[3]; /* the direction is a unit vector */
    float limit;                   /* the distance to the nearest hit so far */
    uint32_t hit;
} ray_row;

typedef struct {
    v3 origin, direction;
    vf limit;
    vu hit;
} vray;

/* Rays and what travels with them. Paths have one bank, and their shadow rays another. */
typedef struct {
    _Alignas(64) ray_row rays[SLOTS];
    uint32_t instances[SLOTS]; /* for hits marked HIT_OTHER_INSTANCE */
    lr_media media[SLOTS];     /* only if the world has any */
} ray_bank;

typedef struct {
    v3 weight;
    vf pdf; /* of the last bounce's direction; 0 if light sampling could not have found it */
    sampler random;
    vf travelled; /* from the last bounce to the ray's origin, through cut-outs and fog */
    vu segments;  /* Phong mode: before this one */
} vpath;

typedef struct {
    float fields[8];
} row8;

/* Once closed, a list is padded to a whole vector with copies of its last slot. A copy computes and
 * stores the same values as the original, so only appending needs a mask. */
typedef struct {
    _Alignas(64) uint32_t slots[SLOTS];
    size_t count;
} slot_list;

enum { STREAM_SCRATCH = 1 << 18, GGX_TABLE_SIDE = 32, GLASS_TABLE_SIDE = 16, PHONG_BRANCHES = 10 };

/* A reflection or refraction that Phong mode will follow later. */
typedef struct {
    ray_row ray;
    row8 path;
    lr_media media;
} branch;

struct lr_batch {
    const lr_frame *frame;
    const lr_world *world;
    uint64_t ray_count;
    uint32_t bounce; /* all paths of a batch bounce in step */
    uint32_t stage;  /* the bounce and the surfaces passed through since, for the sampler */

    ray_bank bank, shadow_bank;
    _Alignas(64) row8 paths[SLOTS], shadows[SLOTS], guides[SLOTS];
    float radiance[SLOTS][4];
    float times[SLOTS]; /* only if the world moves */
    slot_list next, shadowed;

    _Alignas(64) ray_row local_rays[SLOTS]; /* inside an instance */
    float stretches[SLOTS];                 /* their lengths for a unit of the world's */
    uint32_t streams[STREAM_SCRATCH];
    swarm among_instances, among_primitives;

    float ggx_albedo[GGX_TABLE_SIDE][GGX_TABLE_SIDE][2];
    /* Each entry is paired with that of the next layer. */
    float glass_albedo[GLASS_TABLE_SIDE][GLASS_TABLE_SIDE][GLASS_TABLE_SIDE][2];
    lr_sighting *sightings;
    uint32_t branch_counts[SLOTS];
    branch branches[][PHONG_BRANCHES]; /* Phong mode only */
};

INLINE void pad_slots(uint32_t *slots, size_t count)
{
    if (count)
        vstore_u(slots + count, vsplat_u(slots[count - 1]));
}

INLINE void close_list(slot_list *list)
{
    pad_slots(list->slots, list->count);
}

INLINE void append(slot_list *list, vm chosen, vu slots)
{
    list->count += vcompress(list->slots + list->count, chosen, slots);
}

INLINE void copy_list(slot_list *to, const slot_list *from)
{
    to->count = from->count;
    memcpy(to->slots, from->slots, from->count * sizeof *from->slots);
    close_list(to);
}

INLINE vray load_rays(const ray_row *rays, const uint32_t *slots)
{
    vf f[8];
    vload_rows8(rays, 8, slots, f);
    return (vray){v3_from(f), v3_from(f + 3), f[6], (vu)f[7]};
}

INLINE void store_rays(ray_row *rays, const uint32_t *slots, vray ray)
{
    vstore_rows8(rays, 8, slots,
                 (vf[]){ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y,
                        ray.direction.z, ray.limit, (vf)ray.hit});
}

INLINE vu load_hits(const ray_row *rays, const uint32_t *slots)
{
    vf f[4];
    vload_rows4((const float *)rays + 4, 8, slots, f);
    return (vu)f[3];
}

/* For a ray whose limit and hit alone have changed. */
INLINE void store_hits(ray_row *rays, const uint32_t *slots, vray ray)
{
    vstore_rows4((float *)rays + 4, 8, slots,
                 (vf[]){ray.direction.y, ray.direction.z, ray.limit, (vf)ray.hit});
}

INLINE vray fresh_ray(v3 origin, v3 direction)
{
    return (vray){origin, direction, vsplat(FAR), vsplat_u(MISS)};
}

INLINE vpath load_paths(const lr_batch *batch, const uint32_t *slots)
{
    vf f[8];
    vload_rows8(batch->paths, 8, slots, f);
    return (vpath){v3_from(f), f[3], {(vu)f[4], (vu)f[5]}, f[6], (vu)f[7]};
}

INLINE void store_paths(lr_batch *batch, const uint32_t *slots, vpath path)
{
    vstore_rows8(batch->paths, 8, slots,
                 (vf[]){path.weight.x, path.weight.y, path.weight.z, path.pdf, (vf)path.random.row,
                        (vf)path.random.seed, path.travelled, (vf)path.segments});
}

INLINE vpair draw_pair(const lr_batch *batch, sampler from, purpose use)
{
    return draw_from(batch->frame->points, from, batch->stage, use);
}

INLINE vf draw_one(const lr_batch *batch, sampler from, purpose use)
{
    return draw_pair(batch, from, use).u;
}

INLINE vf load_times(const lr_batch *batch, const uint32_t *slots)
{
    return batch->world->moves ? vgather(batch->times, vload_u(slots)) : vsplat(0);
}

/* Adds light that reached the camera after `bounces` bounces. */
INLINE void add_radiance(lr_batch *batch, const uint32_t *slots, v3 light, uint32_t bounces)
{
    float ceiling = batch->frame->clamp;
    if (ceiling > 0 && bounces > 1)
        light = v3_scale(light, ceiling / vmax(v3_largest(light), vsplat(ceiling)));
    vf f[4];
    vload_rows4(batch->radiance, 4, slots, f);
    vstore_rows4(batch->radiance, 4, slots,
                 (vf[]){f[0] + light.x, f[1] + light.y, f[2] + light.z, f[3]});
}

#endif
