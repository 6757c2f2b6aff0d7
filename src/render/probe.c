/* Single ray queries, through the same kernel that renders. */
#include "render/options.h"

struct lr_probe {
    lr_handle handle;
    const lr_kernel *kernel;
    lr_shot *shot;
    lr_world *world;
    lr_context context;
    lr_batch *batch;
};

static void clear_probe(void *self)
{
    lr_probe *probe = self;
    lr_free_aligned(probe->batch);
    lr_world_free(probe->world);
    lr_release(probe->shot);
}

lr_probe *lr_probe_create(const lr_scene *scene, lr_error *error)
{
    const lr_kernel *kernel = lr_choose_kernel(NULL, error);
    lr_probe *probe = kernel ? lr_handle_create(sizeof *probe, clear_probe, error) : NULL;
    if (!probe)
        return NULL;
    lr_camera at_origin = lr_camera_defaults();
    probe->kernel = kernel;
    probe->shot = lr_shot_capture(scene, &at_origin, error);
    if (probe->shot)
        probe->world = lr_world_build(probe->shot, kernel->lanes, (lr_effort){.threads = 1}, error);
    probe->context = (lr_context){.world = probe->world, .mode = LR_MODE_NORMALS};
    if (probe->world)
        probe->batch = kernel->create_batch(&probe->context, error);
    if (probe->batch)
        return probe;
    lr_release(probe);
    return NULL;
}

bool lr_probe_hit(lr_probe *probe, lr_vec3 origin, lr_vec3 direction, double min, double max,
                  lr_hit *hit)
{
    double largest = vec3_max_abs(direction);
    direction = vec3_normalize(
        (lr_vec3){direction.x / largest, direction.y / largest, direction.z / largest});
    lr_vec3 start = vec3_add(origin, vec3_scale(direction, min));
    lr_probe_result contact;
    if (!vec3_is_finite(start) || vec3_max_abs(start) > 1e3 * LR_MAX_MAGNITUDE || !(max > min) ||
        !probe->kernel->probe(probe->batch, start, direction, max - min, &contact))
        return false;
    *hit = (lr_hit){.distance = min + contact.distance,
                    .point = contact.point,
                    .normal = contact.normal,
                    .front_face = contact.front};
    hit->object =
        lr_world_identify(probe->world, contact.instance, contact.primitive, &hit->element)->entry;
    return true;
}
