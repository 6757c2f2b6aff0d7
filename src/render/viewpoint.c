/* What the camera stands inside: the media that its rays start in, and why it may see nothing. */
#include "base/transform.h"
#include "image/image.h"
#include "render/job.h"

enum { MOST_CROSSINGS = 4096, MOST_NESTED = 32 };

typedef struct {
    uint32_t materials[MOST_NESTED];
    size_t count;
} material_list;

static void add_material(material_list *list, uint32_t material)
{
    if (list->count < MOST_NESTED)
        list->materials[list->count++] = material;
}

static bool take_material(material_list *list, uint32_t material)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->materials[i] == material) {
            list->materials[i] = list->materials[--list->count];
            return true;
        }
    return false;
}

/* The materials with any of `traits`, or all if that is 0, which a ray from the camera leaves
 * without having entered them. */
static material_list leave_scene(const lr_kernel *kernel, lr_batch *batch, const lr_world *world,
                                 lr_vec3 direction, uint32_t traits)
{
    material_list entered = {0}, left = {0};
    lr_contact contact = {.beyond =
                              lr_transform_column(&world->shot->poses[0].views[0].to_world, 3)};
    for (int i = 0;
         i < MOST_CROSSINGS && kernel->probe(batch, contact.beyond, direction, INFINITY, &contact);
         i++) {
        if (traits && !(world->palette->materials.items[contact.material].traits & traits))
            continue;
        if (contact.front)
            add_material(&entered, contact.material);
        else if (!take_material(&entered, contact.material))
            add_material(&left, contact.material);
    }
    return left;
}

/* Innermost first. Two opposite rays must agree, since one also leaves by the back of a quad. */
static bool find_surroundings(const lr_kernel *kernel, const lr_frame *frame, uint32_t traits,
                              material_list *around, lr_error *error)
{
    lr_frame plain = {.world = frame->world, .mode = LR_MODE_NORMALS};
    lr_batch *batch = kernel->create_batch(&plain, error);
    if (!batch)
        return false;
    lr_vec3 askew = vec3_normalize((lr_vec3){0.377, 0.811, 0.447});
    material_list ahead = leave_scene(kernel, batch, frame->world, askew, traits);
    material_list behind = leave_scene(kernel, batch, frame->world, vec3_scale(askew, -1), traits);
    free(batch);
    for (size_t i = 0; i < ahead.count; i++)
        if (take_material(&behind, ahead.materials[i]))
            add_material(around, ahead.materials[i]);
    return true;
}

bool lr_find_camera_media(const lr_kernel *kernel, lr_frame *frame, lr_error *error)
{
    material_list around = {0};
    if (frame->world->palette->traits & LR_TRAIT_MEDIUM &&
        !find_surroundings(kernel, frame, LR_TRAIT_MEDIUM, &around, error))
        return false;
    for (size_t i = 0; i < LR_MEDIA_DEPTH; i++)
        frame->camera_media.materials[i] = i < around.count ? around.materials[i] : LR_NO_INDEX;
    return true;
}

static bool is_all_black(const lr_image *picture)
{
    for (size_t i = 0; i < lr_image_pixel_count(picture); i++) {
        const float *pixel = picture->pixels + 4 * i;
        if (pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0 || pixel[3] < 1)
            return false;
    }
    return true;
}

static bool has_light(const lr_world *world)
{
    const lr_sky *sky = &world->shot->sky;
    double glow =
        vec3_max_abs(vec3_from_floats(sky->top)) + vec3_max_abs(vec3_from_floats(sky->bottom));
    return glow + sky->strength > 0 || world->lights.count || world->suns.count ||
           world->palette->traits & LR_TRAIT_EMITS;
}

static bool is_shut_in(const lr_kernel *kernel, const lr_frame *frame)
{
    material_list around = {0};
    find_surroundings(kernel, frame, 0, &around, NULL);
    for (size_t i = 0; i < around.count; i++) {
        uint32_t kind =
            frame->world->palette->materials.items[around.materials[i]].traits & LR_KIND_BITS;
        if (kind != LR_DIELECTRIC && kind != LR_VOLUME && kind != LR_EMISSIVE)
            return true;
    }
    return false;
}

const char *lr_explain_darkness(const lr_kernel *kernel, const lr_frame *frame,
                                const lr_image *picture)
{
    if (!is_all_black(picture))
        return NULL;
    if (!has_light(frame->world))
        return "the picture is all black: the scene has no light, and its background is black";
    if (is_shut_in(kernel, frame))
        return "the picture is all black: the camera is inside an opaque object";
    if (frame->max_depth == 1 && frame->mode == LR_MODE_PATH)
        return "the picture is all black: with max_depth 1, light cannot bounce off anything";
    return "the picture is all black: no light reaches anything that the camera sees";
}
