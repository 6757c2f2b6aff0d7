/* A smooth-shaded mesh is lit a little past the faces that look toward a light. From there a shadow
 * ray would run into the mesh itself, and the edge of the shadow would show each face. */
#ifndef LR_KERNEL_INTEGRATORS_TERMINATOR_H
#define LR_KERNEL_INTEGRATORS_TERMINATOR_H

#include "kernel/interaction.h"
#include "kernel/lights/light.h"

/* Starts a shadow ray on the curved surface that the normals imply, and aims it again. Only grazing
 * rays move, since others would lose the shadows of what touches the mesh. */
INLINE void avoid_terminator(const interaction *from, const light_sample *light, vm crosses,
                             vray *ray)
{
    const float grazing_cosine = 0.1F;
    if (!from->surface.smooth)
        return;
    vf share = vclamp(1 - v3_dot(light->direction, from->facing) * (1 / grazing_cosine), 0, 1);
    vf lift = share * vmin(from->surface.bulge, 0.5F * light->distance);
    vm lifted = vpositive(lift) & ~crosses;
    if (!vany(lifted))
        return;
    v3 aim = v3_add_scaled(light->direction, from->facing, -lift / light->distance);
    vf stretch = v3_length(aim);
    ray->origin = v3_select(lifted, v3_add_scaled(ray->origin, from->facing, lift), ray->origin);
    ray->direction = v3_select(lifted, v3_scale(aim, 1 / stretch), ray->direction);
    ray->tmax = vselect(lifted, vmin(ray->tmax * stretch, vsplat(FAR)), ray->tmax);
}

#endif
