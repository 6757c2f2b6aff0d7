/* Shading normals: bending them by normal maps and bumps, and keeping them from doing harm. */
#ifndef LR_KERNEL_SHADING_NORMALS_H
#define LR_KERNEL_SHADING_NORMALS_H

#include "kernel/shading/material.h"
#include "kernel/shapes/shape.h"

/* The ways in which a texture's u and v run over the surface. */
typedef struct {
    v3 u, v;
} uv_axes;

/* The gradients of u and v, across the normal (Mikkelsen, "Bump mapping unparametrized surfaces on
 * the GPU", 2010). They are zero where the uvs have no area. */
INLINE uv_axes gradients_of(uv_axes axes, v3 normal)
{
    v3 across_v = v3_cross(axes.v, normal), across_u = v3_cross(normal, axes.u);
    vf area = v3_dot(axes.u, across_v), scale = vkeep(vless(vsplat(1e-30F), vabs(area)), 1 / area);
    return (uv_axes){v3_scale(across_v, scale), v3_scale(across_u, scale)};
}

/* A surface and its material, where textures are looked up. */
typedef struct {
    const lr_material_table *table;
    const lr_geometry *geometry;
    const surface *hit;
    const material *look;
    const texture_coords *place;
} textured_surface;

/* Both bend a unit normal on the front side, in those of the lanes that have such a texture, and
 * give the lanes that changed. */
vm apply_normal_map(const textured_surface *at, lr_map_slot slot, vm lanes, v3 *normal)
    PER_ISA(apply_normal_map);
vm apply_bump(const textured_surface *at, vm lanes, v3 *normal) PER_ISA(apply_bump);

/* A shading normal can face away from a ray that the geometry faces. This tips it toward the ray.
 */
INLINE v3 face_ray(v3 normal, v3 direction)
{
    const float least_cosine = 1e-3F;
    vf shortfall = vmax(least_cosine + v3_dot(normal, direction), vsplat(0));
    return v3_normalize(v3_add_scaled(normal, direction, -shortfall));
}

/* Where the ray's mirror image would go into the geometry, bends the normal just enough to lift it
 * out (Keller and others, "The Iray light transport simulation and rendering system", 2017). */
INLINE v3 keep_reflection_outside(v3 normal, v3 facing, v3 direction, vm lanes)
{
    v3 reflected = v3_reflect(direction, normal);
    vf least_height = vmin(-0.9F * v3_dot(direction, facing), vsplat(0.02F));
    vf shortfall = least_height - v3_dot(reflected, facing);
    lanes &= vpositive(shortfall);
    if (!vany(lanes))
        return normal;
    reflected = v3_normalize(v3_add_scaled(reflected, facing, shortfall));
    return v3_select(lanes, v3_normalize(v3_sub(reflected, direction)), normal);
}

#endif
