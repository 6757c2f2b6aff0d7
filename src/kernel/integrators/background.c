#include "kernel/integrators/background.h"
#include "kernel/integrators/aovs.h"
#include "kernel/integrators/caustics.h"
#include "kernel/integrators/guiding.h"
#include "kernel/lights/sky.h"
#include "kernel/lights/sun.h"

/* Makes the lanes that see the background, directly or through glass, transparent. Tinted glass
 * keeps the colour that alpha cannot carry. Gives the throughput that is left. */
static v3 cut_out(lr_batch *batch, const uint32_t *slots, const vpath *path)
{
    vm clear = vall_lanes();
    if (batch->bounce)
        clear = batch->context->mode == LR_MODE_PATH
                    ? vis(path->history & (PATH_OPAQUE | PATH_CROSSED), PATH_CROSSED)
                    : vno_lanes();
    v3 t = path->throughput;
    vm spectral = vhas(path->history, PATH_SPECTRAL);
    vf grey = vkeep(clear, vselect(spectral, v3_mean(t), vmin(t.x, vmin(t.y, t.z))));
    vf f[4];
    vload_rows4(batch->radiance, 4, slots, f);
    f[3] -= grey;
    vstore_rows4(batch->radiance, 4, slots, f);
    return v3_keep(~(clear & spectral), v3_sub(t, v3_grey(grey)));
}

void add_background(lr_batch *batch, const slot_list *escaped)
{
    const lr_world *world = batch->world;
    const lr_context *context = batch->context;
    bool has_bounced = batch->bounce && context->mode == LR_MODE_PATH;
    for (const uint32_t *slots = escaped->slots; slots < escaped->slots + escaped->count;
         slots += LANES) {
        LOAD_FIELDS(ray, ray_row, direction, 4, batch->bank.rays, slots);
        v3 direction = VECTOR(ray, direction);
        vpath path = load_paths(batch, slots);
        v3 light = sky_radiance(world, direction, path.pdf);
        if (has_bounced && has_guides(batch))
            store_guides(batch, slots, ~vhas(path.history, PATH_HAS_GUIDES), v3_zero(),
                         v3_mul(path.throughput, light));
        if (has_bounced && windows_of(batch)) {
            v3 bounced_at = v3_add_scaled(load_rays(batch->bank.rays, slots).origin, direction,
                                          -path.travelled);
            vf other = usable_pdf(portal_pdf(windows_of(batch), NULL, bounced_at, direction));
            light = v3_scale(light, mis_weight(path.pdf, other));
        }
        vm caustic = context->caustics ? vhas(path.history, PATH_CAUSTIC) : vno_lanes();
        if (context->caustics && vany(caustic) && isfinite(context->caustics->sky_ceiling)) {
            vf carried =
                carried_of_sky(context->caustics, sky_radiance(world, direction, vsplat(0)));
            light = v3_scale(light, 1 - vkeep(caustic, carried));
        }
        /* Like other lights, a sun is no shape: the camera sees only that of a physical sky. */
        if (has_bounced && world->suns.count) {
            vm carried =
                context->caustics && context->caustics->carries_suns ? caustic : vno_lanes();
            light = v3_add(light, v3_keep(~carried, sun_radiance(world, direction, path.pdf)));
        } else if (world->daylight) {
            light = v3_add(light, sky_sun_radiance(world, direction));
        }
        v3 throughput = context->transparent ? cut_out(batch, slots, &path) : path.throughput;
        add_radiance(batch, slots, v3_mul(throughput, light), batch->bounce);
    }
}
