/* What each kind of geometry gives the kernel. All of it is in the geometry's own space. */
#ifndef LR_KERNEL_SHAPES_SHAPE_H
#define LR_KERNEL_SHAPES_SHAPE_H

#include "kernel/ray.h"
#include "kernel/sampler.h"
#include "kernel/shapes/leaf.h"

typedef struct {
    v3 point;
    v3 normal;   /* of the geometry: a unit vector on the front side */
    vf error;    /* a ray that starts this far along the normal cannot hit the surface again */
    vm inverted; /* a sphere whose front is inside */
    vu instance, primitive, material;

    bool smooth;
    v3 shading; /* if smooth: a unit vector, or zero where the mesh has no normal */
    vf bulge;   /* if smooth: the height of the curved surface over the face, on the ray's side */
    bool tinted;
    v3 tint;  /* if tinted; a negative red means none */
    vf alpha; /* if the geometry has alphas */

    /* Only if some lane has a texture, or the world has formulas. */
    vpair uv;
    v3 along_u, along_v; /* the point's derivatives by u and by v */
    v3 solid_point;      /* moved off any cell boundary that the surface lies in */
    /* And only if the geometry has uvs2, or tangents. A zero tangent means none. */
    vpair uv2;
    v3 along_u2, along_v2, tangent, bitangent;
} surface;

/* Rays that have hit one geometry, with tmax at the hit. */
typedef struct {
    const lr_geometry *geometry;
    const vray *ray;
    vf time;
    vf slack; /* how far the next ray's origin may stray through being placed in the world */
    bool textured;
} surface_query;

typedef struct {
    /* For a geometry of one primitive: the distance to it, or for a miss NaN or nothing positive.
     * Traversal inlines the tests of spheres, giants and triangles. */
    vf (*distance)(const lr_geometry *geometry, const vray *ray);
    /* In its place, for a geometry of `rows`: value i of a row is field(leaf, LR_LEAF_SHAPE + i).
     * Spare lanes hold other fields' values, and their results are ignored. */
    vf (*leaf_distance)(const lr_geometry *geometry, const vray *ray, members leaf);
    /* In its place, for a shape that is faster on many rays at once. The slots are padded. A ray
     * that hits before its tmax gets that distance as its tmax, and a primitive as its hit. */
    void (*intersect_rays)(const lr_geometry *geometry, lr_batch *batch, ray_row *rays,
                           const uint32_t *slots, size_t count);
    /* Puts the point back on the exact surface, so that its error does not depend on how far the
     * ray came. That error must cover the point, the offset, and the next intersection test. */
    void (*surface)(const surface_query *query, surface *found);
    /* May be NULL. Starts fetching what `surface` will read for later vectors of these rays. */
    void (*prefetch)(const lr_geometry *geometry, const ray_row *rays, const uint32_t *slots,
                     size_t count);
    /* For light sampling: a point on the unit shape with its outward normal, and the density per
     * unit area where the normal, of any length, is `normal`. Both may be NULL. */
    v3 (*sample)(const vmatrix *to_world, vpair spot, v3 *normal);
    vf (*density)(const vmatrix *to_world, v3 normal);
    bool is_flat;
    /* It only touches the cell boundaries of a solid texture, and never lies in one. */
    bool is_curved;
} shape_class;

#define X(KIND, name, placement) extern const shape_class name##_shape PER_ISA(name##_shape);
LR_GEOMETRY_KINDS(X)
#undef X

INLINE const shape_class *shape_of(lr_geometry_kind kind)
{
    static const shape_class *const shapes[] = {
#define X(KIND, name, placement) [LR_GEOMETRY_##KIND] = &name##_shape,
        LR_GEOMETRY_KINDS(X)
#undef X
    };
    return shapes[kind];
}

#endif
