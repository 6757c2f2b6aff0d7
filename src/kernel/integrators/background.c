#include "kernel/integrators/background.h"
#include "kernel/lights/sky.h"
#include "kernel/lights/sun.h"

void add_background(lr_batch *batch, const slot_list *escaped)
{
    const lr_world *world = batch->world;

    if (!batch->bounce && batch->context->transparent) {
        for (size_t i = 0; i < escaped->count; i++)
            batch->radiance[escaped->slots[i]][3] = 0;
        return;
    }
    /* Like other lights, a sun is no shape: the camera sees only that of a physical sky. */
    bool suns = world->suns.count && batch->bounce && batch->context->mode == LR_MODE_PATH;
    for (const uint32_t *slots = escaped->slots; slots < escaped->slots + escaped->count;
         slots += LANES) {
        LOAD_FIELDS(ray, ray_row, direction, 4, batch->bank.rays, slots);
        LOAD_FIELDS(path, path_row, throughput, 4, batch->paths, slots);
        v3 light = sky_radiance(world, VECTOR(ray, direction), NUMBER(path, pdf));
        if (suns)
            light = v3_add(light, sun_radiance(world, VECTOR(ray, direction), NUMBER(path, pdf)));
        else if (world->daylight)
            light = v3_add(light, sky_sun_radiance(world, VECTOR(ray, direction)));
        add_radiance(batch, slots, v3_mul(VECTOR(path, throughput), light), batch->bounce);
    }
}
