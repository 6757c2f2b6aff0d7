/* From a hit to the point that was hit. */
#ifndef LR_KERNEL_SURFACE_H
#define LR_KERNEL_SURFACE_H

#include "kernel/batch.h"

typedef struct {
    v3 point;
    v3 normal;   /* of the geometry: a unit vector on the front side */
    vf error;    /* a ray that starts this far along the normal cannot hit the surface again */
    vm inverted; /* a sphere whose front is inside */
    vu instance, primitive, material;

    bool smooth;
    v3 shading; /* if smooth: a unit vector, or zero where the mesh has no normal */
    bool tinted;
    v3 tint; /* if tinted; a negative red means none */

    /* Only if the world has textures. */
    vpair uv;
    v3 along_u, along_v; /* the ways in which u and v grow, of any length */
    v3 solid_point;      /* moved off any cell boundary that the surface lies in */
} surface;

/* All the rays hit `geometry`. `smooth` and `tinted` must start false. */
void find_surface(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                  const uint32_t *slots, const vray *ray, surface *found) PER_ISA(find_surface);

/* In the geometry's own space. */
void triangle_surface(const lr_geometry *geometry, const vray *ray, vf slack, bool textured,
                      surface *found) PER_ISA(triangle_surface);

#endif
