/* Single ray queries, through the same kernel that renders. Objects that were added later go into
 * worlds of their own, which are joined as they reach a like size, as digits carry in a counter. */
#include "render/options.h"
#include "scene/nesting.h"

/* Each part is less than half as large as the one before. */
enum { MAX_PARTS = 64 };

typedef struct {
    size_t first; /* its first object's place in the scene */
    size_t weight;
    lr_shot *shot;
    lr_world *world;
} part;

struct lr_probe {
    lr_handle handle;
    const lr_kernel *kernel;
    lr_context context;
    lr_batch *batch;
    size_t object_count, part_count;
    part parts[MAX_PARTS];
};

static void free_part(const part *self)
{
    lr_world_free(self->world);
    lr_release(self->shot);
}

static void clear_probe(void *self)
{
    lr_probe *probe = self;
    lr_free_aligned(probe->batch);
    for (size_t i = 0; i < probe->part_count; i++)
        free_part(&probe->parts[i]);
}

/* About what it costs to build again. */
static size_t weight_of(const lr_scene *scene, size_t first)
{
    size_t weight = 1;
    for (size_t i = first; i < lr_scene_count(scene); i++) {
        const lr_object *object = lr_scene_object(scene, i);
        const lr_object_def *def = lr_object_definition(object);
        weight +=
            lr_object_placements(object) + (def->kind == LR_MESH ? def->mesh->def.triangle_count
                                            : def->kind == LR_SPHERES ? def->spheres->def.count
                                                                      : 0);
    }
    return weight;
}

bool lr_probe_extend(lr_probe *probe, const lr_scene *scene, lr_error *error)
{
    if (probe->part_count && probe->object_count >= lr_scene_count(scene))
        return true;
    part made = {probe->object_count, weight_of(scene, probe->object_count), NULL, NULL};
    size_t kept = probe->part_count;
    while (kept && probe->parts[kept - 1].weight <= 2 * made.weight) {
        made.first = probe->parts[--kept].first;
        made.weight += probe->parts[kept].weight;
    }
    made.shot = lr_shot_for_queries(scene, made.first, error);
    if (made.shot)
        made.world =
            lr_world_build(made.shot, probe->kernel->lanes, (lr_effort){.threads = 1}, error);
    probe->context.world = made.world;
    if (made.world && !probe->batch)
        probe->batch = probe->kernel->create_batch(&probe->context, error);
    if (!made.world || !probe->batch) {
        free_part(&made);
        return false;
    }
    while (probe->part_count > kept)
        free_part(&probe->parts[--probe->part_count]);
    probe->parts[probe->part_count++] = made;
    probe->object_count = lr_scene_count(scene);
    return true;
}

lr_probe *lr_probe_create(const lr_scene *scene, lr_error *error)
{
    const lr_kernel *kernel = lr_choose_kernel(NULL, error);
    lr_probe *probe = kernel ? lr_handle_create(sizeof *probe, clear_probe, error) : NULL;
    if (!probe)
        return NULL;
    probe->kernel = kernel;
    probe->context.mode = LR_MODE_NORMALS;
    if (lr_probe_extend(probe, scene, error))
        return probe;
    lr_release(probe);
    return NULL;
}

bool lr_probe_reads_images(const lr_probe *probe)
{
    for (size_t i = 0; i < probe->part_count; i++)
        if (probe->parts[i].shot->material_table.maps.bitmaps.count)
            return true;
    return false;
}

bool lr_probe_hit(lr_probe *probe, lr_vec3 origin, lr_vec3 direction, double min, double max,
                  lr_hit *hit)
{
    /* A later part must be nearer by this much, so that ties go to the earlier object. */
    const double tie = 1 - 4e-6;
    double largest = vec3_max_abs(direction), reach = max - min;
    direction = vec3_normalize(
        (lr_vec3){direction.x / largest, direction.y / largest, direction.z / largest});
    lr_vec3 start = vec3_add(origin, vec3_scale(direction, min));
    if (!vec3_is_finite(start) || vec3_max_abs(start) > 1e3 * LR_MAX_MAGNITUDE || !(max > min))
        return false;
    bool found = false;
    for (size_t i = 0; i < probe->part_count; i++) {
        const lr_world *world = probe->context.world = probe->parts[i].world;
        lr_probe_result contact;
        if (!probe->kernel->probe(probe->batch, vec3_sub(start, world->origin), direction, reach,
                                  &contact) ||
            contact.distance >= reach)
            continue;
        lr_hit_owner owner =
            lr_owner_of_hit(world, contact.instance, contact.groups, contact.primitive);
        *hit = (lr_hit){.distance = min + contact.distance,
                        .point = vec3_add(contact.point, world->origin),
                        .normal = contact.normal,
                        .object = owner.entry,
                        .element = owner.element,
                        .front_face = contact.front};
        reach = contact.distance * tie;
        found = true;
    }
    return found;
}
