#include "io/model/document/document.h"

#include "base/interrupt.h"
#include "io/model/builder.h"
#include "scene/check.h"

#include <string.h>

const size_t lr_doc_widths[LR_DOC_ARRAY_COUNT] = {
    [LR_DOC_POSITIONS] = 3, [LR_DOC_NORMALS] = 3, [LR_DOC_TANGENTS] = 4, [LR_DOC_UVS] = 2,
    [LR_DOC_UVS2] = 2,      [LR_DOC_COLORS] = 3,  [LR_DOC_ALPHAS] = 1};

void lr_doc_free_primitive(lr_doc_primitive *primitive)
{
    for (int i = 0; i < LR_DOC_ARRAY_COUNT; i++)
        free(primitive->arrays[i]);
    for (int i = 0; i < LR_DOC_POSED_ARRAYS; i++)
        free(primitive->offsets[i]);
    free(primitive->indices);
    free(primitive->joints);
    free(primitive->weights);
    *primitive = (lr_doc_primitive){0};
}

#define FREE_NAMES(array)                                                                          \
    for (size_t i = 0; i < (array).count; i++)                                                     \
    free((array).items[i].name)

void lr_doc_free(lr_doc *doc)
{
    FREE_NAMES(doc->nodes);
    FREE_NAMES(doc->meshes);
    FREE_NAMES(doc->cameras);
    FREE_NAMES(doc->lights);
    FREE_NAMES(doc->animations);
    for (size_t i = 0; i < doc->primitives.count; i++)
        lr_doc_free_primitive(&doc->primitives.items[i]);
    for (size_t i = 0; i < doc->materials.count; i++)
        lr_release(doc->materials.items[i]);
    void *arrays[] = {
        doc->nodes.items,     doc->children.items,   doc->roots.items,    doc->weights.items,
        doc->keys.items,      doc->instances.items,  doc->meshes.items,   doc->primitives.items,
        doc->materials.items, doc->skins.items,      doc->joints.items,   doc->cameras.items,
        doc->lights.items,    doc->animations.items, doc->channels.items, doc->placements.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    *doc = (lr_doc){0};
}

lr_doc_node lr_doc_empty_node(void)
{
    return (lr_doc_node){.mesh = LR_NO_INDEX,
                         .skin = LR_NO_INDEX,
                         .camera = LR_NO_INDEX,
                         .light = LR_NO_INDEX,
                         .placement = LR_NO_INDEX,
                         .trs = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1}};
}

bool lr_doc_copy_name(const char *name, char **copy, lr_error *error)
{
    *copy = *name ? lr_duplicate(name, strlen(name) + 1, 1, error) : NULL;
    return *copy || !*name;
}

/* Values below `low`, past the limit or not numbers become 0. `values` may be NULL. */
static void zero_unusable(float *values, size_t count, float low)
{
    for (size_t i = 0; values && i < count; i++)
        if (!(values[i] >= low && values[i] <= (float)LR_MAX_MAGNITUDE))
            values[i] = 0;
}

/* Makes each vertex's weights sum to 1. One without any follows its first joint. */
static void normalize_weights(lr_doc_primitive *primitive)
{
    size_t width = primitive->influence_count;
    zero_unusable(primitive->weights, width * primitive->vertex_count, 0);
    for (size_t vertex = 0; width && vertex < primitive->vertex_count; vertex++) {
        float *weights = primitive->weights + width * vertex, sum = 0;
        const uint32_t *joints = primitive->joints + width * vertex;
        for (size_t i = 0; i < width; i++)
            sum += weights[i];
        if (sum == 0)
            sum = weights[0] = 1;
        for (size_t i = 0; i < width; i++) {
            weights[i] /= sum;
            if (weights[i] > 0 && joints[i] >= primitive->joints_needed)
                primitive->joints_needed = (size_t)joints[i] + 1;
        }
    }
}

static bool measure_positions(lr_doc_primitive *primitive, lr_error *error)
{
    const float *positions = primitive->arrays[LR_DOC_POSITIONS];
    for (size_t i = 0; i < 3 * primitive->vertex_count; i++)
        if (!(fabsf(positions[i]) <= LR_MAX_MAGNITUDE))
            return lr_check_number("a vertex's position", positions[i], error);
    primitive->bounds = bounds_empty();
    for (size_t i = 0; i < primitive->vertex_count; i++)
        primitive->bounds =
            bounds_with_point(primitive->bounds, vec3_from_floats(positions + 3 * i));
    return true;
}

