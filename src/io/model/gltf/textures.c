/* Images, samplers and KHR_texture_transform. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "base/threads.h"

#include <string.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static int source_of(const lr_gltf_texture *texture)
{
#ifdef LR_HAVE_WEBP
    return lr_gltf_integer(lr_gltf_member(texture->extensions, "EXT_texture_webp"), "source",
                           texture->source);
#else
    return texture->source;
#endif
}

bool lr_gltf_want_image(lr_gltf_reader *reader, const lr_gltf_value *info, bool *wanted)
{
    const lr_gltf_json *json = reader->json;
    int index = lr_gltf_integer(info, "index", -1);
    if (index == -1)
        return true;
    if (!lr_gltf_check_index(reader, "texture", index, json->textures.count))
        return false;
    int source = source_of(&json->textures.items[index]);
    int sampler = json->textures.items[index].sampler;
    if ((sampler != -1 && !lr_gltf_check_index(reader, "sampler", sampler, json->samplers.count)) ||
        (source != -1 && !lr_gltf_check_index(reader, "image", source, json->images.count)))
        return lr_gltf_fail_in(reader, "textures", index);
    if (source == -1)
        lr_gltf_warn(reader, "textures[%d] has no image in a format that can be read", index);
    else
        wanted[source] = true;
    return true;
}

/* ---- Decoding ---- */

typedef struct {
    size_t index;
    const char *model_path, *uri;
    lr_gltf_bytes embedded;
    lr_bitmap *bitmap;
    lr_error problem;
} image_job;

static bool decode_image(void *jobs, size_t index, lr_error *error)
{
    (void)error;
    image_job *job = (image_job *)jobs + index;
    lr_buffer file = {0};
    if (job->embedded.bytes)
        job->bitmap = lr_bitmap_decode(job->embedded.bytes, job->embedded.size, &job->problem);
    else if (lr_gltf_load_uri(job->model_path, job->uri, "texture", &file, &job->problem))
        job->bitmap = lr_bitmap_decode(file.bytes, file.size, &job->problem);
    if (!job->bitmap && file.bytes && !strchr(job->uri, ','))
        lr_prefix_error(&job->problem, "'%.500s': ", job->uri);
    lr_buffer_free(&file);
    return true;
}

bool lr_gltf_load_images(lr_gltf_reader *reader, const bool *wanted)
{
    LR_ARRAY(image_job) jobs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->json->images.count; i++) {
        const lr_gltf_image *image = &reader->json->images.items[i];
        image_job job = {.index = i, .model_path = reader->assets->model_path, .uri = image->uri};
        if (!wanted[i])
            continue;
        ok = (image->view == -1 || lr_gltf_view_bytes(reader, image->view, &job.embedded) ||
              lr_gltf_fail_in(reader, "images", i)) &&
             lr_array_push(&jobs, job, reader->error);
    }
    ok = ok && lr_parallel_for(jobs.count, lr_cpu_count(), decode_image, jobs.items, reader->error);
    for (size_t i = 0; i < jobs.count; i++) {
        image_job *job = &jobs.items[i];
        reader->images[job->index] = job->bitmap;
        if (ok && !job->bitmap) {
            lr_prefix_error(&job->problem, "%s: images[%zu]: ", job->model_path, job->index);
            ok = lr_assets_tolerate(reader->assets, &job->problem, reader->error);
        }
    }
    free(jobs.items);
    return ok;
}

/* ---- Textures ---- */

static const lr_gltf_value *transform_of(const lr_gltf_value *info)
{
    return lr_gltf_member(lr_gltf_member(info, "extensions"), "KHR_texture_transform");
}

int lr_gltf_uv_set_of(const lr_gltf_value *info)
{
    return lr_gltf_integer(transform_of(info), "texCoord", lr_gltf_integer(info, "texCoord", 0));
}

static lr_wrap wrap_of(int mode)
{
    if (mode == CLAMP_TO_EDGE)
        return LR_WRAP_CLAMP;
    return mode == MIRRORED_REPEAT ? LR_WRAP_MIRROR : LR_WRAP_REPEAT;
}

static double within_limit(double value)
{
    return lr_clamp(value, -LR_MAX_MAGNITUDE, LR_MAX_MAGNITUDE);
}

/* glTF's v runs down and ours up. So its transform turns about our (0, 1), and not about (0, 0). */
static void set_transform(const lr_gltf_value *transform, lr_texture_def *def)
{
    lr_vec3 offset = lr_gltf_vector(transform, "offset", 0);
    lr_vec3 scale = lr_gltf_vector(transform, "scale", 1);
    double angle = fmod(lr_gltf_number(transform, "rotation", 0), 2 * LR_PI);
    def->image.rotation = angle * (180 / LR_PI);
    def->image.scale[0] = within_limit(scale.x);
    def->image.scale[1] = within_limit(scale.y);
    def->image.offset[0] = within_limit(offset.x + sin(angle) * scale.y);
    def->image.offset[1] = within_limit(1 - offset.y - cos(angle) * scale.y);
}

lr_texture_def lr_gltf_texture_of(const lr_gltf_reader *reader, const lr_gltf_value *info,
                                  const lr_gltf_uv_sets *uv_sets)
{
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_IMAGE);
    int index = lr_gltf_integer(info, "index", -1);
    if (index == -1)
        return def;
    const lr_gltf_texture *texture = &reader->json->textures.items[index];
    if (source_of(texture) != -1)
        def.image.source.bitmap = reader->images[source_of(texture)];
    if (texture->sampler != -1) {
        const lr_gltf_sampler *sampler = &reader->json->samplers.items[texture->sampler];
        def.image.filter = sampler->filter == NEAREST ? LR_FILTER_NEAREST : LR_FILTER_LINEAR;
        def.image.wrap = wrap_of(sampler->wrap_s);
        def.image.has_wrap_v = wrap_of(sampler->wrap_t) != def.image.wrap;
        if (def.image.has_wrap_v)
            def.image.wrap_v = wrap_of(sampler->wrap_t);
    }
    def.image.uv_set = uv_sets->count == 2 && lr_gltf_uv_set_of(info) == uv_sets->sets[1];
    set_transform(transform_of(info), &def);
    return def;
}

#endif
