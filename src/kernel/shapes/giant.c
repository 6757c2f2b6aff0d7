/* A sphere so large that it is a floor or a wall. It is measured from its point nearest the
 * camera, since from its far centre floats would be too coarse. */
#include "kernel/shapes/giant.h"

static void giant_surface(const surface_query *query, surface *found)
{
    const lr_geometry *giant = query->geometry;
    float radius = fabsf(giant->radius);
    v3 point = end_of(query->ray), offset = v3_sub(point, v3_splat(giant->anchor));
    v3 outward = v3_normalize(v3_add_scaled(v3_splat(giant->up), offset, vsplat(1 / radius)));
    found->point = v3_add_scaled(point, outward, giant_excess(giant, offset) * (-0.5F / radius));
    found->error =
        (vfma(v3_size(offset), vsplat(4), v3_size(point)) + 1e-6F * radius) * (4 * ROUNDING);
    face_sphere(outward, vsplat(giant->radius), query->textured, found);
    found->tinted = giant->colors != NULL;
    if (found->tinted)
        found->tint = v3_splat(giant->colors);
}

const shape_class giant_shape = {.surface = giant_surface,
                                 .sample = sample_sphere,
                                 .density = sphere_density,
                                 .is_curved = true};