bool lr_doc_add_primitive(lr_doc *doc, lr_doc_primitive *primitive, lr_error *error)
{
    size_t count = primitive->vertex_count;
    const float lowest = -(float)LR_MAX_MAGNITUDE;
    for (int i = LR_DOC_NORMALS; i < LR_DOC_ARRAY_COUNT; i++)
        zero_unusable(primitive->arrays[i], lr_doc_widths[i] * count,
                      i == LR_DOC_COLORS || i == LR_DOC_ALPHAS ? 0 : lowest);
    for (int i = 0; i < LR_DOC_POSED_ARRAYS; i++)
        zero_unusable(primitive->offsets[i], 3 * count * primitive->target_count, lowest);
    normalize_weights(primitive);
    doc->vertex_count += count;
    doc->triangle_count += primitive->triangle_count;
    if (lr_keep_going(error) && measure_positions(primitive, error) &&
        lr_check_model_size("vertices", doc->vertex_count, error) &&
        lr_check_model_size("triangles", doc->triangle_count, error) &&
        lr_array_push(&doc->primitives, *primitive, error))
        return true;
    lr_doc_free_primitive(primitive);
    return false;
}

uint32_t *lr_doc_compact(uint32_t *indices, size_t count, size_t *vertex_count, lr_error *error)
{
    uint32_t low = indices[0], high = indices[0];
    for (size_t i = 1; i < count; i++) {
        low = indices[i] < low ? indices[i] : low;
        high = indices[i] > high ? indices[i] : high;
    }
    size_t span = (size_t)high - low + 1;
    uint32_t *numbers = lr_alloc(span, sizeof *numbers, error);
    uint32_t *used =
        numbers ? lr_alloc_raw(span < count ? span : count, sizeof *used, error) : NULL;
    if (used) {
        for (size_t i = 0; i < count; i++)
            numbers[indices[i] - low] = 1;
        uint32_t next = 0;
        for (size_t i = 0; i < span; i++)
            if (numbers[i]) {
                used[next] = low + (uint32_t)i;
                numbers[i] = next++;
            }
        for (size_t i = 0; i < count; i++)
            indices[i] = numbers[indices[i] - low];
        *vertex_count = next;
    }
    free(numbers);
    return used;
}

bool lr_doc_add_animation(lr_doc *doc, const char *name, lr_error *error)
{
    lr_doc_animation animation = {.channels.first = doc->channels.count};
    return lr_array_reserve(&doc->animations, 1, error) &&
           lr_doc_copy_name(name, &animation.name, error) &&
           lr_array_push(&doc->animations, animation, error);
}

bool lr_doc_add_channel(lr_doc *doc, const lr_doc_channel *channel, lr_error *error)
{
    const float *times = doc->keys.items + channel->times;
    size_t values = channel->width * (channel->interpolation == LR_DOC_CUBIC ? 3 : 1);
    if (!lr_check_floats("times", times, channel->key_count, 1, 1, -INFINITY, error) ||
        !lr_check_floats("keys", doc->keys.items + channel->values, channel->key_count, values,
                         values, -INFINITY, error))
        return false;
    for (size_t i = 1; i < channel->key_count; i++)
        if (times[i] < times[i - 1])
            return lr_fail(error, LR_ERROR_FORMAT, "its times must ascend, got %g after %g",
                           times[i], times[i - 1]);
    lr_doc_animation *animation = &doc->animations.items[doc->animations.count - 1];
    animation->duration = fmax(animation->duration, times[channel->key_count - 1]);
    animation->channels.count++;
    return lr_keep_going(error) && lr_array_push(&doc->channels, *channel, error);
}

bool lr_doc_check_skins(const lr_doc *doc, lr_error *error)
{
    for (size_t i = 0; i < doc->nodes.count; i++) {
        const lr_doc_node *node = &doc->nodes.items[i];
        if (node->skin == LR_NO_INDEX || node->mesh == LR_NO_INDEX)
            continue;
        const lr_doc_mesh *mesh = &doc->meshes.items[node->mesh];
        size_t joints = doc->skins.items[node->skin].count;
        for (size_t j = mesh->first; j < mesh->first + mesh->count; j++)
            if (doc->primitives.items[j].joints_needed > joints)
                return lr_fail(error, LR_ERROR_FORMAT,
                               "nodes[%zu]: its mesh uses joint %zu, but its skin has only %zu", i,
                               doc->primitives.items[j].joints_needed - 1, joints);
    }
    return true;
}
