/* What the kernel and render/caustics share about photons. docs/architecture.md gives the method.
 */
#ifndef LR_KERNEL_PHOTONS_H
#define LR_KERNEL_PHOTONS_H

#include "world/world.h"

/* The fogs and glasses that a point is inside: materials, innermost first, then LR_NO_INDEX. */
enum { LR_MEDIA_DEPTH = 4 };
typedef struct {
    uint32_t materials[LR_MEDIA_DEPTH];
} lr_media;

enum {
    LR_VERTEX_RECEIVES = 1 << 0, /* a surface that gathers photons */
    LR_VERTEX_IS_FIRST = 1 << 1, /* no diffuse bounce came before it */
    LR_VERTEX_CASTS = 1 << 2     /* one that may cast them */
};

/* A point on a path from the camera, or where a photon landed. */
typedef struct {
    float point[3];
    uint32_t flags;
    float normal[3];
    float weight;            /* the path's throughput times the albedo, or the photon's flux */
    float direction[3], pdf; /* of the bounce from here; 0 if it is no use to guiding */
    uint32_t unused;
    float collected; /* the path's radiance before that bounce brought any */
    uint32_t slot, bounce;
} lr_vertex;

typedef LR_ARRAY(lr_vertex) lr_vertices;

/* The light that has landed in one cell, or one photon's part of it. */
typedef struct {
    uint32_t hash, check; /* together they name the cell; check is never 0 */
    uint32_t count;
    uint32_t direction; /* of one of its photons, picked by flux; 10 bits an axis */
    float irradiance[3], unused;
} lr_photon_cell;

/* The top bits of a cell's hash pick its shard, so that threads can fill the map side by side. */
enum { LR_SHARD_BITS = 4, LR_SHARDS = 1 << LR_SHARD_BITS };

typedef struct {
    LR_ARRAY(lr_photon_cell) shards[LR_SHARDS];
} lr_photon_bins;

/* Open addressing, at most half full. */
typedef struct {
    lr_photon_cell *cells;
    uint32_t mask, count;
} lr_photon_shard;

/* The cell of that name, or the empty one where it belongs. */
static inline lr_photon_cell *lr_photon_cell_at(const lr_photon_shard *shard, uint32_t hash,
                                                uint32_t check)
{
    for (uint32_t i = hash;; i++) {
        lr_photon_cell *cell = &shard->cells[i & shard->mask];
        if (!cell->check || (cell->check == check && cell->hash == hash))
            return cell;
    }
}

/* Cells grow with their distance from the camera, so that each covers about a pixel. */
typedef struct {
    float eye[3];
    float angle, least_size;
    float scale; /* from 1 to 2, and with `offset` new in each pass, which hides the cells' edges */
    float offset[3];
    uint32_t dense;      /* a coarse cell with this many photons gives way to its fine ones */
    float bright;        /* a wide cell with this irradiance stands in for its coarse ones */
    uint32_t wide_phase; /* 0 to 3: which photons go into wide cells */
} lr_photon_grid;

typedef struct {
    /* Photons aim at a plane through `center`, mostly within `radius` of it. */
    float center[3], radius;
    float start_distance; /* of photons from suns and the sky */

    /* The light that photons carry, and so paths from the camera must leave out. */
    bool carries_suns;
    float sky_ceiling;       /* they carry what the sky has above this */
    uint32_t *carries_light; /* 0 or 1 for each of world->lights */

    float lookup_chance; /* after a diffuse bounce */
    lr_photon_grid grid;
    lr_photon_shard shards[LR_SHARDS];
} lr_caustics;

/* Values of lr_launch.light, apart from the numbers of world->lights. A sun adds its own number. */
#define LR_LAUNCH_SKY 0x40000000U
#define LR_LAUNCH_SUN 0x20000000U

typedef struct {
    float u, v;   /* where it aims, in the unit square that covers the whole plane */
    float weight; /* 1 over its density there, and over the number of photons */
    uint32_t light;
    float
        target[3]; /* if the volley is aimed: a point to go through, from which u and v are found */
    uint32_t source;
} lr_launch;

typedef struct {
    lr_launch *launches; /* at most a batch */
    size_t count;
    uint64_t seed;
    bool is_aimed;
    const lr_media *source_media; /* what each source stands inside */
} lr_volley;

/* Photons use this many rows of the table of points. */
enum { LR_PHOTON_ROWS = 256 };

#endif
