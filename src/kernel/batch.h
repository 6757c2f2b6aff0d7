/* A worker's paths in flight. Each path keeps one slot, with a row in each array; a stage takes a
 * list of slots, loads their rows a vector at a time, and appends to the lists of later stages. */
#ifndef LR_KERNEL_BATCH_H
#define LR_KERNEL_BATCH_H

#include "kernel/sampler.h"
#include "kernel/shading/albedo_tables.h"
#include "kernel/traversal/scratch.h"

/* What has happened to a path so far. */
enum {
    PATH_SCATTERED = 1 << 0,   /* it has bounced where lights were sampled */
    PATH_DIFFUSE = 1 << 1,     /* it has bounced off a lobe that is not specular */
    PATH_GATHERED = 1 << 2,    /* the last such bounce was at a surface, which gathered photons */
    PATH_CAUSTIC = 1 << 3,     /* and specular ones have followed, so photons stand in for it */
    PATH_SPECTRAL = 1 << 4,    /* it has picked a wavelength */
    PATH_OPAQUE = 1 << 5,      /* it has bounced off something other than glass */
    PATH_CROSSED = 1 << 6,     /* its last bounce went through the surface */
    PATH_HAS_GUIDES = 1 << 7,  /* the denoiser's */
    PATH_FROM_CATCHER = 1 << 8 /* it has just left the shadow catcher that the camera sees */
};

typedef struct {
    float throughput[3], pdf;
    uint32_t sampler_row, sampler_seed;
    float travelled;
    uint32_t history;
} path_row;

typedef struct {
    v3 throughput;
    vf pdf; /* of the last bounce's direction; 0 if light sampling could not have found it */
    sampler random;
    vf travelled; /* from the last bounce to the ray's origin, through cut-outs and fog */
    vu history;   /* PATH_ flags; in Phong mode, the segments before this one */
} vpath;

/* What a shadow ray brings if it arrives. See light_sample. */
typedef struct {
    float weight[3], side;
    uint32_t instance, primitive;
    float tmax, unused;
} shadow_row;

/* A sample in which the camera sees a shadow catcher. */
typedef struct {
    float unblocked[3], is_caught; /* the light that it would get with nothing else in the scene */
    float background[3], unused;
    ray_row to_light; /* its shadow ray, if that aims at a glowing shape */
    shadow_row target;
} catcher_row;

typedef struct lookahead lookahead;
typedef struct phong_branches phong_branches;

struct lr_batch {
    const lr_context *context;
    const lr_world *world;
    uint64_t ray_count;
    uint32_t bounce; /* all paths of a batch bounce in step */
    uint32_t stage;  /* the bounce and the surfaces passed through since, for the sampler */

    bool keeps_history; /* whether anything in this render reads the PATH_ flags */

    ray_bank bank, shadow_bank;
    _Alignas(64) path_row paths[SLOTS];
    shadow_row shadows[SLOTS];
    float times[SLOTS]; /* only if the world moves */
    slot_list next, shadowed;

    /* Results. */
    float radiance[SLOTS][4];
    float aovs[SLOTS][LR_MAX_AOVS][4];
    catcher_row catches[SLOTS];
    slot_list catcher_rays;
    lr_vertices *log;     /* if set, paths record their vertices here */
    lr_photon_bins *bins; /* if set, photons are stored here */
    bool out_of_memory;   /* for either */
    lr_first_hit *first_hits;

    traversal_scratch traversal;
    albedo_tables albedo;
    lookahead *lookahead;     /* only if the world has formulas */
    phong_branches *branches; /* Phong mode only; they follow the batch in memory */
};

INLINE vpath load_paths(const lr_batch *batch, const uint32_t *slots)
{
    LOAD_RECORD(row, path_row, batch->paths, slots);
    return (vpath){VECTOR(row, throughput),
                   NUMBER(row, pdf),
                   {INTEGER(row, sampler_row), INTEGER(row, sampler_seed)},
                   NUMBER(row, travelled),
                   INTEGER(row, history)};
}

INLINE void store_paths(lr_batch *batch, const uint32_t *slots, vpath path)
{
    DECLARE_RECORD(row, path_row);
    SET_VECTOR(row, throughput, path.throughput);
    NUMBER(row, pdf) = path.pdf;
    NUMBER(row, sampler_row) = (vf)path.random.row;
    NUMBER(row, sampler_seed) = (vf)path.random.seed;
    NUMBER(row, travelled) = path.travelled;
    NUMBER(row, history) = (vf)path.history;
    STORE_FIELDS(row, batch->paths, slots);
}

INLINE vpair draw_pair(const lr_batch *batch, sampler from, purpose use)
{
    return draw_from(batch->context->points, from, batch->stage, use);
}

INLINE vf draw_one(const lr_batch *batch, sampler from, purpose use)
{
    return draw_pair(batch, from, use).u;
}

INLINE vf load_times(const lr_batch *batch, const uint32_t *slots)
{
    return batch->world->moves ? vgather(batch->times, vload_u(slots)) : vsplat(0);
}

INLINE vu flag_if(vm lanes, uint32_t flag)
{
    return vselect_u(lanes, vsplat_u(flag), vsplat_u(0));
}

/* Adds light that reached the camera after `bounces` bounces. */
INLINE void add_radiance(lr_batch *batch, const uint32_t *slots, v3 light, uint32_t bounces)
{
    float ceiling = batch->context->clamp;
    if (ceiling > 0 && bounces > 1)
        light = v3_scale(light, ceiling / vmax(v3_largest(light), vsplat(ceiling)));
    vf f[4];
    vload_rows4(batch->radiance, 4, slots, f);
    vstore_rows4(batch->radiance, 4, slots,
                 (vf[]){f[0] + light.x, f[1] + light.y, f[2] + light.z, f[3]});
}

#endif
