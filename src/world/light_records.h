/* The records of lights that the kernel reads. */
#ifndef LR_WORLD_LIGHT_RECORDS_H
#define LR_WORLD_LIGHT_RECORDS_H

#include <stdint.h>

/* Matrices spread evenly over the shutter, blended linearly. The first of all is the identity. */
typedef struct {
    uint32_t first, segments;
} lr_track;

/* A light that has a position. Its track places a unit one: a point at the origin that shines along
 * y, a unit shape, or the triangle or square between the origin, x and z. */
typedef struct {
    lr_track track;
    uint32_t kind, node; /* an lr_light_kind, and its leaf in the light tree */
    union {
        struct {
            float intensity[3], least_cosine; /* of the cone's edge */
        };
        struct {
            uint32_t instance, primitive; /* of a quad, the first of its two triangles */
            uint32_t shape;               /* an lr_geometry_kind */
            uint32_t is_round;            /* a sphere that is not stretched */
        };
    };
    float radiance; /* a guess at what multiplies a sample's weight; 1 for a point */
    /* Points only. */
    float full_cosine; /* within this, the cone does not fade */
    float radius;
    float area; /* of the area light that it stands for in Phong mode; otherwise 0 */
} lr_light;

/* The node of lights that are not in the tree. It has no power. */
enum { LR_NO_LIGHT_NODE = 1 };

/* A binary tree. Node 0 is the root, and siblings are 2n and 2n + 1. */
typedef struct {
    float center[3], radius;
    float power;   /* about the radiant intensity toward a typical viewer */
    uint32_t link; /* the first child, or LR_LINK_LEAF and a light */
    uint32_t parent;
    /* A cone holds the beams of the spots below, and the normals of one-sided surfaces. Those light
     * a quarter turn past it, and make `spill` 1. */
    float spill, axis[3], cosine;
    float half_extent[3]; /* of its box */
    float tangent;        /* of the cone, if it is narrow and nothing spills; otherwise 0 */
} lr_light_node;

typedef struct {
    float toward[3];
    float spread; /* 1 - cos of its angular radius */
    float irradiance[3];
    uint32_t is_in_sky; /* the camera sees it */
} lr_sun;

/* Running sums, from 0 to 1, of the brightness in an equirectangular grid over the background: for
 * the rows (rows + 1 values), and within each row (columns + 1 values). Both counts are powers of
 * two. */
typedef struct {
    uint32_t columns, rows;
    float *down, *across;
    void *owner; /* the handle that holds the sums */
} lr_sky_density;

#endif
