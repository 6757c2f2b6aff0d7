#include "render/caustics/sources.h"
#include "render/viewpoint.h"

#include <string.h>

static const double BRIGHT = 8;
/* 1 - cos of the radius of a sun that fills half a steradian. */
static const float WIDEST_SUN = 0.08F;
enum { LAMP_SOURCES = 16 };

static bool list_lamps(const lr_world *world, double usual, lr_caustics *caustics,
                       lr_photon_sources *sources, lr_error *error)
{
    caustics->carries_light =
        lr_alloc(world->lights.count + 1, sizeof *caustics->carries_light, error);
    if (!caustics->carries_light)
        return false;
    for (uint32_t i = 0; i < world->lights.count; i++) {
        const lr_light *light = &world->lights.items[i];
        lr_emitter lamp = {.light = i, .power = world->light_nodes.items[light->node].power};
        if (!(lamp.power > 0) ||
            (light->kind != LR_LIGHT_POINT && !(light->radiance > BRIGHT * usual)))
            continue;
        caustics->carries_light[i] = 1;
        vec3_to_floats(lr_matrix_origin(&world->matrices.items[light->track.first]), lamp.position);
        double distance = vec3_length(
            vec3_sub(vec3_from_floats(lamp.position), vec3_from_floats(caustics->center)));
        sources->irradiance += lamp.power / pow(fmax(distance, caustics->radius), 2);
        if (!lr_array_push(&sources->emitters, lamp, error))
            return false;
    }
    return true;
}

/* Halves the lamps from `first` to `end` by place, into at most `budget` sources. */
static void cluster(lr_photon_sources *sources, const lr_caustics *caustics, size_t first,
                    size_t end, size_t budget)
{
    lr_emitter *lamps = sources->emitters.items;
    lr_bounds bounds = bounds_empty();
    for (size_t i = first; i < end; i++)
        bounds = bounds_with_point(bounds, vec3_from_floats(lamps[i].position));
    lr_vec3 size = vec3_sub(bounds.max, bounds.min), middle = bounds_center(bounds);
    double distance = vec3_length(vec3_sub(middle, vec3_from_floats(caustics->center)));
    size_t axis = size.x > fmax(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2, split = first;
    double plane = (double[]){middle.x, middle.y, middle.z}[axis];
    for (size_t i = first; budget > 1 && vec3_max_abs(size) > 0.1 * distance && i < end; i++)
        if (lamps[i].position[axis] < plane) {
            lr_emitter lower = lamps[i];
            lamps[i] = lamps[split];
            lamps[split++] = lower;
        }
    if (split == first || split == end) {
        sources->firsts[++sources->count] = end;
        return;
    }
    cluster(sources, caustics, first, split, budget / 2);
    cluster(sources, caustics, split, end, budget / 2);
}

/* Once the sources run out, further distant lights share the last. */
static bool add_distant(lr_photon_sources *sources, uint32_t light, lr_error *error)
{
    if (!lr_array_push(&sources->emitters, ((lr_emitter){.light = light, .power = 1}), error))
        return false;
    sources->count += sources->count < LR_MAX_SOURCES;
    sources->firsts[sources->count] = sources->emitters.count;
    memset(&sources->media[sources->count - 1], 0xff, sizeof *sources->media);
    return true;
}

bool lr_list_sources(const lr_job *job, double usual, lr_caustics *caustics,
                     lr_photon_sources *sources, lr_error *error)
{
    const lr_world *world = job->world;
    bool listed = list_lamps(world, usual, caustics, sources, error);
    if (listed && sources->emitters.count)
        cluster(sources, caustics, 0, sources->emitters.count, LAMP_SOURCES);
    for (size_t i = 0; listed && i < sources->count; i++)
        listed =
            lr_find_media(job->kernel, &job->context,
                          vec3_from_floats(sources->emitters.items[sources->firsts[i]].position),
                          &sources->media[i], error);

    for (size_t i = 0; i < world->suns.count; i++) {
        caustics->carries_suns |= world->suns.items[i].spread < WIDEST_SUN;
        sources->irradiance += vec3_max_abs(vec3_from_floats(world->suns.items[i].irradiance));
    }
    for (uint32_t i = 0; listed && caustics->carries_suns && i < world->suns.count; i++)
        listed = add_distant(sources, LR_LAUNCH_SUN + i, error);
    caustics->sky_ceiling = world->sky_density.rows ? (float)(2 * BRIGHT * usual) : INFINITY;
    listed = listed && (!world->sky_density.rows || add_distant(sources, LR_LAUNCH_SKY, error));

    lr_emitter *emitters = sources->emitters.items;
    for (size_t source = 0; listed && source < sources->count; source++)
        for (size_t i = sources->firsts[source] + 1; i < sources->firsts[source + 1]; i++)
            emitters[i].power_before = emitters[i - 1].power_before + emitters[i - 1].power;
    return listed;
}

void lr_pick_emitter(const lr_photon_sources *sources, double pick, lr_launch *launch)
{
    const lr_emitter *emitters = sources->emitters.items;
    size_t low = sources->firsts[launch->source], high = sources->firsts[launch->source + 1];
    double total = emitters[high - 1].power_before + emitters[high - 1].power;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(emitters[middle].power_before <= pick * total ? &low : &high) = middle;
    }
    launch->light = emitters[low].light;
    launch->weight *= (float)(total / emitters[low].power);
}
