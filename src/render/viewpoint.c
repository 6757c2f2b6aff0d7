#include "render/viewpoint.h"

enum { MAX_PROBE_HITS = 4096 };

static void add_material(lr_material_list *list, uint32_t material)
{
    if (list->count < LR_MAX_NESTED)
        list->materials[list->count++] = material;
}

static bool take_material(lr_material_list *list, uint32_t material)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->materials[i] == material) {
            list->materials[i] = list->materials[--list->count];
            return true;
        }
    return false;
}

/* The materials with any of `traits`, or all if that is 0, which a ray from `point` leaves
 * without having entered them. */
static lr_material_list leave_scene(const lr_kernel *kernel, lr_batch *batch, const lr_world *world,
                                    lr_vec3 point, lr_vec3 direction, uint32_t traits)
{
    lr_material_list entered = {0}, left = {0};
    lr_probe_result contact = {.beyond = point};
    for (int i = 0;
         i < MAX_PROBE_HITS && kernel->probe(batch, contact.beyond, direction, INFINITY, &contact);
         i++) {
        if (traits && !(world->material_table->materials.items[contact.material].traits & traits))
            continue;
        if (contact.front)
            add_material(&entered, contact.material);
        else if (!take_material(&entered, contact.material))
            add_material(&left, contact.material);
    }
    return left;
}

/* Two opposite rays must agree, since one also leaves by the back of a quad. */
bool lr_find_surroundings(const lr_kernel *kernel, const lr_context *context, lr_vec3 point,
                          uint32_t traits, lr_material_list *around, lr_error *error)
{
    lr_context plain = {.world = context->world, .mode = LR_MODE_NORMALS};
    lr_batch *batch = kernel->create_batch(&plain, error);
    if (!batch)
        return false;
    lr_vec3 askew = vec3_normalize((lr_vec3){0.377, 0.811, 0.447});
    lr_material_list ahead = leave_scene(kernel, batch, context->world, point, askew, traits);
    lr_material_list behind =
        leave_scene(kernel, batch, context->world, point, vec3_scale(askew, -1), traits);
    lr_free_aligned(batch);
    for (size_t i = 0; i < ahead.count; i++)
        if (take_material(&behind, ahead.materials[i]))
            add_material(around, ahead.materials[i]);
    return true;
}

bool lr_find_media(const lr_kernel *kernel, const lr_context *context, lr_vec3 point,
                   lr_media *media, lr_error *error)
{
    lr_material_list around = {0};
    if (context->world->material_table->traits & LR_TRAIT_MEDIUM &&
        !lr_find_surroundings(kernel, context, point, LR_TRAIT_MEDIUM, &around, error))
        return false;
    for (size_t i = 0; i < LR_MEDIA_DEPTH; i++)
        media->materials[i] = i < around.count ? around.materials[i] : LR_NO_INDEX;
    return true;
}
