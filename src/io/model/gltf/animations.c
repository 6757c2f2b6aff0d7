/* Animations: their channels and keys. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "base/index_map.h"

#include <string.h>

enum { MAX_KEY_VALUES = 500000000 };

typedef struct {
    lr_gltf_reader *reader;
    lr_index_map starts; /* from an accessor to its floats in the document's keys */
} key_reader;

/* Many channels share their times, so each accessor is copied once. */
static bool read_keys(key_reader *self, int accessor, size_t *start, size_t *count)
{
    lr_gltf_reader *reader = self->reader;
    lr_doc *doc = reader->doc;
    lr_gltf_elements elements;
    if (!lr_gltf_elements_of(reader, accessor, LR_GLTF_ANY_COUNT, 1, &elements))
        return false;
    *count = elements.count * (size_t)elements.width;
    *start = lr_index_map_find(&self->starts, (uint64_t)accessor);
    if (*start != LR_NO_INDEX)
        return true;
    *start = doc->keys.count;
    if (*count == 0)
        return lr_gltf_fail(reader, "accessors[%d] has no keys", accessor);
    if (*start + *count > MAX_KEY_VALUES)
        return lr_fail(reader->error, LR_ERROR_LIMIT, "too many values in keys: the limit is %d",
                       MAX_KEY_VALUES);
    if (!lr_array_reserve(&doc->keys, *count, reader->error))
        return false;
    lr_gltf_read_floats(&elements, NULL, elements.count, elements.width, doc->keys.items + *start);
    doc->keys.count += *count;
    return lr_index_map_add(&self->starts, (uint64_t)accessor, (uint32_t)*start, reader->error);
}

/* False for a path that only an extension defines. */
static bool find_target(const char *path, const lr_doc_node *node, lr_doc_channel *channel)
{
    const struct {
        const char *path;
        int target;
        size_t width;
    } targets[] = {{"translation", LR_DOC_TRANSLATION, 3},
                   {"rotation", LR_DOC_ROTATION, 4},
                   {"scale", LR_DOC_SCALE, 3},
                   {"weights", LR_DOC_WEIGHTS, node->weights.count}};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (strcmp(path, targets[i].path) == 0) {
            channel->target = targets[i].target;
            channel->width = targets[i].width;
        }
    return channel->width > 0;
}

static bool read_channel(key_reader *self, const lr_gltf_animation *animation,
                         const lr_gltf_channel *source)
{
    lr_gltf_reader *reader = self->reader;
    lr_doc *doc = reader->doc;
    if (source->node == -1)
        return true;
    if (!lr_gltf_check_index(reader, "node", source->node, doc->nodes.count) ||
        !lr_gltf_check_index(reader, "sampler", source->sampler, animation->samplers.count))
        return false;
    lr_doc_channel channel = {.node = (uint32_t)source->node};
    if (!find_target(source->path, &doc->nodes.items[channel.node], &channel))
        return true;
    const lr_gltf_curve *curve = &animation->samplers.items[source->sampler];
    if (strcmp(curve->interpolation, "STEP") == 0)
        channel.interpolation = LR_DOC_STEP;
    else if (strcmp(curve->interpolation, "CUBICSPLINE") == 0)
        channel.interpolation = LR_DOC_CUBIC;
    else if (strcmp(curve->interpolation, "LINEAR") != 0)
        return lr_gltf_fail(reader, "interpolation '%.100s' is unknown", curve->interpolation);
    size_t value_count;
    if (!read_keys(self, curve->input, &channel.times, &channel.key_count) ||
        !read_keys(self, curve->output, &channel.values, &value_count))
        return false;
    size_t needed =
        channel.key_count * channel.width * (channel.interpolation == LR_DOC_CUBIC ? 3 : 1);
    if (value_count != needed)
        return lr_gltf_fail(reader, "its %zu keys need %zu numbers, got %zu", channel.key_count,
                            needed, value_count);
    return lr_doc_add_channel(doc, &channel, reader->error);
}

static bool read_animation(key_reader *self, size_t index)
{
    lr_gltf_reader *reader = self->reader;
    const lr_gltf_animation *source = &reader->json->animations.items[index];
    if (!lr_doc_add_animation(reader->doc, source->name, reader->error))
        return false;
    for (size_t i = 0; i < source->channels.count; i++)
        if (!read_channel(self, source, &source->channels.items[i]))
            return lr_fail_within(reader->error, "animations[%zu].channels[%zu]: ", index, i);
    return true;
}

bool lr_gltf_read_animations(lr_gltf_reader *reader)
{
    key_reader self = {.reader = reader};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->json->animations.count; i++)
        ok = read_animation(&self, i);
    lr_index_map_free(&self.starts);
    return ok;
}

#endif
